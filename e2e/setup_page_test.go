package e2e

import (
	"bufio"
	"fmt"
	"io"
	"regexp"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// awaitSteps waits until just these setup steps are ticked.
func awaitSteps(p *Person, names string) {
	p.Setup.Await(fmt.Sprintf(`[...document.querySelectorAll(".steps .done:not(#step-pin)")].map(({id}) => id.slice("step-".length)).join(" ") === %q`, names))
}

func mistyped(code string) string { return string('0'+(code[0]-'0'+1)%10) + code[1:] }

func pairByCode(t *testing.T, p *Person) {
	awaitSteps(p, "daemon")
	awaitTooltip(p, nil, "not paired")
	p.Setup.IsAccessible()
	for _, status := range []string{"Paused", "Not paired"} {
		p.Setup.Click(SetupPause)
		p.Setup.AwaitText(SetupStatus, status)
		awaitSteps(p, "daemon")
	}
	// Firefox puts the icon on the toolbar by itself.
	p.Setup.Await(fmt.Sprintf(`document.querySelector("#step-pin").matches(".done") === %t`, Firefox))
	refusedCodes(t, p)

	pair := Command("pair")
	pipe, err := pair.StdoutPipe()
	Must(t, err)
	Must(t, pair.Start())
	defer pair.Process.Kill()
	output, code := bufio.NewReader(pipe), ""
	for code == "" {
		line, err := output.ReadString('\n')
		Must(t, err)
		code = regexp.MustCompile(`\d{3} \d{3}`).FindString(line)
	}

	p.EnterCode(mistyped(code))
	p.Setup.AwaitText(SetupProblem, "code is wrong")
	p.EnterCode(code)
	p.Setup.AwaitText(SetupStatus, "Connected")
	rest, err := io.ReadAll(output)
	Must(t, err)
	Must(t, pair.Wait())
	NewText(t, "omw pair", string(rest)).Has("Paired with " + Family.Title())
	awaitSteps(p, "daemon pair")
	awaitTooltip(p, nil, "connected")
}

func refusedCodes(t *testing.T, p *Person) {
	pairing, err := Client.NewPairing(t.Context())
	Must(t, err)
	p.EnterCode("123")
	p.Setup.AwaitText(SetupProblem, "six digits")
	for range 4 {
		p.EnterCode(mistyped(pairing.Code))
		p.Setup.AwaitText(SetupProblem, "code is wrong")
	}
	p.EnterCode(mistyped(pairing.Code))
	p.Setup.AwaitText(SetupProblem, "Too many wrong attempts")
	// The daemon answers the same for a code that is five minutes old, which its own tests cover.
	p.EnterCode(pairing.Code)
	p.Setup.AwaitText(SetupProblem, "expired or is used up")
	p.Setup.AwaitText(SetupStatus, "Not paired")
}

func pauseAndResume(t *testing.T, p *Person, a *Agent) {
	tab := a.Show(counter).Int("tabId")
	page := p.View(a.Origin)
	page.Await(layerIsDrawn)
	p.Setup.Click(SetupPause)
	p.Setup.AwaitText(SetupStatus, "Paused")
	awaitTooltip(p, nil, "paused")
	awaitTooltip(p, tab, "paused")
	page.Await("!" + layerIsDrawn)
	p.AwaitDisconnection()
	awaitStatus(t, `"paused":["`+string(Family))
	a.Within(briefWait).Try("click", On("button")).Fails("browser_offline").Said().Has("has paused")
	doctor, err := Command("doctor").CombinedOutput()
	Must(t, err)
	NewText(t, "omw doctor", string(doctor)).Has(string(Family) + " is paused")

	popup := p.OpenPopup()
	popup.AwaitText("#pause", "Resume")
	popup.Click("#pause")
	p.AwaitConnection()
	a.Click("button")
	a.Snapshot().Has("Count 1")
	page.Await(layerIsDrawn)
}

func otherSettings(t *testing.T, p *Person, a *Agent) {
	a.Show(counter)
	p.Switch(SetupAllowScripts, "allowScripts", false)
	a.Try("evaluate", Args{"code": "1"}).Fails("unsupported")
	p.Switch(SetupAllowScripts, "allowScripts", true)
	a.Eval("1").Equals(1)

	p.Switch("#group-tabs", "groupTabs", false)
	p.Call("tabs.get", a.Another().Go("/").Int("tabId")).Is("groupId", -1)
	p.Switch("#group-tabs", "groupTabs", true)
	if p.Tab(a.Another().Go("/").Int("tabId")).GroupID == -1 {
		t.Error("a task tab is in no group")
	}

	name := func(profile string) {
		p.Setup.Type("#profile", profile)
		p.Setup.Click("#save-profile")
	}
	name("my work")
	p.Setup.AwaitText("#profile-problem", "letters, digits")
	name(" work ")
	Until(t, "the browser has its new name", func() bool { return CLI(t, "status").Count(string(Family)+":work") > 0 })
	a.Session.Browser += ":work"
	a.Click("button")
	name("")
	p.AwaitConnection()
	a.Session.Browser = string(Family)
	a.Snapshot().Has("Count 1")

	taken := StartBrowser(t, Family, "taken")
	name("taken")
	p.Setup.AwaitText("#advice", "Give this one a profile name")
	name("")
	p.AwaitConnection()
	CLI(t, "browser", "stop", taken)
	a.Snapshot().Has("Count 1")

	p.Setup.Eval(`document.querySelector("#allow-raw-cdp").checkVisibility()`).Equals(Chrome)
	if Chrome {
		p.Switch("#allow-raw-cdp", "allowRawCDP", true)
		allowSites(t, p, "localhost")
		p.Setup.Await(`document.querySelector("#raw-cdp-refused").checkVisibility()`)
		p.Switch("#allow-raw-cdp", "allowRawCDP", false)
	}
}

func withoutAccessToAllWebsites(t *testing.T, p *Person, a *Agent) {
	if Chrome {
		t.Skip("only Firefox has this switch")
	}
	a.Show(counter)
	a.Snapshot()
	p.Call("permissions.remove", Args{"origins": []string{"<all_urls>"}}).Equals(true)
	p.Setup.Await(`!document.querySelector("#no-access").hidden`)
	Until(t, "pages cannot be read", func() bool { return a.Try("snapshot").Err != nil })
	for range 2 {
		for action, args := range map[string]Args{
			"snapshot": nil, "click": On("button"), "screenshot": nil, "evaluate": {"code": "1"}, "cookies": Cmd("list"),
			"network": Cmd("start"), "emulate": {"data": Args{"X-Test": "1"}},
		} {
			a.Try(action, args).Fails("restricted_tab").JSON().Has("all websites")
		}
		a.Go("/?again").Is("title", "Counter")
	}
	p.Setup.Click("#grant-access")
	p.Setup.Await(`document.querySelector("#no-access").hidden`)
	Until(t, "pages can be read again", func() bool { return a.Try("snapshot").Err == nil })
	a.Click("button")
	a.Snapshot().Has("Count 1")
	a.Screenshot()
}

func everyPageIsAccessible(t *testing.T, p *Person, a *Agent) {
	a.Show(counter)
	stopped := a.Another()
	stopped.Go("/")
	popup := p.OpenPopup()
	popup.Click(sessionRow(stopped) + ".stop")
	popup.AwaitText(sessionRow(stopped), "Stopped")
	answer := a.Start("handoff", Args{"message": "Sign in"})
	window := handoffWindow(t, p, a, "Sign in")
	window.IsAccessible()
	popup.IsAccessible()
	p.Setup.IsAccessible()
	popup.Click(sessionRow(a) + ".done")
	answer().OK().Is("status", "done")
	popup.Click(sessionRow(stopped) + ".resume")
}
