package main

import (
	"fmt"

	"github.com/omw-dev/omw/protocol"
)

// presets measures what a preset adds to a page of requests that it allows.
func (b *bench) presets() error {
	const rounds = 11
	url := b.site.URL + "/scripts"
	// The presets that each session has gone through. The first never had one, and is the baseline.
	histories := [][]string{{}, {"anti-ad", "none"}, {"anti-ad"}}
	names := []string{"never had a preset", "back to `none`", "`anti-ad`"}
	var row func(string, figures)
	for _, family := range []protocol.Family{protocol.Chrome, protocol.Firefox} {
		var tools []*tool
		for i, history := range histories {
			t := &tool{name: names[i]}
			run := b.process(t, b.omw, []string{fmt.Sprint("OMW_SESSION=presets-", family, i)})
			defer run("close_session")
			run("navigate", url, "--browser", string(family))
			for _, preset := range history {
				run("navigate", url, "--preset", preset)
			}
			t.navigate = func(url string) string { return run("navigate", url) + run("wait", "--load", "load") }
			t.evaluate = func(expression string) string { return run("evaluate", expression) }
			tools = append(tools, t)
		}
		times, err := race(tools, rounds, trial{
			work:  func(t *tool, _ int) { t.navigate(url) },
			check: func(t *tool, _ int) { t.require(fmt.Sprint("loaded == ", presetScripts)) },
		})
		if err != nil {
			return err
		}
		if row == nil {
			row = table(fmt.Sprintf("A page of %d allowed scripts, ms", presetScripts), tools)
			b.target("`anti-ad` on allowed requests, × no preset", times[names[2]]/times[names[0]], 1.15)
		}
		row(string(family), times)
	}
	return b.interceptionFloor(url, rounds)
}

// interceptionFloor measures what Chrome charges for patterns that match no request, so with no round trip at all.
// The lists have about 10,500 filters that are more than a host.
func (b *bench) interceptionFloor(url string, rounds int) error {
	var tools []*tool
	floor, patterns := b.some(rawCDP)[0], map[string][]args{}
	defer floor.intercept(nil)
	for _, count := range []int{0, 1, 10500} {
		name := fmt.Sprint("patterns: ", count)
		for i := range count {
			patterns[name] = append(patterns[name], args{"urlPattern": fmt.Sprintf("*/advert-%d.*", i)})
		}
		tools = append(tools, &tool{name: name, evaluate: floor.evaluate})
	}
	times, err := race(tools, rounds, trial{
		before: func(t *tool, _ int) { floor.intercept(patterns[t.name]) },
		work:   func(*tool, int) { floor.navigate(url) },
		check:  func(t *tool, _ int) { t.require(fmt.Sprint("loaded == ", presetScripts)) },
	})
	if err == nil {
		table("The same page, ms", tools)(rawCDP, times)
	}
	return err
}
