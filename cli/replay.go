package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/replay"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/recording"
	"github.com/omw-dev/omw/sdk"
)

func runCommand() command {
	return command{name: "run", arguments: "FILE|-", summary: "Replay an exported session, with no model.", setup: App.replay,
		remarks: []string{"The variable OMW_SET_NAME also gives a placeholder's value, and keeps it out of the process list."}}
}

func (app App) replay(flags *pflag.FlagSet) runner {
	settings := flags.StringArray("set", nil, "A placeholder's value, as `NAME=VALUE`. Repeat it for each.")
	name := flags.String("session", "", "Run in the session of this `name`, and leave its tabs open. Default: a new one, closed at the end.")
	route := addRouting(flags)
	return func(ctx context.Context, args []string) error {
		if len(args) != 1 {
			return errUsage
		}
		kept := strings.TrimSpace(*name)
		session := sdk.Session{Name: cmp.Or(kept, "run-"+strings.ToLower(rand.Text()[:8])), Browser: route.browser, Sender: protocol.Sender{Client: "Replay"}}
		if err := cmp.Or(route.check(), protocol.CheckSession(session.Name)); err != nil {
			return err
		}
		client, dir, err := app.client()
		if err != nil {
			return err
		}
		steps, err := loadSteps(args[0], *settings, route.browser, dir)
		if err != nil {
			return fmt.Errorf("%s: %w", args[0], err)
		}
		session.Client = client
		if kept == "" {
			defer session.Send(ctx, "close_session", nil)
		}
		interruptible, stop := signal.NotifyContext(ctx, stopSignals()...)
		defer stop()
		return play(interruptible, steps, &replay.Player{
			Send: func(ctx context.Context, call protocol.Call, timeout time.Duration) (protocol.Response, error) {
				session.Timeout = cmp.Or(time.Duration(route.timeoutMs)*time.Millisecond, timeout)
				return sendStarting(ctx, session, dir, call, func(notice string) { fmt.Fprintln(os.Stderr, notice) })
			},
		})
	}
}

func play(ctx context.Context, steps []recording.Bound, player *replay.Player) error {
	for i, step := range steps {
		action := step.Call.Action
		if err := say(printable(fmt.Sprintf("[%d/%d] %s", i+1, len(steps), summary(action, step.Written.Args)))); err != nil {
			return err
		}
		response, err := player.Play(ctx, step)
		if err != nil {
			return protocol.AtStep(err, i, action.Name)
		}
		// What a step reads or saves is the replay's output.
		if !action.IsInput() && action.Name != "wait" {
			if lines := replyLines(step.Call, response, ""); !slices.Equal(lines, []string{"ok"}) {
				say("    " + strings.ReplaceAll(printable(strings.Join(lines, "\n")), "\n", "\n    "))
			}
		}
	}
	return say(fmt.Sprintf("%d of %[1]d steps done", len(steps)))
}

// summary names a step in one line, by its text arguments as the file has them.
func summary(action *protocol.Action, args protocol.Args) string {
	line := action.Name
	for _, name := range slices.Sorted(maps.Keys(args)) {
		if text := strings.Join(strings.Fields(args.String(name)), " "); text != "" {
			line += fmt.Sprintf(" %.100s", text)
		}
	}
	return line
}
