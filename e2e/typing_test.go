package e2e

import (
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// TestThePersonKeepsTheKeyboard needs a window manager, which decides where keys go.
func TestThePersonKeepsTheKeyboard(t *testing.T) {
	if !Headed {
		t.Skip("a headless browser has no keyboard")
	}
	p := NewPerson(t)
	p.Pair()
	a := p.Agent()
	letter := a.Page("/letter", `<textarea></textarea><input aria-label="Subject">`)
	p.OpenTab(letter)
	page := p.View(letter)
	whileTyping := func(work func()) {
		t.Helper()
		page.Type("textarea", "")
		text := strings.Repeat("dear all ", 20)
		typed := TypeOnKeyboard(t, text)
		page.Await(`$("textarea").value.length > 0`)
		work()
		Must(t, <-typed)
		Must(t, <-TypeOnKeyboard(t, "."))
		page.Await(`$("textarea").value.endsWith(".") || !document.hasFocus()`)
		page.Eval(`$("textarea").value`).Equals(text + ".")
	}

	a.Page("/next", "Next")
	task := a.Show(`<a href="/next" target="_blank">More</a>`).Int("tabId")
	whileTyping(func() {
		for range 3 {
			a.Click("a", Args{"tabId": task}).Is("openedTab.url", a.Origin+"/next")
		}
	})

	a.Do("borrow_tab", Args{"url": letter})
	whileTyping(func() {
		a.Within(2*briefWait).Try("fill", On("input"), Args{"value": "Hello"}).Refused("tab_busy").Said().Has("typing")
	})
	a.Fill("input", "Hello")

	p.Switch(SetupAllSites, "allSites", false)
	whileTyping(func() {
		a.Within(2*briefWait).Try("navigate", Args{"url": a.On("new.localhost")}).Refused("approval_pending")
		questionsWindow(p).AwaitText("#questions", "new.localhost")
	})
}
