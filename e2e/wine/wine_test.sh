#!/usr/bin/env bash
# Usage: wine_test.sh TEST_BINARY OMW_EXE PRNG_SOURCE [TEST_FLAG...]
set -euo pipefail

export HOME=$TEST_TMPDIR WINEPREFIX=$TEST_TMPDIR/wine WINEDEBUG=-all LANG=C.UTF-8
# Without these, a new prefix offers to download Mono and Gecko.
export WINEDLLOVERRIDES='mscoree,mshtml='
mkdir -p "$WINEPREFIX"
# Wine's own processes must not hold the pipes of the first command that a test runs.
wineserver --persistent
trap 'wineserver --kill' EXIT
wineboot --init >/dev/null 2>&1
x86_64-w64-mingw32-gcc -shared -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$3" -ladvapi32

cp "$2" "$TEST_TMPDIR/omw.exe"
export OMW_E2E_BINARY=$TEST_TMPDIR/omw
# Wine gives every child the Unix stderr, so the daemon would hold a caller's pipe open.
cat >"$OMW_E2E_BINARY" <<'END'
#!/bin/sh
wine "$0.exe" "$@" 2>"$0.$$"
status=$?
cat "$0.$$" >&2
exit $status
END
chmod +x "$OMW_E2E_BINARY"
"$1" "${@:4}"
