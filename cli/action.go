package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/paths"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/sdk"
)

func openCommand() command {
	navigate, _ := protocol.Lookup("navigate")
	open := actionCommand("open", navigate, protocol.Args{"snapshot": true})
	open.summary = "Navigate to a URL and show its snapshot."
	return open
}

// actionCommand makes a command of an action, with some arguments given in advance.
func actionCommand(name string, action *protocol.Action, preset protocol.Args) command {
	made := command{name: name, summary: action.Summary}
	for i, field := range action.Args().Positional() {
		made.arguments = strings.TrimSpace(made.arguments + " " + placeholder(field))
		if i == 0 {
			made.words = field.Enum
		}
	}
	for _, rule := range action.Rules {
		made.remarks = append(made.remarks, "Rule: "+rule.String()+".")
	}
	if action.Scripts != "" {
		made.remarks = append(made.remarks, "Needs Allow scripts: "+action.Scripts+".")
	}
	if action.ChromeOnly != "" {
		made.remarks = append(made.remarks, "Chrome only.")
	}
	made.setup = func(app App, flags *pflag.FlagSet) runner { return app.action(flags, action, preset) }
	return made
}

func placeholder(field protocol.Field) string {
	word := cmp.Or(strings.Join(field.Enum, "|"), strings.ToUpper(kebab(field.Name)))
	if repeats(field) {
		word += "..."
	}
	if !field.Required {
		return "[" + word + "]"
	}
	return word
}

func (app App) action(flags *pflag.FlagSet, action *protocol.Action, preset protocol.Args) runner {
	args := protocol.Args{}
	maps.Copy(args, preset)
	addArgumentFlags(flags, action.Args(), args)
	name := flags.String("session", "", "The session's `name`. Default: OMW_SESSION, the agent's own session id, or default.")
	route := addRouting(flags)
	asJSON := flags.Bool("json", false, "Print the reply as JSON.")
	return func(ctx context.Context, words []string) error {
		if err := cmp.Or(route.check(), bindPositional(action.Args(), words, args)); err != nil {
			return err
		}
		session := sdk.Session{
			Name: cmp.Or(strings.TrimSpace(*name), defaultSession()), Browser: route.browser,
			Timeout: time.Duration(route.timeoutMs) * time.Millisecond,
		}
		call, response, err := app.perform(ctx, session, action, args)
		if *asJSON {
			return printJSON(response, err)
		}
		next := "omw snapshot"
		if *name != "" {
			next += " --session=" + session.Name
		}
		if lines := replyLines(call, response, next); len(lines) > 0 {
			return cmp.Or(err, say(printable(strings.Join(lines, "\n"))))
		}
		return err
	}
}

func (app App) perform(ctx context.Context, session sdk.Session, action *protocol.Action, args protocol.Args) (call protocol.Call, response protocol.Response, err error) {
	// Checked here as well as in the daemon, so that a typing error starts nothing.
	if err = protocol.CheckSession(session.Name); err != nil {
		return
	}
	encoded, err := protocol.Marshal(args)
	if err != nil {
		return
	}
	if call, err = protocol.NewCall(action.Name, encoded); err != nil {
		return
	}
	if err = paths.Rewrite(call, filepath.Abs); err != nil {
		return
	}
	client, dir, err := app.client()
	if err != nil {
		return
	}
	session.Client, session.Sender = client, sender(session.Name)
	response, err = sendStarting(ctx, session, dir, call, func(notice string) { fmt.Fprintln(os.Stderr, notice) })
	return
}

func printJSON(response protocol.Response, err error) error {
	if err != nil {
		response.Error = protocol.AsError(err)
	}
	text, marshalErr := protocol.Marshal(response)
	return cmp.Or(marshalErr, say(string(text)), err)
}
