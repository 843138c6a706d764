package harness

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

// View is a page under the person's own hands.
type View struct {
	t      *testing.T
	remote remote
	id     string
}

// Eval returns the value of a JavaScript expression, awaited.
func (v View) Eval(code string) Reply {
	v.t.Helper()
	return v.try(code).OK()
}

func (v View) try(code string) Reply {
	value, err := v.remote.evaluate(v.id, "(async () => JSON.stringify(await ("+code+") ?? null))()")
	return NewReply(v.t, clip(code, 160), json.RawMessage(value), err)
}

func element(css string) string { return "document.querySelector(" + encode(css) + ")" }

// AwaitText waits until an element's text matches a regular expression, and returns the text.
func (v View) AwaitText(css, pattern string) (text Text) {
	v.t.Helper()
	Until(v.t, css+" shows "+pattern, func() bool {
		reply := v.try(element(css) + "?.textContent")
		if reply.Err != nil {
			return false // The page is still loading.
		}
		text = Text{v.t, css, As[string](reply)}
		return text.Count(pattern) > 0
	})
	return text
}

// Click brings the page to the front and clicks an element with the real pointer.
func (v View) Click(css string) {
	v.t.Helper()
	Must(v.t, v.click(css))
}

// ClickAt clicks at a distance from the bottom right corner, for what no selector reaches.
func (v View) ClickAt(dx, dy int) {
	v.t.Helper()
	size := As[[2]int](v.Eval("[innerWidth, innerHeight]"))
	Must(v.t, v.remote.click(v.id, size[0]+dx, size[1]+dy))
}

// HoverAt is ClickAt without the click.
func (v View) HoverAt(dx, dy int) {
	v.t.Helper()
	size := As[[2]int](v.Eval("[innerWidth, innerHeight]"))
	Must(v.t, v.remote.hover(v.id, size[0]+dx, size[1]+dy))
}

// PressEscape presses that key on the real keyboard.
func (v View) PressEscape() {
	v.t.Helper()
	Must(v.t, v.remote.escape(v.id))
}

// ClickToClose is Click for a button that closes its page, which may be gone before the browser confirms the click.
func (v View) ClickToClose(css string) {
	v.t.Helper()
	if err := v.click(css); err != nil {
		v.t.Log(err)
	}
}

func (v View) click(css string) error {
	v.t.Helper()
	Must(v.t, v.remote.activate(v.id))
	v.Await("(e => e?.checkVisibility() && !e.disabled)(" + element(css) + ")")
	if !Firefox {
		// Chrome drops presses until a page's first frame is drawn, and a picture waits for that.
		_, err := v.remote.capture(v.id)
		Must(v.t, err)
	}
	centre := As[[2]int](v.Eval(`(e => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		return [box.x + box.width / 2 | 0, box.y + box.height / 2 | 0];
	})(` + element(css) + ")"))
	return v.remote.click(v.id, centre[0], centre[1])
}

// Type replaces the text of a field with the real keyboard.
func (v View) Type(css, text string) {
	v.t.Helper()
	v.Click(css)
	v.Eval(element(css) + ".select?.()")
	if text == "" {
		v.Eval(`document.execCommand("delete")`)
		return
	}
	Must(v.t, v.remote.typeText(v.id, text))
}

// Await waits until a JavaScript expression is true.
func (v View) Await(condition string) {
	v.t.Helper()
	Until(v.t, condition, func() bool { return v.try(condition).JSON().String() == "true" })
}

// Picture is the browser's own screenshot of the page, which must be in front.
func (v View) Picture() Picture {
	v.t.Helper()
	png, err := v.remote.capture(v.id)
	Must(v.t, err)
	return decodePicture(v.t, png)
}

// IsAccessible checks the page with axe-core, in dark and in light.
func (v View) IsAccessible() {
	v.t.Helper()
	axe, err := os.ReadFile(filepath.Join(os.Getenv("OMW_E2E_NODE_MODULES"), "axe-core", "axe.min.js"))
	Must(v.t, err)
	Must(v.t, v.remote.activate(v.id))
	_, err = v.remote.evaluate(v.id, string(axe)+`;""`)
	Must(v.t, err)
	for _, dark := range []bool{true, false} {
		Must(v.t, v.remote.preferDark(v.id, dark))
		v.Await(fmt.Sprintf(`matchMedia("(prefers-color-scheme: dark)").matches === %t && !document.getAnimations().length`, dark))
		v.Eval(`axe.run({preload: false, resultTypes: ["violations"]}).then(({violations}) =>
			violations.flatMap(({id, nodes}) => nodes.map(({target, failureSummary}) => [location.pathname, id, target, failureSummary].join(" "))))`).Equals([]string{})
	}
}
