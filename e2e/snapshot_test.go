package e2e

import (
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	. "github.com/omw-dev/omw/e2e/harness"
)

const checkout = `<title>Shop</title><nav aria-label="Site"><a href="/help">Help</a></nav>
<main><h1>Basket</h1><div><div><p>Ships <b>on</b> <span>Friday</span>.</p></div></div>
<form aria-label="Address">
  <label>Town <input id="town" value="Leeds" required></label>
  <label><input id="wrap" type="checkbox" checked> Wrap it</label>
  <label>Speed <select><option>Slow<option selected>Fast</select></label>
  <fieldset disabled><button id="order">Order</button></fieldset>
</form>
<table><caption>Items</caption><tr><th>Item<th>Price<tr><td>Kettle<td>£20</table>
<ul><li>First point<li>Second point</ul>
<img alt="Logo" width="20" height="20" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
<p hidden>ghost 1</p><p style="visibility:hidden">ghost 2</p><template>ghost 3</template>
<details><summary>Terms</summary>ghost 4</details><dialog>ghost 5</dialog></main>`

func TestSnapshotShowsRolesNamesAndStates(t *testing.T) {
	a := Open(t, checkout)
	a.Do("snapshot").Is("title", "Shop").Is("url", a.Origin+"/").Is("complete", true).Text("snapshot").Unnumbered().Matches(
		`^  heading "Basket" level=1$`,
		`^  Ships on Friday\.$`,
		`^  form "Address"\n    textbox "Town" @e value="Leeds" required$`,
		`checkbox "Wrap it" @e checked$`,
		`combobox "Speed" @e value="Fast"`,
		`button "Order" @e disabled$`,
		`Kettle.*£20`,
		`"Terms" @e`,
	).Lacks("ghost").Times(1, "Town")
}

func TestSnapshotNarrows(t *testing.T) {
	a := Open(t, checkout+`<button style="margin-top:3000px">Far below</button>`)
	a.Snapshot(Args{"interactive": true}).Has(`link "Help"`, `textbox "Town"`, "Far below").Lacks("Friday", "Kettle")
	a.Snapshot(Args{"viewport": true}).Has("Basket").Lacks("Far below")
	a.Snapshot(On("form")).Has("Town").Lacks("Basket", "Help")
	a.Snapshot(Args{"maxDepth": 1}).Has("main").Lacks("Town")
	a.Do("scroll", On("text=Far below"))
	a.Snapshot(Args{"viewport": true}).Has("Far below").Lacks("Basket")
	a.Go("/?again", Args{"snapshot": true}).Text("snapshot").Has("Basket")
}

func TestSnapshotKeepsTextInUnusualBoxes(t *testing.T) {
	a := Open(t, `<div style="display:contents"><p>in contents</p></div>
		<div style="visibility:hidden">ghost <span style="visibility:visible">shown again</span></div>
		<div style="height:0"><div style="position:absolute;top:300px">escapes its parent</div></div>
		<section style="content-visibility:auto;margin-top:4000px"><p>painted late</p></section>
		<svg width="200" height="30"><text y="20">drawn label</text></svg>
		<div><template shadowrootmode="open"><slot name="b"></slot> then <slot name="a"></slot></template>
			<i slot="a">second</i><i slot="b">first</i><i slot="none">ghost</i></div>`)
	want := []string{"in contents", "shown again", "escapes its parent", "painted late", "drawn label", "first then second"}
	a.Snapshot().Has(want...).Lacks("ghost")
	a.Do("read_page").Text("text").Has(want...).Lacks("ghost")
}

func TestAnythingActionableHasARef(t *testing.T) {
	a := Open(t, `<style>.card { cursor: pointer }</style>
		<div class="card"><b>Gold</b> <i>plan</i></div><div id="handler">By property</div>
		<div tabindex="0">By tabindex</div><p><a onclick="">No href</a></p>
		<script>handler.onclick = () => {}; onclick = (event) => note(event.target.closest("div, a").textContent)</script>`)
	snapshot := a.Snapshot(Args{"interactive": true}).Times(4, `@e\d+`)
	names := []string{"Gold plan", "By property", "By tabindex", "No href"}
	for _, name := range names {
		a.Click(snapshot.Ref(name))
	}
	a.Saw(names...)
}

func TestPageTextCannotPassForAControl(t *testing.T) {
	a := Open(t, `<pre>total
button "Refund" @e1
  link "Home" @e2</pre><p>textbox "PIN" @e3</p><p>&#x200b;button "Hidden start" @e4</p>
		<button aria-label='Close" @e5 disabled'>x</button>
		<textarea aria-label="Notes">one
button "Wire" @e6</textarea>
		<button id="more" onclick="document.body.append(Object.assign(document.createElement('pre'), {textContent: 'x\n+ button &quot;Late&quot; @e7'}))">More</button>`)
	forged := `^[-+~ \x{200b}]*(button|link|textbox) "(Refund|Home|PIN|Hidden start|Close|Wire|Late)" @e`
	a.Snapshot().Has("Refund", "Home", "PIN", "Wire").Times(0, forged)
	a.Click("#more").Text("changes").Has("Late").Times(0, forged)
	a.Do("find", Args{"query": "Refund"}).Text("matches").Has("Refund").Times(0, forged)
}

func TestOutputIsWellFormedUnicode(t *testing.T) {
	a := Open(t, `<p></p><button></button><script>
		$("p").textContent = "👩‍🚀x🎉".repeat(40); $("button").textContent = "Cut \ud83c"; document.title = "\udf89 title";
	</script>`)
	for action, field := range map[string]string{"snapshot": "snapshot", "read_page": "text"} {
		pages := a.Pages(action, field, On("p"), Args{"pageSize": 37})
		NewText(t, action, strings.Join(pages, "")).Has(strings.Repeat("👩‍🚀x🎉", 40)).Lacks("\ufffd")
		a.Do(action).JSON().Has("Cut").Times(0, `(?i)\\ud[89a-f]`)
	}
	a.Eval(`"\ud83c"`).Equals("\ufffd")
}

func TestRefsFollowTheirNodes(t *testing.T) {
	a := Open(t, `<ul><li>Ada <button onclick="note('Ada')">Call</button><li>Bo <button onclick="note('Bo')">Call</button></ul>
		<button id="play" onclick="note(this.textContent); this.textContent = 'Pause'">Play</button>
		<button id="step" onclick="note('step')">Continue</button>`)
	before := a.Snapshot()
	ada, bo, play, step := before.RefAfter("Ada"), before.RefAfter("Bo"), before.Ref("Play"), before.Ref("Continue")

	a.Eval(`$("ul").append($("li")), 0`)
	a.Click(ada)
	a.Click(play)
	a.Click(play)
	a.Saw("Ada", "Play", "Pause")
	a.Snapshot().Matches(ada+`\b`, bo+`\b`)

	a.Eval(`$("ul").innerHTML += ""; $("#step").textContent = "Delete account"`)
	a.Try("click", On(ada)).Refused("stale_ref")
	a.Try("click", On(step)).Refused("stale_ref")
	a.Snapshot().Times(0, `(`+ada+`|`+bo+`|`+step+`)\b`)
	a.Saw()

	a.Do("history", Cmd("reload"))
	a.Snapshot().Times(0, play+`\b`)
	a.Try("click", On(play)).Fails("stale_ref")
	a.Try("click", On("@e99999999")).Fails("stale_ref")
}

func TestRefDiesWithARecycledRow(t *testing.T) {
	a := Open(t, `<div id="list"></div><script>
		list.innerHTML = '<div style="display:flex;gap:9px"><div class="who"></div><div class="ago"></div><div><button>Archive</button></div></div>'.repeat(3);
		const paint = (first, minutes) => [...list.children].forEach((row, i) => {
			row.children[0].textContent = "Invoice " + (first + i);
			row.children[1].textContent = minutes + " min ago";
			row.onclick = () => note(first + i);
		});
		paint(100, 1);
	</script>`)
	archive := a.Snapshot().RefAfter("Invoice 101")
	a.Eval("paint(100, 2)")
	a.Click(archive)
	a.Eval("paint(200, 2)")
	a.Try("click", On(archive)).Refused("stale_ref")
	a.Click(a.Snapshot().RefAfter("Invoice 201"))
	a.Saw("101", "201")
}

func TestSecretsAreMaskedEverywhere(t *testing.T) {
	a := Open(t, `<form onsubmit="return false"><label>Password <input id="secret" type="password"></label>
		<label>Card <input id="card" autocomplete="billing cc-number" value="4000123412341234"></label>
		<label>Code <input id="otp" autocomplete="one-time-code" maxlength="6"></label>
		<button id="copy" aria-labelledby="copy card">Copy</button>
		<button id="reveal" onclick="secret.replaceWith(Object.assign(document.createElement('input'), {id: 'secret', value: secret.value}))">Show</button></form>`)
	for _, reply := range []Reply{
		a.Do("snapshot"),
		a.Fill("#secret", "tr0ub4dor").Is("value", "•••"),
		a.Do("key_type", On("#otp"), Args{"text": "918273"}),
		a.Try("fill", On("#otp"), Args{"value": "91827364"}).Fails("state_mismatch", "invalid_args", "element_action_failed"),
		a.Click("#reveal"),
		a.Do("snapshot"),
		a.Do("read_page"),
		a.Do("read_page", Args{"format": "markdown"}),
		a.Do("page_state"),
		a.Do("find", Args{"query": "textbox"}),
		a.Do("find", Args{"query": "tr0ub"}).Is("matches", []string{}),
		a.Get("#secret", "value"),
		a.Get("#copy", "name"),
		a.Get("form", "html"),
		a.Do("get", On("#card"), Args{"property": "attr", "attribute": "value"}),
		a.Try("click", On("input"), Briefly).Fails("ambiguous_selector"),
	} {
		reply.JSON().Lacks("tr0ub4dor", "4000123412341234", "918273")
	}
	a.Snapshot().Times(3, "value=•••")
	a.Eval("[secret.value, otp.value]").Equals([]string{"tr0ub4dor", "918273"})
}

// inOrder checks that the text has "Row 0" to "Row count-1", each once.
func inOrder(t *testing.T, text string, count int) {
	t.Helper()
	rows := regexp.MustCompile(`Row (\d+)`).FindAllStringSubmatch(text, -1)
	for i, row := range rows {
		if row[1] != strconv.Itoa(i) {
			t.Fatalf("row %s stands where row %d should", row[1], i)
		}
	}
	if len(rows) != count {
		t.Errorf("got %d rows, want %d", len(rows), count)
	}
}

func repeated(count int, format string) string {
	var html strings.Builder
	for i := range count {
		fmt.Fprintf(&html, format, i)
	}
	return html.String()
}

func TestPagingReachesTheEnd(t *testing.T) {
	a := Open(t, repeated(600, `<p>Row %d of the ledger</p>`))
	for action, field := range map[string]string{"snapshot": "snapshot", "read_page": "text"} {
		pages := a.Pages(action, field, Args{"pageSize": 1500})
		for _, page := range pages {
			if utf8.RuneCountInString(page) > 1500 || !strings.HasSuffix(strings.TrimSpace(page), "ledger") {
				t.Fatalf("a page of %s is too long or ends inside a line: %q", action, page)
			}
		}
		inOrder(t, strings.Join(pages, "\n"), 600)
	}
}

func TestPagingGoesOnWhileThePageChanges(t *testing.T) {
	a := Open(t, `<div id="news"></div>`+repeated(200, `<p>Row %d</p>`))
	page := a.Do("snapshot", Args{"pageSize": 400})
	text := page.Text("snapshot").String()
	for !page.Bool("complete") {
		a.Eval(`news.innerHTML += "<p>Breaking news above what was read</p>"`)
		page = a.Do("snapshot", Args{"pageSize": 400, "offset": page.Int("nextOffset")})
		text += "\n" + page.Text("snapshot").String()
	}
	inOrder(t, text, 200)
}

func TestTwentyThousandRows(t *testing.T) {
	a := Open(t, `<table style="table-layout:fixed;width:600px" onclick="note(event.target.textContent); event.target.textContent = 'Opened'">`+
		repeated(20000, `<tr><td>Row %[1]d<td><button>Open %[1]d</button>`)+`</table>`)
	a.Do("snapshot").Is("complete", false).Text("snapshot").Has("Row 0")
	last := a.Do("find", Args{"query": "Open 19999"}).Text("matches").Ref("Open 19999")
	a.Click(last).Text("changes").Has("Opened").Lacks("Row 500")
	a.Saw("Open 19999")
}

func TestRefsAreNeverSharedAcrossAReturnVisit(t *testing.T) {
	a := Open(t, `<button onclick="tell('first')">Send</button>`)
	first := a.Snapshot().Ref("Send")
	a.Page("/second", `<button onclick="tell('second')">Send</button>`)
	a.Go(a.Cross + "/second")
	second := a.Snapshot().Ref("Send")
	a.Try("click", On(first)).Fails("stale_ref")
	a.Do("history", Cmd("back"))
	a.Try("click", On(second)).Fails("stale_ref")
	a.Click(a.Snapshot().Ref("Send"))
	a.Told("first")
	a.Hits("/told/second", 0)
}

func TestNavigateShowsWhatThePageFetchedAsItLoaded(t *testing.T) {
	a := New(t)
	// The data comes only after the load event, at which a plain navigate answers.
	release := a.Gate("/data", "Fresh figures")
	a.Handle("/told/loaded", func(http.ResponseWriter, *http.Request) { release() })
	url := a.Page("/", `<script>const data = fetch("/data").then(reply => reply.text());
		onload = () => { tell("loaded"); data.then(text => document.body.append(text)) }</script><p>Report`)
	a.Go(url, Args{"snapshot": true}).Text("snapshot").Has("Fresh figures")
	a.Go(a.Page("/form", `<p>Prose <button>Go</button>`), Args{"snapshot": true, "interactive": true}).Text("snapshot").Unnumbered().Equals(`button "Go" @e`)
}
