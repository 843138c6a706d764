package harness

import (
	"context"
	"fmt"
	"sync"
)

var (
	// faulty holds the names of the browsers in which a test causes faults on purpose.
	faulty sync.Map
	// unexpected holds the other faults, from each of the run's daemons.
	unexpected []string
)

// ExpectFaults exempts a browser, by its full name, from the rule that a run logs no fault.
func ExpectFaults(browser string) { faulty.Store(browser, true) }

// collectFaults must be called before the daemon ends, since its log is in memory.
func collectFaults() {
	diagnosis, _ := Client.Diagnosis(context.Background())
	for _, fault := range diagnosis.Faults {
		if _, expected := faulty.Load(fault.Source); !expected {
			unexpected = append(unexpected, fmt.Sprintf("%+v", fault))
		}
	}
}
