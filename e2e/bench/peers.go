package main

import (
	"context"
	"os"
	"regexp"
	"runtime"
	"strings"
)

// In a peer's snapshot, the second item's checkbox follows "toggle all" and the first item's.
const secondItem = 2

func (b *bench) agentBrowser(chromium string) *tool {
	t := &tool{name: agentBrowser, refForm: regexp.MustCompile(`ref=(e\d+)`)}
	// Its native binary, not the Node script in front of it, which would add a start of Node to each call.
	binary := b.modules("agent-browser", "bin", "agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	os.Chmod(binary, 0o755)
	env := []string{"AGENT_BROWSER_EXECUTABLE_PATH=" + chromium, "AGENT_BROWSER_SESSION=bench"}
	run := b.process(t, binary, env)
	b.undo = append(b.undo, func() {
		unhurried := bench{ctx: context.WithoutCancel(b.ctx), scratch: b.scratch}
		unhurried.process(&tool{}, binary, env)("close")
	})
	t.navigate = func(url string) string { return run("open", url) }
	t.snapshot = func() string { return run("snapshot") }
	t.click = func(ref string) string { return run("click", "@"+ref) }
	t.bareClick = t.click
	t.fill = func(ref, text string) string { return run("fill", "@"+ref, text) }
	t.evaluate = func(expression string) string { return run("eval", expression) }
	t.moves = moves{
		open: t.navigate, click: t.click, toggle: t.click, fill: t.fill,
		press:    func(key string) string { return run("press", key) },
		keys:     func(text string) string { return run("keyboard", "inserttext", text) },
		dblclick: func(ref string) string { return run("dblclick", "@"+ref) },
		typeInto: func(ref, text string) string { return run("type", "@"+ref, text) },
		choose:   func(ref, option string) string { return run("select", "@"+ref, option) },
		look:     func() string { return run("snapshot", "-i", "--delta") },
		await:    func(text string) string { return run("wait", "--text", text) },
	}
	t.todo = func(url string, items []string) string {
		t.navigate(url)
		field := t.ref(run("snapshot", "-i"), "textbox", 0)
		for _, item := range items {
			t.fill(field, item)
			run("press", "Enter")
		}
		page := run("snapshot", "-i")
		t.click(t.ref(page, "checkbox", secondItem))
		t.click(t.ref(page, `link "Active"`, 0))
		return run("get", "text", "#todo-count")
	}
	return t
}

func (b *bench) playwright(chromium string) *tool {
	t := &tool{name: playwright, refForm: regexp.MustCompile(`\[ref=(\w+)\]`)}
	call := b.server(t, "node", b.modules("@playwright", "mcp", "cli.js"),
		"--headless", "--isolated", "--no-sandbox", "--executable-path", chromium, "--timeout-settle", "0")
	t.navigate = func(url string) string { return call("browser_navigate", args{"url": url}) }
	t.snapshot = func() string { return call("browser_snapshot", args{}) }
	t.click = func(ref string) string { return call("browser_click", args{"target": ref}) }
	t.fill = func(ref, text string) string { return call("browser_type", args{"target": ref, "text": text}) }
	t.evaluate = func(expression string) string {
		return call("browser_evaluate", args{"function": "() => " + expression})
	}
	t.moves = moves{
		open: t.navigate, click: t.click, toggle: t.click, fill: t.fill, look: t.snapshot,
		press: func(key string) string { return call("browser_press_key", args{"key": key}) },
		keys: func(text string) string {
			return call("browser_type", args{"target": ":focus", "text": text, "slowly": true})
		},
		choose: func(ref, option string) string {
			return call("browser_select_option", args{"target": ref, "values": []string{option}})
		},
		submit: func(ref, text string) string {
			return call("browser_type", args{"target": ref, "text": text, "submit": true})
		},
		dblclick: func(ref string) string { return call("browser_click", args{"target": ref, "doubleClick": true}) },
		typeInto: t.fill,
		await:    func(text string) string { return call("browser_wait_for", args{"text": text}) },
	}
	t.todo = func(url string, items []string) string {
		t.navigate(url)
		field := t.ref(t.snapshot(), "textbox", 0)
		for _, item := range items {
			call("browser_type", args{"target": field, "text": item, "submit": true})
		}
		page := t.snapshot()
		t.click(t.ref(page, "checkbox", secondItem))
		t.click(t.ref(page, `link "Active"`, 0))
		return t.evaluate(`document.querySelector("#todo-count").innerText`)
	}
	return t
}

func (b *bench) devTools(chromium string) *tool {
	t := &tool{name: devTools, refForm: regexp.MustCompile(`uid=(\w+)`)}
	send := b.server(t, "node", b.modules(".bin", "chrome-devtools-mcp"),
		"--headless", "--isolated", "--no-usage-statistics", "--no-performance-crux", "--executablePath", chromium)
	call := func(name string, arguments args) string {
		arguments["pageId"] = 1
		return send(name, arguments)
	}
	t.navigate = func(url string) string { return call("navigate_page", args{"url": url}) }
	t.snapshot = func() string { return call("take_snapshot", args{}) }
	t.click = func(ref string) string { return call("click", args{"uid": ref}) }
	t.fill = func(ref, text string) string { return call("fill", args{"uid": ref, "value": text}) }
	t.evaluate = func(expression string) string {
		return call("evaluate_script", args{"function": "() => " + expression})
	}
	t.todo = func(url string, items []string) string {
		t.navigate(url)
		t.snapshot()
		// The page puts the focus in its field.
		for _, item := range items {
			call("type_text", args{"text": item, "submitKey": "Enter"})
		}
		page := t.snapshot()
		t.click(t.ref(page, "checkbox", secondItem))
		t.click(t.ref(page, `link "Active"`, 0))
		return t.evaluate(`document.querySelector("#todo-count").innerText`)
	}
	return t
}
