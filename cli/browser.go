package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

func (app App) browser(flags *pflag.FlagSet) runner {
	var request protocol.StartBrowser
	flags.BoolVar(&request.Headless, "headless", false, "Show no window.")
	flags.StringVar(&request.Profile, "name", "", "The profile's `name`. Default: managed.")
	flags.StringArrayVar(&request.Allow, "allow", nil, "Allow only this `site`, such as example.com or *.example.com. Repeatable.")
	flags.StringVar(&request.Executable, "executable", "", "The browser's `path`, if it is not the installed one.")
	flags.BoolVar(&request.NoScripts, "no-scripts", false, "Turn Allow scripts and Allow raw CDP off.")
	flags.BoolVar(&request.Unpaired, "unpaired", false, "Load the extension unpaired, as in a person's browser.")
	return func(ctx context.Context, args []string) error {
		if len(args) == 0 || len(args) > 2 {
			return errUsage
		}
		verb, name := strings.ToLower(args[0]), strings.Join(args[1:], "")
		switch {
		case verb == "start" && name != "":
			return app.startBrowser(ctx, name, request)
		case flags.NFlag() > 0:
			return errUsage
		case verb == "stop":
			return app.stopBrowsers(ctx, name)
		case verb == "list" && name == "":
			return app.listBrowsers(ctx)
		}
		return errUsage
	}
}

func (app App) startBrowser(ctx context.Context, typed string, request protocol.StartBrowser) error {
	name, err := protocol.ParseBrowserName(typed)
	if err := cmp.Or(err, checkSites(request.Allow)); err != nil {
		return err
	}
	if name.Profile() != "" && request.Profile != "" {
		return errors.New("give the profile's name once: after the colon, or with --name")
	}
	request.Browser, request.Profile = name.Family(), cmp.Or(request.Profile, name.Profile())
	if err := locate(&request); err != nil {
		return err
	}
	client, dir, err := app.client()
	if err != nil {
		return err
	}
	if _, err := ensureDaemon(ctx, client, dir); err != nil {
		return err
	}
	browser, err := client.StartBrowser(ctx, request)
	switch {
	case err != nil:
		return err
	case browser.AlreadyRunning:
		return say(browser.Name + " is already running")
	case request.Unpaired:
		return say("started " + browser.Name + ", unpaired; run omw pair")
	}
	return say("started " + browser.Name)
}

// locate fills in what follows from this shell's PATH and display, which the daemon may not share.
func locate(request *protocol.StartBrowser) (err error) {
	if home.GivenToken() != "" {
		return nil // They are another machine's.
	}
	request.Env = map[string]string{}
	for _, name := range launcher.DisplayVariables {
		request.Env[name] = os.Getenv(name)
	}
	request.Executable, err = launcher.Find(request.Browser, request.Executable)
	return err
}

func (app App) stopBrowsers(ctx context.Context, name string) error {
	client, _, err := app.client()
	if err != nil {
		return err
	}
	stopped, err := client.StopBrowsers(ctx, name)
	if err != nil && !errors.Is(err, sdk.ErrNotRunning) {
		return err
	}
	if len(stopped) == 0 {
		return say("no managed browser is running")
	}
	return say("stopped " + strings.Join(stopped, ", "))
}

func (app App) listBrowsers(ctx context.Context) error {
	client, _, err := app.client()
	if err != nil {
		return err
	}
	browsers, err := client.ManagedBrowsers(ctx)
	if err != nil && !errors.Is(err, sdk.ErrNotRunning) {
		return err
	}
	if len(browsers) == 0 {
		return say("no managed browser is running")
	}
	var lines []string
	for _, browser := range browsers {
		state, window := "not connected", "headed"
		if browser.Connected {
			state = "connected"
		}
		if browser.Headless {
			window = "headless"
		}
		lines = append(lines, fmt.Sprintf("%s: %s, %s, pid %d, %s", browser.Name, state, window, browser.PID, browser.Executable))
	}
	return say(lines...)
}
