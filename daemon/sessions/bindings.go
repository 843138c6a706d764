// Package sessions keeps each session's browser, and the order of its commands.
package sessions

import (
	"errors"
	"io/fs"
	"log"
	"maps"
	"slices"
	"sync"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

// MaxPerBrowser is how many sessions one browser holds.
const MaxPerBrowser = 128

// Bindings maps sessions to browsers, and stores every change. It is safe for concurrent use.
type Bindings struct {
	path  string
	mu    sync.Mutex
	bound map[string]protocol.BrowserName
}

// OpenBindings reads the file at path, if there is one.
func OpenBindings(path string) (*Bindings, error) {
	var stored map[string]string
	if err := home.ReadJSON(path, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	bound := map[string]protocol.BrowserName{}
	for session, text := range stored {
		name, err := protocol.ParseBrowserName(text)
		if err != nil {
			return nil, home.Damaged(path, errors.New(protocol.AsError(err).Message))
		}
		bound[session] = name
	}
	return &Bindings{path: path, bound: bound}, nil
}

// Browser returns the session's browser, or "" if it has none.
func (b *Bindings) Browser(session string) protocol.BrowserName {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bound[session]
}

// All returns every session's browser.
func (b *Bindings) All() map[string]protocol.BrowserName {
	b.mu.Lock()
	defer b.mu.Unlock()
	return maps.Clone(b.bound)
}

// Sessions lists the sessions bound to a browser, sorted.
func (b *Bindings) Sessions(browser protocol.BrowserName) []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.sessions(browser)
}

func (b *Bindings) sessions(browser protocol.BrowserName) []string {
	found := []string{}
	for session, name := range b.bound {
		if name == browser {
			found = append(found, session)
		}
	}
	slices.Sort(found)
	return found
}

// Bind ties a session to a browser, unless it is tied to another.
func (b *Bindings) Bind(session string, browser protocol.BrowserName) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch current := b.bound[session]; {
	case current == browser:
		return nil
	case current != "":
		return BoundElsewhere(session, current)
	case len(b.sessions(browser)) >= MaxPerBrowser:
		return protocol.Errorf(protocol.ErrBusy, "%s already has %d sessions", browser, MaxPerBrowser).
			WithHint("omw status lists them; end one with close_session")
	}
	next := maps.Clone(b.bound)
	next[session] = browser
	if err := home.WriteJSON(b.path, next); err != nil {
		return protocol.Errorf(protocol.ErrInternal, "cannot store the session's browser: %v", err).
			WithHint("nothing ran: check that the disk has room and the folder can be written to")
	}
	b.bound = next
	return nil
}

// Unbind forgets a session. Its tabs are closed by now, so a full disk only leaves the file behind until the next change.
func (b *Bindings) Unbind(session string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bound[session] == "" {
		return
	}
	delete(b.bound, session)
	if err := home.WriteJSON(b.path, b.bound); err != nil {
		log.Printf("cannot store that session %s has ended: %v", session, err)
	}
}

// Move ties a browser's sessions to its new name.
func (b *Bindings) Move(from, to protocol.BrowserName) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, session := range b.sessions(from) {
		b.bound[session] = to
	}
	if err := home.WriteJSON(b.path, b.bound); err != nil {
		log.Printf("cannot store that %s is now %s: %v", from, to, err)
	}
}

// BoundElsewhere is the error of a command that names another browser than its session's.
func BoundElsewhere(session string, browser protocol.BrowserName) error {
	return protocol.Errorf(protocol.ErrSessionBrowser, "session %s is bound to %s", session, browser).
		WithHint("use another session name, or end this one with close_session")
}
