package e2e

import (
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// breakOnce has a method of the background's fail at its next call.
func breakOnce(p *Person, owner, method, failure string) {
	p.InBackground(`(self) => { const owner = ` + owner + `, sound = owner.` + method + `;
		owner.` + method + ` = () => { owner.` + method + ` = sound; throw ` + failure + ` }; return "" }`)
}

func TestFailuresAreNamedLoggedAndNotKept(t *testing.T) {
	p := NewPerson(t)
	p.Pair()
	p.Setup.Type("#profile", "faulty")
	p.Setup.Click("#save-profile")
	const browser = ":faulty"
	ExpectFaults(string(Family) + browser)
	a := NewAgent(t, NewSite(t), string(Family)+browser)
	Until(t, "the browser is back under its name", func() bool { return a.Try("list_tabs").Err == nil })
	a.Show(`<button>Order</button>`)

	t.Log("a bug")
	breakOnce(p, "self.chrome.webNavigation", "getAllFrames", `new self.TypeError("words of the page")`)
	a.Try("frame", Cmd("list")).Fails("internal").Text("hint").Has("omw doctor")
	report, err := Command("doctor").CombinedOutput()
	Must(t, err)
	NewText(t, "omw doctor", string(report)).Matches(browser+`: TypeError during frame$`, `^    at .*background\.js:\d+:\d+`).Lacks("words of")

	t.Log("storage that fails is no navigation, and is tried again")
	breakOnce(p, "self.IDBObjectStore.prototype", "get", `new self.DOMException("the disk is unwell", "UnknownError")`)
	a.Try("snapshot").Fails("browser_error").Text("message").Has("disk")
	a.Snapshot().Has("Order")

	t.Log("so are rules that the browser refused")
	breakOnce(p, "self.chrome.declarativeNetRequest", "updateSessionRules", `new self.Error("no room for rules")`)
	a.Session.Allow = []string{"127.0.0.1"}
	a.Try("snapshot").Fails("browser_error").Text("message").Has("no room")
	a.Show(`<a href="{{cross}}/outside">Leave</a>`)
	a.Try("click", On("a")).Fails("domain_blocked")
	a.Hits("/outside", 0)
}
