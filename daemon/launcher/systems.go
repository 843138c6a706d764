package launcher

import (
	"path"

	"github.com/omw-dev/omw/protocol"
)

// installed lists where a system keeps a family's browsers, best first, and says how to get one.
func installed(system string, family protocol.Family, getenv func(string) string) (candidates []string, advice string) {
	switch system {
	case "darwin":
		return macOSApps(family, getenv("HOME")), "install it in /Applications"
	case "windows":
		return windowsPrograms(family, getenv), "install it"
	}
	if family == protocol.Firefox {
		return []string{"firefox-esr", "firefox"}, "install it (on Debian: sudo apt-get install firefox-esr)"
	}
	return []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
		"microsoft-edge", "microsoft-edge-stable", "brave-browser", "brave",
	}, "install it (on Debian: sudo apt-get install chromium)"
}

func macOSApps(family protocol.Family, userHome string) (candidates []string) {
	apps := [][2]string{
		{"Google Chrome", "Google Chrome"}, {"Chromium", "Chromium"}, {"Microsoft Edge", "Microsoft Edge"}, {"Brave Browser", "Brave Browser"},
	}
	if family == protocol.Firefox {
		apps = [][2]string{{"Firefox", "firefox"}, {"Firefox Developer Edition", "firefox"}}
	}
	for _, app := range apps {
		for _, root := range []string{"/", userHome} {
			if root != "" {
				candidates = append(candidates, path.Join(root, "Applications", app[0]+".app", "Contents", "MacOS", app[1]))
			}
		}
	}
	return candidates
}

func windowsPrograms(family protocol.Family, getenv func(string) string) (candidates []string) {
	programs := []string{
		`Google\Chrome\Application\chrome.exe`, `Chromium\Application\chrome.exe`,
		`Microsoft\Edge\Application\msedge.exe`, `BraveSoftware\Brave-Browser\Application\brave.exe`,
	}
	if family == protocol.Firefox {
		programs = []string{`Mozilla Firefox\firefox.exe`, `Firefox Developer Edition\firefox.exe`}
	}
	for _, program := range programs {
		for _, variable := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
			if root := getenv(variable); root != "" {
				candidates = append(candidates, root+`\`+program)
			}
		}
	}
	return candidates
}

// systemFlags are what a browser needs on one system alone.
func systemFlags(system string, family protocol.Family) []string {
	switch {
	case system != "windows":
		return nil
	case family == protocol.Firefox:
		return []string{"--wait-for-browser"} // firefox.exe would start the browser and exit.
	}
	// Chrome from an elevated terminal, and Edge under a compatibility layer, would start again without the pipe.
	return []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}
}

// systemVariables keep Firefox out of its usual data folders on macOS. It reads them even with --profile,
// and macOS denies them to a program that a shell started.
func systemVariables(system string, family protocol.Family, dir string) []string {
	if system != "darwin" || family != protocol.Firefox {
		return nil
	}
	return []string{"MOZ_APP_DATA=" + path.Join(dir, "data"), "MOZ_LOCAL_APP_DATA=" + path.Join(dir, "cache")}
}
