// Package diagnosis remembers, in memory, what omw doctor reports: faults, and why browsers are not connected.
package diagnosis

import (
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/omw-dev/omw/protocol"
)

const (
	maxFaults = 20
	maxFrames = 8
)

// Log is safe for concurrent use, and its zero value is ready.
type Log struct {
	mu           sync.Mutex
	faults       []protocol.LoggedFault
	disconnected map[protocol.Family]string
	refused      string
}

// Fault notes an error that nothing expected. The source is a browser's name, or "daemon".
func (l *Log) Fault(source string, fault protocol.Fault) {
	logged := protocol.LoggedFault{Source: source, Last: time.Now(), Count: 1}
	logged.Kind, logged.During = clip(fault.Kind), clip(fault.During)
	for _, frame := range fault.Stack[:min(len(fault.Stack), maxFrames)] {
		logged.Stack = append(logged.Stack, clip(frame))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults = slices.DeleteFunc(l.faults, func(old protocol.LoggedFault) bool {
		same := old.Source == source && old.Kind == logged.Kind && old.During == logged.During && slices.Equal(old.Stack, logged.Stack)
		if same {
			logged.Count += old.Count
		}
		return same
	})
	l.faults = append(l.faults[max(0, len(l.faults)-maxFaults+1):], logged)
}

func clip(text string) string { return fmt.Sprintf("%.200s", text) }

// Connected notes that a browser has arrived.
func (l *Log) Connected(name protocol.BrowserName, version string) {
	log.Printf("%s connected (%.40q)", name, version)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refused = ""
}

// Disconnected notes that a browser has left.
func (l *Log) Disconnected(name protocol.BrowserName, cause error) {
	event := fmt.Sprintf("%s disconnected: %v", name, cause)
	log.Print(event)
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.disconnected == nil {
		l.disconnected = map[protocol.Family]string{}
	}
	l.disconnected[name.Family()] = event
}

// Refused notes that an extension was not let in.
func (l *Log) Refused(cause error) {
	log.Printf("refused an extension: %v", cause)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refused = cause.Error()
}

// Report returns a copy of what is known.
func (l *Log) Report() protocol.Diagnosis {
	l.mu.Lock()
	defer l.mu.Unlock()
	report := protocol.Diagnosis{Faults: append([]protocol.LoggedFault{}, l.faults...), Disconnected: map[protocol.Family]string{}, Refused: l.refused}
	maps.Copy(report.Disconnected, l.disconnected)
	return report
}
