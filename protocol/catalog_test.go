package protocol

import (
	"slices"
	"strings"
	"testing"
)

// Struct tags and rules are strings, which the compiler does not check.
func TestTheCatalogIsWellFormed(t *testing.T) {
	contents := []Content{"", HoldsSelector, HoldsTab, HoldsScript, HoldsURL, HoldsValue, HoldsText, HoldsTyping, HoldsKeys}
	byName := map[string]Content{"selector": HoldsSelector, "tabId": HoldsTab, "url": HoldsURL}
	for _, action := range Actions() {
		if found, _ := Lookup(action.Name); found != action {
			t.Errorf("%s is declared twice", action.Name)
		}
		args := action.Args()
		if _, onTab := args.Field("tabId"); !onTab && action.Scope != InSession && !action.InDaemon {
			t.Errorf("%s takes no tabId, so its Scope is InSession", action.Name)
		}
		if action.IsInput() && len(args.Holding(HoldsSelector)) > 0 && action.Verb == "" {
			t.Errorf("%s has a target, but no Verb to label it with", action.Name)
		}
		for _, field := range args.Fields {
			if field.Doc == "" {
				t.Errorf("%s: %s has no doc", action.Name, field.Name)
			}
			if want, telling := byName[field.Name]; telling && field.Holds != want || !slices.Contains(contents, field.Holds) {
				t.Errorf("%s: %s has the tag holds:%q", action.Name, field.Name, field.Holds)
			}
			if field.Path && field.Placeholder == "" {
				t.Errorf("%s: %s needs the tag asks, or a recording would keep a local path", action.Name, field.Name)
			}
			for _, value := range []string{field.Default, field.ChromeValue} {
				if value != "" && len(field.Enum) > 0 && !slices.Contains(field.Enum, value) {
					t.Errorf("%s: %s cannot be %s", action.Name, field.Name, value)
				}
			}
		}
		for i, field := range args.Positional() {
			if field.Position != i+1 {
				t.Errorf("%s: %s has position %d, want %d", action.Name, field.Name, field.Position, i+1)
			}
		}
		for _, rule := range action.Rules {
			for _, name := range argumentsOf(t, args, rule) {
				if _, ok := args.Field(name); !ok {
					t.Errorf("%s: a rule names the unknown argument %s", action.Name, name)
				}
			}
		}
	}
}

func argumentsOf(t *testing.T, args *Type, rule Rule) []string {
	if rule == (noPause{}) {
		return []string{"selector"}
	}
	needed, ok := rule.(requirement)
	if !ok {
		return strings.Fields(strings.Join(rule.(choice).alternatives, " "))
	}
	field, _ := args.Field(needed.argument)
	for _, value := range strings.Fields(needed.values) {
		if !slices.Contains(field.Enum, value) {
			t.Errorf("the rule %q names the unknown value %s", rule, value)
		}
	}
	return append(strings.Fields(needed.needs), needed.argument)
}
