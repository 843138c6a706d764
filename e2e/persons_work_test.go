package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func aDraftIsNotLeft(t *testing.T, p *Person, a *Agent) {
	a.Page("/elsewhere", "Elsewhere")
	for _, field := range []string{
		`<textarea id="draft"></textarea>`,
		`<input id="draft" oninput="this.defaultValue = this.value">`,
		`<div id="draft" contenteditable style="height: 2em"></div>`,
	} {
		url := a.Page("/draft", `<form action="/elsewhere">`+field+`<button id="send">Send</button></form><a href="/elsewhere">Away</a>`)
		own := p.OpenTab(url)
		page := p.View(url)
		page.Type("#draft", "unsent")
		page.Click("html")
		a.Do("borrow_tab", Args{"url": url})
		loads := len(a.Requests("/draft"))
		a.Try("history", Cmd("reload")).Refused("borrowed_tab").Said().Has("typed", "newTab")
		a.Try("navigate", Args{"url": a.Origin + "/elsewhere", "tabId": own}).Refused("borrowed_tab")
		a.Try("click", On("a")).Fails("borrowed_tab")
		page.Eval(`draft.value ?? draft.textContent`).Equals("unsent")
		a.Hits("/draft", loads)
		a.Click("#send").Text("snapshot").Has("Elsewhere")
		p.Call("tabs.remove", own)
		p.AwaitClosed(url)
	}

	url := a.Page("/clean", `<textarea>As served</textarea><input>`)
	defer p.Call("tabs.remove", p.OpenTab(url))
	a.Do("borrow_tab", Args{"url": url})
	a.Fill("input", "the agent's own")
	a.Do("history", Cmd("reload"))
	a.Hits("/clean", 2)
}

func theClipboardStaysThePersons(_ *testing.T, p *Person, a *Agent) {
	url := a.Page("/own", `<button onclick="navigator.clipboard.writeText('mine').then(() => this.textContent = 'Held')">Copy</button><input>`)
	defer p.Call("tabs.remove", p.OpenTab(url))
	page := p.View(url)
	page.Click("button")
	page.AwaitText("button", "Held")

	a.Show(`<button id="api" onclick="navigator.clipboard.writeText('by api').then(() => this.textContent = 'Copied')">Copy</button>
		<input id="from" value="by command"><button id="command" onclick="from.select(); document.execCommand('copy')">Copy</button>
		<button id="event" onclick="oncopy = document.oncopy = (e) => { e.clipboardData.setData('text/plain', 'by event'); e.preventDefault() }; document.execCommand('copy')">Copy</button>
		<input id="to">`)
	a.Click("#api").Is("copied", "by api").Text("changes").Has("Copied")
	a.Click("#command").Is("copied", "by command")
	a.Click("#event").Is("copied", "by event")
	a.Do("send_keys", On("#to"), Args{"keys": "Control+V"})
	a.Get("#to", "value").Equals("by event")

	paster := a.Another()
	paster.Go("/")
	paster.Do("send_keys", On("#to"), Args{"keys": "Control+V"})
	paster.Get("#to", "value").Equals("mine")
}

func sitesBindOnlyTheAgent(t *testing.T, p *Person, a *Agent) {
	allowSites(t, p, "shop.localhost")
	shop, outside := a.On("shop.localhost"), a.On("outside.localhost")
	a.Page("/news", "<h1>News</h1>")
	a.Page("/own", `<a id="tab" href="`+outside+`/news?tab" target="_blank">Tab</a> <a id="same" href="`+outside+`/news?same">Same</a>`)
	own := p.OpenTab(shop + "/own")
	defer p.Call("tabs.remove", own)
	page := p.View(shop + "/own")
	a.Page("/", counter)
	a.Go(shop + "/")
	a.Click("button")
	page.Click("#tab")
	a.Await("/news")
	news := p.View(outside + "/news?tab")
	news.AwaitText("h1", "News")
	p.Call("tabs.remove", As[[]Tab](p.Call("tabs.query", Args{"active": true}))[0].ID)

	a.Do("borrow_tab", Args{"url": shop + "/own"})
	p.Setup.Click(SetupPause)
	p.AwaitDisconnection()
	page.Click("#same")
	page.AwaitText("h1", "News")
	p.Setup.Click(SetupPause)
	p.AwaitConnection()
	a.Try("snapshot").Fails("domain_blocked")
}

func theRecordShowsWhatWasDone(t *testing.T, p *Person, a *Agent) {
	a.Session.Sender.Client = "Test harness"
	a.Page("/sent", "<title>Receipt</title>Page text")
	tab := a.Show(`<form action="/sent"><input name="q"></form>`).Int("tabId")
	defer p.Call("tabs.remove", tab)
	a.Fill("input", "typed-value", Args{"submit": true})
	a.Snapshot()
	a.Try("click", On("text=typed-selector"), Briefly).Fails("element_missing")
	host := regexp.QuoteMeta(strings.TrimPrefix(a.Origin, "http://"))
	listed := func() Text {
		return CLI(t, "activity", a.Session.Name).Lacks("typed", "Page text").
			Matches(`navigate  ` + host + `/  ok\n.*fill  ` + host + `/  ok\n.*snapshot  ` + host + `/sent  ok\n.*click  ` + host + `/sent  element_missing`)
	}
	listed().Has("Test harness", `"Receipt"`)
	p.RestartBackground()
	listed()

	url := p.Browser.ExtensionURL + "activity.html"
	defer p.Call("tabs.remove", p.OpenTab(url))
	page := p.View(url)
	page.AwaitText(sessionRow(a), "element_missing").Has("Test harness", "Receipt", "snapshot (read only)").Lacks("typed", "fill (read")
	page.IsAccessible()
	page.Click(sessionRow(a) + ".show")
	Until(t, "the session's tab is in front", func() bool { return p.Tab(tab).Active })
	page.Click("#clear")
	page.Await(`!document.querySelector("#empty").hidden`)
	CLI(t, "activity").Has("no activity in " + string(Family))
}

func theRecordIsBounded(t *testing.T, p *Person, a *Agent) {
	p.Setup.Eval(`new Promise((resolve) => {
		indexedDB.open("omw").onsuccess = ({target: {result: database}}) => {
			const store = database.transaction("values", "readwrite").objectStore("values");
			const put = (session, atMs, n) => store.put({session, identity: session, label: session, atMs, action: "click", outcome: "ok"}, ["deed", atMs, n]);
			put("ancient", Date.now() - 31 * 86400e3, 0);
			for (let n = 0; n < 5200; n++) put("busy", Date.now() - 86400e3, n);
			store.transaction.oncomplete = () => resolve(database.close());
		};
	})`)
	p.RestartBackground()
	a.Do("list_tabs")
	record := CLI(t, "activity", "--json").Has(a.Session.Name, "busy").Lacks("ancient")
	if count := record.Count(`"outcome"`); count > 5000 {
		t.Errorf("the record has %d entries", count)
	}
}

// shell runs omw from a shell that lasts, as an agent's does, and returns what each command printed.
func shell(t *testing.T, browser string) func(arguments string) Text {
	cmd := exec.CommandContext(t.Context(), "sh")
	input, err := cmd.StdinPipe()
	Must(t, err)
	cmd.Env = append(os.Environ(), "OMW="+Command().Path, "CLAUDE_CODE_SESSION_ID=", "CODEX_THREAD_ID=")
	Must(t, cmd.Start())
	go cmd.Wait()
	return func(arguments string) Text {
		file := t.TempDir() + "/output"
		fmt.Fprintf(input, `sh -c '"$OMW" %s --browser %s; :' >%[3]s.part 2>&1; mv %[3]s.part %[3]s`+"\n", arguments, browser, file)
		var output []byte
		Until(t, "omw "+arguments+" has ended", func() bool {
			output, err = os.ReadFile(file)
			return err == nil
		})
		return NewText(t, "omw "+arguments, string(output))
	}
}

func TestShellAgentsInOneSessionAreTold(t *testing.T) {
	a := New(t)
	first, second := shell(t, a.Session.Browser), shell(t, a.Session.Browser)
	defer second("close_session")
	first("open " + a.Page("/notes", `<button onclick="tell('note')">Delete</button>`))
	first("click text=Delete")
	a.Told("note")
	second("open " + a.Page("/account", `<button onclick="tell('account')">Delete</button>`))
	first("click text=Delete").Has("state_mismatch", "/account", "--session")
	second("snapshot").Has("Delete")
	a.Hits("/told/account", 0)
	first("snapshot").Has("Delete")
}
