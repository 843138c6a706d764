package main

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// moves are a tool's own ways to do what a job asks. Each is one call, and returns the reply.
type moves struct {
	open, press, keys       func(string) string
	click, toggle, dblclick func(ref string) string
	fill, choose, typeInto  func(ref, text string) string
	// submit is nil where Enter takes a call of its own.
	submit func(ref, text string) string
	// look shows the page, and await waits for a text.
	look  func() string
	await func(text string) string
	// choosesAnywhere says that choose works on a dropdown that is no select, and fillsEditors that fill replaces an editor's text.
	choosesAnywhere, fillsEditors bool
	// keepsRefs says that some refs outlast a navigation.
	keepsRefs bool
}

// agent does a job as a model would that knows the steps, and takes refs only from what it has been shown.
type agent struct {
	*tool
	// shown holds the replies that may still have good refs, oldest first.
	shown  []string
	wasted int
}

const (
	mostLooks = 8
	// thought stands for a model's turn between two looks. It is not counted as the tool's time.
	thought = time.Second
)

// refIn finds the ref on the line where a match of the pattern ends.
func (a *agent) refIn(reply, pattern string) string {
	// One tool gives its changes as JSON.
	reply = strings.ReplaceAll(reply, `\"`, `"`)
	for _, found := range regexp.MustCompile("(?im)"+pattern).FindAllStringIndex(reply, -1) {
		start := strings.LastIndex(reply[:found[1]], "\n") + 1
		line, _, _ := strings.Cut(reply[start:], "\n")
		if at := strings.Index(line, "which now has "); at >= 0 {
			line = line[at:]
		}
		if ref := a.refForm.FindStringSubmatch(line); ref != nil && !strings.Contains(line, "aria-hidden") {
			return ref[1]
		}
	}
	return ""
}

func (a *agent) keep(reply string) { a.shown = append(a.shown, reply) }

func (a *agent) lookAgain(looks int) {
	if looks > 0 {
		time.Sleep(thought)
	}
	a.wasted++
	a.keep(a.moves.look())
}

// on does something to the element that a pattern describes. A look that it must add, and a refusal, are wasted calls.
func (a *agent) on(pattern string, do func(ref string) string) {
	for looks := 0; a.err == nil; looks++ {
		ref := ""
		for _, reply := range slices.Backward(a.shown) {
			if ref = a.refIn(reply, pattern); ref != "" {
				break
			}
		}
		if ref != "" {
			reply := do(ref)
			if a.err == nil || looks >= mostLooks {
				a.keep(reply)
				return
			}
			a.err, a.shown = nil, []string{reply}
			a.wasted++
			if a.refIn(reply, pattern) != "" && a.moves.keepsRefs {
				continue
			}
		} else if looks >= mostLooks {
			a.fail("never shown %s; the last reply was\n%s", pattern, a.outputs[len(a.outputs)-1])
			return
		}
		a.lookAgain(looks)
	}
}

// moved says that the last step led to another page.
func (a *agent) moved() {
	if !a.moves.keepsRefs && len(a.shown) > 0 {
		a.shown = a.shown[len(a.shown)-1:]
	}
}

func (a *agent) open(url string) { a.shown = []string{a.moves.open(url)} }

func (a *agent) click(pattern string) { a.on(pattern, a.moves.click) }

func (a *agent) dblclick(pattern string) { a.on(pattern, a.moves.dblclick) }

func (a *agent) follow(pattern string) {
	a.click(pattern)
	a.moved()
}

func (a *agent) toggle(pattern string) { a.on(pattern, a.moves.toggle) }

func (a *agent) press(key string) { a.keep(a.moves.press(key)) }

func (a *agent) fill(pattern, text string) {
	a.on(pattern, func(ref string) string { return a.moves.fill(ref, text) })
}

func (a *agent) submit(pattern, text string) {
	if a.moves.submit == nil {
		a.fill(pattern, text)
		a.press("Enter")
	} else {
		a.on(pattern, func(ref string) string { return a.moves.submit(ref, text) })
	}
}

// selectOption chooses from a native select.
func (a *agent) selectOption(pattern, option string) {
	a.on(pattern, func(ref string) string { return a.moves.choose(ref, option) })
}

// pick chooses from a dropdown that the page draws. search describes the field that narrows it, if it needs narrowing.
func (a *agent) pick(pattern, search, option string) {
	if a.moves.choosesAnywhere {
		a.selectOption(pattern, option)
		return
	}
	a.click(pattern)
	if search != "" {
		a.on(search, func(ref string) string { return a.moves.typeInto(ref, option) })
	}
	a.click(`(option|menuitem|link) "` + regexp.QuoteMeta(option) + `[" ]`)
}

// rewrite replaces the text of the editor that has the focus.
func (a *agent) rewrite(pattern, text string) {
	if a.moves.fillsEditors {
		a.fill(pattern, text)
		return
	}
	a.on(pattern, func(string) string { return a.moves.press("Control+a") })
	a.keep(a.moves.keys(text))
}

// see has the agent make sure of a text, which costs a call unless the last reply showed it.
func (a *agent) see(text string) {
	if len(a.shown) == 0 || !strings.Contains(a.shown[len(a.shown)-1], text) {
		a.wasted++
		a.keep(a.moves.await(text))
	}
}
