package protocol

import (
	"slices"
	"strings"
)

// Rule is a condition on several arguments of an action.
type Rule interface {
	// String states the rule, for errors, help and the reference.
	String() string
	holds(args Args) bool
}

// choice counts alternatives. An alternative such as "x y" is given whole or not at all.
type choice struct {
	alternatives []string
	least, most  int
}

func exactlyOne(alternatives ...string) Rule { return choice{alternatives, 1, 1} }
func atMostOne(alternatives ...string) Rule  { return choice{alternatives, 0, 1} }
func atLeastOne(alternatives ...string) Rule { return choice{alternatives, 1, len(alternatives)} }

func (c choice) holds(args Args) bool {
	count := 0
	for _, alternative := range c.alternatives {
		names := strings.Fields(alternative)
		if !slices.ContainsFunc(names, args.asks) {
			continue
		}
		if !args.hasAll(names) {
			return false
		}
		count++
	}
	return c.least <= count && count <= c.most
}

func (c choice) String() string {
	list := strings.Join(c.alternatives, ",")
	list = strings.NewReplacer(" ", " and ", ",", ", ").Replace(list)
	switch {
	case len(c.alternatives) == 1:
		return "give " + list + " together"
	case c.least == 0:
		return "give at most one of: " + list
	case c.most == 1:
		return "give exactly one of: " + list
	}
	return "give at least one of: " + list
}

// requirement makes arguments required when another has one of some values, or any value if none are listed.
type requirement struct{ argument, values, needs string }

func when(argument, values, needs string) Rule { return requirement{argument, values, needs} }

func (r requirement) holds(args Args) bool {
	applies := args.asks(r.argument) && (r.values == "" || slices.Contains(strings.Fields(r.values), args.String(r.argument)))
	return !applies || args.hasAll(strings.Fields(r.needs))
}

func (r requirement) String() string {
	subject := strings.TrimSpace(r.argument + " " + strings.ReplaceAll(r.values, " ", "|"))
	return subject + " needs " + strings.ReplaceAll(r.needs, " ", " and ")
}

// noPause catches a length of time in the place of wait's selector.
type noPause struct{}

var duration = Pattern(`(?i)^\s*\d+(\.\d+)?\s*(ms|s)?\s*$`)

func (noPause) holds(args Args) bool { return !duration().MatchString(args.String("selector")) }

func (noPause) String() string {
	return `give what to wait for, not a time, as in wait --text "Saved" --timeout-ms 5000; each action already waits for what it began`
}
