package diagnosis

import (
	"fmt"
	"strings"
	"testing"

	"github.com/omw-dev/omw/protocol"
)

func TestTheLogIsBoundedAndCountsRepeats(t *testing.T) {
	var log Log
	for i := range 100 {
		log.Fault("chrome", protocol.Fault{Kind: fmt.Sprint(i)})
		log.Fault("chrome", protocol.Fault{Kind: strings.Repeat("x", 5000), Stack: make([]string, 500)})
	}
	faults := log.Report().Faults
	last := faults[len(faults)-1]
	if len(faults) != maxFaults || faults[0].Kind != "81" || last.Count != 100 || len(last.Kind) != 200 || len(last.Stack) != maxFrames {
		t.Errorf("%d faults from %q on; the last came %d times, with %d frames", len(faults), faults[0].Kind, last.Count, len(last.Stack))
	}
}

func TestAPanicIsLoggedWithoutItsText(t *testing.T) {
	var log Log
	var answer *protocol.Error
	func() {
		defer func() { answer = log.Panicked(recover(), "click") }()
		explode()
	}()
	logged := fmt.Sprint(log.Report().Faults)
	if answer.Code != protocol.ErrInternal || !strings.Contains(logged, "[diagnosis.explode (diagnosis_test.go:") || strings.Contains(logged, "page text") {
		t.Errorf("answered %v, and logged %s", answer, logged)
	}
}

func explode() { panic("page text") }
