package harness

import (
	"context"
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
	p.awaitListed("connected", true)
}

// AwaitDisconnection waits until the daemon no longer lists the browser.
func (p *Person) AwaitDisconnection() {
	p.t.Helper()
	p.awaitListed("disconnected", false)
}

func (p *Person) awaitListed(state string, want bool) {
	p.t.Helper()
	Until(p.t, "the person's browser is "+state, func() bool {
		status, err := Client.Status(p.t.Context())
		return err == nil && slices.ContainsFunc(status.Browsers, func(b protocol.BrowserStatus) bool { return b.Name == string(Family) }) == want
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

// OpenPopup shows the popup until the test ends. It is in a tab, since neither protocol reaches into the real one.
func (p *Person) OpenPopup() View {
	p.t.Helper()
	url := p.Browser.ExtensionURL + "popup.html"
	tab := p.OpenTab(url)
	p.t.Cleanup(func() { p.Call("tabs.remove", tab) })
	return p.View(url)
}

// Switch clicks a switch of the setup page to turn it on or off, and waits until the setting has followed.
func (p *Person) Switch(css, setting string, want bool) {
	p.t.Helper()
	p.Setup.Await(fmt.Sprintf("%s.checked !== %t", element(css), want))
	p.Setup.Click(css)
	p.Setup.Await(fmt.Sprintf(`new Promise((resolve) => {
		const port = chrome.runtime.connect();
		port.onMessage.addListener(({settings}) => { port.disconnect(); resolve(settings.%s === %t) });
	})`, setting, want))
}

// InBackground calls a JavaScript function, which gives a string, with the global object of the extension's background.
func (p *Person) InBackground(function string) string {
	p.t.Helper()
	value, err := p.remote.inBackground(p.Setup.id, function)
	Must(p.t, err)
	return value
}
