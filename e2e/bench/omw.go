package main

import (
	"regexp"

	"github.com/omw-dev/omw/protocol"
)

var (
	omwRef     = regexp.MustCompile(`(@e\d+)`)
	nextOffset = regexp.MustCompile(`\(more: repeat with --offset (\d+)\)\n$`)
)

func (b *bench) omwCLI(name string, family protocol.Family) *tool {
	t := &tool{name: name, refForm: omwRef}
	run := b.process(t, b.omw, []string{"OMW_SESSION=" + string(family)})
	run("browser", "start", string(family), "--headless")
	t.navigate = func(url string) string { return run("navigate", url, "--browser", string(family)) }
	t.snapshot = func() (whole string) {
		for more := []string{"", "0"}; more != nil; {
			page := run("snapshot", "--page-size", "192000", "--offset", more[1])
			whole, more = whole+page, nextOffset.FindStringSubmatch(page[max(0, len(page)-60):])
		}
		return whole
	}
	t.firstPage = func() string { return run("snapshot") }
	t.click = func(ref string) string { return run("click", ref) }
	t.bareClick = func(ref string) string { return run("click", ref, "--observe=false") }
	t.fill = func(ref, text string) string { return run("fill", ref, text) }
	t.evaluate = func(expression string) string { return run("evaluate", expression) }
	t.moves = moves{
		open:  func(url string) string { return run("open", url) },
		press: func(key string) string { return run("send_keys", key) },
		click: t.click, toggle: t.click, fill: t.fill, look: t.firstPage,
		choose:          func(ref, option string) string { return run("select_option", ref, option) },
		dblclick:        func(ref string) string { return run("dblclick", ref) },
		submit:          func(ref, text string) string { return run("fill", ref, text, "--submit") },
		await:           func(text string) string { return run("wait", "--text", text) },
		choosesAnywhere: true, fillsEditors: true, keepsRefs: true,
	}
	t.todo = func(url string, items []string) string {
		field := t.ref(run("open", "-i", url), "textbox", 0)
		var added []string
		for _, item := range items {
			added = append(added, run("fill", field, item, "--submit"))
		}
		// The changes of this click have the count, and those of the next would have a new one.
		return t.click(t.ref(added[1], "checkbox", 0)) + t.click(t.ref(added[0], `link "Active"`, 0))
	}
	return t
}

func (b *bench) omwMCP() *tool {
	t := &tool{name: omwMCP, refForm: omwRef}
	call := b.server(t, b.omw, "mcp", "--browser", "chrome")
	t.navigate = func(url string) string { return call("chrome_navigate", args{"url": url}) }
	t.snapshot = func() string { return call("chrome_snapshot", args{}) }
	t.click = func(ref string) string { return call("chrome_click", args{"selector": ref}) }
	t.fill = func(ref, text string) string { return call("chrome_fill", args{"selector": ref, "value": text}) }
	t.evaluate = func(expression string) string { return call("chrome_evaluate", args{"code": expression}) }
	t.todo = func(url string, items []string) string {
		field := t.ref(call("chrome_navigate", args{"url": url, "interactive": true}), "textbox", 0)
		var steps []args
		for _, item := range items {
			steps = append(steps, args{"action": "fill", "args": args{"selector": field, "value": item, "submit": true}})
		}
		added := call("chrome_batch", args{"steps": steps})
		return t.click(t.ref(added, "checkbox", 2)) + t.click(t.ref(added, `link "Active"`, 0))
	}
	return t
}
