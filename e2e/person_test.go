package e2e

import (
	"slices"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// windowless names the slow stories that run only headless.
var windowless = []string{
	"a new site loads unseen", "a frame of a new site is one line", "the record is bounded", "presets leave the tabs of the person alone",
	"the person moves the port", "every page is accessible", "the background is killed", "the daemon restarts",
}

// TestInAPersonsBrowser shares one browser among its stories, since starting one is slow.
func TestInAPersonsBrowser(t *testing.T) {
	person := NewPerson(t)
	pairByCode(t, person)
	for _, story := range []struct {
		name string
		run  func(*testing.T, *Person, *Agent)
	}{
		{"a site is asked for once", aSiteIsAskedForOnce},
		{"a new site loads unseen", aNewSiteLoadsUnseen},
		{"a frame of a new site is one line", aFrameOfANewSiteIsOneLine},
		{"borrowing asks", borrowingAsks},
		{"all sites from now on", allSitesFromNowOn},
		{"scripts are off until allowed", scriptsAreOffUntilAllowed},
		{"task tabs stay out of the way", taskTabsStayOutOfTheWay},
		{"a borrowed tab is never closed", borrowedTabIsNeverClosed},
		{"a borrowed tab keeps its listeners", borrowedTabKeepsItsListeners},
		{"a draft is not left", aDraftIsNotLeft},
		{"the clipboard stays the person's", theClipboardStaysThePersons},
		{"the record shows what was done", theRecordShowsWhatWasDone},
		{"the record is bounded", theRecordIsBounded},
		{"other tabs are out of reach", otherTabsAreOutOfReach},
		{"release hands a tab over", releaseHandsATabOver},
		{"a tab that the person has used stays", usedTabStays},
		{"a tab that the person closed", tabThatThePersonClosed},
		{"a discarded tab", discardedTab},
		{"a dialog meant for the person", dialogMeantForThePerson},
		{"a blocked popup", blockedPopup},
		{"the hooks stay in the session's tabs", hooksStayInTheSessionsTabs},
		{"a protected page", protectedPage},
		{"presets leave the tabs of the person alone", presetsLeaveThePersonsTabsAlone},
		{"the frame of another extension", frameOfAnotherExtension},
		{"an idle tab rests", anIdleTabRests},
		{"pause and resume", pauseAndResume},
		{"the person moves the port", thePersonMovesThePort},
		{"the person ends CDP clients", personEndsCDPClients},
		{"the other settings", otherSettings},
		{"allowed sites", allowedSitesBindEveryDocument},
		{"sites bind only the agent", sitesBindOnlyTheAgent},
		{"access to all websites is off", withoutAccessToAllWebsites},
		{"the toolbar marks the controlled tab", toolbarMarksTheControlledTab},
		{"the popup follows the active tab", popupFollowsTheActiveTab},
		{"stop and resume", stopAndResume},
		{"a popup leaves the person's tab in front", popupLeavesThePersonsTabInFront},
		{"handoff", handoffWaitsForThePerson},
		{"a handoff is one question", aHandoffIsOneQuestion},
		{"a handed-off tab is the person's", aHandedOffTabIsThePersons},
		{"the person points", thePersonPoints},
		{"a borrowed tab logs only from then", aBorrowedTabLogsOnlyFromThen},
		{"the person sees the layer", personSeesTheLayer},
		{"the agent does not see the layer", agentDoesNotSeeTheLayer},
		{"every page is accessible", everyPageIsAccessible},
		{"the daemon is away", daemonIsAway},
		{"the background is killed", backgroundIsKilled},
		{"the daemon restarts", daemonRestarts},
	} {
		t.Run(story.name, func(t *testing.T) {
			if Headed && slices.Contains(windowless, story.name) {
				t.Skip("windows make no difference to it")
			}
			p := person.In(t)
			story.run(t, p, p.Agent())
		})
	}
}

const counter = `<title>Counter</title><button onclick="this.nextSibling.textContent = 'Count ' + ++this.value" value="0">Add</button><p>Count 0</p>`

func scriptsAreOffUntilAllowed(t *testing.T, p *Person, a *Agent) {
	a.Show(counter+`<input aria-label="Note">`, "Set-Cookie: visit=private-value")
	a.Try("evaluate", Args{"code": "tell('script')"}).Fails("unsupported").JSON().Has("Allow scripts")
	a.Try("wait", Args{"expression": "tell('script')"}).Fails("unsupported")
	a.Try("storage", Cmd("list")).Fails("unsupported")
	a.Try("route", Args{"url": "*", "body": "tell('script')"}).Fails("unsupported")
	a.Try("cookies", Cmd("clear")).Fails("unsupported")
	a.Try("send_keys", On("input"), Args{"keys": "Control+V"}).Fails("unsupported")
	a.Try("navigate", Args{"url": "javascript:tell('script')"}).Fails("invalid_args")
	a.Do("cookies", Cmd("list")).JSON().Has("visit").Lacks("private-value")
	a.Click("button")
	a.Fill("input", "no script needed")
	a.Snapshot().Has("Count 1", "no script needed")
	a.Hits("/told/script", 0)

	awaitSteps(p, "daemon pair agent")
	p.Switch(SetupAllowScripts, "allowScripts", true)
	Until(t, "scripts are allowed", func() bool { return a.Try("evaluate", Args{"code": "1"}).Err == nil })
	a.Eval("document.title").Equals("Counter")
}

func taskTabsStayOutOfTheWay(t *testing.T, p *Person, a *Agent) {
	if Chrome {
		// Chrome keeps groups for ever, so they start out off there.
		p.Call("tabs.get", a.Another().Show(counter).Int("tabId")).Is("groupId", -1)
		p.Switch("#group-tabs", "groupTabs", true)
	}
	own := p.OpenTab(a.Page("/own", "<input autofocus>"))
	a.Page("/next", "<h1>Next</h1>")
	task := a.Go(a.Page("/", counter+`<a href="/next" target="_blank">More</a>`), Args{"group_title": "Errands"}).Int("tabId")
	a.Click("button")
	a.Screenshot()
	opened := a.Click("a").Int("openedTab.tabId")
	a.Do("switch_tab", Args{"tabId": opened})
	a.Snapshot().Has("Next")

	if !p.Tab(own).Active {
		t.Errorf("the person's tab is no longer in front: %+v", p.Tabs())
	}
	group := p.Tab(task).GroupID
	p.Call("tabGroups.get", group).Is("collapsed", true).Is("title", "Errands")
	p.Call("tabs.get", opened).Is("groupId", group)

	a.Do("switch_tab", Args{"tabId": task, "focus": true})
	p.Call("tabs.get", task).Is("active", true)
	a.Do("close_session")
	p.Call("tabGroups.query", Args{"title": "Errands"}).Equals([]int{})
	if p.Tab(task).ID != 0 || p.Tab(opened).ID != 0 || p.Tab(own).ID == 0 {
		t.Errorf("after close_session the tabs are %+v", p.Tabs())
	}
}

func borrowedTabIsNeverClosed(t *testing.T, p *Person, a *Agent) {
	url := a.Page("/draft", counter+"<textarea></textarea>")
	own := p.OpenTab(url)
	view := p.View(url)
	view.Type("textarea", "unsent")

	a.Do("find_tab", Args{"active": true}).Is("tabId", own).Is("borrowed", true)
	a.Click("button")
	a.Another().Try("borrow_tab", Args{"url": url}).Fails("tab_busy")
	a.Try("emulate", Args{"data": Args{"X-Test": "1"}}).Fails("borrowed_tab")
	if task := a.Go(a.Page("/elsewhere", "Elsewhere")).Int("tabId"); task == own {
		t.Error("navigate replaced the person's page")
	}
	a.Do("close_tab", Args{"tabId": own}).Is("closed", []int{}).Is("released", []int{own})
	a.Do("borrow_tab", Args{"url": url}).Is("tabId", own)
	a.Try("release_tabs", Args{"close": []int{own}})
	a.Do("borrow_tab", Args{"url": url})
	a.Do("close_session").Is("released", []int{own})

	p.Call("tabs.get", own).Is("url", url).Is("groupId", -1)
	view.Eval(`[$("textarea").value, $("p").textContent]`).Equals([]string{"unsent", "Count 1"})
	a.Hits("/draft", 1)
}

func otherTabsAreOutOfReach(t *testing.T, p *Person, a *Agent) {
	a.Page("/diary", "<title>Diary</title>")
	a.Page("/salary", "<title>Salary</title>")
	diary := p.OpenTab(a.On("home.localhost") + "/diary")
	p.OpenTab(a.On("home.localhost") + "/salary")
	a.Show("Task")
	for _, refusal := range []Reply{
		a.Try("borrow_tab", Args{"url": "home.localhost"}).Fails("ambiguous_tab"),
		a.Try("borrow_tab", Args{"url": "nowhere.localhost"}).Fails("tab_missing"),
		a.Try("find_tab", Args{"url": "home.localhost"}).Fails("tab_missing"),
		a.Try("snapshot", Args{"tabId": diary}).Fails("tab_missing"),
		a.Try("switch_tab", Args{"tabId": diary}).Fails("tab_missing"),
		a.Try("close_tab", Args{"tabId": diary}).Fails("tab_missing"),
		a.Try("release_tabs", Args{"close": []int{diary}}).Fails("tab_missing"),
		a.Do("list_tabs"),
	} {
		refusal.JSON().Times(0, "(?i)diary|salary")
	}
	if p.Tab(diary).ID == 0 {
		t.Error("the person's tab was closed")
	}
}

func releaseHandsATabOver(t *testing.T, p *Person, a *Agent) {
	kept := a.Show("Result").Int("tabId")
	scrap := a.Go("/", Args{"newTab": true}).Int("tabId")
	a.Do("release_tabs", Args{"keep": []int{kept}, "close": []int{scrap}}).Is("released", []int{kept}).Is("closed", []int{scrap})
	a.Try("snapshot", Args{"tabId": kept}).Fails("tab_missing")
	a.Do("close_session")
	p.Call("tabs.get", kept).Is("groupId", -1)
	if p.Tab(scrap).ID != 0 {
		t.Error("the tab to close is still open")
	}
}

func tabThatThePersonClosed(_ *testing.T, p *Person, a *Agent) {
	tab := a.Show(counter).Int("tabId")
	p.Call("tabs.remove", tab)
	a.Try("click", On("button")).Fails("tab_missing", "no_tab")
	a.Go("/")
	a.Snapshot().Has("Count 0")
}

func usedTabStays(t *testing.T, p *Person, a *Agent) {
	used := a.Show(counter).Int("tabId")
	unused := a.Go("/", Args{"newTab": true}).Int("tabId")
	borrowed := p.OpenTab(a.Page("/own", "<title>Own</title>"))
	a.Do("borrow_tab", Args{"url": a.Origin + "/own"})
	CLI(t, "sessions").Has(a.Session.Name+" in "+string(Family), `task tab "Counter"`, `borrowed "Own"`)
	p.Call("tabs.update", used, Args{"active": true})
	p.Call("tabs.update", borrowed, Args{"active": true})
	a.Do("close_session").Is("closed", []int{unused})
	p.Call("tabs.remove", []int{used, borrowed})
}

func discardedTab(t *testing.T, p *Person, a *Agent) {
	url := a.Page("/asleep", counter)
	own := p.OpenTab(url)
	front := p.OpenTab(a.Page("/front", "Front"))
	p.Call("tabs.discard", own)
	tab := a.Do("borrow_tab", Args{"url": url}).Int("tabId")
	a.Do("switch_tab", Args{"tabId": tab}).Is("title", "Counter")
	a.Snapshot().Has("Count 0")
	click := a.Try("click", On("button"))
	if !p.Tab(front).Active {
		t.Error("waking the tab brought it to the front")
	}
	// With a display, Chrome draws such a tab only once it has been shown.
	if click.Err != nil {
		click.Refused("restricted_tab")
		a.Do("switch_tab", Args{"tabId": tab, "focus": true})
		a.Click("button")
	}
	a.Snapshot().Has("Count 1")
}

func dialogMeantForThePerson(_ *testing.T, p *Person, a *Agent) {
	url := a.Page("/asking", `<button id="other" onclick="tell('other')">Other</button>
		<script>fetch("/ask").then(() => { tell("asking"); tell(confirm("Delete?")) })</script>`)
	ask := a.Gate("/ask", "")
	own := p.OpenTab(url)
	defer p.Call("tabs.remove", own)
	ask()
	a.Told("asking")
	if borrowed := a.Try("borrow_tab", Args{"url": url}); borrowed.Err != nil {
		borrowed.Fails("dialog_open", "tab_busy")
	} else {
		a.Try("click", On("#other")).Fails("dialog_open")
	}
	a.Hits("/told/true", 0)
	a.Hits("/told/other", 0)
}

func blockedPopup(_ *testing.T, _ *Person, a *Agent) {
	if Firefox {
		a.Show(`<button onclick="window.open('/login')">Sign in</button><form action="/print" target="_blank"><input type="submit"></form>`)
		a.Click("button").Is("popupBlocked", true).Is("popupUrl", a.Origin+"/login").Text("note").Has("allow popups")
		a.Click("input").Is("popupUrl", a.Origin+"/print")
	}
}

func hooksStayInTheSessionsTabs(_ *testing.T, p *Person, a *Agent) {
	// A hooked page always counts as visible.
	url := a.Page("/same", `<script>tell(document.hidden ? "own" : "hooked")</script>`)
	a.Go(url)
	own := As[Tab](p.Call("tabs.create", Args{"url": url, "active": false}))
	defer p.Call("tabs.remove", own.ID)
	a.Told("own")
}

func protectedPage(t *testing.T, p *Person, a *Agent) {
	// An agent that could act here could turn on its own switches.
	p.Setup.Click(SetupStatus)
	if borrowed := a.Try("find_tab", Args{"active": true}); borrowed.Err != nil {
		borrowed.Fails("restricted_tab")
	} else {
		a.Try("click", On(SetupAllowScripts)).Fails("restricted_tab")
	}

	tab := a.Show(counter).Int("tabId")
	page := p.Browser.ExtensionURL + SetupPage + "?visited"
	p.Call("tabs.update", tab, Args{"url": page})
	Until(t, "the setup page has loaded", func() bool { return p.Tab(tab).URL == page && p.Tab(tab).Status == "complete" })
	a.Try("snapshot").Fails("restricted_tab")
	a.Try("evaluate", Args{"code": "location.href"}).Fails("restricted_tab")
	a.Try("click", Args{"x": 20, "y": 20}).Fails("restricted_tab")
	a.Try("navigate", Args{"url": page}).Fails("invalid_args")
	a.Go("/")
	a.Snapshot().Has("Count 0")
}

// survives checks that a session's tab and refs outlast an upset, and that no ref is given out again.
func survives(t *testing.T, a *Agent, upset func()) {
	tab := a.Show(counter).Int("tabId")
	add := a.Snapshot().Ref(`button "Add"`)
	a.Click(add)
	upset()
	a.Do("list_tabs").Each("tabs", "tabId").Equals([]int{tab})
	a.Click(add)
	a.Snapshot().Has("Count 2", `button "Add" `+add)
	a.Go("/?again")
	if fresh := a.Snapshot().Ref(`button "Add"`); fresh == add {
		t.Errorf("%s was given to a second node", add)
	}
}

func backgroundIsKilled(t *testing.T, p *Person, a *Agent) {
	survives(t, a, func() {
		a.Gate("/never", "")
		pending := a.Start("evaluate", Args{"code": `fetch("/never")`})
		a.Await("/never")
		p.KillBackground()
		pending().Fails("outcome_unknown")
		p.AwaitConnection()
	})
	a.Hits("/never", 1)
}

func daemonRestarts(t *testing.T, p *Person, a *Agent) {
	survives(t, a, func() {
		RestartDaemon(t)
		p.AwaitConnection()
	})
	CLI(t, "status").Has(a.Session.Name)
}
