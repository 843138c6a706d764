// Package cli holds omw's commands.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/native"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

// App is what the commands need from the binary that holds them.
type App struct {
	Extension func(browser string) (fs.FS, error)
}

// command is one word after omw: a row of the table below, or an action of the catalog.
type command struct {
	name, arguments, summary string
	// remarks end the command's help.
	remarks []string
	// words complete the first argument.
	words []string
	// setup declares the flags, and returns what runs with the other arguments.
	setup func(App, *pflag.FlagSet) runner
}

type runner func(ctx context.Context, args []string) error

// errUsage makes Main print the command's usage as the error.
var errUsage = errors.New("usage")

func commands() []command {
	return []command{
		{name: "serve", summary: "Run the daemon in the foreground.", setup: App.serve},
		{name: "start", summary: "Start a background daemon; safe to run when one is running.", setup: plain(App.start)},
		{name: "stop", summary: "Stop the daemon and its managed browsers. Tabs in your own browser stay open.", setup: plain(App.stop)},
		{name: "status", summary: "Print the daemon status and one line per browser.", setup: plain(App.status)},
		{name: "doctor", summary: "Same as status, plus the configuration path and what to do about a missing browser.", setup: plain(App.doctor)},
		{name: "pair", summary: "Print a pairing code for a browser extension.", setup: plain(App.pair)},
		{name: "connection", summary: "Print the endpoint, token and protocol version.", setup: plain(App.connection)},
		{name: "call", arguments: "SESSION ACTION [JSON|-]", summary: "Send one action to a session.", setup: App.call,
			remarks: []string{"Flags come before the session name."}},
		{name: "browser", arguments: "start chrome|firefox | stop [NAME] | list", summary: "Start, stop or list managed browsers.",
			words: []string{"start", "stop", "list"}, setup: App.browser},
		{name: "sessions", summary: "Show which session holds which tabs.", setup: App.sessions},
		{name: "activity", arguments: "[SESSION]", summary: "Show what sessions did, where, and how that ended.", setup: App.activity},
		exportCommand(),
		runCommand(),
		{name: "mcp", summary: "Serve the actions as MCP tools over stdio.", setup: App.mcp},
		{name: "setup", summary: "Unpack the extensions, let them pair by themselves, and add omw to agent harnesses.", setup: App.setup},
		{name: "service", arguments: "install | uninstall", summary: "Install or remove a user service that runs the daemon at login.",
			words: []string{"install", "uninstall"}, setup: App.service},
		{name: "skill", summary: "Print the bundled agent guide.", setup: plain(App.skill)},
		{name: "install-skill", arguments: "DIRECTORY", summary: "Write the bundled agent guide below a directory.", setup: App.installSkill},
		{name: "loop", arguments: "start PROMPT | stop | status", summary: "Repeat a prompt until its task is done.",
			words: []string{"start", "stop", "status"}, setup: App.loop},
		{name: "hook", arguments: "stop", summary: "Claude Code's Stop hook, which keeps a loop going.", words: []string{"stop"}, setup: App.hook},
		{name: "completion", arguments: "bash|zsh|fish", summary: "Print a shell completion script.",
			words: []string{"bash", "zsh", "fish"}, setup: App.completion},
		{name: "version", summary: "Print this program's version.", setup: plain(App.version)},
		{name: "help", arguments: "[COMMAND]", summary: "Print the command list, or one command's arguments.", setup: App.help},
	}
}

// plain sets up a command that takes no arguments.
func plain(run func(App, context.Context) error) func(App, *pflag.FlagSet) runner {
	return func(app App, _ *pflag.FlagSet) runner {
		return func(ctx context.Context, args []string) error {
			if len(args) > 0 {
				return errUsage
			}
			return run(app, ctx)
		}
	}
}

func findCommand(typed string) (command, error) {
	name := strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "_", "-")
	switch name {
	case "--help", "-h":
		name = "help"
	case "--version":
		name = "version"
	case "open":
		return openCommand(), nil
	}
	for _, candidate := range commands() {
		if candidate.name == name {
			return candidate, nil
		}
	}
	if action, err := protocol.Lookup(strings.ReplaceAll(name, "-", "_")); err == nil {
		if alias, ok := protocol.FindAlias(name); ok {
			return aliasCommand(alias, action), nil
		}
		return actionCommand(protocol.Alias{Name: action.Name}, action), nil
	}
	return command{}, fmt.Errorf("unknown command %.60q; the nearest is %q, and omw help lists them all", typed, protocol.Nearest(name, commandNames()))
}

func commandNames() []string {
	names := []string{"open"}
	for _, action := range protocol.Actions() {
		names = append(names, action.Name)
	}
	for _, listed := range commands() {
		names = append(names, listed.name)
	}
	for _, alias := range protocol.Aliases {
		if !strings.Contains(alias.Name, " ") {
			names = append(names, alias.Name)
		}
	}
	return names
}

// Main runs a command line, and returns the exit status.
func (app App) Main(args []string) int {
	if len(args) == 0 {
		args = []string{"help"}
	}
	args = app.commandFirst(args)
	if err := app.run(context.Background(), args[0], args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "omw:", printable(err.Error()))
		return 1
	}
	return 0
}

func (app App) run(ctx context.Context, name string, args []string) error {
	switch name {
	case completeCommand:
		return app.complete(args)
	case native.Command:
		return app.nativeHost(ctx, args)
	}
	if at := slices.IndexFunc(args, func(word string) bool { return !utf8.ValidString(word) }); at >= 0 {
		return fmt.Errorf("argument %d is not valid UTF-8; set the terminal or the script to UTF-8", at+1)
	}
	chosen, err := findCommand(name)
	if err != nil {
		return err
	}
	flags, run := app.prepare(chosen)
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		return app.describe(chosen)
	} else if err != nil {
		return explainFlagError(chosen, flags, err)
	}
	if err = run(ctx, flags.Args()); errors.Is(err, errUsage) {
		return fmt.Errorf("usage: %s", chosen.usage())
	}
	return err
}

func (app App) client() (*sdk.Client, home.Dir, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, "", err
	}
	client, err := sdk.New(sdk.Options{Home: dir})
	return client, dir, err
}

// adviseStart tells the reader of a connection error what to do.
func adviseStart(err error) error {
	if errors.Is(err, sdk.ErrNotRunning) && home.GivenToken() != "" {
		return fmt.Errorf("%w; with OMW_TOKEN set, forward that port to the browser's machine, and run omw start there", err)
	}
	if errors.Is(err, sdk.ErrNotRunning) {
		return fmt.Errorf("%w; run omw start", err)
	}
	return err
}

// say prints lines, and reports a closed or full output.
func say(lines ...string) error {
	_, err := fmt.Println(strings.Join(lines, "\n"))
	return err
}
