package e2e

import (
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestARouteAnswersInTheServersPlace(t *testing.T) {
	a := New(t)
	a.File("/api/stock", "real")
	a.Do("route", Args{"url": "/api/stock", "status": 503, "body": `{"left": "née"}`, "headers": Args{"Retry-After": "7"}})
	a.Do("route", Args{"url": "*/feature.js", "body": "note('routed script')"})
	a.Do("route", Args{"url": a.Cross + "/api/*", "method": "put", "status": 201, "body": "far", "delayMs": 300})
	a.Do("route", Args{"url": "/api/lost", "abort": true}).Each("routes", "status").Equals([]any{503, 200, 201, nil})
	a.Show(`<script src="/feature.js"></script><button onclick="fetch('/api/lost').catch(() => note('lost'))">Go</button>`)
	a.Saw("routed script")

	a.Eval(`fetch("/api/stock?id=1").then(async (r) => [r.status, r.ok, r.headers.get("retry-after"), (await r.json()).left, r.url.endsWith("id=1")].join())`).Equals("503,false,7,née,true")
	a.Eval(`new Promise((done) => { const x = new XMLHttpRequest(); x.open("GET", "/api/stock");
		x.onloadend = () => done([x.status, x.getResponseHeader("Content-Type"), x.responseText].join()); x.send() })`).Equals(`503,application/json; charset=utf-8,{"left": "née"}`)
	a.Eval(`const began = performance.now();
		const r = await fetch("` + a.Cross + `/api/item", {method: "PUT", headers: {"X-Test": "1"}, credentials: "include"});
		[r.status, await r.text(), performance.now() - began >= 299].join()`).Equals("201,far,true")
	a.Click("button").Text("errors").Has("/api/lost → failed by a route")
	a.Saw("lost")
	for _, path := range []string{"/api/stock", "/feature.js", "/api/item", "/api/lost"} {
		a.Hits(path, 0)
	}
	list := a.Do("network", Args{"filter": "stock"}).Is("requests.0.routed", true).Is("requests.0.status", 503)
	a.Do("network", Cmd("detail"), Args{"requestId": list.Text("requests.0.requestId").String()}).Text("body").Has("née")

	const stock = `fetch("/api/stock").then((r) => r.text())`
	other := a.Another()
	other.Go("/")
	other.Eval(stock).Equals("real")
	a.CLI("route", "--cmd", "clear", "/api/stock").Has("feature.js").Lacks("stock")
	a.Eval(stock).Equals("real")
	a.Do("close_tab")
	a.CLI("route", "list").Has("routes: none")
}

func TestARoutedRequestNeverReachesTheServer(t *testing.T) {
	a := New(t)
	a.File("/worker.js", `onmessage = () => fetch("/api").then((r) => postMessage(r.status), () => postMessage("stopped"))`, "Content-Type: text/javascript")
	a.File("/service.js", `onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))`, "Content-Type: text/javascript")
	a.Page("/", "", "Content-Security-Policy: connect-src 'self'")
	a.Go(a.On("routed.localhost"))
	a.Do("route", Args{"url": "/api", "status": 418})
	a.Do("route", Args{"url": "/page", "body": "<title>Routed</title>"})
	const status = `fetch("/api").then((r) => r.status, () => "stopped")`
	a.Eval(status).Equals(418)
	a.Eval(`new Promise((done) => { const w = new Worker("/worker.js"); w.onmessage = ({data}) => done(data); w.postMessage(0) })`).JSON().Matches("418|stopped")
	a.Eval(`navigator.serviceWorker.register("/service.js"); await new Promise((done) => navigator.serviceWorker.oncontrollerchange = done); 0`)
	a.Eval(status).JSON().Matches("418|stopped")
	if page := a.Try("navigate", Args{"url": a.On("routed.localhost") + "/page"}); Firefox {
		page.Fails("unsupported")
	} else {
		page.OK().Is("title", "Routed")
	}
	a.Hits("/api", 0)
	a.Hits("/page", 0)
}
