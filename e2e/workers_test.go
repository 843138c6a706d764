package e2e

import (
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestStartingAWorkerDoesNotHoldUpAnAction(t *testing.T) {
	a := New(t)
	a.File("/worker.js", `fetch("/told/" + name)`, "Content-Type: text/javascript")
	a.Show(`<button onclick="this.workers = [new Worker('/worker.js', { name: 'own' }), new SharedWorker('/worker.js', 'shared')]">Start</button>`)
	a.Click("button").JSON().Lacks(`"settled"`)
	a.Told("own")
	a.Told("shared")
}
