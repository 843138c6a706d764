package main

import (
	"fmt"
	"strings"
)

// snapshots takes whole pages, each just after it has loaded.
func (b *bench) snapshots() error {
	tools := b.some(append([]string{omwCLI, omwFirefox}, peers...)...)
	row := table("A whole snapshot", tools)
	for _, page := range []struct {
		name, path, lastText string
		isLarge              bool
	}{
		{"Dashboard", dashboardPath, "All rights reserved", false},
		{"`stdtypes.html`", stdtypesPath, "Found a bug", true},
		{"5,000 rows", "/rows/5000", "Item 5000", true},
	} {
		times, err := race(tools, 3, trial{
			before: func(t *tool, _ int) {
				t.navigate(b.site.URL + page.path)
				t.evaluate(nextFrame)
			},
			work: func(t *tool, _ int) { t.snapshot() },
			check: func(t *tool, _ int) {
				if !strings.Contains(strings.Join(t.outputs, ""), page.lastText) {
					t.fail("the snapshot of %s stops before %q", page.name, page.lastText)
				}
			},
		})
		if err != nil {
			return err
		}
		tokens, err := b.tokensRead(tools)
		if err != nil {
			return err
		}
		row(page.name+", tokens", tokens)
		row(page.name+", ms", times)
		b.target(page.name+" tokens, × the fewest", tokens[omwCLI]/tokens.least(peers...), 0.5)
		if page.path == stdtypesPath {
			b.target(page.name+" time in Firefox, × in Chrome", times[omwFirefox]/times[omwCLI], 1.5)
		}
		if page.isLarge {
			b.target(page.name+" time, × the fastest", times[omwCLI]/times.least(peers...), 0.33)
		}
	}
	for _, t := range tools {
		t.navigate(b.site.URL + "/form")
	}
	return nil
}

// scale compares the same work on a table and on one ten times as long.
func (b *bench) scale() error {
	const rounds = 7
	tools := b.some(omwCLI, omwFirefox, rawCDP)
	row := table("A long table, ms", tools)
	var firstPage, click []figures
	for _, count := range []int{5000, 50000} {
		button := map[string]string{rawCDP: "button"}
		for _, t := range tools {
			t.navigate(fmt.Sprint(b.site.URL, "/rows/", count))
			t.evaluate(`new Promise(done => { const look = () => document.readyState == "complete" ? done() : setTimeout(look, 50); look() }).then(() => ` + nextFrame + ")")
			t.require(fmt.Sprint("document.links.length == ", count))
		}
		pages, err := race(b.some(omwCLI, omwFirefox), rounds, trial{
			work:  func(t *tool, _ int) { t.firstPage() },
			check: func(t *tool, _ int) { button[t.name] = t.ref(strings.Join(t.outputs, ""), `button "Sell"`, 0) },
		})
		if err != nil {
			return err
		}
		clicks, err := race(tools, rounds, trial{
			work: func(t *tool, round int) {
				if output := t.click(button[t.name]); t.name == rawCDP {
					t.evaluate(nextFrame)
				} else if !strings.Contains(output, fmt.Sprint(round+1, " sold")) {
					t.fail("the click did not report its change: %s", output)
				}
			},
			check: func(t *tool, round int) { t.require(fmt.Sprint("clicks == ", round+1)) },
		})
		if err != nil {
			return err
		}
		row(fmt.Sprintf("First snapshot page, %d rows", count), pages)
		row(fmt.Sprintf("Click and its changes, %d rows", count), clicks)
		firstPage, click = append(firstPage, pages), append(click, clicks)
	}
	for _, t := range tools {
		t.navigate(b.site.URL + "/form")
	}
	b.target("First page at 50,000 rows, × at 5,000", firstPage[1][omwCLI]/firstPage[0][omwCLI], 2)
	// What the longer table adds to a bare click and its frame is the browser's own.
	layout := click[1][rawCDP] - click[0][rawCDP]
	b.target("Click at 50,000 rows less the browser's layout, × at 5,000", (click[1][omwCLI]-layout)/click[0][omwCLI], 2)
	return nil
}
