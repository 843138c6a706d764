package cli

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/daemon"
	"github.com/omw-dev/omw/daemon/cdp"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

const (
	// startWindow allows for a first start under a virus scanner. A daemon that exits is noticed at once.
	startWindow    = 30 * time.Second
	reconnectGrace = 3 * time.Second
)

func (app App) serve(flags *pflag.FlagSet) runner {
	endpoint := flags.String("cdp", "", "Proxy /devtools/browser to the Chrome with remote debugging at this ws:// `URL`.")
	return plain(func(app App, ctx context.Context) error {
		if !flags.Changed("cdp") {
			return app.runDaemon(ctx, "")
		}
		checked, err := cdp.ParseEndpoint(*endpoint)
		if err != nil {
			return fmt.Errorf("--cdp: %w", err)
		}
		return app.runDaemon(ctx, checked)
	})(app, flags)
}

// configuredEndpoint refuses a config.json that no daemon could start with, and returns its CDP endpoint unless given one.
func configuredEndpoint(dir home.Dir, endpoint string) (string, error) {
	config, err := dir.Load()
	if err != nil {
		return "", err
	}
	if config.Address != "" && config.Address != protocol.Address {
		return "", fmt.Errorf("%s names the address %q, but the daemon listens only on 127.0.0.1; to move its port, set OMW_PORT", dir.ConfigFile(), config.Address)
	}
	if endpoint == "" && strings.TrimSpace(config.CDP) != "" {
		if endpoint, err = cdp.ParseEndpoint(config.CDP); err != nil {
			return "", fmt.Errorf("cdp in %s: %w", dir.ConfigFile(), err)
		}
	}
	return endpoint, nil
}

// stopSignals include a terminal that closes, unless under nohup. Windows gives SIGTERM for that, and for a logoff.
func stopSignals() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}

func (app App) runDaemon(ctx context.Context, endpoint string) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	if endpoint, err = configuredEndpoint(dir, endpoint); err != nil {
		return err
	}
	address, err := home.Address()
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(ctx, stopSignals()...)
	defer stop()
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; another daemon or program may hold the port, and OMW_PORT chooses another", err)
	}
	log.Printf("omw %s listens on %s", protocol.Version, address)
	orphanSeconds, _ := strconv.ParseUint(strings.TrimSpace(os.Getenv("OMW_ORPHAN_SECONDS")), 10, 31)
	return daemon.Serve(ctx, listener, daemon.Options{
		Home: dir, Extension: app.Extension, CDP: endpoint,
		ReconnectGrace: reconnectGrace, OrphanGrace: time.Duration(orphanSeconds) * time.Second,
	})
}

func (app App) start(ctx context.Context) error {
	client, dir, err := app.client()
	if err != nil {
		return err
	}
	started, err := ensureDaemon(ctx, client, dir)
	if err != nil {
		return err
	}
	if status, err := client.Status(ctx); err == nil {
		warnOfSkew(status)
	}
	if started {
		return say("started")
	}
	return say("already running")
}

// lockStart makes the second of two starts at once wait, and then find the daemon running.
func lockStart(dir home.Dir) (unlock func() error, err error) {
	if err := dir.Make(); err != nil {
		return nil, err
	}
	lock := flock.New(dir.Path("start.lock"))
	return lock.Close, lock.Lock()
}

// ensureDaemon starts a background daemon unless one answers.
func ensureDaemon(ctx context.Context, client *sdk.Client, dir home.Dir) (started bool, err error) {
	// Asked before the lock too, since a sandbox that hides the daemon also keeps the directory from being written.
	if _, err := client.Status(ctx); !errors.Is(err, sdk.ErrNotRunning) {
		return false, err
	}
	unlock, err := lockStart(dir)
	if err != nil {
		return false, err
	}
	defer unlock()
	if _, err := client.Status(ctx); !errors.Is(err, sdk.ErrNotRunning) {
		return false, err
	}
	// A daemon outside an installed service would keep the port from it at the next login.
	if found, program, err := ownService(dir); err == nil && found.Start(ctx, program) && awaitService(ctx, client, found) {
		return true, nil
	}
	// Before the log is opened, which is the other daemon's.
	if err := daemon.CheckUnclaimed(dir); err != nil {
		return false, err
	}
	logPath := dir.Path("daemon.log")
	exited, err := spawnDaemon(dir, logPath)
	if err != nil {
		return false, err
	}
	if awaitDaemon(ctx, client, exited, startWindow) {
		return true, nil
	}
	output, _ := os.ReadFile(logPath)
	return false, fmt.Errorf("the daemon did not start; %s holds:\n%s", logPath, strings.TrimSpace(string(output)))
}

// awaitDaemon reports whether a daemon that is starting answers in time.
func awaitDaemon(ctx context.Context, client *sdk.Client, exited <-chan struct{}, window time.Duration) bool {
	ctx, cancel := context.WithTimeout(ctx, window)
	defer cancel()
	for {
		if _, err := client.Status(ctx); err == nil {
			return true
		}
		select {
		case <-time.After(5 * time.Millisecond):
		case <-exited:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func spawnDaemon(dir home.Dir, logPath string) (exited <-chan struct{}, err error) {
	executable, err := os.Executable()
	if err != nil {
		return nil, err
	}
	output, err := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd := exec.Command(executable, "serve")
	cmd.Env = append(os.Environ(), "OMW_HOME="+string(dir))
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = string(dir), output, output, detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	done := make(chan struct{})
	go func() {
		cmd.Wait()
		close(done)
	}()
	return done, nil
}

func (app App) stop(ctx context.Context) error {
	client, _, err := app.client()
	if err != nil {
		return err
	}
	return printReply(client.Do(ctx, http.MethodPost, "/shutdown", nil))
}

// printReply prints a reply as the daemon sent it, a refusal too.
func printReply(reply []byte, err error) error {
	if _, writeErr := os.Stdout.Write(reply); err == nil {
		return writeErr
	}
	return err
}
