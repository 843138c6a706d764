// Package service has the system start the daemon at login. Every system's part builds everywhere, so all are tested on Linux.
package service

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

// commandTimeout leaves a daemon time to close its managed browsers.
const commandTimeout = 45 * time.Second

// Program is the omw that a service runs, its configuration directory, and its port unless that is the usual one.
type Program struct{ Executable, Home, Port string }

// portSetting formats the port as one system sets a variable.
func (p Program) portSetting(format string) string {
	if p.Port == "" {
		return ""
	}
	return fmt.Sprintf(format, p.Port)
}

// manager is one system's service manager.
type manager interface {
	file() string
	render(Program) []byte
	// reload has the manager look at the file again, and fails if the manager cannot be reached.
	reload(context.Context) error
	// enable makes the service run now and at every login. disable undoes both.
	enable(context.Context) error
	disable(context.Context) error
	// running is false if the service has failed or is stopped.
	running(context.Context) bool
}

// supervisor is a manager whose own child the daemon is.
type supervisor interface {
	start(context.Context) error
	// stop returns once the process is gone.
	stop(context.Context) error
}

// Service is omw's user service, installed or not.
type Service struct{ manager manager }

// Find returns the current user's service.
func Find() (Service, error) {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return Service{}, err
	}
	switch runtime.GOOS {
	case "linux":
		return Service{systemd{userHome}}, nil
	case "darwin":
		return Service{launchd{userHome, "gui/" + strconv.Itoa(os.Getuid())}}, nil
	case "windows":
		local, localErr := os.UserCacheDir()
		account, accountErr := user.Current()
		if err := errors.Join(localErr, accountErr); err != nil {
			return Service{}, err
		}
		return Service{scheduler{filepath.Join(local, protocol.Name), account.Uid}}, nil
	}
	return Service{}, fmt.Errorf("omw has no service for %s", runtime.GOOS)
}

// File is the path of the service's definition.
func (s Service) File() string { return s.manager.file() }

// Runs reports whether the service is installed for exactly this program.
func (s Service) Runs(program Program) bool {
	stored, err := os.ReadFile(s.File())
	return err == nil && bytes.Equal(stored, s.manager.render(program))
}

// Running is false if the service has failed or is stopped.
func (s Service) Running(ctx context.Context) bool { return s.manager.running(ctx) }

// Start has the manager start the daemon, and reports whether it would.
func (s Service) Start(ctx context.Context, program Program) bool {
	parent, supervised := s.manager.(supervisor)
	return supervised && s.Runs(program) && parent.start(ctx) == nil
}

// Enable makes sure that an installed service runs at login, and leaves its daemon alone.
func (s Service) Enable(ctx context.Context) error { return s.manager.enable(ctx) }

// Install defines and starts the service, calling freePort just before the start.
// A failure puts back what was there before, and so does undo after a success.
func (s Service) Install(ctx context.Context, program Program, freePort func() error) (undo func() error, err error) {
	if err := errors.Join(checkPath(program.Executable), checkPath(program.Home)); err != nil {
		return nil, err
	}
	previous, err := os.ReadFile(s.File())
	existed := err == nil
	if !existed && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	restoreFile := func() error {
		if existed {
			return home.WriteFile(s.File(), previous)
		}
		return os.Remove(s.File())
	}
	if err := os.MkdirAll(filepath.Dir(s.File()), 0o700); err != nil {
		return nil, err
	}
	if err := home.WriteFile(s.File(), s.manager.render(program)); err != nil {
		return nil, err
	}
	if err := s.manager.reload(ctx); err != nil {
		return nil, errors.Join(err, restoreFile())
	}
	undo = func() error {
		err := errors.Join(s.manager.disable(ctx), restoreFile(), s.manager.reload(ctx))
		if existed {
			err = errors.Join(err, s.manager.enable(ctx))
		}
		if err != nil {
			return fmt.Errorf("while undoing the installation: %w", err)
		}
		return nil
	}
	if err := s.takeOver(ctx, existed, freePort); err != nil {
		return nil, errors.Join(err, undo())
	}
	return undo, nil
}

func (s Service) takeOver(ctx context.Context, wasInstalled bool, freePort func() error) error {
	if parent, supervised := s.manager.(supervisor); supervised && wasInstalled {
		if err := parent.stop(ctx); err != nil {
			return err
		}
	}
	if err := freePort(); err != nil {
		return err
	}
	return s.manager.enable(ctx)
}

// Uninstall stops and removes the service, and reports whether there was one.
func (s Service) Uninstall(ctx context.Context) (found bool, err error) {
	if _, err := os.Lstat(s.File()); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err := s.manager.disable(ctx); err != nil {
		return true, fmt.Errorf("%w; %s is left in place", err, s.File())
	}
	// systemctl removes a unit file that is a link.
	if err := os.Remove(s.File()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return true, err
	}
	return true, s.manager.reload(ctx)
}

func checkPath(path string) error {
	switch {
	case strings.ContainsAny(path, "\r\n"):
		return fmt.Errorf("a service cannot use %q: the path has a newline", path)
	case strings.ContainsFunc(path, unicode.IsControl):
		return fmt.Errorf("a service cannot use %q: the path has a control character", path)
	case !utf8.ValidString(path):
		return fmt.Errorf("a service cannot use %q: the path is not UTF-8", path)
	}
	return nil
}

// run returns a program's output, or an error that names the command and holds what it said.
func run(ctx context.Context, name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second
	output, err := cmd.CombinedOutput()
	said := strings.TrimSpace(string(output))
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return said, nil
	}
	if said != "" {
		err = fmt.Errorf("%w: %s", err, said)
	}
	return said, fmt.Errorf("%s %s failed: %w", name, strings.Join(args, " "), err)
}

func xmlText(text string) string {
	var escaped strings.Builder
	xml.EscapeText(&escaped, []byte(text))
	return escaped.String()
}
