package native

import (
	"fmt"
	"strings"
)

// A host's manifest can give neither arguments nor variables, so it names one of these scripts.

// Each sets OMW_PORT even when it is empty, so that the browser's own environment has no say.

func shellScript(executable, dir, port string) string {
	escape := strings.NewReplacer("'", `'\''`).Replace
	return fmt.Sprintf("#!/bin/sh\nexport OMW_HOME='%s' OMW_PORT=%s\nexec '%s' %s \"$@\"\n", escape(dir), port, escape(executable), Command)
}

// batchScript relies on Windows allowing no quotation mark in a path. The code page makes cmd read UTF-8.
func batchScript(executable, dir, port string) string {
	escape := strings.NewReplacer("%", "%%").Replace
	return strings.Join([]string{
		"@echo off",
		"setlocal DisableDelayedExpansion",
		"chcp 65001 <nul >nul",
		`set "OMW_HOME=` + escape(dir) + `"`,
		`set "OMW_PORT=` + port + `"`,
		`"` + escape(executable) + `" ` + Command + " %*",
		"",
	}, "\r\n")
}
