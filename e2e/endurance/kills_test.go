package endurance

import (
	"fmt"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// settleIn gives a session all the state that it can have, and returns a check that all but its logs is in force.
func settleIn(t *testing.T, a *Agent) (isIntact func(item string)) {
	a.Page("/framed", shop)
	a.Go(a.Page("/", `<button onclick="tell('outer')">Order</button><iframe src="/framed"></iframe><input type="password">`), Args{"preset": "zen"})
	a.Fill("input", "s3cret-word")
	a.Do("emulate", Args{"data": Args{"X-Team": "blue"}})
	if Chrome {
		a.Do("emulate", Args{"colorScheme": "dark"})
	}
	a.Do("console", Cmd("start"))
	a.Do("network", Cmd("start"))
	a.Do("frame", On("iframe"))
	a.Do("keyboard", Cmd("down"), Args{"key": "Shift"})
	a.Eval(`onclick = ({shiftKey}) => note(shiftKey)`)
	return func(item string) {
		order(a, item)
		a.Saw("true")
		a.Hits("/told/outer", 0)
		if team := a.Await("/order/" + item).Get("X-Team"); team != "blue" {
			t.Errorf("the extra header is %q", team)
		}
		a.Eval(`matchMedia("(prefers-color-scheme: dark)").matches`).Equals(Chrome)
		a.Eval(`new Promise((onerror) => Object.assign(new Image(), {onerror, src: "/picture"})).then(() => 1)`)
		a.Hits("/picture", 0)
		a.Go("/?password=s3cret-word").JSON().Lacks("s3cret-word")
	}
}

// lendTab has a second session borrow a tab with unsent text, and returns a check that both are still there.
func lendTab(p *Person, a *Agent) (isIntact func()) {
	url, borrower := a.Page("/draft", shop), a.Another()
	tab := p.OpenTab(url)
	p.View(url).Type("input", "unsent")
	borrower.Do("borrow_tab", Args{"url": url})
	return func() {
		borrower.Get("input", "value").Equals("unsent")
		borrower.Do("close_session").Is("released", []int{tab})
		a.Hits("/draft", 1)
		p.Call("tabs.remove", tab)
	}
}

// interrupt kills something in the first step of a batch.
func interrupt(a *Agent, kill func()) {
	a.Gate("/never", "")
	pending := a.Start("batch", Args{"steps": []Args{
		{"action": "evaluate", "args": script(`fetch("/never")`)},
		{"action": "evaluate", "args": script(`tell("second-step")`)},
	}})
	a.Await("/never")
	kill()
	pending().Fails("outcome_unknown")
}

func ranOnce(a *Agent) {
	a.Hits("/never", 1)
	a.Hits("/told/second-step", 0)
}

func daemonIsKilled(t *testing.T, p *Person, a *Agent) {
	draftIsIntact, isIntact := lendTab(p, a), settleIn(t, a)
	interrupt(a, func() { KillDaemon(t) })
	p.AwaitConnection()
	isIntact("after-the-daemon")
	a.Do("network", Cmd("list")).JSON().Has("/never", "/order/after-the-daemon")
	draftIsIntact()
	ranOnce(a)
}

func backgroundIsKilled(t *testing.T, p *Person, a *Agent) {
	draftIsIntact, isIntact := lendTab(p, a), settleIn(t, a)
	interrupt(a, p.KillBackground)
	p.AwaitConnection()
	// A look at the sessions is not the session's next call.
	CLI(t, "sessions").Has(a.Session.Name)
	a.Try("click", On("button")).Refused("state_mismatch").JSON().Has("restarted", "console log", "network log")
	isIntact("after-the-background")
	a.Do("console").Text("note").Has("restarted")
	draftIsIntact()
	ranOnce(a)
}

func browserIsKilled(t *testing.T, p *Person, a *Agent) {
	url, plain, closed := a.Page("/shop", shop), a.Another(), a.Another()
	plain.Go(url)
	closed.Go(url, Args{"preset": "zen"})
	a.Session.Allow = []string{"127.0.0.1"}
	settleIn(t, a)
	a.Session.Allow = nil
	interrupt(a, p.Browser.Kill)
	closed.Do("close_session").Text("note").Has("not connected")

	p.StartBrowser()
	p.AwaitConnection()
	a.Try("navigate", Args{"url": url}).Fails("no_tab").JSON().Has("restarted", "tabs", "preset", "extra headers")
	a.Hits("/shop", 2)
	a.Try("navigate", Args{"url": a.Cross + "/shop"}).Fails("domain_blocked")
	a.Go(url).Is("note", nil)
	// With only tabs lost, a navigate has all that it needs.
	plain.Go(url).Text("note").Has("restarted", "tabs")
	closed.Go(url).Is("note", nil)
	for i, session := range []*Agent{a, plain, closed} {
		order(session, fmt.Sprint("after-the-browser", i))
	}
	ranOnce(a)
}
