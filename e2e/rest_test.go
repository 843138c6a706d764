package e2e

import (
	"fmt"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// skipMinutes lets the test fire the background's timers of a minute or more, one round at a time.
const skipMinutes = `() => {
	const { setTimeout: set, clearTimeout: clear } = globalThis, long = new Map();
	globalThis.setTimeout = (work, ms) => { const id = set(work, ms); if (ms >= 60000) long.set(id, work); return id };
	globalThis.clearTimeout = (id) => { long.delete(id); clear(id) };
	globalThis.skip = () => [...long].forEach(([id, work]) => { clearTimeout(id); work() });
	globalThis.restore = () => Object.assign(globalThis, { setTimeout: set, clearTimeout: clear });
	return "";
}`

func anIdleTabRests(t *testing.T, p *Person, a *Agent) {
	if Firefox {
		t.Skip("Firefox has no debugger, and its tabs only stop being warmed")
	}
	p.InBackground(skipMinutes)
	defer p.InBackground(`() => restore() && ""`)
	tab := a.Show(counter + `<script>document.onvisibilitychange = () => tell(document.visibilityState)</script>`).Int("tabId")
	isAttached := func() bool {
		return p.InBackground(`() => chrome.debugger.sendCommand({ tabId: `+fmt.Sprint(tab)+` }, "Page.getFrameTree").then(() => "yes", () => "no")`) == "yes"
	}
	add := a.Snapshot().Ref(`button "Add"`)
	p.InBackground(`() => skip() ?? ""`)
	a.Told("hidden")
	if !isAttached() {
		t.Error("the debugger left with the focus")
	}
	p.InBackground(`() => skip() ?? ""`)
	Until(t, "the debugger has left", func() bool { return !isAttached() })

	a.Click(add).Is("trusted", true).Text("changes").Has("Count 1")
	a.Told("visible")
	a.Do("network", Cmd("list")).Text("note").Has("paused")

	a.Do("network", Cmd("start"))
	for range 2 {
		p.InBackground(`() => skip() ?? ""`)
	}
	if !isAttached() {
		t.Error("the debugger left a tab whose log was started")
	}
}
