// Package managed keeps the browsers whose processes the daemon owns.
package managed

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

const startTimeout = 90 * time.Second

// Browsers starts, lists and stops managed browsers. It is safe for concurrent use.
type Browsers struct {
	home      home.Dir
	token     string
	port      int
	hub       *link.Hub
	extension func(browser string) (fs.FS, error)

	mu      sync.Mutex
	running map[protocol.BrowserName]*instance
	closed  bool
}

// instance is one browser, from the request that starts it until its process is gone.
type instance struct {
	name    protocol.BrowserName
	request protocol.StartBrowser
	stop    context.CancelCauseFunc
	// browser is set before ready is closed, and err before gone is.
	ready, gone chan struct{}
	browser     *launcher.Browser
	err         error
}

// New returns an empty set of browsers.
func New(dir home.Dir, token string, port int, hub *link.Hub, extension func(browser string) (fs.FS, error)) *Browsers {
	return &Browsers{home: dir, token: token, port: port, hub: hub, extension: extension, running: map[protocol.BrowserName]*instance{}}
}

// Start returns once the browser has connected or, if unpaired, has loaded the extension.
func (b *Browsers) Start(ctx context.Context, request protocol.StartBrowser) (protocol.ManagedBrowser, error) {
	started, existed, err := b.admit(request)
	if err != nil {
		return protocol.ManagedBrowser{}, err
	}
	select {
	case <-started.ready:
		description := b.describe(started)
		description.AlreadyRunning = existed
		return description, nil
	case <-started.gone:
		return protocol.ManagedBrowser{}, protocol.Errorf(protocol.ErrBrowserError, "cannot start %s: %v", started.name, started.err)
	case <-ctx.Done():
		return protocol.ManagedBrowser{}, context.Cause(ctx)
	}
}

func (b *Browsers) admit(request protocol.StartBrowser) (started *instance, existed bool, err error) {
	name, err := protocol.NewBrowserName(request.Browser, cmp.Or(strings.TrimSpace(request.Profile), protocol.ManagedProfile))
	if err != nil {
		return nil, false, err
	}
	if request.Unpaired && (request.NoScripts || len(request.Allow) > 0) {
		return nil, false, protocol.Errorf(protocol.ErrInvalidRequest, "an unpaired browser takes its permissions from its setup page, not from flags")
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch current := b.running[name]; {
	case b.closed:
		return nil, false, protocol.Errorf(protocol.ErrBusy, "the daemon is stopping")
	case current != nil && (request.Resume || sameOptions(current.request, request)):
		return current, true, nil
	case current != nil:
		return nil, false, protocol.Errorf(protocol.ErrInvalidRequest, "%s is already running with other options", name).
			WithHint("end it first: omw browser stop %s", name)
	case b.hub.Get(name) != nil:
		return nil, false, protocol.Errorf(protocol.ErrInvalidRequest, "another browser is connected as %s", name).
			WithHint("choose another name with --name")
	}
	life, stop := context.WithCancelCause(context.Background())
	started = &instance{name: name, request: request, stop: stop, ready: make(chan struct{}), gone: make(chan struct{})}
	b.running[name] = started
	go b.supervise(life, started)
	return started, false, nil
}

func sameOptions(a, b protocol.StartBrowser) bool {
	return a.Headless == b.Headless && a.NoScripts == b.NoScripts && a.Unpaired == b.Unpaired &&
		a.Executable == b.Executable && slices.Equal(a.Allow, b.Allow)
}

func (b *Browsers) supervise(life context.Context, in *instance) {
	in.err = b.run(life, in)
	in.stop(nil)
	log.Printf("%s ended: %v", in.name, in.err)
	b.hub.Retire(in.name)
	b.mu.Lock()
	delete(b.running, in.name)
	b.mu.Unlock()
	close(in.gone)
}

// run returns why the browser ended.
func (b *Browsers) run(life context.Context, in *instance) error {
	options, err := b.options(in)
	if err != nil {
		return err
	}
	starting, done := context.WithTimeoutCause(life, startTimeout, fmt.Errorf("it was not ready within %v", startTimeout))
	defer done()
	if in.browser, err = launcher.Launch(starting, options); err != nil {
		return err
	}
	defer in.browser.Close()
	for !in.request.Unpaired {
		changed := b.hub.Changed()
		if b.hub.Get(in.name) != nil {
			break
		}
		select {
		case <-changed:
		case <-in.browser.Done():
			return in.browser.Explain(errors.New("it exited before its extension connected"))
		case <-starting.Done():
			return in.browser.Explain(fmt.Errorf("its extension did not connect: %w", context.Cause(starting)))
		}
	}
	close(in.ready)
	select {
	case <-in.browser.Done():
		return errors.New("it exited")
	case <-life.Done():
		return context.Cause(life)
	}
}

func (b *Browsers) options(in *instance) (launcher.Options, error) {
	family, request := in.name.Family(), in.request
	extension, err := b.extension(string(family))
	if err != nil {
		return launcher.Options{}, err
	}
	executable, err := launcher.Find(family, request.Executable)
	if err != nil {
		return launcher.Options{}, err
	}
	options := launcher.Options{Family: family, Executable: executable, Headless: request.Headless, Extension: extension}
	options.Dir, options.Downloads = Folders(b.home, in.name, executable)
	for _, name := range launcher.DisplayVariables {
		if value := request.Env[name]; value != "" {
			options.Env = append(options.Env, name+"="+value)
		}
	}
	if request.Unpaired {
		return options, nil
	}
	// Raw CDP can run scripts, so it goes when they do.
	settings := protocol.ManagedSettings{
		AllowScripts: !request.NoScripts, AllowRawCDP: !request.NoScripts, AllowedSites: append([]string{}, request.Allow...),
	}
	if request.Resume {
		if err := home.ReadJSON(options.SettingsFile(), &settings); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return launcher.Options{}, err
		}
	}
	settings.Token, settings.Port, settings.Profile, settings.Headless = b.token, b.port, in.name.Profile(), request.Headless
	options.Settings = &settings
	return options, nil
}

// Folders are where a managed browser keeps its profile and its log, and where it saves downloads.
func Folders(dir home.Dir, name protocol.BrowserName, executable string) (own, downloads string) {
	within := launcher.Reachable(dir, executable)
	return within.Path("browsers", string(name.Family())+"-"+name.Profile()), within.Path("artifacts", "downloads")
}

func (b *Browsers) describe(in *instance) protocol.ManagedBrowser {
	return protocol.ManagedBrowser{
		Name: string(in.name), PID: in.browser.PID, Executable: in.browser.Executable,
		Headless: in.request.Headless, Connected: b.hub.Get(in.name) != nil,
	}
}

func (b *Browsers) instances() []*instance {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.SortedFunc(maps.Values(b.running), func(x, y *instance) int { return cmp.Compare(x.name, y.name) })
}

// List describes the browsers that have finished starting.
func (b *Browsers) List() []protocol.ManagedBrowser {
	list := []protocol.ManagedBrowser{}
	for _, in := range b.instances() {
		select {
		case <-in.ready:
			list = append(list, b.describe(in))
		default:
		}
	}
	return list
}

// Stop ends the browser of a full name, those of a family, or all if which is empty.
// It returns their names once their processes are gone.
func (b *Browsers) Stop(which string) ([]protocol.BrowserName, error) {
	chosen := b.instances()
	if which != "" {
		name, err := protocol.ParseBrowserName(which)
		if err != nil {
			return nil, err
		}
		chosen = slices.DeleteFunc(chosen, func(in *instance) bool {
			return in.name != name && protocol.BrowserName(in.name.Family()) != name
		})
		if len(chosen) == 0 {
			return nil, protocol.Errorf(protocol.ErrInvalidRequest, "no managed browser runs as %s", name).WithHint("omw browser list shows them")
		}
	}
	stopped := []protocol.BrowserName{}
	for _, in := range chosen {
		in.stop(errors.New("it was stopped"))
	}
	for _, in := range chosen {
		<-in.gone
		stopped = append(stopped, in.name)
	}
	return stopped, nil
}

// Close stops every browser, and refuses to start more.
func (b *Browsers) Close() {
	b.mu.Lock()
	b.closed = true
	b.mu.Unlock()
	b.Stop("")
}
