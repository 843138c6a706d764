package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/paths"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/sdk"
)

func openCommand() command {
	navigate, _ := protocol.Lookup("navigate")
	open := actionCommand(protocol.Alias{Name: "open", Args: protocol.Args{"snapshot": true}}, navigate)
	open.summary = "Navigate to a URL and show its snapshot."
	return open
}

func aliasCommand(alias protocol.Alias, action *protocol.Action) command {
	made := actionCommand(alias, action)
	made.summary = "The same as " + meaning(alias) + ". " + made.summary
	return made
}

func meaning(alias protocol.Alias) string {
	return strings.TrimSpace(alias.Action + " " + alias.Args.String("cmd"))
}

// actionCommand makes a command of an action, under a name that may imply some of its arguments.
func actionCommand(called protocol.Alias, action *protocol.Action) command {
	made := command{name: called.Name, summary: action.Summary}
	for i, field := range action.Args().Positional() {
		if called.Args[field.Name] != nil {
			continue
		}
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
	made.setup = func(app App, flags *pflag.FlagSet) runner { return app.action(flags, action, called) }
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

func (app App) action(flags *pflag.FlagSet, action *protocol.Action, called protocol.Alias) runner {
	args := protocol.Args{}
	maps.Copy(args, called.Args)
	addArgumentFlags(flags, action.Args(), args)
	name := flags.String("session", "", "The session's `name`. Default: OMW_SESSION, the agent's own session id, or default.")
	route := addRouting(flags)
	asJSON := flags.Bool("json", false, "Print the reply as JSON.")
	return func(ctx context.Context, words []string) error {
		if err := cmp.Or(route.check(), bindPositional(action.Args(), bindAlias(called, words, args), args)); err != nil {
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
	client, dir, err := app.client()
	if err != nil {
		return
	}
	if err = paths.Rewrite(call, paths.Absolute(dir)); err != nil {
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
