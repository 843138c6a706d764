package launcher

import (
	"slices"
	"testing"

	"github.com/omw-dev/omw/protocol"
)

func TestEachSystemsBrowsersAreLookedForInOrder(t *testing.T) {
	env := map[string]string{
		"HOME": "/Users/a b", "ProgramFiles": `C:\Program Files`, "ProgramFiles(x86)": `C:\Program Files (x86)`, "LocalAppData": `C:\Local`,
	}
	for _, c := range []struct {
		system string
		family protocol.Family
		want   []string
	}{
		{"linux", protocol.Chrome, []string{"chromium", "google-chrome", "microsoft-edge", "brave-browser"}},
		{"linux", protocol.Firefox, []string{"firefox-esr", "firefox"}},
		{"darwin", protocol.Chrome, []string{
			"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Users/a b/Applications/Chromium.app/Contents/MacOS/Chromium",
			"/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge", "/Applications/Brave Browser.app/Contents/MacOS/Brave Browser",
		}},
		{"darwin", protocol.Firefox, []string{"/Applications/Firefox.app/Contents/MacOS/firefox"}},
		{"windows", protocol.Chrome, []string{
			`C:\Program Files\Google\Chrome\Application\chrome.exe`, `C:\Local\Chromium\Application\chrome.exe`,
			`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`, `C:\Local\BraveSoftware\Brave-Browser\Application\brave.exe`,
		}},
		{"windows", protocol.Firefox, []string{`C:\Program Files\Mozilla Firefox\firefox.exe`}},
	} {
		all, _ := installed(c.system, c.family, func(name string) string { return env[name] })
		if got := slices.DeleteFunc(all, func(path string) bool { return !slices.Contains(c.want, path) }); !slices.Equal(got, c.want) {
			t.Errorf("%s on %s: got %q, want %q", c.family, c.system, got, c.want)
		}
	}
	if all, _ := installed("windows", protocol.Chrome, func(string) string { return "" }); len(all) > 0 {
		t.Errorf("with no variables set, got %q", all)
	}
}

func TestEachSystemGetsWhatKeepsItsBrowserRunning(t *testing.T) {
	for _, c := range []struct {
		system string
		family protocol.Family
		want   []string
	}{
		{"windows", protocol.Chrome, []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"}},
		{"windows", protocol.Firefox, []string{"--wait-for-browser"}},
		{"darwin", protocol.Firefox, []string{"MOZ_APP_DATA=/own/data", "MOZ_LOCAL_APP_DATA=/own/cache"}},
		{"darwin", protocol.Chrome, nil},
		{"linux", protocol.Firefox, nil},
	} {
		if got := append(systemFlags(c.system, c.family), systemVariables(c.system, c.family, "/own")...); !slices.Equal(got, c.want) {
			t.Errorf("%s on %s gets %q", c.family, c.system, got)
		}
	}
}
