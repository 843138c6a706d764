package launcher

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// DisplayVariables are the environment variables that lead a browser to the person's desktop.
var DisplayVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_RUNTIME_DIR", "DBUS_SESSION_BUS_ADDRESS"}

// Find returns the absolute path of the executable given or, if that is empty, of the family's installed browser.
// A snap comes last.
func Find(family protocol.Family, executable string) (string, error) {
	if executable != "" {
		path, err := exec.LookPath(executable)
		if err != nil {
			return "", fmt.Errorf("cannot run the browser: %w", err)
		}
		return filepath.Abs(path)
	}
	found := Installed(family)
	if len(found) == 0 {
		_, advice := installed(runtime.GOOS, family, os.Getenv)
		return "", fmt.Errorf("%s is not installed; %s, or give its path with --executable", family.Title(), advice)
	}
	unconfined := slices.IndexFunc(found, func(path string) bool { return snapName(path) == "" })
	return found[max(0, unconfined)], nil
}

// Installed lists the absolute paths of a family's browsers.
func Installed(family protocol.Family) (found []string) {
	candidates, _ := installed(runtime.GOOS, family, os.Getenv)
	for _, candidate := range candidates {
		// LookPath refuses a result that is relative to the working directory.
		if path, err := exec.LookPath(candidate); err == nil {
			found = append(found, path)
		}
	}
	return found
}

// HasDisplay reports whether a window can open, given this process's environment and extra variables.
func HasDisplay(extra []string) bool {
	return runtime.GOOS != "linux" || slices.ContainsFunc(append(os.Environ(), extra...), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return (name == "DISPLAY" || name == "WAYLAND_DISPLAY") && value != ""
	})
}
