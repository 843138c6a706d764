package protocol

import (
	"slices"
	"strings"
)

// Alias is another tool's word for an action. It works wherever an action is named.
type Alias struct {
	Name, Action string
	// Args are those that the word implies.
	Args Args
	// Words name the command line's arguments when exactly that many are given.
	Words []string
}

// Aliases is the table of other names.
var Aliases = []Alias{
	{Name: "press", Action: "send_keys"},
	{Name: "type", Action: "key_type", Words: []string{"selector", "text"}},
	{Name: "eval", Action: "evaluate"},
	{Name: "back", Action: "history", Args: Args{"cmd": "back"}},
	{Name: "forward", Action: "history", Args: Args{"cmd": "forward"}},
	{Name: "reload", Action: "history", Args: Args{"cmd": "reload"}},
	{Name: "tabs", Action: "list_tabs"},
	{Name: "close", Action: "close_session"},
	{Name: "select", Action: "select_option"},
	{Name: "dialog accept", Action: "dialog", Args: Args{"accept": true}, Words: []string{"promptText"}},
	{Name: "dialog dismiss", Action: "dialog", Args: Args{"accept": false}},
}

// FindAlias ignores letter case and stray spaces.
func FindAlias(name string) (Alias, bool) {
	folded := strings.Join(strings.Fields(fold(name)), " ")
	index := slices.IndexFunc(Aliases, func(alias Alias) bool { return alias.Name == folded })
	if index < 0 {
		return Alias{}, false
	}
	return Aliases[index], true
}
