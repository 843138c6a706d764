package e2e

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

// notTaken are the codes with which a field may turn a value down.
var notTaken = []protocol.Code{"invalid_args", "state_mismatch", "element_action_failed"}

func TestFillEveryInputType(t *testing.T) {
	a := Open(t, `<body onchange="note(event.target.value)"><textarea>old</textarea><script>
		for (const type of "text search url tel email number date time datetime-local month week color range".split(" "))
			document.body.append(Object.assign(document.createElement("input"), {type, id: type, step: "any"}));
	</script>`)
	var values []string
	for _, field := range [][2]string{
		{"textarea", "one\n\n  two"}, {"#text", "नमस्ते 🧑🏽‍🍳 שלום 한글"}, {"#search", `<b>"&'\`}, {"#url", "https://example.com/?a=1"}, {"#tel", "+44 20"},
		{"#email", "a+b@example.com"}, {"#number", "-1.5"}, {"#date", "2031-02-28"}, {"#time", "23:05"}, {"#datetime-local", "2031-02-28T23:05"},
		{"#month", "2031-02"}, {"#week", "2031-W09"}, {"#color", "#12ab34"}, {"#range", "73"},
	} {
		a.Fill(field[0], field[1]).Is("value", field[1])
		values = append(values, field[1])
	}
	a.Do("focus", On("textarea"))
	a.Saw(values...)
	a.Fill("#text", "").Is("value", "")
	a.Fill("textarea", "a\r\nb")
	a.Eval(`[text.value, $("textarea").value]`).Equals([]string{"", "a\nb"})
}

func TestFillRefusesAndKeepsTheOldValue(t *testing.T) {
	a := Open(t, `<body oninput="note(event.target.id)"><textarea id="short" maxlength="5">old</textarea><input id="amount" type="number" value="3">
		<input id="day" type="date" value="2030-01-01"><input id="level" type="range" max="10" value="4">
		<textarea id="locked" readonly>old</textarea><input id="off" disabled value="old"><h1>Title</h1>`)
	for selector, value := range map[string]string{"#short": "too long", "#amount": "12 kg", "#day": "2030-02-30", "#level": "50"} {
		a.Try("fill", On(selector), Args{"value": value}).Refused(notTaken...)
	}
	a.Try("fill", On("#locked"), Args{"value": "x"}, Briefly).Refused("element_disabled", "element_action_failed")
	a.Try("fill", On("#off"), Args{"value": "x"}, Briefly).Refused("element_disabled")
	a.Try("fill", On("h1"), Args{"value": "x"}, Briefly).Refused("element_action_failed")
	a.Eval("[short, amount, day, level, locked, off].map(field => field.value)").Equals([]string{"old", "3", "2030-01-01", "4", "old", "old"})
	a.Saw()
}

func TestFillAllowsReformattingButNotLoss(t *testing.T) {
	a := Open(t, `<input id="phone" oninput="this.value = this.value.replace(/\D/g, '').replace(/(\d{3})(\d{3})(\d*)/, '($1) $2-$3')">
		<input id="upper" oninput="this.value = this.value.toUpperCase()">
		<input id="cut" oninput="this.value = this.value.slice(0, 4)">
		<input id="digits" oninput="this.value = this.value.replace(/\D/g, '')">
		<input id="undone" oninput="requestAnimationFrame(() => { this.value = '' })">
		<input id="deaf" onbeforeinput="return false">`)
	a.Fill("#phone", "2025550143").Is("value", "(202) 555-0143")
	a.Fill("#upper", "sw1a 1aa").Is("value", "SW1A 1AA")
	for _, selector := range []string{"#cut", "#digits", "#undone"} {
		a.Try("fill", On(selector), Args{"value": "123abc"}).Fails("state_mismatch").Is("dispatched", true)
	}
	if a.Try("fill", On("#deaf"), Args{"value": "abc"}).Err == nil {
		a.Eval("deaf.value").Equals("abc")
	}
}

func TestFillReachesAFrameworksState(t *testing.T) {
	a := Open(t, `<div id="app"></div><script>
		let state = {name: "old", day: ""};
		const native = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value");
		for (const [id, type] of [["name", "text"], ["day", "date"]]) {
			const field = app.appendChild(Object.assign(document.createElement("input"), {id, type, value: state[id]}));
			let tracked = state[id];
			Object.defineProperty(field, "value", {get: native.get, set(value) { tracked = value; native.set.call(this, value) }});
			app.addEventListener("input", () => { if (field.value !== tracked) state[id] = field.value; field.value = state[id] });
		}
	</script>`)
	a.Fill("#name", "Grace")
	a.Fill("#day", "2032-05-06")
	a.Eval("state").Is("name", "Grace").Is("day", "2032-05-06")
	a.Fill("#name", "")
	a.Eval("state.name").Equals("")
}

func TestFillAFieldThatIsSwappedOnFocus(t *testing.T) {
	a := Open(t, `<input id="decoy" onfocus="this.hidden = true; real.hidden = false; real.focus()"><input id="real" hidden>`)
	if a.Try("fill", On("#decoy"), Args{"value": "Oslo"}).Err == nil {
		a.Eval("real.value").Equals("Oslo")
	} else {
		a.Eval("decoy.value").Equals("")
	}
}

func TestFillReplacesTheTextOfQuill(t *testing.T) {
	a := Open(t, `<link rel="stylesheet" href="/npm/quill/dist/quill.snow.css"><script src="/npm/quill/dist/quill.js"></script>
		<div id="editor"><h1>Old title</h1><ul><li>old <b>point</b></li></ul></div><script>const quill = new Quill("#editor", {theme: "snow"})</script>`)
	for _, text := range []string{"Dear Ada,\n\nsee <b> & 日本語.", "Shorter", ""} {
		a.Fill(".ql-editor", text)
		a.Eval("quill.getText()").Equals(text + "\n")
	}
}

// monacoWith is a page with an editor whose text is the value of a script. It tells "ready".
func monacoWith(script string) string {
	return `<link rel="stylesheet" href="/npm/monaco-editor/min/vs/editor/editor.main.css">
		<div id="box" style="height:200px"></div><script src="/npm/monaco-editor/min/vs/loader.js"></script><script>
		require.config({paths: {vs: "/npm/monaco-editor/min/vs"}});
		require(["vs/editor/editor.main"], () => {
			window.editor = monaco.editor.create(box, {value: ` + script + `, language: "python"});
			editor.render(true);
			tell("ready");
		})</script>`
}

func TestFillReplacesTheTextOfMonaco(t *testing.T) {
	a := Open(t, monacoWith(`"old line\n".repeat(60)`))
	a.Told("ready")
	a.Do("read_page").Text("text").Matches(`old.line`)
	field := a.Snapshot().Ref("textbox")
	for _, code := range []string{"def f(x):\n    if x:\n        return [\"(\", x]\nprint(f(1))", repeated(40, "row_%d = 0\n")} {
		a.Fill(field, code)
		a.Eval("editor.getValue()").Equals(code)
	}
	a.Fill(".monaco-editor[role=code]", "x = 1")
	a.Eval("editor.getValue()").Equals("x = 1")
}

func TestFocusBlurAndChangeComeInOrder(t *testing.T) {
	a := Open(t, `<input id="a"><input id="b"><button id="c">Done</button><script>
		for (const type of ["focus", "input", "change", "blur", "click"]) addEventListener(type, (e) => e.target.id && note(type + " " + e.target.id), true);
	</script>`)
	a.Do("key_type", On("#a"), Args{"text": "x"})
	a.Press("Tab")
	a.Do("key_type", Args{"text": "y"})
	a.Click("#c")
	a.Saw("focus a", "input a", "change a", "blur a", "focus b", "input b", "change b", "blur b", "focus c", "click c")
}

func TestSelectOption(t *testing.T) {
	a := Open(t, `<body onchange="note([...event.target.selectedOptions].map(option => option.value))">
		<select id="size"><option value="">Any<optgroup label="Stock"><option value="s" selected>Small<option value="l">  Extra   large </optgroup>
			<optgroup label="Sold out" disabled><option value="m">Medium</optgroup></select>
		<select id="tags" multiple><option selected>a<option>b<option>c</select>
		<select id="stuck" onchange="this.value = 'x'; event.stopPropagation()"><option>x<option>y</select>`)
	a.Do("select_option", On("#size"), Args{"value": "Extra large"}).Is("value", "l")
	a.Do("select_option", On("#size"), Args{"value": ""}).Is("value", "")
	a.Do("select_option", On("#tags"), Args{"value": []string{"b", "c"}}).Is("value", []string{"b", "c"})
	a.Try("select_option", On("#size"), Args{"value": "Medium"}, Briefly).Refused("element_disabled")
	a.Try("select_option", On("#tags"), Args{"value": []string{"a", "z"}}, Briefly).Refused(append(notTaken, "element_missing")...)
	a.Try("select_option", On("#stuck"), Args{"value": "y"}).Fails("state_mismatch")
	a.Saw("l", "", "b,c")
}

func TestCheckAndUncheck(t *testing.T) {
	a := Open(t, `<body onchange="note(event.target.id + ' ' + event.target.checked)">
		<input id="terms" type="checkbox" style="display:none"><label for="terms">Agree to the <a href="/terms">terms and conditions of sale</a></label>
		<p><label style="position:relative"><input id="news" type="checkbox"><span style="position:absolute;inset:0;background:red"></span> News</label>
		<p><button id="dark" role="switch" aria-checked="false" onclick="note(this.ariaChecked = this.ariaChecked === 'false')">Dark</button>
		<input id="radio" type="radio"><input id="vetoed" type="checkbox" onclick="return false">`)
	for _, selector := range []string{"#terms", "#news", "#dark"} {
		a.Do("check", On(selector)).Is("checked", true)
		a.Do("check", On(selector)).Is("checked", true)
		a.Do("uncheck", On(selector)).Is("checked", false)
	}
	a.Do("check", On("#radio"))
	a.Try("uncheck", On("#radio")).Refused(notTaken...)
	a.Try("check", On("#vetoed")).Fails("state_mismatch").Is("dispatched", true)
	a.Saw("terms true", "terms false", "news true", "news false", "true", "false", "radio true")
}

func TestUpload(t *testing.T) {
	a := Open(t, `<script>
		const took = (input) => { note(input.files.length); window.files = [...input.files] };
		const read = () => Promise.all(files.map(async (file) => [file.name, file.type, ...new Uint8Array(await file.arrayBuffer())].join()));
		const pick = () => Object.assign(document.createElement("input"), {type: "file", onchange() { took(this) }}).click();
		</script><input id="many" type="file" multiple hidden onchange="took(this)"><label for="many">Attach</label>
		<input id="one" type="file" onchange="took(this)"><button id="detached" onclick="pick()">Browse</button><button id="idle">Nothing</button>`)
	dir := t.TempDir()
	photo, empty := filepath.Join(dir, "été 1.png"), filepath.Join(dir, "empty.txt")
	Must(t, os.WriteFile(photo, []byte{0, 255, 13, 10}, 0o600))
	Must(t, os.WriteFile(empty, nil, 0o600))
	files := func(paths ...string) Args { return Args{"files": paths} }

	a.Do("upload", On("#many"), files(photo, empty)).Is("files", []string{"été 1.png", "empty.txt"})
	a.Eval("read()").Equals([]string{"été 1.png,image/png,0,255,13,10", "empty.txt,text/plain"})
	a.Do("upload", On("text=Attach"), files(empty))
	a.Do("upload", On("#detached"), files(photo)).Is("files", []string{"été 1.png"})
	a.Eval("read()").Equals([]string{"été 1.png,image/png,0,255,13,10"})

	a.Try("upload", On("#one"), files(photo, empty)).Fails(notTaken...)
	a.Try("upload", On("#idle"), files(photo), Briefly).Fails(notTaken...)
	a.Try("upload", On("#one"), files(filepath.Join(dir, "absent"))).Fails("invalid_args")
	a.Try("upload", On("#one"), files(Home.Path("bindings.json"))).Fails("path_refused")
	a.Saw("2", "1", "1")
}
