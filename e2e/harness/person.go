package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/extensions"
	"github.com/omw-dev/omw/protocol"
)

// The setup page and its controls.
const (
	SetupPage         = "app.html"
	SetupCode         = "#code"
	SetupPair         = "#pair"
	SetupStatus       = "#status"
	SetupProblem      = "#problem"
	SetupAllowScripts = "#allow-scripts"
	SetupShowActivity = "#show-activity"
	SetupAllSites     = "#all-sites"
	SetupPause        = "#pause"
)

// Person has a browser that the daemon did not start, with the extension freshly installed.
// They act through the browser's own remote protocol, never through omw.
type Person struct {
	Browser *launcher.Browser
	// Setup is the page that the extension opened when it was installed.
	Setup View

	t       *testing.T
	remote  remote
	options launcher.Options
}

// NewPerson starts such a browser until the test ends.
func NewPerson(t *testing.T) *Person {
	t.Helper()
	extension, err := extensions.Files(string(Family))
	Must(t, err)
	dir := t.TempDir()
	options := launcher.Options{Family: Family, Headless: !Headed, Dir: dir, Downloads: filepath.Join(dir, "downloads"), Extension: extension}
	if Firefox {
		// The first reaches the browser's own window; the second stands for the click on Allow.
		options.Args = []string{"--remote-allow-system-access"}
		options.Prefs = map[string]any{"extensions.webextOptionalPermissionPrompts": false}
		// Unlike a managed Firefox, a person's blocks popups.
		options.Prefs["dom.disable_open_during_load"] = true
	}
	p := &Person{t: t, options: options}
	p.StartBrowser()
	p.Setup = p.View(p.Browser.ExtensionURL + SetupPage)
	p.Setup.AwaitText(SetupStatus, "Not paired")
	return p
}

// StartBrowser starts the browser on the person's profile, until the test ends. Earlier views do not come back.
func (p *Person) StartBrowser() {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 3*Patience)
	defer cancel()
	browser, err := launcher.Launch(ctx, p.options)
	Must(p.t, err)
	p.t.Cleanup(browser.Close)
	p.Browser, p.remote = browser, Using(p.t, browser).remote
}

// Using is the person at a browser that a test has started in a way of its own. They have no Setup.
func Using(t *testing.T, browser *launcher.Browser) *Person {
	if Firefox {
		return &Person{t: t, Browser: browser, remote: bidi{browser}}
	}
	return &Person{t: t, Browser: browser, remote: cdp{browser}}
}

// In is the same person, reporting to a subtest.
func (p *Person) In(t *testing.T) *Person {
	same := *p
	same.t, same.Setup.t = t, t
	return &same
}

// Agent makes a session in the person's browser, with a site of its own.
func (p *Person) Agent() *Agent { return NewAgent(p.t, NewSite(p.t), string(Family)) }

// EnterCode types a pairing code into the setup page and submits it.
func (p *Person) EnterCode(code string) {
	p.t.Helper()
	p.Setup.Type(SetupCode, code)
	p.Setup.Click(SetupPair)
}

// Pair pairs the browser and allows all sites, for a test that is about something else.
func (p *Person) Pair() {
	p.t.Helper()
	pairing, err := Client.NewPairing(p.t.Context())
	Must(p.t, err)
	p.EnterCode(pairing.Code)
	p.AwaitConnection()
	p.Switch(SetupAllSites, "allSites", true)
}

// AwaitConnection waits until the daemon lists the browser.
func (p *Person) AwaitConnection() {
	p.t.Helper()
	Until(p.t, "the person's browser is connected", func() bool {
		status, err := Client.Status(p.t.Context())
		return err == nil && slices.ContainsFunc(status.Browsers, func(b protocol.BrowserStatus) bool { return b.Name == string(Family) })
	})
}

// Tab is a tab as the person sees it.
type Tab struct {
	ID        int    `json:"id"`
	GroupID   int    `json:"groupId"`
	URL       string `json:"url"`
	Status    string `json:"status"`
	Active    bool   `json:"active"`
	Discarded bool   `json:"discarded"`
}

// Call uses a WebExtension API, such as tabs.remove, for what a person does in the tab strip.
func (p *Person) Call(api string, args ...any) Reply {
	p.t.Helper()
	return p.Setup.Eval(fmt.Sprintf("chrome.%s(...%s)", api, encode(append([]any{}, args...))))
}

// Tabs lists every tab of the browser.
func (p *Person) Tabs() []Tab {
	p.t.Helper()
	return As[[]Tab](p.Call("tabs.query", Args{}))
}

// Tab describes one tab. Its ID is 0 if it is gone.
func (p *Person) Tab(id int) Tab {
	p.t.Helper()
	for _, tab := range p.Tabs() {
		if tab.ID == id {
			return tab
		}
	}
	return Tab{}
}

// OpenTab opens a page in front, and returns the tab's id once it has loaded.
func (p *Person) OpenTab(url string) int {
	p.t.Helper()
	id := p.Call("tabs.create", Args{"url": url}).Int("id")
	Until(p.t, url+" has loaded", func() bool {
		tab := p.Tab(id)
		return tab.Status == "complete" && tab.URL == url
	})
	return id
}

// KillBackground ends the extension's background, as the browser does to an idle one.
func (p *Person) KillBackground() {
	p.t.Helper()
	Must(p.t, p.remote.killBackground())
}

// RestartBackground is KillBackground, and returns once the next background has connected.
func (p *Person) RestartBackground() {
	p.t.Helper()
	connections := func() int {
		log, err := os.ReadFile(Home.Path("daemon.log"))
		Must(p.t, err)
		return strings.Count(string(log), string(Family)+" connected")
	}
	before := connections()
	p.KillBackground()
	Until(p.t, "the next background has connected", func() bool { return connections() > before })
}

// View finds the open page of a URL.
func (p *Person) View(url string) View {
	p.t.Helper()
	view := View{t: p.t, remote: p.remote}
	Until(p.t, url+" is open", func() bool {
		var err error
		view.id, err = p.remote.find(url)
		Must(p.t, err)
		return view.id != ""
	})
	return view
}

// AwaitClosed waits until no page has the URL. A page outlives its window for a moment, and View would find it.
func (p *Person) AwaitClosed(url string) {
	p.t.Helper()
	Until(p.t, url+" is closed", func() bool {
		id, err := p.remote.find(url)
		return err == nil && id == ""
	})
}

// View is a page under the person's own hands.
type View struct {
	t      *testing.T
	remote remote
	id     string
}

// Eval returns the value of a JavaScript expression, awaited.
func (v View) Eval(code string) Reply {
	v.t.Helper()
	return v.try(code).OK()
}

func (v View) try(code string) Reply {
	value, err := v.remote.evaluate(v.id, "(async () => JSON.stringify(await ("+code+") ?? null))()")
	return NewReply(v.t, clip(code, 160), json.RawMessage(value), err)
}

func element(css string) string { return "document.querySelector(" + encode(css) + ")" }

// AwaitText waits until an element's text matches a regular expression, and returns the text.
func (v View) AwaitText(css, pattern string) (text Text) {
	v.t.Helper()
	Until(v.t, css+" shows "+pattern, func() bool {
		reply := v.try(element(css) + "?.textContent")
		if reply.Err != nil {
			return false // The page is still loading.
		}
		text = Text{v.t, css, As[string](reply)}
		return text.Count(pattern) > 0
	})
	return text
}

// Click brings the page to the front and clicks an element with the real pointer.
func (v View) Click(css string) {
	v.t.Helper()
	Must(v.t, v.click(css))
}

// ClickAt clicks at a distance from the bottom right corner, for what no selector reaches.
func (v View) ClickAt(dx, dy int) {
	v.t.Helper()
	size := As[[2]int](v.Eval("[innerWidth, innerHeight]"))
	Must(v.t, v.remote.click(v.id, size[0]+dx, size[1]+dy))
}

// HoverAt is ClickAt without the click.
func (v View) HoverAt(dx, dy int) {
	v.t.Helper()
	size := As[[2]int](v.Eval("[innerWidth, innerHeight]"))
	Must(v.t, v.remote.hover(v.id, size[0]+dx, size[1]+dy))
}

// PressEscape presses that key on the real keyboard.
func (v View) PressEscape() {
	v.t.Helper()
	Must(v.t, v.remote.escape(v.id))
}

// ClickToClose is Click for a button that closes its page, which may be gone before the browser confirms the click.
func (v View) ClickToClose(css string) {
	v.t.Helper()
	if err := v.click(css); err != nil {
		v.t.Log(err)
	}
}

func (v View) click(css string) error {
	v.t.Helper()
	Must(v.t, v.remote.activate(v.id))
	v.Await("(e => e?.checkVisibility() && !e.disabled)(" + element(css) + ")")
	if !Firefox {
		// Chrome drops presses until a page's first frame is drawn, and a picture waits for that.
		_, err := v.remote.capture(v.id)
		Must(v.t, err)
	}
	centre := As[[2]int](v.Eval(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2 | 0, box.y + box.height / 2 | 0];
	})(` + element(css) + ")"))
	return v.remote.click(v.id, centre[0], centre[1])
}

// Type replaces the text of a field with the real keyboard.
func (v View) Type(css, text string) {
	v.t.Helper()
	v.Click(css)
	v.Eval(element(css) + ".select?.()")
	if text == "" {
		v.Eval(`document.execCommand("delete")`)
		return
	}
	Must(v.t, v.remote.typeText(v.id, text))
}
