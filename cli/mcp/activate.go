package mcp

import (
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// core is the category of the tools that are one action each.
const core = "core"

type activateArgs struct {
	Category string `json:"category,omitempty"`
}

func (s *server) activateTool() *tool {
	hidden := slices.Clone(s.tools)
	categories := []string{core, "all"}
	for _, t := range hidden {
		if t.category != core && !slices.Contains(categories, t.category) {
			categories = append(categories, t.category)
		}
	}
	run := func(args protocol.Args) reply {
		asked, err := decode[activateArgs](args)
		if err != nil {
			return failed(err)
		}
		category := strings.ToLower(strings.TrimSpace(asked.Category))
		if category == "" {
			category = core
		}
		var answer reply
		for _, t := range hidden {
			if category == "all" || category == t.category || category == core && len(t.actions) > 0 && !t.shared {
				s.list(t)
				answer.notes = append(answer.notes, t.signature(s.prefix))
			}
		}
		if answer.notes == nil {
			return failed(protocol.Errorf(protocol.ErrInvalidArgs, "category must be one of %s", strings.Join(categories, ", ")))
		}
		return answer
	}
	return &tool{
		name: "activate", readOnly: true, run: run,
		description: "Load tools that work in the person's browser. core: navigate, snapshot, click, fill, screenshot and more.",
		input:       &schema{Type: "object", Properties: map[string]*schema{"category": {Type: "string", Enum: categories}}},
	}
}
