package mcp

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/omw-dev/omw/protocol"
)

// ownTools describes the actions that have a tool to themselves. Any other action
// joins the shared tool of its group in the catalog.
var ownTools = map[string]string{
	"navigate":   "Open a URL in a background tab; returns its snapshot and errors. browser: chrome or firefox, on the first call.",
	"snapshot":   "The page as a text tree with refs.",
	"find":       "Search the whole page for snapshot lines.",
	"read_page":  "The page's text.",
	"click":      `Click; returns the changes or the next page. Any selector is a ref (@e7), CSS, text=, label= or role=button[name="Save"]; add " >>row=Milk" for the match in that row.`,
	"fill":       "Set a field, slider, date or editor; submit presses Enter.",
	"send_keys":  "Press keys or chords, as Control+A.",
	"wait":       "Wait for one condition; * in url matches anything.",
	"evaluate":   "Run JavaScript in the page.",
	"batch":      `Run actions in order until one fails, in one call. A step: {"action":"click","args":{"selector":"@e7"}}`,
	"handoff":    "Ask the person to do a login, second factor or CAPTCHA in the tab. While waiting, call again.",
	"screenshot": "A picture of the page; annotate draws refs.",
}

// sharedTools gives a group's shared tool, which is also its category, a name other than its title's first word.
var sharedTools = map[string]string{"Reading": "inspect", "Capture and state": "data", "Debugging": "debug"}

// lessons begin the descriptions of the shared tools, whose signatures alone do not say when to use them.
var lessons = map[string]string{
	"tabs":    "Your tabs. Borrow the person's only when asked; end with close_session.",
	"inspect": "One fact about the page or an element.",
	"input":   "select_option sets any dropdown in one call; upload needs no click first.",
	"page":    "Refs reach into frames unaided. dialog answers an open one.",
	"clean":   "Block ads; answer a cookie dialog.",
	"data":    "emulate takes a device name, as iPhone 15.",
	"debug":   "Logs need no start. route mocks a server, pick has the person point at an element, record makes a GIF.",
}

// unlisted arguments are accepted, but are too rare to pay for in every schema.
var unlisted = []string{
	"waitMs", "observe", "pageSize", "contextId", "ready", "group_title", "zen", "environment", "quality",
	"print_background", "scale", "sessionId", "deviceScaleFactor", "mobile", "frameId", "promptText",
	"paper_format", "landscape", "focused", "private", "snapshot", "kind", "contentType", "maxEdge",
}

// common arguments are in a shared tool's schema, but are not repeated for each of its actions.
var common = []string{"tabId", "dialog", "button", "modifiers"}

type tool struct {
	name, category, description string
	// actions holds what the tool performs. A shared tool's action argument chooses among them.
	actions               []*protocol.Action
	shared                bool
	input                 *schema
	readOnly, destructive bool
	// run is set for a tool that has no actions.
	run func(protocol.Args) reply
}

// schema is the part of JSON Schema that every client accepts.
type schema struct {
	Type       string             `json:"type"`
	Enum       []string           `json:"enum,omitempty"`
	Items      *schema            `json:"items,omitempty"`
	Properties map[string]*schema `json:"properties,omitempty"`
	Required   []string           `json:"required,omitempty"`
}

func (t *tool) declare(prefix string) *mcp.Tool {
	hints := &mcp.ToolAnnotations{ReadOnlyHint: t.readOnly}
	if !t.readOnly {
		hints.DestructiveHint = &t.destructive
	}
	return &mcp.Tool{Name: prefix + t.name, Description: t.description, InputSchema: t.input, Annotations: hints}
}

func (t *tool) actionNames() (names []string) {
	for _, action := range t.actions {
		names = append(names, action.Name)
	}
	return names
}

func actionTools() (tools []*tool) {
	for _, group := range protocol.Groups {
		category := cmp.Or(sharedTools[group.Title], strings.ToLower(strings.Fields(group.Title)[0]))
		shared := &tool{name: category, category: category, shared: true}
		for _, action := range group.Actions {
			if description, ok := ownTools[action.Name]; ok {
				tools = append(tools, ownTool(action, category, description))
			} else {
				shared.actions = append(shared.actions, action)
			}
		}
		if len(shared.actions) > 0 {
			shared.description, shared.input = describeShared(shared)
			tools = append(tools, shared)
		}
	}
	for _, t := range tools {
		t.destructive = slices.ContainsFunc(t.actions, func(action *protocol.Action) bool { return action.ChangesPage || runsCode(action) })
		t.readOnly = !t.destructive
	}
	return tools
}

func runsCode(action *protocol.Action) bool {
	return slices.ContainsFunc(action.Args().Fields, func(field protocol.Field) bool { return field.Holds == protocol.HoldsScript })
}

func ownTool(action *protocol.Action, category, description string) *tool {
	input := objectSchema(listedFields(action))
	if action.Name == "navigate" {
		input.Properties["browser"] = &schema{Type: "string"}
	}
	if action.Lengthy {
		input.Properties["timeoutMs"] = &schema{Type: "integer"}
	}
	return &tool{name: action.Name, category: category, description: description, actions: []*protocol.Action{action}, input: input}
}

// describeShared lists each action with its arguments. Their choices go there too, since they differ by action.
func describeShared(t *tool) (string, *schema) {
	input := &schema{Type: "object", Required: []string{"action"}, Properties: map[string]*schema{
		"action": {Type: "string", Enum: t.actionNames()},
	}}
	var signatures []string
	for _, action := range t.actions {
		var words []string
		for _, field := range listedFields(action) {
			input.Properties[field.Name] = sharedSchema(field)
			if field.Position > 0 || !slices.Contains(common, field.Name) {
				words = append(words, argumentWord(field.Name, field.Enum))
			}
		}
		signatures = append(signatures, action.Name+"("+strings.Join(words, " ")+")")
	}
	return lessons[t.name] + " " + strings.Join(signatures, " "), input
}

// sharedSchema leaves out what another action's argument of the same name may not agree with.
func sharedSchema(field protocol.Field) *schema {
	switch {
	case field.Type.Kind == protocol.KindObject:
		return &schema{Type: "object"}
	case slices.Contains(common, field.Name):
		return schemaOf(field.Type, field.Enum)
	}
	return schemaOf(field.Type, nil)
}

func argumentWord(name string, choices []string) string {
	if len(choices) == 0 {
		return name
	}
	return name + "=" + strings.Join(choices, "|")
}

// signature describes a tool to a client that does not fetch the list again.
func (t *tool) signature(prefix string) string {
	if t.shared {
		return prefix + t.name + ", with action and its arguments: " + t.description
	}
	var words []string
	for _, name := range slices.Sorted(maps.Keys(t.input.Properties)) {
		words = append(words, argumentWord(name, t.input.Properties[name].Enum))
	}
	return prefix + t.name + "(" + strings.Join(words, " ") + "): " + t.description
}

func listedFields(action *protocol.Action) []protocol.Field {
	return slices.DeleteFunc(slices.Clone(action.Args().Fields), func(field protocol.Field) bool {
		// The dialog action is all about its text.
		return field.Position == 0 && action.Name != "dialog" && slices.Contains(unlisted, field.Name)
	})
}

func objectSchema(fields []protocol.Field) *schema {
	object := &schema{Type: "object", Properties: map[string]*schema{}}
	for _, field := range fields {
		object.Properties[field.Name] = schemaOf(field.Type, field.Enum)
		if field.Required {
			object.Required = append(object.Required, field.Name)
		}
	}
	return object
}

func schemaOf(t *protocol.Type, choices []string) *schema {
	switch t.Kind {
	case protocol.KindString, protocol.KindStringOrList:
		return &schema{Type: "string", Enum: choices}
	case protocol.KindInteger:
		return &schema{Type: "integer"}
	case protocol.KindNumber:
		return &schema{Type: "number"}
	case protocol.KindBoolean:
		return &schema{Type: "boolean"}
	case protocol.KindList:
		return &schema{Type: "array", Items: schemaOf(t.Elem, choices)}
	case protocol.KindObject:
		return objectSchema(t.Fields)
	}
	return &schema{Type: "object"}
}
