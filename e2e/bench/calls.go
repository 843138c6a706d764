package main

import (
	"cmp"
	"fmt"
	"strings"
)

// calls times single actions on a small form.
func (b *bench) calls() error {
	const rounds = 25
	row := table("One call, ms", b.tools)
	var err error
	measure := func(tools []*tool, label string, trial trial) figures {
		times, failure := race(tools, rounds, trial)
		if err = cmp.Or(err, failure); err == nil {
			row(label, times)
		}
		return times
	}
	var visits int64
	navigate := measure(b.tools, "`navigate`", trial{
		before: func(*tool, int) { visits = b.site.formVisits.Load() },
		work:   func(t *tool, round int) { t.navigate(fmt.Sprint(b.site.URL, "/form?", round)) },
		check: func(t *tool, round int) {
			if t.require(fmt.Sprintf(`location.search == "?%d" && clicks == 0`, round)); b.site.formVisits.Load() != visits+1 {
				t.fail("the server did not see one visit")
			}
		},
	})
	button, field := map[string]string{rawCDP: "#add"}, map[string]string{rawCDP: "#who"}
	for _, t := range b.tools {
		if t.snapshot != nil {
			page := t.snapshot()
			button[t.name], field[t.name] = t.ref(page, `button "Add"`, 0), t.ref(page, `textbox "Name`, 0)
		}
	}
	click := measure(b.tools, "`click`", trial{
		work: func(t *tool, round int) {
			if output := t.click(button[t.name]) + t.result(); (t.refForm == omwRef || t.name == agentBrowser) && !strings.Contains(output, fmt.Sprint(round+1, " in the basket")) {
				t.fail("the click did not report its change: %s", output)
			}
		},
		check: func(t *tool, round int) { t.require(fmt.Sprint("clicks == ", round+1)) },
	})
	fill := measure(b.tools, "`fill`", trial{
		work: func(t *tool, round int) {
			t.fill(field[t.name], fmt.Sprint("Ada ", round))
			t.result()
		},
		check: func(t *tool, round int) { t.require(fmt.Sprintf(`who.value == "Ada %d"`, round)) },
	})
	bare := measure(b.some(omwCLI, omwFirefox, agentBrowser, rawCDP), "`click`, with no result", trial{
		work:  func(t *tool, _ int) { t.bareClick(button[t.name]) },
		check: func(t *tool, round int) { t.require(fmt.Sprint("clicks == ", rounds+round+1)) },
	})
	evaluate := measure(b.tools, "`evaluate`", trial{
		work:  func(t *tool, _ int) { t.evaluate("++runs") },
		check: func(t *tool, round int) { t.require(fmt.Sprint("runs == ", round+1)) },
	})
	b.target("CLI `navigate`, × agent-browser", navigate[omwCLI]/navigate[agentBrowser], 1)
	b.target("CLI `click` with its changes, × agent-browser with a snapshot", click[omwCLI]/click[agentBrowser], 1)
	b.target("CLI `fill` with its changes, × agent-browser with a snapshot", fill[omwCLI]/fill[agentBrowser], 1)
	b.target("CLI `click` with `observe: false`, × agent-browser", bare[omwCLI]/bare[agentBrowser], 1.5)
	b.target("CLI `evaluate`, × agent-browser", evaluate[omwCLI]/evaluate[agentBrowser], 1.3)
	b.target("MCP click, × Playwright MCP", click[omwMCP]/click[playwright], 0.4)
	return err
}

// todo times a whole task in TodoMVC.
func (b *bench) todo() error {
	const rounds = 7
	times, err := race(b.tools, rounds, trial{
		before: func(t *tool, _ int) {
			t.navigate(b.site.URL + "/form")
			t.evaluate("localStorage.clear()")
		},
		work: func(t *tool, _ int) {
			if count := t.todo(b.site.URL+todoPath, []string{"Buy milk", "Walk the dog", "Pay rent"}); !strings.Contains(count, "2 items left") {
				t.fail("it read the count as %.300s", count)
			}
		},
		check: func(t *tool, _ int) {
			t.require(`location.hash == "#/active" && JSON.parse(localStorage["react-todos"]).map(todo => todo.completed) == "false,true,false"`)
		},
	})
	if err != nil {
		return err
	}
	tokens, err := b.tokensRead(b.tools)
	calls := figures{}
	for name := range tokens {
		calls[name] = float64(len(b.some(name)[0].outputs))
	}
	row := table("The to-do task", b.tools)
	row("ms", times)
	row("calls", calls)
	row("tokens read", tokens)
	b.target("The to-do task's tokens, × the fewest", tokens[omwMCP]/tokens.least(peers...), 0.6)
	return err
}
