package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

func exportCommand() command {
	return command{name: "export", arguments: "SESSION", summary: "Print what a session did, as a file for omw run.", setup: App.export}
}

func (app App) export(*pflag.FlagSet) runner {
	return func(ctx context.Context, args []string) error {
		if len(args) != 1 {
			return errUsage
		}
		client, _, err := app.client()
		if err != nil {
			return err
		}
		exported, err := client.Export(ctx, strings.TrimSpace(args[0]))
		if err != nil {
			return adviseStart(err)
		}
		for i, step := range exported.Steps {
			if step.Unreplayable != "" {
				fmt.Fprintf(os.Stderr, "step %d (%s) needs editing: %s\n", i+1, step.Action, printable(step.Unreplayable))
			}
		}
		if names := exported.Placeholders(); len(names) > 0 {
			fmt.Fprintf(os.Stderr, "omw run will need: --set %s=VALUE\n", strings.Join(names, "=VALUE --set "))
		}
		file, err := exported.Format()
		if err == nil {
			_, err = os.Stdout.Write(file)
		}
		return err
	}
}
