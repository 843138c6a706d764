package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/omw-dev/omw/daemon/managed"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

func (app App) doctor(ctx context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "config:", dir.ConfigFile())
	client, _, err := app.client()
	if err != nil {
		return err
	}
	status, err := printStatus(ctx, client)
	if errors.Is(err, sdk.ErrMismatch) {
		return fmt.Errorf("%w\nNo browser can connect to this omw. End that process, set OMW_HOME to the directory it uses, or choose another port with OMW_PORT", err)
	} else if err != nil {
		return adviseStart(err)
	}
	running, err := client.ManagedBrowsers(ctx)
	if err != nil {
		return err
	}
	diagnosis, err := client.Diagnosis(ctx)
	// A daemon of an earlier version has no such route, and the status has said to restart it.
	if err != nil && !errors.Is(err, protocol.ErrInvalidRequest) {
		return err
	}
	found := findings{dir, status, running, diagnosis.Disconnected}
	for _, family := range families() {
		for _, advice := range found.explain(protocol.Family(family)) {
			fmt.Fprintln(os.Stderr, "\n"+printable(advice))
		}
	}
	if diagnosis.Refused != "" {
		fmt.Fprintf(os.Stderr, "\nThe daemon refused an extension: %s\n  Check the profile name in its settings.\n", printable(diagnosis.Refused))
	}
	if len(diagnosis.Faults) > 0 {
		fmt.Fprintln(os.Stderr, "\nErrors that omw did not expect. They hold no page text; please include them in a bug report:")
	}
	for _, fault := range diagnosis.Faults {
		fmt.Fprintln(os.Stderr, printable(describeFault(fault)))
	}
	return nil
}

// findings are what the doctor knows of a running daemon.
type findings struct {
	dir          home.Dir
	status       protocol.Status
	managed      []protocol.ManagedBrowser
	disconnected map[protocol.Family]string
}

// explain says why browsers of a family are not connected, each cause with its remedy below it.
func (f findings) explain(family protocol.Family) (advice []string) {
	if slices.ContainsFunc(f.status.Mismatched, func(m protocol.Mismatch) bool { return m.Name.Family() == family }) {
		return nil // The status has said why.
	}
	for _, name := range f.status.Paused {
		if name.Family() == family {
			advice = append(advice, string(name)+" is paused.\n  Press Resume in omw's toolbar popup.")
		}
	}
	for _, browser := range f.managed {
		if name := protocol.BrowserName(browser.Name); name.Family() == family && !browser.Connected {
			folder, _ := managed.Folders(f.dir, name, browser.Executable)
			advice = append(advice, fmt.Sprintf("%s is running, but its extension has not connected.\n  If it was started with --unpaired, run omw pair. Otherwise see %s.",
				name, filepath.Join(folder, "browser.log")))
		}
	}
	connected := slices.ContainsFunc(f.status.Browsers, func(browser protocol.BrowserStatus) bool { return browser.Browser == family })
	if connected || len(advice) > 0 {
		return advice
	}
	cause := "no browser has been paired.\n  To use your own, run omw setup and load the extension as it says. If that asks for a code, run omw pair."
	if drop := f.disconnected[family]; drop != "" {
		cause = "it was, until " + drop + "\n  Open it again, and check that its omw extension is on."
	} else if f.status.Paired {
		cause = "it is closed, its omw extension is missing or off, or it is not the browser that was paired.\n  Open it and check the extension. If that asks for a code, run omw pair."
	}
	if family == protocol.Firefox && f.status.Paired {
		cause += "\n  Firefox removes a temporary add-on when it quits; load it again in about:debugging."
	}
	if installed(family) {
		cause += "\n  For one with a profile of its own, run omw browser start " + string(family) + "."
	} else {
		cause += "\n  omw finds no installed " + family.Title() + " to start by itself; install it, or give omw browser start its path with --executable."
	}
	return []string{family.Title() + " is not connected: " + cause}
}

func describeFault(fault protocol.LoggedFault) string {
	head := fmt.Sprintf("%s, %s: %s", fault.Last.Local().Format(time.DateTime), fault.Source, fault.Kind)
	if fault.During != "" {
		head += " during " + fault.During
	}
	if fault.Count > 1 {
		head += fmt.Sprintf(" (%d times)", fault.Count)
	}
	return "  " + strings.Join(append([]string{head}, fault.Stack...), "\n    at ")
}
