package e2e

import (
	"os"
	"slices"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "-test.list") {
		os.Exit(m.Run())
	}
	exempt := map[protocol.Code]string{}
	if Firefox {
		exempt[protocol.ErrDebuggerUnavailable] = "omw uses no debugger in Firefox"
	}
	os.Exit(Main(m, exempt))
}
