package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing/fstest"

	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/protocol"
)

// rawCDP is the floor: the fewest commands that do the work, in a tab that is in front, with nothing checked.
// It has no snapshot, and takes CSS for a ref.
func (b *bench) rawCDP() *tool {
	t := &tool{name: rawCDP, navigate: func(string) string { return "" }}
	dir := filepath.Join(b.scratch, "floor")
	browser, err := launcher.Launch(b.ctx, launcher.Options{
		Family: protocol.Chrome, Headless: true, Dir: dir, Downloads: dir,
		Extension: fstest.MapFS{"manifest.json": {Data: []byte(`{"manifest_version": 3, "name": "none", "version": "1"}`)}},
	})
	if err != nil {
		t.fail("%v", err)
		return t
	}
	b.undo = append(b.undo, browser.Close)
	var tab struct{ TargetID, SessionID string }
	send := func(method string, params args, result any) {
		if t.err != nil {
			return
		}
		if err := browser.Remote.CallSession(b.ctx, tab.SessionID, method, params, result); err != nil {
			t.fail("%v", err)
		}
	}
	send("Target.createTarget", args{"url": "about:blank"}, &tab)
	send("Target.attachToTarget", args{"targetId": tab.TargetID, "flatten": true}, &tab)
	send("Page.enable", args{}, nil)
	t.navigate = func(url string) string {
		loaded := make(chan struct{}, 8)
		defer browser.Remote.Listen(func(event launcher.Event) {
			if event.Method == "Page.loadEventFired" {
				loaded <- struct{}{}
			}
		})()
		if send("Page.navigate", args{"url": url}, nil); t.err == nil {
			select {
			case <-loaded:
			case <-b.ctx.Done():
			}
		}
		return ""
	}
	t.evaluate = func(expression string) string {
		var reply struct {
			Result struct{ Value json.RawMessage }
		}
		send("Runtime.evaluate", args{"expression": expression, "returnByValue": true, "awaitPromise": true}, &reply)
		return string(reply.Result.Value)
	}
	t.click = func(css string) string {
		var box struct{ X, Y, Width, Height float64 }
		json.Unmarshal([]byte(t.evaluate(fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().toJSON()", css))), &box)
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			send("Input.dispatchMouseEvent", args{"type": kind, "x": box.X + box.Width/2, "y": box.Y + box.Height/2, "button": "left", "clickCount": 1}, nil)
		}
		return ""
	}
	t.intercept = func(patterns []args) {
		if patterns == nil {
			send("Fetch.disable", args{}, nil)
		} else {
			send("Fetch.enable", args{"patterns": patterns}, nil)
		}
	}
	t.bareClick = t.click
	t.fill = func(css, text string) string {
		t.evaluate(fmt.Sprintf("{ const field = document.querySelector(%q); field.focus(); field.select() }", css))
		send("Input.insertText", args{"text": text}, nil)
		return ""
	}
	t.todo = func(url string, items []string) string {
		t.navigate(url)
		// Chrome drops input until the page has been drawn.
		t.evaluate(nextFrame + ".then(() => " + nextFrame + ")")
		for _, item := range items {
			t.fill("#new-todo", item)
			for _, kind := range []string{"keyDown", "keyUp"} {
				send("Input.dispatchKeyEvent", args{"type": kind, "key": "Enter", "windowsVirtualKeyCode": 13}, nil)
			}
		}
		t.click("#todo-list li:nth-child(2) input")
		t.click(`a[href="#/active"]`)
		return t.evaluate(`document.querySelector("#todo-count").innerText`)
	}
	return t
}

// nextFrame resolves once the page has been laid out and painted.
const nextFrame = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
