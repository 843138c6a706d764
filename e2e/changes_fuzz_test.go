package e2e

import (
	"cmp"
	_ "embed"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/omw-dev/omw/e2e/harness"
)

//go:embed testdata/edits.html
var editsPage string

var lineMark = regexp.MustCompile(`\bn\d+\b`)

// marked has a snapshot's lines by their marks, without depth and ref numbers, and the marks in page order.
func marked(text Text) (lines map[string]string, order []string) {
	lines = map[string]string{}
	for line := range strings.Lines(text.Unnumbered().String()) {
		mark := lineMark.FindString(line)
		lines[mark], order = strings.TrimSpace(line), append(order, mark)
	}
	return lines, order
}

// faultIn says how a report misleads about the step from one snapshot to the next, if it does.
func faultIn(changes, from, to Text) string {
	before, orderBefore := marked(from)
	after, orderAfter := marked(to)
	told := map[string]string{}
	for change := range strings.Lines(changes.Unnumbered().String()) {
		mark := lineMark.FindString(change)
		told[mark] += change
		switch {
		case mark == "":
		case change[0] == '-' && before[mark] == after[mark] && !strings.Contains(changes.String(), "+ "):
			return mark + " has not gone"
		case change[0] != '-' && !strings.Contains(change, cmp.Or(after[mark], "absent")):
			return mark + " is not as reported"
		}
	}
	for mark, line := range after {
		if before[mark] != line && !strings.Contains(told[mark], line) {
			return mark + " is not reported"
		}
	}
	if len(slices.DeleteFunc(slices.Clone(orderBefore), func(mark string) bool { return after[mark] != "" })) > 0 && !strings.Contains(changes.String(), "- ") {
		return "nothing is said to have gone"
	}
	changed := func(mark string) bool { return before[mark] != after[mark] || told[mark] != "" }
	if !slices.Equal(slices.DeleteFunc(orderBefore, changed), slices.DeleteFunc(orderAfter, changed)) && !strings.Contains(changes.String(), "now") {
		return "the new order is not reported"
	}
	return ""
}

func TestChangesLeadFromOneSnapshotToTheNext(t *testing.T) {
	seed := cmp.Or(os.Getenv("OMW_FUZZ_SEED"), "1")
	extra, err := time.ParseDuration(cmp.Or(os.Getenv("OMW_FUZZ_SECONDS"), "0") + "s")
	Must(t, err)
	a := New(t)
	a.Page("/edits", editsPage)
	a.Go("/edits#" + seed)
	before := a.Snapshot()
	var all strings.Builder
	for round, end := 0, time.Now().Add(extra); round < 25 || time.Now().Before(end); round++ {
		changes := a.Click("#edit").Text("changes")
		// With a selector, so that the next action does not compare with this look.
		after := a.Snapshot(On("body"))
		if fault := faultIn(changes, before, after); fault != "" {
			t.Fatalf("OMW_FUZZ_SEED=%s, round %d: %s in\n%s\nfrom\n%s\nto\n%s\nafter %s", seed, round, fault, changes, before, after, a.Eval("log.at(-1)").JSON())
		}
		before = after
		all.WriteString(changes.String() + "\n")
	}
	NewText(t, "all changes", all.String()).Matches(`^\+ `, `^- `, `^~ `)
}
