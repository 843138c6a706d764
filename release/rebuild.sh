#!/usr/bin/env bash
# Usage: rebuild.sh SOURCE_ARCHIVE EXTENSION_PACKAGES. Does what a store's reviewer does, with no network.
set -euo pipefail

unzip -q "$1"/*.zip -d "$TEST_TMPDIR/source"
unzip -q "$2"/*.xpi -d "$TEST_TMPDIR/submitted"
cd "$TEST_TMPDIR"/source/*

ln -s "$(dirname "$(realpath "$TEST_SRCDIR/go_deps/modules.txt")")" vendor
ln -s "$(dirname "$(realpath "$TEST_SRCDIR/npm/node_modules/.package-lock.json")")" node_modules
read -r go <"$TEST_SRCDIR/host_go/program.txt"
# With the cache and the flags of //tools/lint, the standard library is compiled once for both.
GOCACHE=${OMW_LINT_CACHE:-$TEST_TMPDIR}/go CGO_ENABLED=0 GOPROXY=off GOTOOLCHAIN=local \
  "$go" run -mod=vendor -trimpath -buildvcs=false ./tools/bundle -src extensions -out built \
  -node "$TEST_SRCDIR/host_node/program.txt"
sed -i '/"optional_permissions"/,+2d' built/firefox/manifest.json
diff -rq "$TEST_TMPDIR/submitted" built/firefox
