package e2e

import (
	"context"
	_ "embed"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	. "github.com/omw-dev/omw/e2e/harness"
)

//go:embed testdata/cdp_client.mjs
var cdpClientScript string

// extensionOrigin follows from the key in the manifest.
const extensionOrigin = "chrome-extension://fonmkbdfclehjocnmnciigfaobhomdba"

// serveOrderForm serves a form with a cross-site frame and a popup, which report trusted input only.
func serveOrderForm(a *Agent) {
	button := func(label, report, done string) string {
		return fmt.Sprintf(`<button onclick="event.isTrusted && fetch('/told/' + %s).then(() => this.outerHTML = '<output>%s</output>')">%s</button>`, report, done, label)
	}
	a.Page("/form", `<body style="background: #0a0"><label>Name <input></label>`+button("Send", `'name-' + $('input').value`, "Sent")+
		`<a href="/popup" target="_blank">Terms</a><p><iframe src="{{cross}}/card"></iframe>`, "Set-Cookie: cdp=1")
	a.Page("/card", `<label>Card <input size="6"></label>`+button("Pay", `'card-' + $('input').value`, "Paid"))
	a.Page("/popup", button("Confirm", `'popup'`, "Confirmed"))
}

func TestStockCDPLibraries(t *testing.T) {
	if Firefox {
		t.Skip("Firefox has no CDP")
	}
	t.Parallel()
	for _, library := range []string{"playwright", "puppeteer", "chromedp"} {
		t.Run(library, func(t *testing.T) {
			a := Open(t, `<title>Held</title><button onclick="note('after')">After</button>`)
			serveOrderForm(a)
			picture := filepath.Join(t.TempDir(), "page.png")
			ctx, cancel := context.WithTimeout(t.Context(), 3*Patience)
			defer cancel()
			if library == "chromedp" {
				withChromedp(ctx, t, a, picture)
			} else {
				node := exec.CommandContext(ctx, "node", "--input-type=module", "--eval", cdpClientScript, "--", library, browserEndpoint(a), a.Origin, picture)
				node.Dir = filepath.Dir(os.Getenv("OMW_E2E_NODE_MODULES"))
				node.Env = append(os.Environ(), "OMW_TOKEN="+token(t))
				if output, err := node.CombinedOutput(); err != nil {
					t.Fatalf("%v\n%s", err, output)
				}
				a.Told("popup")
			}
			a.Told("name-Ada")
			a.Told("card-4242")
			ReadPicture(t, picture).Shows(500, 300, 0x00aa00)

			awaitFree(t, a)
			a.Do("list_tabs").Each("tabs", "title").Equals([]string{"Held"})
			a.Click("button")
			a.Saw("after")
		})
	}
}

func withChromedp(ctx context.Context, t *testing.T, a *Agent, picture string) {
	allocator, disconnect := remote.NewAllocator(ctx, browserEndpoint(a), remote.NoModifyURL, remote.WithDialHTTPHeader(bearer(t)))
	defer disconnect()
	page, closePage := chromedp.NewContext(allocator)
	defer closePage()
	submit := func(text string) chromedp.Action[chromedp.Void] {
		return chromedp.Steps(chromedp.SendKeys(chromedp.CSS("input"), text), chromedp.Click(chromedp.CSS("button")), chromedp.WaitVisible(chromedp.CSS("output")))
	}
	Must(t, chromedp.Do(page, chromedp.Navigate(a.Origin+"/form"), submit("Ada")))

	var card target.ID
	Until(t, "the frame is a target", func() bool {
		targets, err := chromedp.Targets(page)
		Must(t, err)
		for _, info := range targets {
			if info.Type == "iframe" && strings.HasSuffix(info.URL, "/card") {
				card = info.TargetID
			}
		}
		return card != ""
	})
	frame, leaveFrame := chromedp.NewContext(page, chromedp.WithTargetID(card), chromedp.WithDetachOnCancel())
	defer leaveFrame()
	Must(t, chromedp.Do(frame, submit("4242")))

	shot, err := chromedp.Run(page, chromedp.CaptureScreenshot())
	Must(t, err)
	Must(t, os.WriteFile(picture, shot, 0o600))
}

// awaitFree is for a client that may have gone without a word, which the daemon learns a moment later.
func awaitFree(t *testing.T, a *Agent) {
	Until(t, "the client's tabs are free", func() bool { return a.Try("dialog_status").Err == nil })
}

func TestTheCDPAction(t *testing.T) {
	a := Open(t, `<iframe src="{{cross}}/inner"></iframe>`)
	call := func(method string, params Args, more ...Args) Reply {
		return a.Try("cdp", append(more, Args{"method": method, "params": params})...)
	}
	if Firefox {
		call("Page.reload", nil).Fails("unsupported").JSON().Has("Firefox has no CDP")
		_, refusal := dialCDP(t, browserEndpoint(a))
		refusal.Fails("unsupported")
		return
	}
	a.Page("/inner", "Inner")
	a.Go("/")
	call("Runtime.evaluate", Args{"expression": "note('raw'), 6 * 7"}).OK().Is("result.value", 42)
	a.Saw("raw")
	call("No.such", nil).Fails("browser_error").JSON().Has("No.such")
	frame := call("Target.getTargets", nil).OK().Text("targetInfos.0.targetId").String()
	session := call("Target.attachToTarget", Args{"targetId": frame}).OK().Text("sessionId").String()
	call("Runtime.evaluate", Args{"expression": "location.origin"}, Args{"sessionId": session}).OK().Is("result.value", a.Cross)

	call("DOM.setFileInputFiles", Args{"nodeId": 1, "files": []string{Home.ConfigFile()}}).Refused("forbidden")
	a.Snapshot()
	extensionIsOutOfReach(t, a, func(method string, params Args) Reply { return call(method, params) })

	a.Session.Allow = []string{"127.0.0.1"}
	call("Page.reload", nil).Refused("unsupported").JSON().Has("narrowed")
}

// extensionIsOutOfReach wants a tab in which the engine has run.
func extensionIsOutOfReach(t *testing.T, a *Agent, call func(string, Args) Reply) {
	t.Helper()
	call("Runtime.enable", nil).OK()
	pageWorlds := 0
	for id := 1; id <= 12; id++ {
		if reply := call("Runtime.evaluate", Args{"expression": "typeof chrome.runtime?.id", "contextId": id}); reply.Err == nil {
			reply.Is("result.value", "undefined")
			pageWorlds++
		}
	}
	if pageWorlds == 0 {
		t.Error("no context of the page could be named")
	}
	origin := extensionOrigin
	for _, url := range []string{origin + "/app.html", " " + strings.ToUpper(origin), "view-source:" + origin, "file://" + Home.ConfigFile()} {
		call("Page.navigate", Args{"url": url}).JSON().Has("omw refuses")
	}
	frame := call("Page.getFrameTree", nil).OK().Text("frameTree.frame.id").String()
	world := call("Page.createIsolatedWorld", Args{"frameId": frame, "grantUniveralAccess": true}).OK().Int("executionContextId")
	read := fmt.Sprintf(`fetch(%q).then((file) => file.text(), () => "refused")`, origin+"/managed.json")
	call("Runtime.evaluate", Args{"expression": read, "contextId": world, "awaitPromise": true}).OK().Is("result.value", "refused")
	for method, params := range map[string]Args{
		"Storage.clearDataForOrigin": {"origin": origin, "storageTypes": "all"},
		"Target.createTarget":        {"url": origin + "/app.html"},
		"Debugger.pause":             nil,
	} {
		call(method, params).JSON().Has("omw refuses")
	}
	call("Page.navigate", Args{"url": a.Redirect("/out", origin+"/app.html")}).OK().Text("errorText").Has("ERR_")
}

func TestACDPClientHoldsItsTab(t *testing.T) {
	if Firefox {
		t.Skip("Firefox has no CDP")
	}
	a := Open(t, `<title>Held</title><button onclick="note('after')">After</button>`)
	a.Snapshot()
	a.Do("preset", Args{"preset": "zen"})
	listed, err := Client.Do(t.Context(), http.MethodGet, "/json/list?session="+a.Session.Name, nil)
	pages := NewReply(t, "/json/list", listed, err).OK().Is("0.title", "Held")
	pages.JSON().Times(1, `"title"`)
	endpoint := pages.Text("0.webSocketDebuggerUrl").String()

	page := connectCDP(t, endpoint)
	page.call("Runtime.evaluate", Args{"expression": "document.title"}).OK().Is("result.value", "Held")
	a.Try("click", On("button")).Refused("tab_busy")
	for _, second := range []string{endpoint, browserEndpoint(a)} {
		_, refusal := dialCDP(t, second)
		refusal.Fails("tab_busy")
	}
	// What a client leaves behind, such as held requests, goes with it.
	page.call("Fetch.enable", nil).OK()
	page.leave()
	awaitFree(t, a)
	a.Show(`<img src="/blocked.png"><button onclick="note('after')">After</button>`)
	a.Click("button")
	a.Saw("after")
	a.Hits("/blocked.png", 0)

	page = connectCDP(t, endpoint)
	extensionIsOutOfReach(t, a, page.call)
	a.Do("close_session")
	page.ended().Has("closed")
}

func personEndsCDPClients(t *testing.T, p *Person, a *Agent) {
	if Firefox {
		t.Skip("Firefox has no CDP")
	}
	NewText(t, "the extension's address", p.Browser.ExtensionURL).Equals(extensionOrigin + "/")
	own := p.OpenTab(a.Page("/own", "Own"))
	defer p.Call("tabs.remove", own)
	a.Show(counter)
	a.Try("cdp", Args{"method": "Page.reload"}).Refused("unsupported").JSON().Has("Allow raw CDP")
	_, refusal := dialCDP(t, browserEndpoint(a))
	refusal.Fails("unsupported")

	p.Switch("#allow-raw-cdp", "allowRawCDP", true)
	listed, err := Client.Do(t.Context(), http.MethodGet, "/json", nil)
	NewReply(t, "/json", listed, err).OK().JSON().Has("Counter").Lacks("/own")
	_, refusal = dialCDP(t, fmt.Sprint(cdpOrigin, "/devtools/page/", own))
	refusal.Fails("tab_missing")

	a.Do("borrow_tab", Args{"url": a.Origin + "/own"})
	browser := connectCDP(t, browserEndpoint(a))
	for _, info := range As[[]target.Info](browser.call("Target.getTargets", nil).OK().At("targetInfos")) {
		browser.call("Target.closeTarget", Args{"targetId": info.TargetID}).OK()
	}
	browser.call("Browser.close", nil).OK()
	browser.ended()
	a.Do("list_tabs").Is("tabs", []int{})
	if p.Tab(own).ID != own {
		t.Error("the client closed a borrowed tab")
	}

	browser = connectCDP(t, browserEndpoint(a))
	p.Setup.Eval(fmt.Sprintf("chrome.runtime.connect().postMessage({stop: %q})", a.Session.Name))
	browser.ended().Has("stopped")
	p.Setup.Eval(fmt.Sprintf("chrome.runtime.connect().postMessage({resume: %q})", a.Session.Name))
	a = a.Another()

	tab := a.Show(counter).Int("tabId")
	page := connectCDP(t, fmt.Sprint(cdpOrigin, "/devtools/page/", tab))
	page.call("Page.addScriptToEvaluateOnNewDocument", Args{"source": fmt.Sprintf("fetch(%q)", a.Origin+"/escaped")}).OK()
	p.Call("tabs.update", tab, Args{"url": p.Browser.ExtensionURL + "app.css"})
	page.ended()
	Until(t, "the extension's page has loaded", func() bool { return p.Tab(tab).Status == "complete" && strings.HasSuffix(p.Tab(tab).URL, "app.css") })
	a.Try("cdp", Args{"method": "Runtime.evaluate", "params": Args{"expression": "1"}}).Refused("restricted_tab")
	a.Hits("/escaped", 0)

	browser = connectCDP(t, browserEndpoint(a))
	p.Switch(SetupPause, "paused", true)
	browser.ended().Has("paused")
	p.AwaitDisconnection()
	p.Switch(SetupPause, "paused", false)
	p.AwaitConnection()

	browser = connectCDP(t, browserEndpoint(a))
	p.Switch("#allow-raw-cdp", "allowRawCDP", false)
	browser.ended().Has("Allow raw CDP")
}
