package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/omw-dev/omw/cli/paths"
	"github.com/omw-dev/omw/cli/render"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/sdk"
)

const (
	// patience bounds a call, starts included, unless it asks for longer. Some clients give up at 30 s.
	patience = 25 * time.Second
	// replyTime is left for the daemon to say that an action ran out of time.
	replyTime = time.Second
)

// routing holds the arguments that belong to the request, and not to its action.
type routing struct {
	Browser   string `json:"browser,omitempty"`
	TimeoutMs int    `json:"timeoutMs,omitempty" min:"1" max:"120000"`
}

// act performs the action that a tool call stands for.
func (s *server) act(ctx context.Context, t *tool, args protocol.Args, confine func(path string) (string, error)) reply {
	asked, err := decode[routing](protocol.Args{"browser": args["browser"], "timeoutMs": args["timeoutMs"]})
	if err != nil {
		return failed(err)
	}
	delete(args, "timeoutMs")
	delete(args, "browser")
	call, err := prepare(t, args)
	if err == nil {
		err = paths.Rewrite(call, confine)
	}
	if err != nil {
		return failed(err)
	}
	session := s.Session
	// The flag is the person's choice, which an agent cannot overrule.
	if asked.Browser != "" && session.Browser != "" && !strings.EqualFold(strings.TrimSpace(asked.Browser), session.Browser) {
		return failed(protocol.Errorf(protocol.ErrInvalidArgs, "this server was started for %s, so leave out browser", session.Browser))
	}
	session.Browser = cmp.Or(session.Browser, asked.Browser)
	session.Sender.Client, _ = s.client.Load().(string)
	session.Timeout = patience - replyTime
	if asked.TimeoutMs > 0 {
		session.Timeout = time.Duration(asked.TimeoutMs) * time.Millisecond
	}
	ctx, cancel := context.WithTimeout(ctx, max(patience, session.Timeout+replyTime))
	defer cancel()

	var answer reply
	response, err := s.send(ctx, session, call, answer.note)
	if err != nil {
		answer.fail(err, response.Error != nil)
	} else {
		response.Result = s.pages.fit(call, response.Result)
	}
	for _, part := range render.Parts(call, response) {
		s.show(&answer, part)
	}
	return answer
}

// prepare checks a call, so that a wrong one starts nothing, and gives it the defaults that suit a model.
func prepare(t *tool, args protocol.Args) (call protocol.Call, err error) {
	name := t.name
	if t.shared {
		name = args.String("action")
		delete(args, "action")
	}
	action, _ := protocol.Lookup(name)
	if !slices.Contains(t.actions, action) {
		return call, protocol.Errorf(protocol.ErrInvalidArgs, "action must be one of %s", strings.Join(t.actionNames(), ", "))
	}
	if name == "navigate" && args["snapshot"] == nil {
		args["snapshot"] = true
	}
	action.DropFillers(args, slices.Collect(maps.Keys(t.input.Properties)))
	encoded, err := protocol.Marshal(args)
	if err != nil {
		return call, err
	}
	if call, err = protocol.NewCall(name, encoded); err != nil {
		return call, err
	}
	for i, step := range call.Steps {
		// A step that came with no args has to share the map that gets its defaults.
		call.Args["steps"].([]any)[i].(map[string]any)["args"] = step.Args
	}
	for _, each := range append([]protocol.Call{call}, call.Steps...) {
		if _, paged := each.Action.Args().Field("pageSize"); paged && each.Args["pageSize"] == nil && each.Action.Name != "network" {
			each.Args["pageSize"] = pageBytes
		}
		if each.Action.Name == "screenshot" {
			askForImage(each.Args)
		}
	}
	return call, nil
}

func (s *server) send(ctx context.Context, session sdk.Session, call protocol.Call, tell func(string)) (protocol.Response, error) {
	if result := s.pages.take(call); result != nil {
		return protocol.Response{Result: result}, nil
	}
	// Any other failure to reach the daemon is the action's to report.
	if absence := s.presence.hold(ctx); errors.Is(absence, sdk.ErrNotRunning) {
		if err := s.StartDaemon(ctx, absence); err != nil {
			return protocol.Response{}, err
		}
		s.presence.hold(ctx)
	}
	if s.presence.interrupted.Swap(false) {
		tell("The daemon restarted. " + s.losses(ctx, session, tell))
	}
	return s.Send(ctx, session, call, tell)
}

// losses asks what outlived the last daemon: a person's browser does, and a managed one does not.
func (s *server) losses(ctx context.Context, session sdk.Session, tell func(string)) string {
	call, _ := protocol.NewCall("list_tabs", nil)
	response, err := s.Send(ctx, session, call, tell)
	var list protocol.ListTabsResult
	switch {
	// The extension tells of a loss once, and this question was what it told.
	case errors.Is(err, protocol.ErrNoTab):
		return "This session's earlier tabs and refs were lost: " + protocol.AsError(err).Message + "."
	case errors.Is(err, protocol.ErrStateMismatch):
		return "Its tabs are still open, but " + protocol.AsError(err).Message + "."
	case err != nil || json.Unmarshal(response.Result, &list) != nil:
		return "This session's tabs and refs may be lost."
	case len(list.Tabs) == 0:
		return "This session's earlier tabs and refs were lost."
	}
	return fmt.Sprintf("Only calls then running were lost; tabs still open: %d.", len(list.Tabs))
}

// show adds one action's result to the reply.
func (s *server) show(answer *reply, part render.Part) {
	name, text, label := part.Call.Action.Name, part.Text(), ""
	text.Lines = s.abridge(part, text.Lines)
	if part.Step > 0 {
		label = fmt.Sprintf("%d: ", part.Step)
	}
	if len(text.Lines) > 0 {
		answer.page = append(answer.page, label+strings.Join(text.Lines, "\n"))
	}
	if text.Note != "" {
		answer.note(label + text.Note)
	}
	switch {
	case text.Unsettled:
		answer.note(label + "the page is still changing")
	case !text.Cut, text.Note != "" && text.NextOffset == 0:
	case name == "find":
		answer.note(label + "more matches: narrow the query, or raise limit")
	case text.NextOffset == 0:
		answer.note(label + "cut short: use " + s.prefix + "find or " + s.prefix + "snapshot for the rest")
	case name == "navigate" && part.Call.Args["interactive"] == true:
		answer.onward = append(answer.onward, fmt.Sprintf("%smore: %ssnapshot with interactive=true offset=%d", label, s.prefix, text.NextOffset))
	case name == "navigate":
		answer.onward = append(answer.onward, fmt.Sprintf("%smore: %ssnapshot with offset=%d", label, s.prefix, text.NextOffset))
	default:
		answer.onward = append(answer.onward, fmt.Sprintf("%smore: repeat %s%s with offset=%d", label, s.prefix, name, text.NextOffset))
	}
	if name == "screenshot" {
		attachImage(answer, part.Result)
	}
}

// abridge leaves out what the agent knows: a value that read back as given, and all but the new fragment of an address.
func (s *server) abridge(part render.Part, lines []string) []string {
	var result struct{ URL string }
	json.Unmarshal(part.Result, &result)
	document, fragment, hasFragment := strings.Cut(result.URL, "#")
	if document != "" && s.lastDocument.Swap(document) == document && hasFragment {
		if i := slices.Index(lines, "url: "+result.URL); i >= 0 {
			lines[i] = "url: #" + fragment
		}
	}
	name := part.Call.Action.Name
	given, _ := protocol.Marshal(part.Call.Args["value"])
	return slices.DeleteFunc(lines, func(line string) bool {
		return name == "fill" && line == "value: "+string(given) || name == "check" && line == "checked: true"
	})
}
