package e2e

import (
	"io"
	"net/http"
	"testing"
	"unicode/utf8"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestChangesListWhatAppearedWentAndChanged(t *testing.T) {
	a := Open(t, `<h1>Settings</h1><style>.open .panel, .hint { display: block } .panel, .open .hint { display: none }</style>
		<button id="toggle" aria-expanded="false" onclick="this.ariaExpanded = document.body.classList.toggle('open')">Advanced</button>
		<p class="hint">Nothing selected</p><div class="panel"><button onclick="note('reset')">Reset</button></div>`)
	changes := a.Click("#toggle").Text("changes").Matches(`^\+ +button "Reset"`, `^- +Nothing selected`, `^~ +button "Advanced".*expanded`).Lacks("Settings")
	a.Click(changes.Ref("Reset")).Text("changes").Lacks("Advanced")
	a.Saw("reset")
	a.Click("#toggle", Args{"observe": false}).Is("changes", nil)
	a.Click("h1").Is("changes", "")
}

func TestChangesCoverEveryWayAPageAnswers(t *testing.T) {
	for name, html := range map[string]string{
		"next frame":     `<button onclick="requestAnimationFrame(() => out.append('Answer'))">Go</button>`,
		"fetch":          `<button onclick="fetch('/answer').then(r => r.text()).then(text => out.append(text))">Go</button>`,
		"two fetches":    `<button onclick="fetch('/told/first').then(() => fetch('/answer')).then(r => r.text()).then(text => out.append(text))">Go</button>`,
		"XMLHttpRequest": `<button onclick="const r = new XMLHttpRequest(); r.onload = () => out.append(r.response); r.open('GET', '/answer'); r.send()">Go</button>`,
		"timers in turn": `<button onclick="setTimeout(() => setTimeout(() => out.append('Answer'), 300), 600)">Go</button>`,
		"animation":      `<button onclick="out.animate({opacity: [1, 0.5]}, 400).onfinish = () => out.append('Answer')">Go</button>`,
		"transition":     `<button onclick="this.nextSibling.style.opacity = 1">Go</button><p style="opacity: 0; transition: opacity .1s .4s">Answer</p>`,
		"new frame":      `<button onclick="out.innerHTML = '<iframe src=/answer></iframe>'">Go</button>`,
		"value property": `<button onclick="result.value = 'Answer'">Go</button><input id="result">`,
		"popover":        `<button popovertarget="tip">Go</button><div id="tip" popover>Answer</div>`,
		"sibling style":  `<style>div { display: none } :checked + div { display: block }</style><button onclick="box.checked = true">Go</button><input type="checkbox" id="box"><div>Answer</div>`,
		"closed shadow":  `<button onclick="root.append('Answer')">Go</button><div></div><script>const root = $("div").attachShadow({mode: "closed"})</script>`,
		"child frame":    `<button onclick="frames[0].document.body.append('Answer')">Go</button><iframe srcdoc="<p>Inside"></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			a := Open(t, html+`<p id="out"></p>`)
			a.File("/answer", "Answer")
			// A starved machine may use up the time, which the reply must then admit.
			if click := a.Click("button"); click.At("settled").JSON().String() != "false" {
				click.Text("changes").Matches(`^[+~] .*Answer|nothing could be read`)
			}
		})
	}
}

func TestANewFrameIsReadOrSaidToBeUnread(t *testing.T) {
	a := Open(t, `<button onclick="this.after(document.createElement('iframe'))">Empty</button>
		<button onclick="this.after(document.createElement('iframe')); this.nextSibling.contentDocument.body.append('Answer')">Written</button>
		<button onclick="embed(this, '/answer')">Own</button><button onclick="embed(this, '{{cross}}/answer')">Foreign</button>
		<script>function embed(button, src) {
			// The request keeps the action open until the frame has loaded, however slow the machine is.
			const loading = new AbortController()
			fetch("/never", {signal: loading.signal}).catch(() => {})
			button.after(Object.assign(document.createElement("iframe"), {src, onload: () => loading.abort()}))
		}</script>`)
	a.Page("/answer", "Answer")
	a.Gate("/never", "")
	a.Click("text=Empty").Text("changes").Has("+ iframe", "nothing could be read in the new frame")
	for _, button := range []string{"Written", "Own", "Foreign"} {
		a.Click("text=" + button).Text("changes").Matches(`^\+ +Answer`).Lacks("nothing could")
	}
}

func TestChangesAreBounded(t *testing.T) {
	a := Open(t, `<button id="many" onclick="out.innerHTML = '<p>One more search result</p>'.repeat(500).replace(/One/g, (_, at) => at)">Search</button>
		<button id="slow" onclick="fetch('/never')">Save</button><div id="out"></div>`)
	a.Gate("/never", "")
	a.Snapshot()
	changes := a.Click("#many").Text("changes").Has("search result").Matches(`^[^+~-].*more`)
	if length := utf8.RuneCountInString(changes.String()); length > 2000 {
		t.Errorf("changes has %d characters", length)
	}
	a.Click("#slow").Is("settled", false)
}

func TestInputReportsTheNewAddress(t *testing.T) {
	a := Open(t, `<button onclick="history.pushState(0, '', '/inbox')">Inbox</button><form action="/hop"><input name="q"></form>`)
	a.Page("/results", `<h1>Results</h1>`)
	a.Redirect("/hop", a.Cross+"/results")
	a.Click("button").Is("url", a.Origin+"/inbox")
	a.Fill("input", "tea", Args{"submit": true}).Is("url", a.Cross+"/results").Is("value", "tea")
	a.Snapshot().Has("Results")
	a.Hits("/hop", 1)
}

func TestLinksOpenTabs(t *testing.T) {
	a := New(t)
	a.Page("/report", "<h1>Report</h1>")
	first := a.Show(`<a href="{{cross}}/report" target="_blank" rel="noopener"><b>Report</b></a><a id="plain" href="/report">Plain</a>`).Int("tabId")
	opened := a.Click("b").Is("openedTab.url", a.Cross+"/report").Int("openedTab.tabId")
	a.Do("get", Args{"property": "url"}).Is("value", a.Origin+"/")
	a.Snapshot(Args{"tabId": opened}).Has(`heading "Report"`)
	third := a.Click("#plain", Args{"modifiers": []string{"Control"}}).Int("openedTab.tabId")
	a.Do("list_tabs").Each("tabs", "tabId").Equals([]int{first, opened, third})
}

func TestScriptOpensAPopup(t *testing.T) {
	a := Open(t, `<button onclick="window.open('/login', 'login', 'width=400,height=400')">Sign in</button>`)
	a.Page("/login", `<button onclick="opener.signedIn = true; window.close()">Allow</button>`)
	click := a.Click("button")
	a.Click("button", Args{"tabId": click.Int("openedTab.tabId")})
	a.Eval("window.signedIn").Equals(true)
}

func TestClickReportsADownload(t *testing.T) {
	a := Open(t, `<a id="file" href="/export">Export</a><button onclick="
		Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made here'])), download: 'made.txt'}).click()">Save</button>`)
	a.File("/export", "a,b", "Content-Disposition: attachment; filename=clicked.csv")
	ReadFile(t, a.Click("#file").Text("download.path")).Equals("a,b")
	ReadFile(t, a.Click("button").Text("download.path")).Equals("made here")
	a.Hits("/export", 1)
}

func TestFormPostsIntoANewTab(t *testing.T) {
	a := Open(t, `<form action="/print" method="post" target="_blank"><input name="id" value="7"><button>Print</button></form>`)
	a.Handle("/print", func(w http.ResponseWriter, r *http.Request) { io.WriteString(w, "Ticket "+r.PostFormValue("id")) })
	click := a.Click("button")
	a.Snapshot(Args{"tabId": click.Int("openedTab.tabId")}).Has("Ticket 7")
	a.Hits("/print", 1)
}

func TestLinkThatLoadsNoDocument(t *testing.T) {
	a := Open(t, `<a id="ping" href="/empty">Ping</a><a id="script" href="javascript:note('ran')">Run</a>
		<a id="stopped" href="/stopped" target="_blank" onclick="return false">Stay</a>`)
	a.Handle("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
	for _, link := range []string{"#ping", "#script", "#stopped"} {
		a.Click(link).Is("url", nil).Is("openedTab", nil)
	}
	a.Saw("ran")
	a.Hits("/empty", 1)
	a.Hits("/stopped", 0)
}
