// Package launcher starts an installed Chrome or Firefox with a profile of its own and the extension loaded.
// The daemon uses it for managed browsers, and tests use its Remote to act as the person.
package launcher

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

const (
	windowWidth, windowHeight = 1280, 800
	// closeTimeout is how long a browser gets to save its profile before it is killed.
	closeTimeout = 10 * time.Second
)

// NoHostVariable is set for every browser launched here. It reaches the native messaging host,
// which then withholds the token, so that a browser launched unpaired stays so.
const NoHostVariable = "OMW_NO_NATIVE_HOST"

// Options say which browser to start, and how.
type Options struct {
	Family protocol.Family
	// Executable is found with Find if empty.
	Executable string
	Headless   bool
	// Dir is an absolute path that gets profile/, extension/ and browser.log.
	Dir       string
	Downloads string
	Extension fs.FS
	// Settings becomes managed.json in the copy of the extension. Nil leaves it unpaired, as in a person's browser.
	Settings *protocol.ManagedSettings
	// Env and Args are added to the browser's environment and command line.
	Env, Args []string
	// Prefs are added to Firefox's user.js, or by dotted name to Chrome's Preferences.
	Prefs map[string]any
}

func (o Options) profileDir() string   { return filepath.Join(o.Dir, "profile") }
func (o Options) extensionDir() string { return filepath.Join(o.Dir, "extension") }
func (o Options) logFile() string      { return filepath.Join(o.Dir, "browser.log") }

// SettingsFile is where Launch writes Settings.
func (o Options) SettingsFile() string { return filepath.Join(o.extensionDir(), "managed.json") }

// Browser is a running browser. The caller must call Close.
type Browser struct {
	PID        int
	Executable string
	// Remote is Chrome's CDP pipe or Firefox's BiDi session.
	Remote      *Remote
	ExtensionID string
	// ExtensionURL is the origin of the extension's pages, with a final slash.
	ExtensionURL string

	options Options
	// killTree ends the browser and every process that it started.
	killTree func()
	exited   chan struct{}
	// quit is the remote method that ends the browser in good order.
	quit string
}

// Launch returns once the extension is loaded. The context bounds only the start.
func Launch(ctx context.Context, options Options) (*Browser, error) {
	executable, err := Find(options.Family, options.Executable)
	if err != nil {
		return nil, err
	}
	if !options.Headless && !HasDisplay(options.Env) {
		return nil, errors.New("there is no display for its window; add --headless")
	}
	if err := prepare(options); err != nil {
		return nil, err
	}
	browser := &Browser{Executable: executable, options: options, exited: make(chan struct{})}
	start := browser.startChrome
	if options.Family == protocol.Firefox {
		start = browser.startFirefox
	}
	if err := start(ctx); err != nil {
		if browser.killTree == nil {
			return nil, err
		}
		browser.Kill()
		return nil, browser.Explain(err)
	}
	return browser, nil
}

func prepare(options Options) error {
	for _, dir := range []string{options.profileDir(), options.Downloads} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	// A snap's folder lies outside the configuration directory, and holds the token too.
	if err := os.WriteFile(filepath.Join(options.Dir, home.PrivateMark), nil, 0o600); err != nil {
		return err
	}
	if options.Family == protocol.Chrome && !holds(options.extensionDir(), options.Extension) {
		if err := forgetWorkers(options.profileDir()); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(options.extensionDir()); err != nil {
		return err
	}
	if err := os.CopyFS(options.extensionDir(), options.Extension); err != nil {
		return fmt.Errorf("cannot unpack the extension: %w", err)
	}
	if options.Settings == nil {
		return nil
	}
	return home.WriteJSON(options.SettingsFile(), options.Settings)
}

// holds reports whether dir has every one of the files, unchanged.
func holds(dir string, files fs.FS) bool {
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		wanted, wantedErr := fs.ReadFile(files, name)
		stored, storedErr := os.ReadFile(filepath.Join(dir, name))
		if !bytes.Equal(wanted, stored) {
			return errors.New("changed")
		}
		return errors.Join(wantedErr, storedErr)
	}) == nil
}

func (b *Browser) command(args []string, env ...string) *exec.Cmd {
	cmd := exec.Command(b.Executable, slices.Concat(args, systemFlags(runtime.GOOS, b.options.Family), b.options.Args, []string{"about:blank"})...)
	cmd.Env = slices.Concat(os.Environ(), []string{NoHostVariable + "=1"}, systemVariables(runtime.GOOS, b.options.Family, b.options.Dir), env, b.options.Env)
	cmd.SysProcAttr = childAttributes()
	return cmd
}

func (b *Browser) spawn(cmd *exec.Cmd) error {
	output, err := os.OpenFile(b.options.logFile(), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	started := make(chan error)
	go func() {
		// Linux sends the parent-death signal when the starting thread ends, so keep that thread.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		var err error
		b.killTree, err = startTree(cmd)
		started <- err
		if err == nil {
			cmd.Wait()
			b.killTree()
			close(b.exited)
		}
	}()
	if err := <-started; err != nil {
		return err
	}
	b.PID = cmd.Process.Pid
	return nil
}

// Done is closed when the browser's process has exited.
func (b *Browser) Done() <-chan struct{} { return b.exited }

// Close asks the browser to quit, kills it if it does not, and returns once it is gone.
func (b *Browser) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	b.Remote.Call(ctx, b.quit, nil, nil)
	select {
	case <-b.exited:
	case <-ctx.Done():
	}
	b.Kill()
}

// Kill ends the browser at once, as a crash would, and returns once it is gone.
func (b *Browser) Kill() {
	select {
	case <-b.exited:
	default:
		b.killTree()
		<-b.exited
	}
	if b.Remote != nil {
		b.Remote.close()
	}
}

// Explain adds the end of the browser's own output to an error.
func (b *Browser) Explain(err error) error {
	const tailBytes = 600
	output, _ := os.ReadFile(b.options.logFile())
	tail := strings.TrimSpace(strings.ToValidUTF8(string(output[max(0, len(output)-tailBytes):]), ""))
	if tail == "" {
		return err
	}
	return fmt.Errorf("%w; %s ends with:\n%s", err, b.options.logFile(), tail)
}
