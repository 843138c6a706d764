#!/usr/bin/env bash
# Usage: browser_test.sh TEST_BINARY OMW BROWSER_PROGRAM_TXT [TEST_FLAG...]
set -euo pipefail
read -r browser <"$3"
OMW_E2E_BINARY=$(realpath "$2")
PATH=$(dirname "$browser"):$PATH
# Browsers need a writable home.
export OMW_E2E_BINARY PATH HOME=${TEST_TMPDIR:-$HOME}
exec "$1" "${@:4}"
