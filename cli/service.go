package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/cli/service"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

func (app App) service(*pflag.FlagSet) runner {
	return func(ctx context.Context, args []string) error {
		switch strings.ToLower(strings.TrimSpace(strings.Join(args, " "))) {
		case "install":
			return app.installService(ctx)
		case "uninstall":
			return uninstallService(ctx)
		}
		return errUsage
	}
}

// ownService returns the user's service, and what it would run if this command installed it.
func ownService(dir home.Dir) (service.Service, service.Program, error) {
	found, findErr := service.Find()
	launch, launchErr := ownLaunch()
	return found, service.Program{Executable: launch.Executable, Home: string(dir), Port: launch.Port}, errors.Join(findErr, launchErr)
}

func (app App) installService(ctx context.Context) error {
	client, dir, err := app.client()
	if err != nil {
		return err
	}
	if _, err := configuredEndpoint(dir, ""); err != nil {
		return err
	}
	found, program, err := ownService(dir)
	if err != nil {
		return err
	}
	status, err := client.Status(ctx)
	wasRunning := err == nil
	if !wasRunning && !errors.Is(err, sdk.ErrNotRunning) {
		return fmt.Errorf("%w; stop that process first, or run omw service uninstall if it is omw's service", err)
	}
	// A needless restart would end the managed browsers.
	if wasRunning && status.Skew() == "" && found.Runs(program) && found.Running(ctx) {
		if err := found.Enable(ctx); err != nil {
			return err
		}
		return say("already installed: " + found.File())
	}
	answered, err := handOver(ctx, client, found, program)
	if err != nil && wasRunning {
		_, restartErr := ensureDaemon(ctx, client, dir)
		err = errors.Join(err, restartErr)
	}
	switch {
	case err != nil:
		return fmt.Errorf("cannot install the service: %w", err)
	case !answered:
		return say("installed "+found.File(), "The daemon has not answered yet; check it with omw status.")
	}
	return say("installed "+found.File(), "The daemon is running, and starts at login.")
}

// handOver installs the service in place of whichever daemon holds the port.
func handOver(ctx context.Context, client *sdk.Client, found service.Service, program service.Program) (answered bool, err error) {
	unlock, err := lockStart(home.Dir(program.Home))
	if err != nil {
		return false, err
	}
	undo, err := found.Install(ctx, program, func() error {
		if err := client.Shutdown(ctx); !errors.Is(err, sdk.ErrNotRunning) {
			return err
		}
		return nil
	})
	unlock()
	if err != nil {
		return false, err
	}
	if answered = awaitService(ctx, client, found); !answered && !found.Running(ctx) {
		return false, errors.Join(errors.New("its daemon did not start; run omw serve to see why"), undo())
	}
	return answered, nil
}

// awaitService gives a service's daemon its time to start, unless the service fails first.
func awaitService(ctx context.Context, client *sdk.Client, found service.Service) bool {
	for range startWindow / time.Second {
		if awaitDaemon(ctx, client, nil, time.Second) {
			return true
		}
		if !found.Running(ctx) {
			break
		}
	}
	return false
}

func uninstallService(ctx context.Context) error {
	found, err := service.Find()
	if err != nil {
		return err
	}
	switch existed, err := found.Uninstall(ctx); {
	case err != nil:
		return err
	case !existed:
		return say("no service is installed")
	}
	return say("removed " + found.File())
}
