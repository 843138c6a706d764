package e2e

import (
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/omw-dev/omw/e2e/harness"
)

// briefWait is the deadline of a call that is meant to reach it.
const briefWait = time.Second

func handoffWindow(t *testing.T, p *Person, a *Agent, message string) View {
	window := p.View(p.Browser.ExtensionURL + "handoff.html?session=" + a.Session.Name)
	window.AwaitText("#message", "^"+regexp.QuoteMeta(message)+"$")
	// It is resized after it opens, which moves its buttons.
	Until(t, "the window has its size", func() bool { return As[bool](window.Eval("innerWidth <= 450")) })
	return window
}

func handoffWaitsForThePerson(t *testing.T, p *Person, a *Agent) {
	windows := func() []struct{ ID int } {
		return As[[]struct{ ID int }](p.Call("windows.getAll", Args{"windowTypes": []string{"popup"}}))
	}
	awaitNoWindow := func() {
		Until(t, "the handoff's window is closed", func() bool { return len(windows()) == 0 })
		p.AwaitClosed(p.Browser.ExtensionURL + "handoff.html")
	}
	account := a.Page("/account", "Signed in")
	tab := a.Show(`<a href="/account">Sign in</a>`).Int("tabId")
	defer p.Call("tabs.remove", tab)

	request := Args{"message": "Sign in " + markup}
	a.Within(2*briefWait).Do("handoff", request).Is("status", "waiting")
	window := handoffWindow(t, p, a, "Sign in "+markup)
	window.Eval(`document.querySelector("#injected")`).Equals(nil)
	p.Call("tabs.get", tab).Is("active", true)
	for _, action := range []string{"snapshot", "screenshot", "read_page"} {
		a.Try(action).Fails("tab_busy")
	}
	page := p.View(a.Origin)
	page.Click("a")
	page.AwaitText("body", "Signed in")
	answer := a.Start("handoff", request)
	window.ClickToClose("#done")
	answer().OK().Is("status", "done").Is("url", account)
	awaitNoWindow()
	a.Snapshot().Has("Signed in")

	answer = a.Start("handoff", Args{"message": "Cancel this"})
	handoffWindow(t, p, a, "Cancel this").ClickToClose("#cancel")
	answer().OK().Is("status", "cancelled")
	awaitNoWindow()

	answer = a.Start("handoff", Args{"message": "Close this"})
	handoffWindow(t, p, a, "Close this")
	p.Call("windows.remove", windows()[0].ID)
	answer().OK().Is("status", "cancelled")
	awaitNoWindow()

	answer = a.Start("handoff", request)
	handoffWindow(t, p, a, "Sign in "+markup)
	popup := p.OpenPopup()
	popup.AwaitText(sessionRow(a)+".request p", regexp.QuoteMeta(markup))
	popup.Click(sessionRow(a) + ".cancel")
	answer().OK().Is("status", "cancelled")
	awaitNoWindow()
}

func aHandoffIsOneQuestion(t *testing.T, p *Person, a *Agent) {
	defer p.Call("tabs.remove", a.Show(counter).Int("tabId"))
	ask := func(message string) View {
		a.Within(2*briefWait).Do("handoff", Args{"message": message}).Is("status", "waiting")
		return handoffWindow(t, p, a, message)
	}
	press := func(window View) {
		window.ClickToClose("#done")
		p.AwaitClosed(p.Browser.ExtensionURL + "handoff.html")
	}
	press(ask("Sign in"))
	ask("Approve the payment")
	awaitBadge(p, "1")
	long := strings.Repeat("Check the address. ", 100) + "Then pay."
	window := ask(long)
	window.Eval(`document.querySelector("#done").getBoundingClientRect().bottom <= innerHeight`).Equals(true)
	press(window)
	awaitBadge(p, "")

	// Once the session has gone on, the same words are a new question too.
	a.Click("button")
	press(ask(long))
	a.Do("handoff", Args{"message": long}).Is("status", "done")
}

func aHandedOffTabIsThePersons(t *testing.T, p *Person, a *Agent) {
	allowSites(t, p, "shop.localhost")
	shop := a.On("shop.localhost")
	a.Page("/sign-on", `<title>Private</title><a href="`+shop+`/back">Back</a><img src="/captcha.png">`)
	a.Page("/back", `<h1>Back</h1><script>console.log("private"); fetch("/private")</script>`)
	a.Page("/", `<a href="`+a.On("idp.localhost")+`/sign-on">Sign on</a>`)
	defer p.Call("tabs.remove", a.Go(shop+"/", Args{"preset": "zen"}).Int("tabId"))
	a.Do("network", Cmd("start"))
	a.Do("console", Cmd("start"))
	request := Args{"message": "Sign on"}
	a.Within(2*briefWait).Do("handoff", request).Is("status", "waiting")
	window := handoffWindow(t, p, a, "Sign on")

	page := p.View(shop)
	page.Click("a")
	a.Await("/captcha.png")
	page.AwaitText("a", "Back")
	a.Do("list_tabs").Is("tabs.0.url", "").Is("tabs.0.title", "")
	a.Try("network", Cmd("list")).Fails("tab_busy")
	page.Click("a")
	a.Await("/private")

	// The reminder comes after the layer, and Chrome drops a click on a page that it has not painted.
	page.Await(`document.elementFromPoint(innerWidth - 40, innerHeight - 30)?.localName == "omw-activity" && performance.getEntriesByName("first-contentful-paint").length > 0`)
	page.ClickAt(-40, -30)
	window.Await(`chrome.windows.getCurrent().then(({focused}) => focused)`)
	answer := a.Start("handoff", request)
	window.ClickToClose("#done")
	answer().OK().Is("url", shop+"/back")
	p.AwaitClosed(p.Browser.ExtensionURL + "handoff.html")
	for _, log := range []string{"network", "console"} {
		a.Do(log, Cmd("list")).JSON().Lacks("private", "sign-on")
	}
	loaded := len(a.Requests("/captcha.png"))
	a.Go(shop + "/sign-on")
	a.Hits("/captcha.png", loaded)
	a.Try("navigate", Args{"url": a.Redirect("/hop", a.On("idp.localhost"))}).Fails("domain_blocked")
}

func TestAHeadlessBrowserRefusesAHandoff(t *testing.T) {
	if Headed {
		t.Skip("this browser has a window")
	}
	Open(t, counter).Try("handoff", Args{"message": "Sign in"}).Refused("unsupported").Said().Has("headless")
}
