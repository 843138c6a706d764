package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/omw-dev/omw/daemon/launcher"
)

// remote is what a Person needs of a browser's own protocol.
type remote interface {
	// find returns the id of the page at a URL, or "".
	find(url string) (page string, err error)
	// evaluate awaits code that gives a string.
	evaluate(page, code string) (string, error)
	activate(page string) error
	click(page string, x, y int) error
	hover(page string, x, y int) error
	typeText(page, text string) error
	escape(page string) error
	killBackground() error
	// inBackground calls a JavaScript function, which gives a string, with the background's global object.
	inBackground(extensionPage, function string) (string, error)
	// capture returns a PNG of what the page shows.
	capture(page string) ([]byte, error)
	preferDark(page string, dark bool) error
	// crash ends the process that shows the page at a URL.
	crash(url string) error
	// usage measures the page at a URL, or with "" the extension's background.
	usage(url string) (Usage, error)
}

func call(browser *launcher.Browser, session, method string, params Args, result any) error {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	defer cancel()
	return browser.Remote.CallSession(ctx, session, method, params, result)
}

// evaluation has the same shape in both protocols.
type evaluation struct {
	Result           struct{ Value string }
	ExceptionDetails json.RawMessage
}

func (e *evaluation) outcome(err error) (string, error) {
	if e.ExceptionDetails != nil {
		err = fmt.Errorf("the script threw: %s", e.ExceptionDetails)
	}
	return e.Result.Value, err
}

type cdp struct{ browser *launcher.Browser }

func (c cdp) target(kind, prefix string) (string, error) {
	var all struct {
		TargetInfos []struct{ TargetID, Type, URL string }
	}
	err := call(c.browser, "", "Target.getTargets", Args{}, &all)
	for _, target := range all.TargetInfos {
		if target.Type == kind && strings.HasPrefix(target.URL, prefix) {
			return target.TargetID, nil
		}
	}
	return "", err
}

func (c cdp) find(url string) (string, error) { return c.attach("page", url) }

func (c cdp) attach(kind, url string) (string, error) {
	target, err := c.target(kind, url)
	if target == "" {
		return "", err
	}
	var attached struct{ SessionID string }
	err = call(c.browser, "", "Target.attachToTarget", Args{"targetId": target, "flatten": true}, &attached)
	return attached.SessionID, err
}

func (c cdp) evaluate(page, code string) (string, error) {
	var result evaluation
	return result.outcome(call(c.browser, page, "Runtime.evaluate", Args{"expression": code, "awaitPromise": true}, &result))
}

func (c cdp) activate(page string) error {
	return call(c.browser, page, "Page.bringToFront", Args{}, nil)
}

func (c cdp) click(page string, x, y int) error {
	send := func(kind string) error {
		return call(c.browser, page, "Input.dispatchMouseEvent", Args{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
	return errors.Join(send("mousePressed"), send("mouseReleased"))
}

func (c cdp) hover(page string, x, y int) error {
	return call(c.browser, page, "Input.dispatchMouseEvent", Args{"type": "mouseMoved", "x": x, "y": y}, nil)
}

func (c cdp) escape(page string) error {
	return call(c.browser, page, "Input.dispatchKeyEvent", Args{"type": "rawKeyDown", "key": "Escape", "windowsVirtualKeyCode": 27}, nil)
}

func (c cdp) typeText(page, text string) error {
	return call(c.browser, page, "Input.insertText", Args{"text": text}, nil)
}

func (c cdp) killBackground() error {
	worker, err := c.target("service_worker", c.browser.ExtensionURL)
	if err != nil {
		return err
	}
	return call(c.browser, "", "Target.closeTarget", Args{"targetId": worker}, nil)
}

func (c cdp) inBackground(_, function string) (string, error) {
	worker, err := c.attach("service_worker", c.browser.ExtensionURL)
	if err != nil {
		return "", err
	}
	// A worker that is being inspected does not stop and start as it otherwise would.
	defer call(c.browser, "", "Target.detachFromTarget", Args{"sessionId": worker}, nil)
	return c.evaluate(worker, "("+function+")(self)")
}

func (c cdp) capture(page string) ([]byte, error) {
	var picture struct{ Data []byte }
	err := call(c.browser, page, "Page.captureScreenshot", Args{}, &picture)
	return picture.Data, err
}

func (c cdp) preferDark(page string, dark bool) error {
	scheme := Args{"name": "prefers-color-scheme", "value": map[bool]string{true: "dark", false: "light"}[dark]}
	return call(c.browser, page, "Emulation.setEmulatedMedia", Args{"features": []Args{scheme}}, nil)
}

type bidi struct{ browser *launcher.Browser }

func (b bidi) context(scope, prefix string) (string, error) {
	var tree struct {
		Contexts []struct{ Context, URL string }
	}
	err := call(b.browser, "", "browsingContext.getTree", Args{"maxDepth": 0, "moz:scope": scope}, &tree)
	for _, found := range tree.Contexts {
		if strings.HasPrefix(found.URL, prefix) {
			return found.Context, nil
		}
	}
	return "", err
}

func (b bidi) find(url string) (string, error) { return b.context("content", url) }

func (b bidi) evaluate(page, code string) (string, error) {
	var result evaluation
	params := Args{"expression": code, "awaitPromise": true, "target": Args{"context": page}}
	return result.outcome(call(b.browser, "", "script.evaluate", params, &result))
}

func (b bidi) activate(page string) error {
	return call(b.browser, "", "browsingContext.activate", Args{"context": page}, nil)
}

func (b bidi) perform(page, device string, actions ...Args) error {
	sources := []Args{{"type": device, "id": device, "actions": actions}}
	return call(b.browser, "", "input.performActions", Args{"context": page, "actions": sources}, nil)
}

func (b bidi) click(page string, x, y int) error {
	return b.perform(page, "pointer",
		Args{"type": "pointerMove", "x": x, "y": y}, Args{"type": "pointerDown", "button": 0}, Args{"type": "pointerUp", "button": 0})
}

func (b bidi) hover(page string, x, y int) error {
	return b.perform(page, "pointer", Args{"type": "pointerMove", "x": x, "y": y})
}

func (b bidi) escape(page string) error { return b.typeText(page, "\uE00C") }

func (b bidi) typeText(page, text string) error {
	var keys []Args
	const enter = "\uE006"
	for _, key := range strings.ReplaceAll(text, "\n", enter) {
		keys = append(keys, Args{"type": "keyDown", "value": string(key)}, Args{"type": "keyUp", "value": string(key)})
	}
	return b.perform(page, "key", keys...)
}

// inWindow runs code with the browser's own privileges.
func (b bidi) inWindow(code string) error {
	_, err := b.askWindow("Promise.resolve(" + code + `).then(() => "")`)
	return err
}

// askWindow is inWindow for code that gives a string.
func (b bidi) askWindow(code string) (string, error) {
	window, err := b.context("chrome", "chrome://browser/")
	if err != nil {
		return "", err
	}
	return b.evaluate(window, code)
}

func (b bidi) extension() string {
	return fmt.Sprintf("WebExtensionPolicy.getByID(%q).extension", b.browser.ExtensionID)
}

func (b bidi) killBackground() error {
	return b.inWindow(b.extension() + ".terminateBackground({disableResetIdleForTest: true})")
}

func (b bidi) inBackground(extensionPage, function string) (string, error) {
	return b.evaluate(extensionPage, "chrome.runtime.getBackgroundPage().then("+function+")")
}

func (b bidi) capture(page string) ([]byte, error) {
	var picture struct{ Data []byte }
	err := call(b.browser, "", "browsingContext.captureScreenshot", Args{"context": page}, &picture)
	return picture.Data, err
}

func (b bidi) preferDark(_ string, dark bool) error {
	return b.inWindow(fmt.Sprintf(`Services.prefs.setIntPref("ui.systemUsesDarkTheme", +%t)`, dark))
}
