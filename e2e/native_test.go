package e2e

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/omw-dev/omw/daemon/launcher"
	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

func TestSetupPairsWithNoTyping(t *testing.T) {
	// A home directory of its own keeps the host from the other tests' browsers.
	userHome := filepath.Join(t.TempDir(), `Ada's "R&D" 100%`)
	setup := Command("setup")
	setup.Env = append(os.Environ(), "HOME="+userHome)
	output, err := setup.CombinedOutput()
	unpacked := Home.Path("extensions", string(Family))
	NewText(t, "omw setup", string(output)).Has(unpacked)
	Must(t, err)

	CLI(t, "stop")
	t.Cleanup(func() {
		CLI(t, "start")
		RestartDaemon(t)
	})
	dir := t.TempDir()
	if Chrome {
		// Chromium looks for hosts in its data directory, which for a person is the default one.
		Must(t, os.Symlink(filepath.Join(userHome, ".config", "chromium"), filepath.Join(dir, "profile")))
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*Patience)
	defer cancel()
	browser, err := launcher.Launch(ctx, launcher.Options{
		Family: Family, Headless: !Headed, Dir: dir, Downloads: filepath.Join(dir, "downloads"), Extension: os.DirFS(unpacked),
		// A browser started from the desktop has none of omw's variables.
		Env: []string{"HOME=" + userHome, "OMW_HOME=", launcher.NoHostVariable + "="},
	})
	Must(t, err)
	closeBrowser := sync.OnceFunc(browser.Close)
	t.Cleanup(closeBrowser)
	Until(t, "the browser has started the daemon and connected as the person's", func() bool {
		status, err := Client.Status(t.Context())
		return err == nil && status.Paired &&
			slices.ContainsFunc(status.Browsers, func(b protocol.BrowserStatus) bool { return b.Name == string(Family) })
	})

	a := NewAgent(t, NewSite(t), string(Family))
	going := a.Start("navigate", Args{"url": a.Page("/", `<button onclick="fetch('/paid')">Pay</button>`)})
	answer(Using(t, browser), "127.0.0.1", "session")
	going().OK()
	a.Click("button")
	a.Await("/paid")

	a.Do("close_session")
	closeBrowser()
	_, err = Client.Status(t.Context())
	Must(t, err) // The daemon outlives the browser that started it.
}
