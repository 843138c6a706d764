package mcp

import (
	"github.com/omw-dev/omw/cli/loop"
	"github.com/omw-dev/omw/protocol"
)

type loopArgs struct {
	Cmd    string `json:"cmd" enum:"start stop status"`
	Prompt string `json:"prompt,omitempty"`
	Max    int    `json:"max,omitempty" min:"1"`
	Until  string `json:"until,omitempty" omw:"empty"`
}

func (s *server) loopTool() *tool {
	return &tool{
		name: "loop", category: "loop", run: s.runLoop,
		description: "Focus loop: repeats prompt until you say the until text, at most max times.",
		input:       objectSchema(protocol.TypeOf[loopArgs]().Fields),
	}
}

func (s *server) runLoop(args protocol.Args) reply {
	asked, err := decode[loopArgs](args)
	if err != nil {
		return failed(err)
	}
	key, found, outcome := loop.SessionFor(s.Session.Name), true, ""
	var current loop.Loop
	switch asked.Cmd {
	case "start":
		current, err = s.loops.Start(key, asked.Prompt, asked.Max, asked.Until)
		outcome = "started: "
	case "stop":
		current, found, err = s.loops.Stop(key)
		outcome = "stopped: "
	default:
		current, found, err = s.loops.Status(key)
	}
	switch {
	case err != nil:
		return failed(protocol.Errorf(protocol.ErrInvalidArgs, "%v", err))
	case !found:
		return reply{notes: []string{"no loop is active"}}
	}
	return reply{notes: []string{outcome + current.Summary()}, aboutLoop: true}
}

// reminder keeps an active loop in view of an agent whose harness has no stop hook.
func (s *server) reminder() string {
	if current, active, err := s.loops.Status(loop.SessionFor(s.Session.Name)); active && err == nil {
		return current.Reminder()
	}
	return ""
}
