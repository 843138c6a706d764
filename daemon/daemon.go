// Package daemon puts the daemon together. Each of its jobs is a package below this one.
package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/omw-dev/omw/daemon/api"
	"github.com/omw-dev/omw/daemon/cdp"
	"github.com/omw-dev/omw/daemon/dispatch"
	"github.com/omw-dev/omw/daemon/files"
	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/daemon/managed"
	"github.com/omw-dev/omw/daemon/pairing"
	"github.com/omw-dev/omw/daemon/sessions"
	"github.com/omw-dev/omw/protocol/home"
)

// Options configure a daemon.
type Options struct {
	Home home.Dir
	// Extension returns the unpacked extension for "chrome" or "firefox".
	Extension func(browser string) (fs.FS, error)
	// ReconnectGrace is how long after the daemon starts, or a connection drops, a command waits for its browser.
	ReconnectGrace time.Duration
	// OrphanGrace is how long after its last process a session is cleaned up. Zero means a minute.
	OrphanGrace time.Duration
	// CDP, if set, is the endpoint that /devtools/browser proxies, as cdp.ParseEndpoint returns it.
	CDP string
}

// drainTimeout bounds how long the last replies may take to go out.
const drainTimeout = 2 * time.Second

// Serve runs a daemon until ctx ends or a client asks it to stop. It closes the listener.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	defer listener.Close()
	release, err := claim(options.Home)
	if err != nil {
		return err
	}
	defer release()
	routes, err := assemble(listener, options)
	if err != nil {
		return err
	}
	routes.CDP = &cdp.Service{Dispatcher: routes.Dispatcher, Endpoint: options.CDP}
	requests, endRequests := context.WithCancelCause(context.Background())
	defer endRequests(nil)
	cleanUp := func(session string) bool { return routes.Dispatcher.CloseOrphan(requests, session) }
	routes.Attendance, err = sessions.OpenAttendance(options.Home.Path("attended.json"), cmp.Or(options.OrphanGrace, time.Minute), cleanUp)
	if err != nil {
		return err
	}
	defer routes.Attendance.Close()
	routes.Shutdown = sync.OnceFunc(func() {
		routes.Browsers.Close()
		release()
		listener.Close()
		endRequests(errors.New("the daemon stopped"))
	})
	server := &http.Server{
		Handler:           routes.Handler(),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}
	defer context.AfterFunc(ctx, routes.Shutdown)()
	err = server.Serve(listener)
	routes.Shutdown()
	draining, done := context.WithTimeout(context.Background(), drainTimeout)
	defer done()
	server.Shutdown(draining)
	server.Close()
	if errors.Is(err, net.ErrClosed) {
		return nil
	}
	return err
}

// claim keeps two daemons on different ports from sharing sessions and browser profiles.
func claim(dir home.Dir) (release func() error, err error) {
	if err := dir.Make(); err != nil {
		return nil, err
	}
	lock := flock.New(dir.Path("daemon.lock"))
	if free, err := lock.TryLock(); err != nil || free {
		return lock.Close, err
	}
	return nil, fmt.Errorf("a daemon already uses %s, on another port or outside this sandbox; set OMW_PORT to its port, or OMW_HOME to another directory", dir)
}

// CheckUnclaimed fails if a daemon uses the directory.
func CheckUnclaimed(dir home.Dir) error {
	release, err := claim(dir)
	if err != nil {
		return err
	}
	return release()
}

func assemble(listener net.Listener, options Options) (*api.Server, error) {
	config, err := options.Home.Load()
	if err != nil {
		return nil, err
	}
	bindings, err := sessions.OpenBindings(options.Home.Path("bindings.json"))
	if err != nil {
		return nil, err
	}
	hub, person := link.NewHub(), pairing.OpenRecord(options.Home.Path("paired"))
	return &api.Server{
		Token: config.Token, Hub: hub, Bindings: bindings, Person: person,
		Browsers: managed.New(options.Home, config.Token, listener.Addr().(*net.TCPAddr).Port, hub, options.Extension),
		Dispatcher: &dispatch.Dispatcher{
			Hub: hub, Bindings: bindings, Person: person, Files: files.NewStore(options.Home), Parcels: files.NewParcels(options.Home),
			Started: time.Now(), Grace: options.ReconnectGrace,
		},
	}, nil
}
