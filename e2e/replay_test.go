package e2e

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func saved(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func failedRun(t *testing.T, args ...string) Text {
	t.Helper()
	output, err := Command(append([]string{"run"}, args...)...).CombinedOutput()
	if err == nil {
		t.Errorf("omw run succeeded:\n%s", output)
	}
	return NewText(t, "omw run", string(output))
}

// replayTodoList records the task by refs in one browser, and replays it in another.
func replayTodoList(t *testing.T, a *Agent, other string) {
	a.Go("/npm/todomvc/examples/react/")
	a.Do("wait", On("#new-todo"))
	field := a.Snapshot().Ref(`textbox "What needs to be done?"`)
	a.Fill(field, "Buy milk", Args{"submit": true})
	added := a.Fill(field, "Walk the dog", Args{"submit": true}).Text("changes")
	a.Fill(field, "Pay rent", Args{"submit": true})
	a.Try("click", On("text=No such thing"), Briefly).Fails("element_missing")
	a.Do("check", On(added.Ref("checkbox")))
	a.Click(a.Snapshot().Ref(`link "Active"`))
	a.Do("read_page")
	exported := CLI(t, "export", a.Session.Name).Lacks("@e", "No such thing", "snapshot").
		Has(`role=checkbox`, ` >>row=\"Walk the dog\"`, `role=link[name=\"Active\"]`)

	edited := saved(t, "todo.json", strings.NewReplacer("\n", "\r\n", `":`, `" :  `).Replace(exported.String()))
	b := NewAgent(t, a.Site, other)
	CLI(t, "run", "--browser", other, "--session", b.Session.Name, edited).Has("[6/8] check", "2 items left", "8 of 8 steps done")
	b.Eval(`JSON.parse(localStorage["react-todos"]).map(todo => todo.completed)`).Equals([]bool{false, true, false})
}

func TestReplayFindsItsWayWithoutRefsOrSecrets(t *testing.T) {
	a := New(t)
	var rows atomic.Value
	rows.Store([]string{"Ada", "Grace"})
	a.Handle("/rows.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		for _, name := range rows.Load().([]string) {
			fmt.Fprintf(w, `document.write("<li>%s <button onclick=\"confirm('Sure?') && tell('removed-%[1]s')\">Remove</button></li>");`, name)
		}
	})
	a.Page("/pay", `<input aria-label=Card autocomplete=cc-number onkeyup="event.key == 'Enter' && tell('card-' + value)">`)
	a.Page("/help", `<div style="cursor:pointer" onclick="tell('read')">Got it</div>`)
	a.Show(`<input aria-label=Password type=password onchange="tell('password-' + value)">
		<input aria-label=Photo type=file onchange="tell('file-' + files[0].name)">
		<ul><script src=/rows.js></script></ul><iframe title=Payment src="{{cross}}/pay"></iframe><a href=/help target=_blank>Help</a>`)
	page := a.Snapshot()
	a.Fill(page.Ref(`"Password"`), "first-Secret1")
	a.Do("upload", On(page.Ref(`"Photo"`)), Args{"files": []string{saved(t, "me.txt", "x")}})
	a.Do("key_type", On(page.Ref(`"Card"`)), Args{"text": "4242424242424242\n"})
	if remove := page.RefAfter("Grace"); Chrome {
		a.Click(remove)
		a.Do("dialog", Args{"accept": true})
	} else {
		a.Click(remove, Args{"dialog": "accept"})
	}
	a.Told("removed-Grace")
	a.Do("switch_tab", Args{"tabId": a.Click(page.Ref(`"Help"`)).Int("openedTab.tabId")})
	a.Click(a.Snapshot().Ref("Got it"))
	a.Told("read")
	a.Do("close_session")
	exported := CLI(t, "export", a.Session.Name).Lacks("@e", "first-Secret1", "4242", "me.txt", "nth")
	file, browser := saved(t, "task.json", exported.String()), "--browser="+a.Session.Browser

	failedRun(t, browser, "--set", "password=x", file).Has("--set file=VALUE --set cc_number=VALUE")
	values := []string{browser, "--set", "Password=second-Secret2", "--set", "cc_number=5555444433331111", "--set"}
	failedRun(t, append(values, "file=/no/such/file", file)...).Has("step 3 (upload)")
	a.Hits("/", 1)

	rows.Store([]string{"Grace", "Alan", "Ada"})
	values = append(values, "file="+saved(t, "you.txt", "y"), file)
	CLI(t, append([]string{"run"}, values...)...).Lacks("second-Secret2", "5555")
	for _, what := range []string{"password-second-Secret2", "file-you.txt", "card-5555444433331111"} {
		a.Told(what)
	}
	Until(t, "the last click is heard", func() bool { return len(a.Requests("/told/read")) == 2 })
	a.Hits("/told/removed-Grace", 2)

	rows.Store([]string{"Grace", "Grace"})
	failedRun(t, values...).Has("ambiguous_selector: step 5 (click)").Lacks("[6/")
	a.Hits("/told/removed-Grace", 2)
	CLI(t, "sessions").Lacks("run-")
}

func TestAReplayStopsWhereThePageIsNotAsRecorded(t *testing.T) {
	icon := func(name string) string {
		return `<button onclick="tell('` + name + `')"><i class="icon-` + name + `" style="display:block;width:9px;height:9px"></i></button>`
	}
	const twin = `<button onclick="tell('twin')">Open</button>`
	for name, each := range map[string]struct{ recorded, ref, later, said string }{
		"an icon that has gone": {icon("edit") + icon("star"), "button", icon("delete") + icon("star"), "nothing matches"},
		"one more of its kind":  {twin + twin, `"Open"`, icon("delete") + `<button onclick="tell('delete')">Open</button>` + twin + twin, "not 2"},
		"a new navigation":      {twin, `"Open"`, `<button onclick="location = '/elsewhere'">Open</button>`, "no navigation"},
	} {
		t.Run(name, func(t *testing.T) {
			a := Open(t, each.recorded)
			a.Page("/elsewhere", "Sign in")
			a.Click(a.Snapshot().Ref(each.ref), Briefly)
			file := saved(t, "task.json", CLI(t, "export", a.Session.Name).String())
			a.Page("/", each.later)
			failedRun(t, "--browser", a.Session.Browser, file).Has(each.said)
			a.Hits("/told/delete", 0)
		})
	}
}
