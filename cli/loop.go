package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/loop"
	"github.com/omw-dev/omw/protocol/home"
)

func (app App) loop(flags *pflag.FlagSet) runner {
	repeats := flags.Int("max", loop.DefaultMax, "Repeat the prompt at most this `number` of times.")
	until := flags.String("until", "", "End the loop when the agent's last message holds this `text`.")
	name := flags.String("session", "", "The session's `name`. Default: the agent's own session id, OMW_SESSION, or default.")
	return func(_ context.Context, args []string) error {
		if len(args) == 0 {
			return errUsage
		}
		dir, err := home.Find()
		if err != nil {
			return err
		}
		store, session := loop.Open(dir), cmp.Or(strings.TrimSpace(*name), loop.SessionFor(defaultSession()))
		switch verb := strings.ToLower(args[0]); {
		case verb == "start" && len(args) > 1:
			if *repeats == 0 {
				return errors.New("--max must be at least 1: every loop has a limit")
			}
			started, err := store.Start(session, strings.Join(args[1:], " "), *repeats, *until)
			return sayLoop("started", started, true, err)
		case len(args) > 1 || flags.Changed("max") || flags.Changed("until"):
			return errUsage
		case verb == "stop":
			stopped, found, err := store.Stop(session)
			return sayLoop("stopped", stopped, found, err)
		case verb == "status":
			active, found, err := store.Status(session)
			return sayLoop("active", active, found, err)
		}
		return errUsage
	}
}

func sayLoop(state string, subject loop.Loop, found bool, err error) error {
	switch {
	case err != nil:
		return err
	case !found:
		return say("no focus loop is active")
	}
	return say(state + " " + subject.Summary())
}

func (app App) hook(flags *pflag.FlagSet) runner {
	dir := flags.String("home", "", "The configuration `directory`, in place of OMW_HOME.")
	return func(_ context.Context, args []string) error {
		if len(args) != 1 || !strings.EqualFold(args[0], "stop") {
			return errUsage
		}
		if err := answerStopHook(home.Dir(*dir)); err != nil {
			fmt.Fprintln(os.Stderr, "omw: letting the agent stop:", printable(err.Error()))
		}
		return nil
	}
}

func answerStopHook(dir home.Dir) (err error) {
	// A panic exits with status 2, which Claude Code takes as an order to keep the agent going.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	var event loop.StopEvent
	if err := json.NewDecoder(os.Stdin).Decode(&event); err != nil {
		return fmt.Errorf("stdin is not a Stop hook's JSON: %w", err)
	}
	if dir == "" {
		if dir, err = home.Find(); err != nil {
			return err
		}
	}
	verdict, err := loop.Open(dir).Judge(event)
	if err != nil || verdict == (loop.Verdict{}) {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(verdict)
}
