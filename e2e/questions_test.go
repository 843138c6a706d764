package e2e

import (
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func questionsWindow(p *Person) View { return p.View(p.Browser.ExtensionURL + "questions.html") }

func about(site string) string { return fmt.Sprintf("li[data-site=%q] ", site) }

// answer presses a button of the only open question, which closes its window.
func answer(p *Person, site, choice string) {
	window := questionsWindow(p)
	window.AwaitText(about(site), ".")
	// In Chrome it is resized after it opens, which moves its buttons.
	window.Await(fmt.Sprintf("%t || innerWidth <= 450", Firefox))
	window.ClickToClose(about(site) + "." + choice)
	p.AwaitClosed(p.Browser.ExtensionURL + "questions.html")
}

// goAndGrant navigates to a new site, which the person grants to the session.
func goAndGrant(p *Person, a *Agent, site, path string) Reply {
	going := a.Start("navigate", Args{"url": a.On(site) + path})
	answer(p, site, "session")
	return going().OK()
}

func awaitBadge(p *Person, text string) {
	p.Setup.Await(fmt.Sprintf(`chrome.action.getBadgeText({}).then((text) => text === %q)`, text))
}

func aSiteIsAskedForOnce(t *testing.T, p *Person, a *Agent) {
	a.Page("/", counter)
	shop := Args{"url": a.On("www.shop.localhost") + "/"}
	a.Within(2*briefWait).Try("navigate", shop).Refused("approval_pending").Said().Has("shop.localhost")
	other := a.Another()
	other.Session.Sender.Client = markup[:30]
	other.Within(2*briefWait).Try("download", Args{"url": a.On("bank.localhost") + "/"}).Refused("approval_pending")
	a.Hits("/", 0)
	awaitBadge(p, "2")
	p.RestartBackground()

	window := questionsWindow(p)
	window.AwaitText(about("bank.localhost"), regexp.QuoteMeta(markup[:30]))
	window.AwaitText(about("shop.localhost"), a.Session.Name)
	pages := slices.DeleteFunc(p.Tabs(), func(tab Tab) bool { return !strings.HasSuffix(tab.URL, "questions.html") })
	if len(pages) != 1 {
		t.Fatalf("two questions have %d pages", len(pages))
	}
	// Closing it answers nothing, and the popup still asks.
	p.Call("tabs.remove", pages[0].ID)
	p.AwaitClosed(p.Browser.ExtensionURL + "questions.html")
	popup := p.OpenPopup()
	popup.Click(about("bank.localhost") + ".never")
	awaitBadge(p, "1")
	other.Try("navigate", Args{"url": a.On("my.bank.localhost")}).Refused("domain_blocked")

	going := a.Start("navigate", shop)
	questionsWindow(p).IsAccessible()
	answer(p, "shop.localhost", "session")
	going().OK().Is("title", "Counter")
	awaitBadge(p, "")
	a.Go(a.On("api.shop.localhost") + "/")
	a.Click("button")

	a.Redirect("/to-bank", a.On("bank.localhost")+"/transfer")
	a.Try("navigate", Args{"url": a.On("shop.localhost") + "/to-bank"}).Fails("domain_blocked")
	a.Hits("/transfer", 0)

	going = other.Start("navigate", shop)
	answer(p, "shop.localhost", "always")
	going().OK()
	a.Another().Do("navigate", shop)

	p.Setup.AwaitText(about("bank.localhost"), "Never")
	for _, site := range []string{"bank.localhost", "shop.localhost", "shop.localhost"} {
		listed := As[int](p.Setup.Eval(`document.querySelectorAll("#answers li").length`))
		p.Setup.Click(about(site) + "button")
		p.Setup.Await(fmt.Sprintf(`document.querySelectorAll("#answers li").length < %d`, listed))
	}
	other.Within(2 * briefWait).Try("snapshot").Fails("approval_pending")
	other.Do("close_session")
	p.AwaitClosed(p.Browser.ExtensionURL + "questions.html")
}

func aNewSiteLoadsUnseen(t *testing.T, p *Person, a *Agent) {
	const private = "(?i)private"
	a.Page("/inbox", `<title>Private title</title><button onclick="tell('pressed')">Private text</button>
		<script>console.log("private log"); fetch("/private-request")</script>`)
	a.Redirect("/sso", a.On("mail.localhost")+"/inbox?private-query")
	a.Page("/passing", `<script>onload = () => location.replace("`+a.On("app.localhost")+`/")</script>`)
	a.Page("/", `<a id="sso" href="/sso">Sign in</a> <a id="passing" href="`+a.On("idp.localhost")+`/passing">Through</a>`)
	goAndGrant(p, a, "app.localhost", "/")
	a.Do("console", Cmd("start"))
	a.Do("network", Cmd("start"))
	a.Click("#passing").Text("snapshot").Has("Sign in")
	awaitBadge(p, "")

	click := a.Within(4*briefWait).Click("#sso").Is("url", a.On("mail.localhost")+"/")
	click.Text("note").Has("mail.localhost", "asked")
	a.Await("/private-request")
	replies := []Reply{click, a.Do("list_tabs"), a.Do("console", Cmd("list")), a.Do("network", Cmd("list")), a.Try("history", Cmd("list"))}
	for action, args := range map[string]Args{"snapshot": nil, "screenshot": nil, "click": On("button"), "cookies": Cmd("list"), "history": Cmd("reload")} {
		replies = append(replies, a.Within(2*briefWait).Try(action, args).Fails("approval_pending"))
	}
	for _, reply := range replies {
		reply.JSON().Times(0, private)
	}
	CLI(t, "activity").Times(0, private)
	a.Hits("/told/pressed", 0)
	a.Hits("/inbox", 1)

	reading := a.Start("snapshot")
	answer(p, "mail.localhost", "session")
	reading().OK().Text("snapshot").Has("Private text")
	a.Do("network", Cmd("list")).JSON().Has("private-request")

	a.File("/statement.csv", "1,2", "Content-Disposition: attachment")
	a.Redirect("/file", a.On("files.localhost")+"/statement.csv")
	saving := a.Start("download", Args{"url": "/file"})
	questionsWindow(p).AwaitText("#questions", "files.localhost")
	a.Hits("/statement.csv", 0)
	answer(p, "files.localhost", "session")
	saving().OK().Is("sizeBytes", 3)
}

func aFrameOfANewSiteIsOneLine(t *testing.T, p *Person, a *Agent) {
	const red, box = 0xff0000, `style="position: absolute; top: 0; width: 200px; height: 100px; border: 0; left: `
	a.Page("/widget", `<body style="background: red"><button onclick="tell('paid')">Private pay</button><iframe srcdoc="Private inner"></iframe>`)
	a.Page("/own", `<body style="background: red">Own frame`)
	a.Page("/", `<iframe id="pay" `+box+`0" src="`+a.On("pay.localhost")+`/widget?private"></iframe><iframe `+box+`200px" src="/own"></iframe>`)
	goAndGrant(p, a, "store.localhost", "/")
	a.Snapshot().Times(1, "pay.localhost").Has("Own frame").Lacks("Private")
	a.Do("frame", Cmd("list")).JSON().Times(0, "(?i)private")
	a.Within(2*briefWait).Try("wait", Args{"text": "Private inner"}).Fails("wait_timeout")
	if picture, _ := a.Screenshot(); picture.Holds(image.Rect(0, 0, 200, 100), red) || !picture.Holds(image.Rect(200, 0, 400, 100), red) {
		t.Error("a picture should cover the frame that is not granted, and no other")
	}
	awaitBadge(p, "")

	a.Within(2*briefWait).Try("click", Args{"x": 30, "y": 15}).Refused("approval_pending")
	selecting := a.Start("frame", On("#pay"))
	answer(p, "pay.localhost", "session")
	selecting().OK()
	a.Hits("/told/paid", 0)
	a.Click("button")
	a.Told("paid")
}

func borrowingAsks(t *testing.T, p *Person, a *Agent) {
	a.Page("/diary", "<title>"+markup+"</title>Dear diary")
	url := a.On("diary.localhost") + "/diary"
	own := p.OpenTab(url)
	defer p.Call("tabs.remove", own)
	a.Within(2*briefWait).Try("find_tab", Args{"active": true}).Fails("approval_pending").JSON().Lacks("diary", "injected")
	questionsWindow(p).AwaitText(".subject", "^"+regexp.QuoteMeta(markup)+"$")
	answer(p, "diary.localhost", "decline")
	a.Try("borrow_tab", Args{"url": url}).Fails("forbidden")

	popup := p.OpenPopup()
	p.Call("tabs.update", own, Args{"active": true})
	popup.Await(`!document.querySelector("#offer").hidden`)
	popup.Eval(`document.querySelector("#offer").click()`)
	popup.AwaitText("#this-tab", "Offered")
	a.Do("borrow_tab", Args{"url": url})
	a.Snapshot().Has("Dear diary")
	a.Do("close_session")

	other := a.Another()
	borrowing := other.Start("borrow_tab", Args{"url": "diary.localhost"})
	answer(p, "diary.localhost", "lend")
	borrowing().OK().Is("tabId", own)
	other.Snapshot().Has("Dear diary")
}

// allSitesFromNowOn leaves the browser as the later stories expect it.
func allSitesFromNowOn(t *testing.T, p *Person, a *Agent) {
	going := a.Start("navigate", Args{"url": a.Page("/", counter)})
	answer(p, "127.0.0.1", "all")
	tab := going().OK().Int("tabId")
	defer p.Call("tabs.remove", tab)
	other := a.Another()
	other.Go(a.Cross + "/")

	popup := p.OpenPopup()
	popup.Click(sessionRow(a) + ".stop")
	popup.AwaitText(sessionRow(a), "Stopped")
	other.Within(2*briefWait).Try("borrow_tab", Args{"url": a.Origin + "/"}).Fails("approval_pending")
	answer(p, "127.0.0.1", "decline")
	popup.Click(sessionRow(a) + ".resume")
}
