package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/protocol"
)

func (App) version(context.Context) error { return say(protocol.Version) }

func (app App) help(*pflag.FlagSet) runner {
	return func(_ context.Context, args []string) error {
		if len(args) == 0 {
			return say(commandList()...)
		}
		chosen, err := findCommand(args[0])
		if err != nil {
			return err
		}
		return app.describe(chosen)
	}
}

func commandList() []string {
	row := func(name, summary string) string { return fmt.Sprintf("  %-14s %s", name, summary) }
	lines := []string{"omw lets an agent work in Chrome or Firefox.", "", "Usage: omw COMMAND [ARG...] [--flag...]", "", "Commands:"}
	for _, listed := range commands() {
		lines = append(lines, row(listed.name, listed.summary))
	}
	for i, group := range protocol.Groups {
		lines = append(lines, "", group.Title+":")
		if i == 0 {
			lines = append(lines, row("open", openCommand().summary))
		}
		for _, action := range group.Actions {
			lines = append(lines, row(action.Name, action.Summary))
		}
	}
	var others []string
	for _, alias := range protocol.Aliases {
		others = append(others, alias.Name)
	}
	lines = append(lines, "", "Other names: "+strings.Join(others, ", ")+".")
	return append(lines, "", "Start with: omw open URL, omw click @e7, omw fill @e3 TEXT. For arguments: omw help COMMAND.")
}

func (c command) usage() string { return strings.TrimSpace("omw " + c.name + " " + c.arguments) }

func (app App) describe(chosen command) error {
	lines := []string{"Usage: " + chosen.usage(), "", chosen.summary}
	if flags, _ := app.prepare(chosen); flags.HasFlags() {
		lines = append(lines, "", strings.TrimRight(flags.FlagUsages(), "\n"))
	}
	if len(chosen.remarks) > 0 {
		lines = append(append(lines, ""), chosen.remarks...)
	}
	return say(lines...)
}
