package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// markup would add an element if it were taken for HTML.
const markup = `<img id=injected src=x><b>$1</b>`

// awaitTooltip waits for the tooltip of one tab, or with nil for that of the rest.
func awaitTooltip(p *Person, tab any, status string) {
	details := "{}"
	if tab != nil {
		details = fmt.Sprintf("{tabId: %d}", tab)
	}
	p.Setup.Await(fmt.Sprintf(`chrome.action.getTitle(%s).then((title) => title === %q)`, details, "oh-my-webbridge: "+status))
}

func sessionRow(a *Agent) string { return fmt.Sprintf("li[data-session=%q] ", a.Session.Name) }

func toolbarMarksTheControlledTab(t *testing.T, p *Person, a *Agent) {
	// No API reads an icon back, so this notes a pixel of the pointer on its way to the browser.
	p.InBackground(`(scope) => {
		const {action} = scope.chrome, {setIcon} = action;
		scope.amber = new Set();
		action.setIcon = (icon) => {
			const [red, , blue] = icon.imageData[32].data.slice(4 * (32 * 15 + 13));
			scope.amber[red - blue > 128 ? "add" : "delete"](icon.tabId ?? "all");
			return setIcon(icon);
		};
		return "";
	}`)
	amberOn := func(want string) {
		NewText(t, "the tabs with an amber icon", p.InBackground(`(scope) => [...scope.amber].join()`)).Equals(want)
	}
	own := p.OpenTab(a.Page("/own", "Own"))
	defer p.Call("tabs.remove", own)
	task := a.Show(counter).Int("tabId")
	a.Go(a.Cross + "/")
	awaitTooltip(p, task, a.Session.Name+" controls this tab")
	awaitTooltip(p, own, "connected")
	amberOn(fmt.Sprint(task))

	a.Do("release_tabs", Args{"keep": []int{task}})
	awaitTooltip(p, task, "connected")
	amberOn("")
	p.Call("tabs.remove", task)
}

func daemonIsAway(t *testing.T, p *Person, _ *Agent) {
	WithoutDaemon(t, func() {
		awaitTooltip(p, nil, "daemon not running")
		p.Setup.Click(SetupStatus)
		awaitSteps(p, "pair agent")

		elsewhere := append(os.Environ(), "OMW_HOME="+t.TempDir())
		stranger := func(verb string) {
			command := Command(verb)
			command.Env = elsewhere
			Must(t, command.Run())
		}
		stranger("start")
		defer stranger("stop")
		awaitTooltip(p, nil, "connection refused")
		p.Setup.Await(`document.querySelector("#code").checkVisibility()`)
	})
	p.AwaitConnection()
	awaitSteps(p, "daemon pair agent")
}

func popupFollowsTheActiveTab(_ *testing.T, p *Person, a *Agent) {
	popup := p.OpenPopup()
	awaitPrompt := func(part string) {
		popup.Await(fmt.Sprintf(`document.querySelector("#prompt").value.includes(%q)`, part))
	}
	url := a.Page("/prices", "<title>"+markup+"</title><table>"+strings.Repeat("<tr><td>1", 4)+"</table>")
	table := p.OpenTab(url)
	popup.AwaitText("#this-tab", "^Not controlled$")
	awaitPrompt("save the table in my tab " + url)

	named := a.Another()
	named.Session.Name = markup
	named.Try("borrow_tab", Args{"url": url}).Fails("invalid_request")
	a.Do("borrow_tab", Args{"url": url})
	popup.AwaitText("#this-tab", "^"+a.Session.Name+"$")
	finish := a.Gate("/work", "")
	working := a.Start("evaluate", Args{"code": `fetch("/work").then(() => 1)`})
	popup.AwaitText("#this-tab", "^"+a.Session.Name+" is working$")
	finish()
	working().OK()
	popup.AwaitText("#this-tab", "^"+a.Session.Name+"$")

	selected := p.OpenTab(a.Page("/selected", `<xmp>`+markup+`</xmp><script>getSelection().selectAllChildren($("xmp"))</script>`))
	popup.AwaitText("#this-tab", "^Not controlled$")
	awaitPrompt("explain “" + markup + "”")
	popup.Eval(`document.querySelector("#injected")`).Equals(nil)

	popup.Type("#prompt", "My own words")
	p.Call("tabs.update", table, Args{"active": true})
	popup.AwaitText("#this-tab", a.Session.Name)
	popup.Eval(`document.querySelector("#prompt").value`).Equals("My own words")
	popup.Click("#copy")
	popup.AwaitText("#copy", "Copied")
	p.Call("tabs.remove", []int{table, selected})
}

func stopAndResume(_ *testing.T, p *Person, a *Agent) {
	tab := a.Show(counter).Int("tabId")
	other := a.Another()
	other.Go("/")
	a.Gate("/never", "")
	inFlight := a.Start("evaluate", Args{"code": `fetch("/never")`})
	a.Await("/never")

	popup := p.OpenPopup()
	popup.AwaitText(sessionRow(a)+".show", "^Counter$")
	popup.Click(sessionRow(a) + ".stop")
	inFlight().Fails("forbidden")
	popup.AwaitText(sessionRow(a), "Stopped")
	popup.Eval("document.activeElement.ariaLabel").Equals("Resume " + a.Session.Name)
	popup.Eval(`document.activeElement.dispatchEvent(new MouseEvent("click", {detail: 2}))`)
	awaitTooltip(p, tab, "connected")
	p.Call("tabs.get", tab).Is("groupId", -1)
	a.Try("navigate", Args{"url": a.Origin + "/stopped"}).Fails("forbidden")
	a.Try("close_session").Fails("forbidden")
	a.Hits("/stopped", 0)
	other.Click("button")

	popup.Click(sessionRow(a) + ".resume")
	popup.Await(fmt.Sprintf("!document.querySelector(%q)", sessionRow(a)))
	a.Try("snapshot", Args{"tabId": tab}).Fails("tab_missing")
	a.Go("/").Is("title", "Counter")
	p.Call("tabs.remove", tab)
}

func popupLeavesThePersonsTabInFront(t *testing.T, p *Person, a *Agent) {
	own := p.OpenTab(a.Page("/own", "Own"))
	defer p.Call("tabs.remove", own)
	a.Page("/next", "Next")
	task := a.Show(`<a id="link" href="/next" target="_blank">Link</a> <button id="tab" onclick="window.open('/next')">Tab</button>
		<button id="window" onclick="window.open('/next', '', 'width=300,height=300')">Window</button>`).Int("tabId")
	kinds := []string{"link", "tab", "window"}
	if Firefox {
		kinds = kinds[:1] // Its popup blocker stops window.open after synthetic input.
	}
	for _, kind := range kinds {
		a.Click("#"+kind, Args{"tabId": task}).At("openedTab").JSON().Has("tabId")
		if !p.Tab(own).Active {
			t.Errorf("a new %s took the place of the person's tab: %+v", kind, p.Tabs())
		}
	}
}
