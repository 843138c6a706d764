package e2e

import (
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestStartingAWorkerDoesNotHoldUpAnAction(t *testing.T) {
	a := New(t)
	a.File("/worker.js", `fetch("/told/" + name)`, "Content-Type: text/javascript")
	a.Show(`<button onclick="this.workers = [new Worker('/worker.js', { name: 'own' }), new SharedWorker('/worker.js', 'shared')]">Start</button>`)
	a.Click("button").JSON().Lacks(`"settled"`)
	a.Told("own")
	a.Told("shared")
}

func TestWhatAServiceWorkerAnswersIsWaitedForAndNoLonger(t *testing.T) {
	a := New(t)
	const script = "Content-Type: text/javascript"
	a.File("/service.js", `oninstall = () => skipWaiting(); onactivate = (e) => e.waitUntil(clients.claim());
		const slowly = (body) => new Promise((done) => setTimeout(done, 300, new Response(body, {headers: {"Content-Type": "text/javascript"}})));
		const answers = {"/made": () => slowly("Made"), "/part.js": () => slowly("document.body.append('Part')"),
			"/broken": () => Response.error(), "/never": () => new Promise(() => {})};
		onfetch = (e) => {
			const path = new URL(e.request.url).pathname;
			if (path != "/left") e.respondWith(answers[path]?.() ?? fetch(e.request));
		}`, script)
	a.File("/left", "Left to the network")
	a.File("/fetched", "Fetched")
	a.Redirect("/moved", "/fetched")
	a.File("/worker.js", `fetch("/made").then((r) => r.text()).then((text) => postMessage("Worker: " + text))`, script)
	a.Page("/frame", `<body><script src="/part.js"></script>`)
	// The fetch beside the import holds the click until a busy Firefox has told of both.
	a.Page("/app", `<script>const get = (url, options) => fetch(url, options).then((r) => r.text(), (e) => e.name).then((text) => answer.textContent = text)</script>
		<p id="answer"></p><iframe src="/frame"></iframe><script>get("/fetched")</script>
		<button onclick="get('/made')">made</button><button onclick="get('/left')">left</button><button onclick="get('/moved#part')">moved</button>
		<button onclick="import('/part.js'); fetch('/fetched')">script</button><button onclick="get('/never', {signal: AbortSignal.timeout(100)})">given up</button>
		<button onclick="new Worker('/worker.js').onmessage = (e) => answer.textContent = e.data">worker</button>
		<button onclick="get('/missing', {method: 'POST'})">missing</button><button onclick="get('/broken')">broken</button>
		<button onclick="const x = new XMLHttpRequest(); x.open('PUT', '/broken'); x.send()">old way</button>`)
	a.Show(`<script>navigator.serviceWorker.register("/service.js")</script>`)
	a.Do("wait", Args{"expression": "navigator.serviceWorker.controller"})

	a.Go("/app", Args{"snapshot": true}).Is("note", nil).Text("snapshot").Has("Fetched", "Part")
	for _, step := range [][2]string{{"made", "Made"}, {"left", "Left to"}, {"moved", "Fetched"}, {"script", "Part"}, {"given up", "TimeoutError"}} {
		a.Click("text="+step[0]).Is("settled", nil).Is("errors", nil).Text("changes").Has(step[1])
	}
	a.Click("text=worker").Is("settled", nil)
	a.Do("wait", Args{"text": "Worker: Made"})
	a.Click("text=missing").Is("settled", nil).Is("errors", []string{"POST /missing → 404"})
	a.Click("text=broken").Is("settled", nil).Text("errors").Has("GET /broken → ")
	a.Click("text=old way").Is("settled", nil).Text("errors").Has("PUT /broken → ")
	a.Do("network", Args{"filter": "/left"}).Each("requests", "status").Equals([]int{200})
	a.Do("network", Args{"filter": "/app"}).Is("requests.0.status", 200).Is("requests.0.complete", true)
}
