// Package history remembers, in memory, the steps that each session did, for omw export.
package history

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/recording"
)

const (
	maxSessions = 256
	// maxSessionBytes and maxBytes bound the steps' arguments.
	maxSessionBytes = 1 << 20
	maxBytes        = 4 << 20
)

// History is safe for concurrent use, and its zero value is ready.
type History struct {
	mu sync.Mutex
	// logs has the session that acted last at its end.
	logs []*log
}

// Done is an action that succeeded.
type Done struct {
	Call      protocol.Call
	TimeoutMs int
	Trace     protocol.Trace
	Result    json.RawMessage
}

// Add notes an action. A closed session's history lasts until its name is used again.
func (h *History) Add(session string, done Done) {
	closes := done.Call.Action.Name == "close_session"
	if !closes && !isRecorded(done.Call) {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	current := newLog(session)
	if i := h.index(session); i >= 0 {
		if closes || !h.logs[i].closed {
			current = h.logs[i]
		}
		h.logs = slices.Delete(h.logs, i, i+1)
	}
	h.logs = append(h.logs, current)
	if current.closed = closes; !closes {
		current.add(done)
	}
	total := 0
	for _, each := range h.logs {
		total += each.bytes
	}
	for total > maxBytes || len(h.logs) > maxSessions {
		// A closed session goes first. An open one keeps the count of what it lost.
		i := slices.IndexFunc(h.logs, func(l *log) bool { return l.closed })
		if i < 0 && len(h.logs) <= maxSessions {
			oldest := h.logs[slices.IndexFunc(h.logs, func(l *log) bool { return len(l.steps) > 0 })]
			total -= oldest.dropFirst()
			continue
		}
		i = max(i, 0)
		total -= h.logs[i].bytes
		h.logs = slices.Delete(h.logs, i, i+1)
	}
}

func (h *History) index(session string) int {
	return slices.IndexFunc(h.logs, func(l *log) bool { return l.session == session })
}

// Export returns a session's recording, or false if it has no steps.
func (h *History) Export(session string) (recording.Recording, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	i := h.index(session)
	if i < 0 || len(h.logs[i].steps) == 0 {
		return recording.Recording{}, false
	}
	exported := recording.Recording{Version: recording.Version}
	namesTab := false
	for _, kept := range h.logs[i].steps {
		step := kept.Rewrite(func(_ protocol.Field, text string) string { return text })
		action, _ := protocol.Lookup(step.Action)
		recording.RenumberTabs(action.Args(), step.Args, func(number int) int {
			namesTab = true
			return number
		})
		exported.Steps = append(exported.Steps, step)
	}
	// Tab numbers are noise unless a step names a tab.
	if !namesTab {
		for j := range exported.Steps {
			exported.Steps[j].OpensTab = 0
		}
	}
	if dropped := h.logs[i].dropped; dropped > 0 {
		exported.Steps[0].Unreplayable = fmt.Sprintf("the %d steps before it no longer fit in the history", dropped)
	}
	return exported, true
}
