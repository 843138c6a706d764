package link

import (
	"cmp"
	"log"
	"maps"
	"slices"
	"time"

	"github.com/omw-dev/omw/protocol"
)

// callMemory outlasts the half minute after which a suspended extension tries again.
const callMemory = time.Minute

type sighting struct {
	protocol.Mismatch
	at time.Time
}

// TurnAway remembers an extension of another protocol for as long as it keeps calling, and returns its refusal.
func (h *Hub) TurnAway(mismatch protocol.Mismatch) error {
	cause, remedy := mismatch.Explain(protocol.Version, protocol.Number)
	h.mu.Lock()
	defer h.mu.Unlock()
	// A late call must not blame a browser that has connected since.
	if h.conns[mismatch.Name] == nil {
		if h.mismatched[mismatch.Name].Mismatch != mismatch {
			log.Printf("turned away: %q", cause)
		}
		h.mismatched[mismatch.Name] = sighting{mismatch, time.Now()}
	}
	return protocol.Errorf(protocol.ErrInvalidRequest, "%s", cause).WithHint("%s", remedy)
}

// Mismatches lists the extensions that are being turned away, sorted by name.
func (h *Hub) Mismatches() (list []protocol.Mismatch) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.mismatched, func(_ protocol.BrowserName, seen sighting) bool { return time.Since(seen.at) > callMemory })
	for _, seen := range h.mismatched {
		list = append(list, seen.Mismatch)
	}
	slices.SortFunc(list, func(a, b protocol.Mismatch) int { return cmp.Compare(a.Name, b.Name) })
	return list
}

// NotePaused remembers a browser in which omw is paused, for as long as it keeps calling.
func (h *Hub) NotePaused(name protocol.BrowserName) {
	h.update(func() { h.paused[name] = time.Now() })
}

// Paused lists those browsers, sorted.
func (h *Hub) Paused() []protocol.BrowserName {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.paused, func(_ protocol.BrowserName, at time.Time) bool { return time.Since(at) > callMemory })
	// A late call must not blame a browser that has resumed since.
	return slices.DeleteFunc(slices.Sorted(maps.Keys(h.paused)), func(name protocol.BrowserName) bool { return h.conns[name] != nil })
}
