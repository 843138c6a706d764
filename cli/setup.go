package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/harness"
	"github.com/omw-dev/omw/cli/native"
	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

// setupStep does one part of omw setup, and says what it did even if some of it failed.
type setupStep func(context.Context, harness.Launch) (done []string, err error)

func (app App) setup(flags *pflag.FlagSet) runner {
	choices := strings.Join(harness.Names(), ", ")
	names := flags.StringSlice("harness", nil, "Add omw to the harness of this `name`: "+choices+". Repeatable.")
	return func(ctx context.Context, args []string) error {
		if len(args) > 0 {
			return errUsage
		}
		steps := []setupStep{app.registerHost, app.unpackExtensions}
		if home.GivenToken() != "" {
			steps = nil // The browser is on another machine.
		}
		for _, name := range *names {
			chosen, err := harness.Find(name)
			if err != nil {
				return err
			}
			steps = append(steps, chosen.Install)
		}
		if err := runSetup(ctx, steps); err != nil {
			return err
		}
		if len(*names) == 0 {
			return say("To add omw to an agent, run omw setup --harness NAME: " + choices + ".")
		}
		return say("Restart the harness to load omw.")
	}
}

func (app App) registerHost(_ context.Context, launch harness.Launch) ([]string, error) {
	dir, err := home.Find()
	if err == nil {
		err = native.Register(app.Extension, dir, launch.Executable, launch.Port)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot register omw with every browser, so you may need omw pair: %w", err)
	}
	return []string{"Registered omw with Chrome, Chromium, Edge, Brave and Firefox: the extension pairs by itself."}, nil
}

func (app App) unpackExtensions(context.Context, harness.Launch) ([]string, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	chrome, chromeErr := native.Unpack(app.Extension, dir, protocol.Chrome)
	_, firefoxErr := native.Unpack(app.Extension, dir, protocol.Firefox)
	addOn, addOnErr := native.PackAddOn(app.Extension, dir)
	chromeSnaps, chromeSnapErr := forSnaps(dir, protocol.Chrome, func(within home.Dir) (string, error) {
		return native.Unpack(app.Extension, within, protocol.Chrome)
	})
	firefoxSnaps, firefoxSnapErr := forSnaps(dir, protocol.Firefox, func(within home.Dir) (string, error) {
		return native.PackAddOn(app.Extension, within)
	})
	if err := errors.Join(chromeErr, firefoxErr, addOnErr, chromeSnapErr, firefoxSnapErr); err != nil {
		return nil, fmt.Errorf("cannot unpack the extensions: %w", err)
	}
	return slices.Concat([]string{
		"Load the extension, or reload it if you have it already:",
		"  Chrome: open chrome://extensions, turn on Developer mode, click Load unpacked and choose",
		"    " + chrome,
	}, chromeSnaps, []string{
		"  Firefox, until it quits: open about:debugging#/runtime/this-firefox, click Load Temporary Add-on and choose",
		"    " + addOn,
	}, firefoxSnaps), nil
}

// forSnaps writes a copy for each of a family's browsers that cannot read the configuration directory, and says where.
func forSnaps(dir home.Dir, family protocol.Family, write func(home.Dir) (string, error)) (lines []string, err error) {
	served := map[home.Dir]bool{dir: true}
	for _, executable := range launcher.Installed(family) {
		if within := launcher.Reachable(dir, executable); !served[within] {
			served[within] = true
			path, err := write(within)
			if err != nil {
				return nil, err
			}
			lines = append(lines, "    or, in the snap, which may also need omw pair:", "    "+path)
		}
	}
	return lines, nil
}

// runSetup goes on after a step fails, since the steps do not depend on each other.
func runSetup(ctx context.Context, steps []setupStep) error {
	launch, err := ownLaunch()
	if err != nil {
		return err
	}
	for _, step := range steps {
		done, stepErr := step(ctx, launch)
		if err = errors.Join(err, stepErr); len(done) > 0 {
			err = errors.Join(err, say(done...))
		}
	}
	return err
}

func ownLaunch() (launch harness.Launch, err error) {
	if launch.Executable, err = os.Executable(); err != nil {
		return launch, err
	}
	// A package manager's link on the PATH outlives the versioned file behind it.
	if link, err := exec.LookPath("omw"); err == nil && sameFile(link, launch.Executable) {
		launch.Executable = link
	}
	dir, homeErr := home.Find()
	port, portErr := home.MovedPort()
	launch.Home = string(dir)
	if port != 0 {
		launch.Port = strconv.Itoa(port)
	}
	launch.Passed = slices.DeleteFunc(slices.Clone(launcher.DisplayVariables), func(string) bool { return runtime.GOOS != "linux" })
	if home.GivenToken() != "" {
		launch.Passed = append(launch.Passed, "OMW_TOKEN")
	}
	return launch, errors.Join(homeErr, portErr)
}

func sameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
