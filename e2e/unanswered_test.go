package e2e

import (
	"io"
	"net/http"
	"testing"
	"time"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestABusyFrameIsNotAnEmptyOne(t *testing.T) {
	a := New(t)
	release := a.Gate("/work", "")
	defer release()
	a.Page("/widget", `<p>Charging</p><button onclick="tell('cancelled')">Cancel</button><script>
		onmessage = () => { const work = new XMLHttpRequest(); work.open("GET", "/work", false); work.send() }</script>`)
	a.Show(`<p>Checkout</p><iframe src="{{cross}}/widget"></iframe>`)
	a.Do("wait", Args{"text": "Charging"})
	cancel := a.Snapshot().Ref("Cancel")
	a.Eval(`frames[0].postMessage("work", "*")`)
	a.Await("/work")

	// Firefox goes on answering during a synchronous request, and then the whole answer is right too.
	if found := a.Do("find", Args{"query": "Charging"}); found.Bool("complete") {
		found.At("matches").JSON().Has("Charging")
	} else {
		found.Text("note").Has("frame")
	}
	a.Within(1500*time.Millisecond).Try("wait", Args{"text": "Charging", "state": "hidden"}).Fails("wait_timeout")
	click := a.Start("click", On(cancel), Args{"waitMs": 20000})
	release()
	click().OK()
	a.Told("cancelled")
}

func TestAPageThatIsStillArrivingSaysSo(t *testing.T) {
	a := New(t)
	rest := make(chan struct{})
	list := a.Handle("/list", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		io.WriteString(w, "<!doctype html>"+repeated(200, "<p>Early row %d</p>"))
		w.(http.Flusher).Flush()
		select {
		case <-rest:
			io.WriteString(w, "<p>Last row</p>")
		case <-r.Context().Done():
		}
	})
	a.Show("<p>Start</p>")
	a.Eval(`void setTimeout(() => location.href = "` + list + `")`)
	a.Do("wait", Args{"text": "Early row 100"})
	for _, read := range []Reply{a.Do("snapshot"), a.Do("read_page"), a.Do("find", Args{"query": "Last row"}), a.Do("page_state"), a.Do("get", On("p"), Args{"property": "count"})} {
		read.Is("loading", true).Is("complete", false)
	}
	a.Within(time.Second).Try("wait", Args{"text": "Last row", "state": "hidden"}).Fails("wait_timeout")

	close(rest)
	a.Do("wait", Args{"load": "load"})
	whole := a.Do("read_page").Is("complete", true)
	whole.JSON().Has("Last row").Lacks("loading")
}

func TestAPageThatIsBeingLeftSaysSo(t *testing.T) {
	a := New(t)
	defer a.Gate("/next", "")()
	a.Show("<p>Old page</p>")
	a.Eval(`void setTimeout(() => location.href = "/next")`)
	a.Await("/next")
	a.Do("read_page").Is("loading", true).Is("complete", false)
}

func TestAnEditorThatDrawsPartOfItsTextSaysSo(t *testing.T) {
	a := Open(t, monacoWith(`"line\n".repeat(200)`))
	a.Told("ready")
	field := a.Snapshot().Has(" partial").Ref("textbox")
	a.Do("get", On(field), Args{"property": "value"}).Is("complete", false).Text("value").Matches(`^(line\n)+line$`)
	a.Fill(field, "one\ntwo")
	whole := a.Do("get", On(field), Args{"property": "value"}).Is("value", "one\ntwo")
	whole.JSON().Lacks("complete")
}

func TestReplacedBuiltInsChangeNoAnswer(t *testing.T) {
	a := Open(t, `<div id="go">Go</div><script>go.addEventListener("click", () => {});
		JSON.stringify = () => "{}"; Array.prototype.toJSON = () => "list"; Object.keys = () => []; window.Promise = null</script>`)
	a.Eval(`({rows: [1, 2]})`).Equals(map[string][]int{"rows": {1, 2}})
	a.Snapshot().Has(`clickable "Go"`)
}

func TestADocumentWithNoRootIsEmpty(t *testing.T) {
	a := Open(t, "<p>Gone</p>")
	a.Eval("document.documentElement.remove()")
	a.Do("snapshot").Is("snapshot", "").Is("complete", true)
	a.Do("read_page").Is("text", "")
	a.Do("page_state")
	a.Try("click", On("p"), Briefly).Refused("element_missing")
}

func borrowedTabKeepsItsListeners(_ *testing.T, p *Person, a *Agent) {
	url := a.Page("/wired", `<div id="plain">Plain</div><div id="queried">Queried</div><div>Text</div>
		<script src="/npm/todomvc/examples/backbone_require/bower_components/jquery/jquery.js"></script>
		<script>plain.addEventListener("click", () => {}); jQuery("#queried").on("click", () => {}); tell("wired")</script>`)
	defer p.Call("tabs.remove", p.OpenTab(url))
	a.Told("wired")
	a.Do("borrow_tab", Args{"url": url})
	snapshot := a.Snapshot().Has(`clickable "Queried"`).Lacks(`clickable "Text"`)
	// Firefox has no way to ask for the listeners that a page added before omw came.
	if !Firefox {
		snapshot.Has(`clickable "Plain"`)
	}
}

func TestAPageThatIsStillFetchingSaysSo(t *testing.T) {
	a := Open(t, `<a href="/files">Files</a>`)
	release := a.Gate("/list", "notes.txt")
	files := a.Page("/files", `<h1>Files</h1><p id="list"></p><script>fetch("/list").then((reply) => reply.text()).then((text) => list.append(text))</script>`)
	a.Click("a").Text("note").Has("still fetching")
	a.Do("navigate", Args{"url": files + "?again", "snapshot": true}).Text("note").Has("still fetching")
	release()
	a.Do("navigate", Args{"url": files, "snapshot": true}).JSON().Has("notes.txt").Lacks("still fetching")
}
