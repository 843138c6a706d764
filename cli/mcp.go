package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/harness"
	"github.com/omw-dev/omw/cli/mcp"
	"github.com/omw-dev/omw/cli/paths"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/sdk"
)

func (app App) mcp(flags *pflag.FlagSet) runner {
	tools := flags.String("tools", "all", "The `list` of tools: all, or lazy for only the activate tool at first.")
	browser := flags.String("browser", "", "The `browser` to use. Tools are then named chrome_ or firefox_, not browser_.")
	name := flags.String("session", "", "The session's `name`. Default: a new one for this process.")
	allow := flags.StringArray("allow", nil, "Allow only this `site`, such as example.com or *.example.com. Repeatable.")
	folders := flags.StringArray("root", nil, "A `folder` for uploads and saved files. Repeatable. Default: the client's roots and the working directory.")
	return func(ctx context.Context, args []string) error {
		listing := strings.ToLower(strings.TrimSpace(*tools))
		switch {
		case len(args) > 0:
			return errUsage
		case listing != "lazy" && listing != "all":
			return fmt.Errorf("--tools must be lazy or all, not %q", *tools)
		}
		session := sdk.Session{Name: cmp.Or(strings.TrimSpace(*name), "mcp-"+strings.ToLower(rand.Text()[:8])), Allow: *allow}
		if err := cmp.Or(protocol.CheckSession(session.Name), checkSites(*allow)); err != nil {
			return err
		}
		if *browser != "" {
			parsed, err := protocol.ParseBrowserName(*browser)
			if err != nil {
				return err
			}
			session.Browser = string(parsed)
		}
		harness.DropUnresolved()
		client, dir, err := app.client()
		if err != nil {
			return err
		}
		session.Client = client
		roots, err := paths.NewRoots(dir, *folders)
		if err != nil {
			return err
		}
		return mcp.Serve(ctx, os.Stdin, os.Stdout, mcp.Options{
			Session: session, Home: dir, Roots: roots, Lazy: listing == "lazy",
			StartDaemon: func(ctx context.Context, absence error) error { return startUnasked(ctx, client, dir, absence) },
			Send: func(ctx context.Context, session sdk.Session, call protocol.Call, tell func(string)) (protocol.Response, error) {
				return sendStarting(ctx, session, dir, call, tell)
			},
		})
	}
}
