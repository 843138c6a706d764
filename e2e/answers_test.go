package e2e

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestWhatRanBeforeIsNotWaitedFor(t *testing.T) {
	a := New(t)
	a.File("/poll", "{}")
	a.Gate("/held", "")
	a.Show(`<style>@keyframes spin { to { rotate: 1turn } }</style><p id="clock"></p><p style="animation: spin 1s infinite; width: 60px; margin-left: 200px">Spinner</p>
		<button onclick="setTimeout(() => this.after('Answer'), 400)">Go</button><script>
		const pause = () => new Promise((resolve) => setTimeout(resolve, 50));
		(async () => { for (;;) { await pause(); await (await fetch("/poll")).json(); } })();
		(function draw() { clock.dataset.at = performance.now(); requestAnimationFrame(draw) })();
		setInterval(() => fetch("/held", {signal: AbortSignal.timeout(250)}).catch(() => {}), 200)</script>`)
	a.Click("button").Is("settled", nil).Is("changes", "+ Answer")
}

const siteMenu = `<nav><a href="/orders">Orders</a><a href="/customers">Customers</a><a href="/stock">Stock</a><a href="/help">Help</a></nav>`

func TestAClickAnswersWithTheNextPage(t *testing.T) {
	a := New(t)
	a.File("/rows", repeated(400, `<tr><td>Order %d<td><a href="#o">Open</a>`))
	a.Page("/saved", siteMenu+`<main><h1>Orders</h1><table id="rows"></table><button>Add another</button><p role="alert">Saved</p></main>
		<script>fetch("/rows").then((r) => r.text()).then((html) => rows.innerHTML = html)</script>`)
	a.Page("/stock", siteMenu+"<main><h1>In stock</h1></main>")
	a.Show(siteMenu + `<main><form action="/saved"><button>Save</button></form></main>`)
	stock := a.Snapshot().Ref("Stock")
	brief := a.Click("button").Text("snapshot").Matches(`\Aalert\n +Saved`, `Order 2\b`, `… 3\d\d more`, "Add another").Lacks("Customers")
	if len(brief.String()) > 3200 {
		t.Errorf("the page takes %d characters", len(brief.String()))
	}
	a.Click(stock).Text("snapshot").Has("In stock")
	a.Do("history", Cmd("back")).Text("snapshot").Has("Add another")
}

func TestABatchGivesOnlyItsLastPage(t *testing.T) {
	a := New(t)
	a.Page("/two", `<a href="/three">On from two</a>`)
	a.Page("/three", `<p>The end</p>`)
	a.Show(`<a href="/two">On</a>`)
	step := Args{"action": "click", "args": On("a")}
	a.Do("batch", Args{"steps": []Args{step, step}}).JSON().Has("The end", "/two").Lacks("On from two")
}

func TestAClickInAFrameAnswersWithItsNextPage(t *testing.T) {
	a := New(t)
	a.Page("/first", `<a href="/second">Next</a>`)
	a.Page("/second", `<button onclick="tell('finished')">Finish</button>`)
	a.Show(`<iframe src="{{cross}}/first"></iframe>`)
	a.Do("wait", Args{"text": "Next"})
	a.Click(a.Click(a.Snapshot().Ref("Next")).Text("snapshot").Ref("Finish"))
	a.Told("finished")
}

func TestAClickThatEndsOnAnErrorPageFails(t *testing.T) {
	a := New(t)
	a.Handle("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusInternalServerError) })
	a.Handle("/dropped", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	a.Handle("/missing", http.NotFound)
	for _, path := range []string{"/empty", "/dropped"} {
		a.Show(`<a href="` + path + `">Go</a>`)
		a.Try("click", On("a")).Fails("navigation_failed").Said().Has(path)
	}
	a.Go("/empty").Is("url", a.Origin+"/empty").Is("status", 500)
	a.Show(`<a href="/missing">Go</a>`)
	a.Click("a").Is("status", 404).Text("snapshot").Has("not found")
}

func TestASiteThatWantsAPasswordSaysSo(t *testing.T) {
	a := New(t)
	a.Handle("/staging", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", `Basic realm="staging"`)
		http.Error(w, "No", http.StatusUnauthorized)
	})
	a.Show(`<a href="/staging">Staging</a>`)
	a.Try("click", On("a")).Fails("dialog_open").Said().Has("password", "handoff")
	a.Show("<p>Elsewhere</p>")
	a.Snapshot().Has("Elsewhere")
}

func TestPromptsOfTheBrowserAreReported(t *testing.T) {
	a := Open(t, `<button id="print" onclick="window.print(); this.after('Printed')">Print</button>
		<button id="near" onclick="navigator.geolocation.getCurrentPosition(() => {}, () => this.after('No permission'))">Near me</button>
		<button id="save" onclick="showSaveFilePicker().catch(() => this.after('Cancelled'))">Save</button>`)
	a.Click("#print").Is("changes", "+ Printed").Text("note").Has("print")
	// A browser with no window may refuse by itself.
	a.Click("#near").JSON().Has("permission")
	if Chrome {
		a.Click("#save").Is("changes", "+ Cancelled").Text("note").Has("save a file")
	}
}

func TestAnActionWaitsToLearnWhetherTheBrowserAsks(t *testing.T) {
	a := Open(t, `<button onclick="navigator.geolocation.getCurrentPosition(() => {}, () => this.after('No permission'))">Near me</button>`)
	// The browser's answer and the action's end race, so one click would seldom show a fault.
	for range 10 {
		a.Go("/")
		a.Click("button").JSON().Has("permission")
	}
}

func TestAnAnswerIsForOneDialog(t *testing.T) {
	a := Open(t, `<button onclick="note(confirm('One file?')); note(confirm('All backups?'))">Delete</button>`)
	a.Click("button", Args{"dialog": "accept"}).Is("dialog.message", "All backups?")
	a.Do("dialog", Args{"accept": false})
	a.Saw("true", "false")
}

func TestAPopupThatClosesItselfLeadsBackToItsOpener(t *testing.T) {
	a := Open(t, `<p id="chosen"></p><button onclick="window.open('/pick')">Pick</button>`)
	a.Page("/pick", `<form action="/picked"><button>Take</button></form>`)
	a.Page("/picked", `<script>opener.chosen.textContent = "Blue"; close()</script>`)
	a.Do("switch_tab", Args{"tabId": a.Click("button").Int("openedTab.tabId")})
	a.Click("button").Is("tabClosed", true).Is("changes", "+ Blue")
	a.Snapshot().Has("Pick")
}

func TestEachSessionGetsItsOwnDownload(t *testing.T) {
	a := New(t)
	var arrived atomic.Int32
	both := make(chan struct{})
	a.Handle("/export", func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1) == 2 {
			close(both)
		}
		<-both
		w.Header().Set("Content-Disposition", "attachment; filename=export.txt")
		io.WriteString(w, r.PostFormValue("who"))
	})
	var clicks []func() Reply
	for i, agent := range []*Agent{a, a.Another()} {
		agent.Go(a.Page(fmt.Sprint("/form", i), fmt.Sprintf(`<form method="post" action="/export"><button name="who" value="%d">Export</button></form>`, i)))
		clicks = append(clicks, agent.Start("click", On("button")))
	}
	for i, click := range clicks {
		ReadFile(t, click().OK().Text("download.path")).Equals(fmt.Sprint(i))
	}
}

func TestADownloadThatNeverAnswersLeavesNothing(t *testing.T) {
	a := Open(t, "<p>Start</p>")
	folder := filepath.Dir(a.Do("download", Args{"url": a.File("/first.txt", "x")}).Text("path").String())
	a.Gate("/unanswered.txt", "")
	a.Within(1500*time.Millisecond).Try("download", Args{"url": a.Origin + "/unanswered.txt"}).Fails("download_failed")
	Until(t, "the empty file has gone", func() bool {
		files, _ := os.ReadDir(folder)
		return !strings.Contains(fmt.Sprint(files), "unanswered")
	})
}
