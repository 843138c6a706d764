// Package harness runs the built omw against a real browser, for the tests in e2e.
//
//	a := Open(t, `<button onclick="note('paid')">Pay</button>`)
//	a.Click(a.Snapshot().Ref(`button "Pay"`))
//	a.Saw("paid")
//
// Open and New make a test parallel. NewPerson does not, so such a test has the daemon to itself.
package harness

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

// Patience bounds every wait for something that must happen. Only a failing test waits this long.
const Patience = 30 * time.Second

// The browser under test.
var (
	Family  = protocol.Family(os.Getenv("OMW_E2E_BROWSER"))
	Chrome  = Family == protocol.Chrome
	Firefox = Family == protocol.Firefox
	Headed  = os.Getenv("OMW_E2E_HEADED") == "1"
)

// Set by Main.
var (
	// Home is the daemon's configuration directory.
	Home   home.Dir
	Client *sdk.Client
)

var (
	binary = os.Getenv("OMW_E2E_BINARY")
	// startShared starts the managed browser that the parallel tests share.
	startShared func() error
)

// Main runs the tests between the start and the end of a daemon, and returns the exit status.
// A run fails if omw logged a fault. Unless exempt is nil, a full run also fails if it missed an action, or an error code that is not exempt.
func Main(m *testing.M, exempt map[protocol.Code]string) int {
	flag.Set("test.parallel", "3")
	flag.Parse()
	stop, err := setUp()
	defer stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "e2e:", err)
		return 1
	}
	status := m.Run()
	if collectFaults(); len(unexpected) > 0 {
		fmt.Fprintln(os.Stderr, "FAIL: omw logged faults:\n"+strings.Join(unexpected, "\n"))
		return 1
	}
	if missed := exercised.missed(exempt); exempt != nil && isFullRun() && len(missed) > 0 {
		fmt.Fprintln(os.Stderr, "FAIL: no test exercised", strings.Join(missed, ", "))
		return 1
	}
	return status
}

func isFullRun() bool {
	for _, filter := range []string{"test.run", "test.skip", "test.list"} {
		if flag.Lookup(filter).Value.String() != "" {
			return false
		}
	}
	return true
}

func setUp() (stop func(), err error) {
	var undo []func()
	stop = func() {
		for i := len(undo) - 1; i >= 0; i-- {
			undo[i]()
		}
	}
	if binary == "" || !Chrome && !Firefox {
		return stop, errors.New("run these tests with tools/bazel test //e2e:all, or set the variables in docs/development.md")
	}
	root, err := os.MkdirTemp("", "omw-e2e")
	if err != nil {
		return stop, err
	}
	undo = append(undo, func() { os.RemoveAll(root) })
	Home = home.Dir(filepath.Join(root, "omw"))
	os.Setenv("HOME", root)
	os.Setenv("OMW_HOME", string(Home))
	os.Setenv("OMW_ORPHAN_SECONDS", "2")
	for _, name := range []string{"DISPLAY", "WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "OMW_SESSION", "OMW_PORT", "OMW_TOKEN"} {
		os.Unsetenv(name)
	}
	if Headed {
		stopDisplay, err := startDisplay()
		if err != nil {
			return stop, err
		}
		undo = append(undo, stopDisplay)
	}
	if err := startDaemon(); err != nil {
		return stop, err
	}
	undo = append(undo, func() { run("stop") })
	Client, err = sdk.New(sdk.Options{Home: Home})
	return stop, err
}

func startDaemon() error {
	startShared = sync.OnceValue(func() error {
		_, err := run(browserStart(Family)...)
		return err
	})
	_, err := run("start")
	return err
}

func browserStart(family protocol.Family, flags ...string) []string {
	if !Headed || family != Family {
		flags = append(flags, "--headless")
	}
	return append([]string{"browser", "start", string(family)}, flags...)
}

// Command prepares a run of omw, for a test that needs its pipes.
func Command(args ...string) *exec.Cmd { return exec.Command(binary, args...) }

func run(args ...string) (string, error) {
	var stderr strings.Builder
	cmd := Command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("omw %s: %w\n%s", strings.Join(args, " "), err, &stderr)
	}
	return string(output), err
}

// CLI runs omw, which must succeed, and returns what it printed.
func CLI(t *testing.T, args ...string) Text {
	t.Helper()
	output, err := run(args...)
	Must(t, err)
	return Text{t, "omw " + strings.Join(args, " "), output}
}

// StartBrowser starts one more managed browser until the test ends, and returns its full name.
func StartBrowser(t *testing.T, family protocol.Family, profile string, flags ...string) string {
	t.Helper()
	name := string(family) + ":" + profile
	CLI(t, browserStart(family, append(flags, "--name", profile)...)...)
	t.Cleanup(func() { run("browser", "stop", name) })
	return name
}

// RestartDaemon ends the managed browsers too, so a parallel test must not call it.
func RestartDaemon(t *testing.T) {
	t.Helper()
	WithoutDaemon(t, func() {})
}

// WithoutDaemon is RestartDaemon, with work to do while the port is free.
func WithoutDaemon(t *testing.T, work func()) {
	t.Helper()
	collectFaults()
	CLI(t, "stop")
	defer func() { Must(t, startDaemon()) }()
	work()
}

// DaemonPID is the process id of the suite's daemon.
func DaemonPID(t *testing.T) int {
	t.Helper()
	status, err := Client.Status(t.Context())
	Must(t, err)
	return status.PID
}

// KillDaemon ends the daemon with no chance to tidy up, and starts another.
func KillDaemon(t *testing.T) {
	t.Helper()
	process, err := os.FindProcess(DaemonPID(t))
	Must(t, err)
	collectFaults()
	Must(t, process.Kill())
	Until(t, "the daemon's port is free", func() bool {
		listener, err := net.Listen("tcp", protocol.Address)
		return err == nil && listener.Close() == nil
	})
	Must(t, startDaemon())
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Until waits for a state that sends no event to the test.
func Until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.Now().Add(Patience)
	for poll := time.Tick(25 * time.Millisecond); !holds(); <-poll {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
