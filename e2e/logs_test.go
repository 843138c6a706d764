package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func failing(a *Agent, path string, status int, body string) {
	a.Handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		http.Error(w, body, status)
	})
}

func TestAPageBrokenThreeWaysIsExplainedInThreeCalls(t *testing.T) {
	a := New(t)
	failing(a, "/api/stock", 500, "column sku does not exist")
	a.File("/app.js", "function draw() {\n  Chart.draw();\n}", "Content-Type: text/javascript")
	url := a.Page("/", `<script src="/chart.js"></script><script src="/app.js"></script><script>fetch("/api/stock")</script><button onclick="draw()">Draw</button>`)
	a.CLI("open", url).Has("error: GET /chart.js → 404", "error: GET /api/stock → 500")
	a.CLI("click", "text=Draw").Matches(`error: ReferenceError: Chart is not defined at draw \(/app.js:2:3\)`).Lacks("404")
	a.CLI("network", "--failed").Matches(`\] GET \S+/api/stock 500 \(fetch, \d+ ms, 26 B\)`).Lacks("app.js")
	a.Go(url).Text("errors").Has("404", "500")
}

func TestErrorsAreThoseOfTheActionAndItsSite(t *testing.T) {
	a := New(t)
	failing(a, "/api", 503, "down")
	defer a.Gate("/unanswered", "")()
	a.File("/ad.js", `window.track = () => { fetch("`+a.Cross+`/beacon"); setTimeout(() => adError()) }`, "Content-Type: text/javascript", "Access-Control-Allow-Origin: *")
	a.Show(`<script crossorigin src="{{cross}}/ad.js"></script><img src="{{cross}}/pixel.png">
		<script>setInterval(() => { fetch("/poll"); clockError() }, 30)</script>
		<button id="quiet" onclick="track(); const c = new AbortController(); fetch('/unanswered', {signal: c.signal}).catch(() => {}); c.abort(); setTimeout(() => {}, 200)">Quiet</button>
		<button id="late" onclick="for (const n of [1, 2, 3]) setTimeout(() => lateError(), 100); Promise.reject(new Error('no stock')); fetch('{{cross}}/api', {method: 'POST'})">Late</button>
		<button id="many" onclick="for (let n = 0; n < 9; n++) fetch('/gone/' + n); lastError()">Many</button>`).Text("errors").Lacks("pixel")
	a.Click("#quiet").Is("errors", nil)
	a.Click("#late").Text("errors").Matches(`lateError is not defined.* \(3 times\)`, `Error: no stock at onclick`).Has("POST "+a.Cross+"/api → 503").Lacks("clock", "poll")
	a.Click("#many").Text("errors").Times(4, "/gone/").Has("lastError", "5 more")
}

func TestWhatAPresetBlocksIsNoError(t *testing.T) {
	a := New(t)
	a.Go(a.Page("/", `<img src="/photo.png">`), Args{"preset": "zen", "snapshot": true}).Is("errors", nil)
}

func TestLogsNeedNoStartAndOutlastPages(t *testing.T) {
	a := New(t)
	a.File("/long", strings.Repeat("é😀", 3000)+`"token": "Secret1"`)
	a.Page("/frame", `<script>console.info("in a frame")</script>`)
	a.File("/lib.js", "\n\nhidden()", "Content-Type: text/javascript")
	a.Show(`<script>console.warn("first %s", "page")</script>
		<button onclick="fetch('/long', {method: 'POST', body: JSON.stringify({qty: 3, password: 'Secret2'})}).then((r) => r.text())">Save</button>`)
	a.Click("button")
	a.Go(a.Page("/second", `<iframe src="{{cross}}/frame"></iframe><script src="{{cross}}/lib.js"></script>`))
	entries := a.Do("console").Is("entries.0.text", "first page").Is("entries.0.level", "warn")
	entries.Text("entries.0.at").Matches(`^/:4:\d+$`)
	entries.JSON().Has("in a frame", map[bool]string{true: "hidden is not defined", false: "another origin"}[Chrome])

	list := a.Do("network", Args{"filter": "/long"}).Is("requests.0.type", "fetch").Is("requests.0.sizeBytes", 18018)
	id := Args{"cmd": "detail", "requestId": list.Text("requests.0.requestId").String()}
	a.Do("network", id).Is("requestBody", `{"qty":3,"password":"•••"}`)
	pages := a.Pages("network", "body", id)
	NewText(t, "the body", strings.Join(pages, "")).Equals(strings.Repeat("é😀", 3000) + `"token": "•••"`)
	if len(pages) != 3 {
		t.Errorf("the body came in %d pages", len(pages))
	}
}

func TestPlacesGoThroughSourceMapsOfThePagesOrigin(t *testing.T) {
	a := New(t)
	// Column 1 of the bundle is line 1 of the source, and column 14 is line 12, column 5.
	const sourceMap = `{"version": 3, "sources": ["../src/cart.ts"], "names": [], "mappings": "AAAA,aAWI"}`
	a.File("/dist/app.js.map", sourceMap)
	a.File("/dist/app.js", "function a(){missing()}\n//# sourceMappingURL=app.js.map\n", "Content-Type: text/javascript")
	a.File("/dist/far.js", "function b(){absent()}\n//# sourceMappingURL="+a.Cross+"/far.map", "Content-Type: text/javascript")
	a.Show(`<script src="/dist/app.js"></script><script src="/dist/far.js"></script><button id="x" onclick="a()">A</button><button id="y" onclick="b()">B</button>`)
	a.Click("#x").Text("errors").Has("at /src/cart.ts:12:5")
	a.Click("#y").Text("errors").Has("/dist/far.js:1:14")
	a.Do("console").Is("entries.0.at", "/src/cart.ts:12:5").Text("entries.0.stack").Has("onclick")
	a.Hits("/far.map", 0)
	a.Hits("/", 1)
}

func aBorrowedTabLogsOnlyFromThen(_ *testing.T, p *Person, a *Agent) {
	url := a.Page("/own", `<script>console.log("before"); fetch("/before")</script><button onclick="console.log('after'); fetch('/after')">Go</button>`)
	defer p.Call("tabs.remove", p.OpenTab(url))
	a.Do("borrow_tab", Args{"url": url})
	a.Do("route", Args{"url": "/after", "body": ""})
	a.Click("button")
	a.Hits("/after", 1)
	for _, log := range []string{"console", "network"} {
		a.Do(log).JSON().Has("after").Lacks("before")
	}
}

func TestAStartedConsole(t *testing.T) {
	a := Open(t, `<button onclick="console.warn('%s has %d', 'cart', 2); console.log({total: 5}); Promise.reject(new Error('unhandled')); missing()">Go</button>`)
	a.Do("console", Cmd("start"))
	a.Click("button")
	Until(t, "the rejection is logged", func() bool { return a.Do("console", Cmd("list")).JSON().Count("unhandled") > 0 })
	a.Do("console", Cmd("list"), Args{"level": "warn"}).Each("entries", "text").Equals([]string{"cart has 2"})
	a.Do("console", Cmd("list"), Args{"level": "log"}).JSON().Matches("total.*5")
	a.Do("console", Cmd("list"), Args{"level": "error"}).JSON().Has("missing is not defined")

	a.Do("console", Cmd("clear"))
	a.Page("/next", `<script>console.info("first line of the page")</script>`)
	a.Go(a.Cross + "/next")
	a.Do("console", Cmd("list")).Each("entries", "text").Equals([]string{"first line of the page"})
	a.Do("console", Cmd("stop"))
	a.Try("console").Fails("state_mismatch")
}

func TestABodyThatIsNotUTF8IsStillMasked(t *testing.T) {
	a := Open(t, "")
	a.File("/api/latin", "caf\xe9 ?access_token=abc123def456", "Content-Type: text/plain; charset=iso-8859-1")
	a.File("/api/stray", "caf\xe9 ?access_token=abc123def456", "Content-Type: text/plain; charset=utf-8")
	a.Do("network", Cmd("start"))
	a.Do("evaluate", Args{"code": `for (const name of ["latin", "stray"]) await (await fetch("/api/" + name)).text()`})
	var list Reply
	Until(t, "both requests are complete", func() bool {
		list = a.Do("network", Cmd("list"), Args{"filter": "/api/"})
		return list.Each("requests", "complete").JSON().String() == "[true,true]"
	})
	for at, want := range []string{"café ?access_token=•••", "caf\ufffd ?access_token=•••"} {
		a.Do("network", Cmd("detail"), Args{"requestId": list.Text(fmt.Sprintf("requests.%d.requestId", at)).String()}).Is("body", want)
	}
}

func TestAStartedNetworkLog(t *testing.T) {
	a := Open(t, "")
	a.File("/api/user", `{"name":"Zoë"}`, "Content-Type: application/json", "Set-Cookie: net=cookie-secret", "X-Trace: 7")
	a.File("/api/blob", "\x00\xff\xfe", "Content-Type: image/png")
	a.Gate("/api/never", "")
	a.Do("network", Cmd("start"))
	a.Eval(`await (await fetch("/api/user", {method: "POST", headers: {Authorization: "Bearer token-secret"}})).text();
		await (await fetch("/api/blob")).arrayBuffer(); await fetch("/told/other"); void fetch("/api/never")`)
	a.Await("/api/never")
	var list Reply
	Until(t, "three requests are listed, two of them complete", func() bool {
		list = a.Do("network", Cmd("list"), Args{"filter": "/api/"})
		return list.Each("requests", "complete").JSON().String() == "[true,true,false]"
	})
	list.Is("requests.0.method", "POST").Is("requests.0.status", 200)
	detail := func(index int) Reply {
		return a.Try("network", Cmd("detail"), Args{"requestId": list.Text(fmt.Sprintf("requests.%d.requestId", index)).String()})
	}
	detail(0).OK().Is("body", `{"name":"Zoë"}`).JSON().Matches("(?i)authorization", "(?i)x-trace").Lacks("token-secret", "cookie-secret")
	detail(1).OK().Is("body", "AP/+").Is("base64Encoded", true)
	detail(2).Fails("body_unavailable")
	a.Try("network", Cmd("detail"), Args{"requestId": "absent"}).Fails("request_missing")
	a.Do("network", Cmd("stop"))
	a.Try("network").Fails("state_mismatch")
	a.Hits("/api/user", 1)
}

// Firefox gets omw's hooks ahead of a page's scripts by a pattern for the address.
func TestAPageIsFollowedFromItsFirstScriptAtAnyAddress(t *testing.T) {
	a := New(t)
	const page = `<script>console.info("first script")</script>`
	for _, path := range []string{"/shape", "/shape/ü b", "/shape/*;x=[1]|^", "/shape/a/b"} {
		a.Page(path, page)
	}
	a.File("/shape/worker.js", `oninstall = () => skipWaiting(); onfetch = (e) => { if (e.request.url.endsWith("/served"))
		e.respondWith(new Response(`+"`"+page+"`"+`, {headers: {"Content-Type": "text/html"}})) }`, "Content-Type: text/javascript")
	a.Show("Start")
	a.Eval(`const {installing} = await navigator.serviceWorker.register("/shape/worker.js");
		await new Promise((done) => installing.onstatechange = () => installing.state == "activated" && done())`)
	for _, address := range []string{
		"/shape?", "/shape?1#", "/shape?2#a?b", "/shape?q=a b&r=[ü]|{*}^`'\\&?", "/shape/ü b", "/shape/*;x=[1]|^", "/shape/a%2Fb",
		"/shape/served", a.Redirect("/moved", "/shape?3"), a.On("ü.localhost") + "/shape", a.On("dot.localhost.") + "/shape",
		a.On("name:word@localhost") + "/shape?4",
	} {
		a.Do("console", Cmd("clear"))
		a.Go(address)
		NewText(t, "the console of "+address, a.Do("console").JSON().String()).Has("first script")
	}
}
