// Package engine tests the page engine on many small pages, against the same expected output in both browsers.
// One tab holds the engine for a whole file of fixtures, and each page is drawn into it in turn.
package engine

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/omw-dev/omw/cli/render"
	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

var (
	folder = flag.String("fixtures", "testdata", "the folder of the fixtures")
	update = flag.Bool("update", false, "rewrite each fixture's expected output")
)

func TestMain(m *testing.M) { os.Exit(Main(m, nil)) }

// stage draws a fixture. Each script runs in a block, so that two fixtures can use one name.
// What a script leaves on the window or the document outlasts its fixture, unless it is tied to `signal`.
const stage = `<title>Fixture</title><script>
var ending = new AbortController(), signal;
function draw(html) {
	ending.abort();
	({signal} = ending = new AbortController());
	seen.length = 0;
	document.body.replaceWith(document.createElement("body"));
	scrollTo(0, 0);
	document.body.setHTMLUnsafe(html);
	for (const inert of document.body.querySelectorAll("script"))
		inert.replaceWith(Object.assign(document.createElement("script"), {text: "{" + inert.text + "\n}"}));
	const pending = [...document.querySelectorAll("iframe"), ...[...document.images].filter((image) => !image.complete && image.loading !== "lazy")];
	return Promise.all(pending.map((each) => new Promise((done) => { each.addEventListener("load", done); each.addEventListener("error", done) }))).then(() => 0);
}
// Logs every field of every input event, apart from those that only one browser has or that vary by themselves.
function logEvents(withFields = true) {
	const types = /^(pointer(?!raw)|mouse|key|focus|blur|drag|drop|(dbl|aux)?click|contextmenu|wheel|(before)?input$|change|submit|selectstart)/;
	const skipped = /^([A-Z_\d]+|pointerId|isTrusted|timeStamp|screen[XY]|layer[XY]|movement[XY]|moz.*|wheelDelta.*|range(Parent|Offset)|(explicitO|o)riginalTarget|(from|to|src)Element|currentTarget|eventPhase|returnValue|sourceCapabilities|persistentDeviceId|type|pseudoTarget)$/;
	const spell = (value) => value instanceof Node ? value.id || value.nodeName : value instanceof DataTransfer ? [...value.types].join("+") || "empty" : value === window || (typeof value === "number" ? Math.round(value * 10) / 10 : value);
	const log = (event) => {
		const fields = [];
		for (const name in event) if (!skipped.test(name) && event[name] && typeof event[name] !== "function") fields.push(spell(event[name]) === true ? name : name + "=" + spell(event[name]));
		// These two are the browser's own events in Firefox as well.
		const own = {InputEvent: "view", SubmitEvent: "composed"}[event.constructor.name];
		note([event.type, event.constructor.name, ...fields.filter((field) => withFields && field !== own && (event.clientX || !field.startsWith("offset"))).sort()].join(" "));
	};
	for (const type of ["focusin", "focusout", ...Object.keys(HTMLElement.prototype).map((name) => name.slice(2))])
		if (types.test(type)) document.addEventListener(type, log, {capture: true, passive: false, signal});
}
const logged = () => seen.splice(0).join("\n");
</script><body>`

func TestEngine(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(os.Getenv("BUILD_WORKSPACE_DIRECTORY"), *folder, "*.txt"))
	if len(paths) == 0 {
		t.Fatal("no fixtures in", *folder)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { runFile(t, path) })
	}
}

func runFile(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	Must(t, err)
	a := Open(t, stage)
	fixtures := parse(string(content))
	for _, each := range fixtures {
		t.Run(each.name, func(t *testing.T) { runFixture(t, a.In(t), each) })
	}
	if *update {
		Must(t, os.WriteFile(path, []byte(format(fixtures)), 0o644))
	}
}

func runFixture(t *testing.T, a *Agent, each fixture) {
	if len(each.steps) == 0 {
		t.Fatal("the fixture has no command")
	}
	html, _ := json.Marshal(each.html)
	a.Eval("draw(" + string(html) + ")")
	var refs numbering
	for i, step := range each.steps {
		got := strings.ReplaceAll(refs.toFixture(perform(t, a, refs.toSession(step.command))), a.Origin, "ORIGIN")
		if got != step.output && !*update {
			t.Fatalf("$ %s\n--- got\n%s\n--- want\n%s", step.command, got, step.output)
		}
		each.steps[i].output = got
	}
}

// perform returns what the command line would print, apart from the page's title and address.
func perform(t *testing.T, a *Agent, command string) string {
	name, args, _ := strings.Cut(command, " ")
	call, err := protocol.NewCall(name, json.RawMessage(args))
	Must(t, err)
	response, err := a.Session.Send(t.Context(), name, call.Args)
	if err != nil {
		return "error " + err.Error()
	}
	text := render.Part{Call: call, Result: response.Result}.Text()
	lines := slices.DeleteFunc(text.Lines, func(line string) bool {
		return line == `"Fixture" `+a.Origin+"/" || strings.HasPrefix(line, "elapsedMs: ")
	})
	if text.Note != "" {
		lines = append(lines, "("+text.Note+")")
	}
	if text.Cut {
		lines = append(lines, "(incomplete)")
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), "\r", "␍")
}

// numbering counts a fixture's refs from 1, whatever numbers the session gave them.
type numbering []string

var ref = regexp.MustCompile(`@e\d+`)

func (n *numbering) toFixture(output string) string {
	return ref.ReplaceAllStringFunc(output, func(given string) string {
		if !slices.Contains(*n, given) {
			*n = append(*n, given)
		}
		return fmt.Sprint("@e", slices.Index(*n, given)+1)
	})
}

func (n numbering) toSession(command string) string {
	return ref.ReplaceAllStringFunc(command, func(written string) string {
		var number int
		if fmt.Sscanf(written, "@e%d", &number); number < 1 || number > len(n) {
			return written
		}
		return n[number-1]
	})
}
