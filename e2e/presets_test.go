package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// Paths that the lists block on any host.
const (
	adScript = "/adstat.js"
	adImage  = "/__utm.gif"
)

// resourcePage asks for one resource of each kind, some of them from inside a cross-site frame.
func resourcePage(a *Agent) string {
	for _, path := range []string{"/app.js", adScript} {
		a.File(path, "", "Content-Type: text/javascript")
	}
	a.File("/look.css", "", "Content-Type: text/css")
	a.Page("/frame", `<img src="/framed.png"><img src="/frame`+adImage+`">`)
	return a.Page("/", `<link rel="stylesheet" href="/look.css"><script src="/app.js"></script><script src="`+adScript+`"></script>
		<style>@font-face { font-family: own; src: url(/own.woff2) } p { font-family: own }</style>
		<img src="/photo.png"><img src="`+adImage+`"><iframe src="{{cross}}/frame"></iframe>
		<p>Plain</p><script>$("p").textContent = "Scripted"</script>`)
}

func TestPresetsDecideWhatIsRequested(t *testing.T) {
	all := []string{"/look.css", "/app.js", "/photo.png", "/framed.png", "/own.woff2", adScript, adImage, "/frame" + adImage}
	for name, want := range map[string]struct {
		args      Args
		requested int // the first so many of all
		text      string
	}{
		"none":    {Args{"preset": "none"}, 8, "Scripted"},
		"anti-ad": {Args{"preset": "anti-ad"}, 5, "Scripted"},
		"zen":     {Args{"preset": "zen"}, 2, "Scripted"},
		"bare":    {Args{"preset": "zen", "zen": Args{"css": true, "javascript": true}}, 0, "Plain"},
	} {
		t.Run(name, func(t *testing.T) {
			a := New(t)
			a.Go(resourcePage(a), want.args)
			a.Do("wait", Args{"load": "load"})
			a.Screenshot()
			a.Snapshot().Has(want.text)
			for _, path := range all[:want.requested] {
				a.Await(path)
			}
			for _, path := range all[want.requested:] {
				a.Hits(path, 0)
			}
			if status := a.Do("preset", Cmd("status")).Is("network", name != "none"); name == "anti-ad" {
				status.Is("blocked", 3)
			}
		})
	}
}

func TestAPresetAppliesAtOnceAndOnlyToItsSession(t *testing.T) {
	a := Open(t, "")
	fetch := func(agent *Agent, path string) Reply {
		return agent.Eval(`fetch("` + path + `").then(() => "sent", () => "blocked")`)
	}
	neighbour := a.Another()
	neighbour.Go("/")
	a.Do("preset", Args{"preset": "anti-ad"}).Is("appliesOn", "immediate").Is("blocked", 0)
	fetch(a, adImage).Equals("blocked")
	fetch(a, "/told/fine").Equals("sent")
	a.Hits(adImage, 0)
	a.Do("preset", Cmd("status")).Is("name", "anti-ad").Is("blocked", 1)
	fetch(neighbour, adImage).Equals("sent")
	a.Do("preset", Args{"preset": "none"}).Is("network", false)
	fetch(a, adImage).Equals("sent")
	a.Hits(adImage, 2)
}

func TestAPresetHoldsThroughAServiceWorker(t *testing.T) {
	if Firefox {
		t.Skip("Firefox ties a service worker's requests to no tab")
	}
	a := New(t)
	a.File("/worker.js", `onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request))`, "Content-Type: text/javascript")
	a.Show(`<script>navigator.serviceWorker.register("/worker.js")</script>`)
	a.Do("wait", Args{"expression": "navigator.serviceWorker.controller"})
	a.Do("preset", Args{"preset": "anti-ad"})
	a.Eval(`fetch("` + adImage + `").then(() => "sent", () => "blocked")`).Equals("blocked")
	a.Hits(adImage, 0)
}

func TestEnvironmentHidesAdsFromTheNextDocument(t *testing.T) {
	a := Open(t, `<p>Story</p><div class="ad-banner-container">Buy now</div><div id="AdHeader">Sale</div>`)
	a.Do("preset", Args{"environment": true}).Is("environmentState", "pending")
	a.Snapshot().Has("Buy now")
	a.Go(a.On("news.localhost")) // The lists exempt the plain local addresses.
	a.Snapshot().Has("Story").Lacks("Buy now", "Sale")
	a.Do("preset", Cmd("status")).Is("environmentState", "active")
}

// presetsLeaveThePersonsTabsAlone is a story of TestInAPersonsBrowser.
func presetsLeaveThePersonsTabsAlone(t *testing.T, p *Person, a *Agent) {
	a.Page("/", `<button onclick="fetch('`+adImage+`').finally(() => tell('tried'))">Load</button>`)
	task := a.Go("/", Args{"preset": "anti-ad"}).Int("tabId")
	own := p.OpenTab(a.Page("/own", `<button onclick="fetch('`+adScript+`')">Load</button>`))
	defer p.Call("tabs.remove", own)
	a.Do("borrow_tab", Args{"url": a.Origin + "/own"})
	a.Try("preset", Args{"preset": "zen"}).Fails("borrowed_tab")
	p.KillBackground()
	p.AwaitConnection()
	Until(t, "the session is back", func() bool { return a.Try("list_tabs").Err == nil })
	a.Click("button")
	a.Await(adScript)
	a.Click("button", Args{"tabId": task})
	a.Told("tried")
	a.Hits(adImage, 0)
}

func TestConsent(t *testing.T) {
	library, err := os.ReadFile(filepath.Join(os.Getenv("OMW_E2E_NODE_MODULES"), "vanilla-cookieconsent/dist/cookieconsent.umd.js"))
	Must(t, err)
	styles, err := os.ReadFile(filepath.Join(os.Getenv("OMW_E2E_NODE_MODULES"), "vanilla-cookieconsent/dist/cookieconsent.css"))
	Must(t, err)
	for choice, categories := range map[string]string{"": "necessary", "accept": "necessary,analytics"} {
		t.Run("choice "+choice, func(t *testing.T) {
			a := New(t)
			a.File("/consent.js", string(library), "Content-Type: text/javascript")
			a.File("/consent.css", string(styles), "Content-Type: text/css")
			a.Page("/", `<link rel="stylesheet" href="/consent.css"><p>Story</p><script src="/consent.js"></script><script>
				CookieConsent.run({
					hideFromBots: false,
					categories: { necessary: { enabled: true, readOnly: true }, analytics: {} },
					onFirstConsent: ({ cookie }) => note(cookie.categories.toSorted().reverse().join()),
					language: { default: "en", translations: { en: {
						consentModal: { title: "Cookies", acceptAllBtn: "Yes", acceptNecessaryBtn: "No" }, preferencesModal: { sections: [] } } } },
				})</script>`)
			a.Go(a.On("consent-" + strings.ToLower(choice) + "x.localhost"))
			args, did := Args{}, "rejected"
			if choice != "" {
				args, did = Args{"choice": choice}, "accepted"
			}
			a.Do("consent", args).Is("found", true).Is("handled", true).Is("did", did)
			a.Saw(categories)
			a.Do("wait", Args{"text": "Cookies", "state": "hidden"})
		})
	}
	t.Run("a dead button on a page that stores every click", func(t *testing.T) {
		a := Open(t, `<div id="cc-main"><div class="cm-wrapper"><div class="cm">Cookies
			<button class="cm__btn" data-role="necessary" onclick="note('pressed')">No</button></div></div></div>
			<script>onclick = () => { localStorage.lastClick = Math.random() }</script>`)
		a.Do("consent").Is("found", true).Is("handled", false)
		a.Saw("pressed")
	})
	t.Run("no dialog", func(t *testing.T) {
		a := Open(t, `<p>Recipes</p><button onclick="note('clicked')">Accept</button>`)
		a.Do("consent", Args{"waitMs": 0}).Is("found", false).Is("handled", false)
		a.Saw()
	})
}
