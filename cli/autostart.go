package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

// sendStarting sends an action, first starting the daemon and a managed browser if they are missing.
// It tries again only after an error that proves the action never left the daemon.
func sendStarting(ctx context.Context, session sdk.Session, dir home.Dir, call protocol.Call, tell func(notice string)) (protocol.Response, error) {
	send := func() (protocol.Response, error) {
		return session.Send(ctx, call.Action.Name, call.Args)
	}
	response, err := send()
	if errors.Is(err, sdk.ErrNotRunning) {
		if err := startUnasked(ctx, session.Client, dir, err); err != nil {
			return response, err
		}
		response, err = send()
	}
	if failure := response.Error; failure == nil || failure.Code != protocol.ErrBrowserOffline || failure.Step > 1 {
		return response, err
	}
	status, statusErr := session.Client.Status(ctx)
	if statusErr != nil || status.Paired {
		return response, err
	}
	request, ok := browserToStart(response.Browser, session.Browser)
	if !ok {
		return response, err
	}
	if err := locate(&request); err != nil {
		return response, err
	}
	browser, err := session.Client.StartBrowser(ctx, request)
	if err != nil {
		return protocol.Response{}, err
	}
	if !browser.AlreadyRunning {
		window := ""
		if browser.Headless {
			window = ", headless since there is no display"
		}
		tell("started " + browser.Name + ", a browser with a profile of its own" + window + "; to use yours, run omw pair")
	}
	return send()
}

// startUnasked starts the daemon whose absence a client has met. One at the end of a forwarded port is not this machine's to start.
func startUnasked(ctx context.Context, client *sdk.Client, dir home.Dir, absence error) error {
	if home.GivenToken() != "" {
		return adviseStart(absence)
	}
	_, err := ensureDaemon(ctx, client, dir)
	return err
}

// browserToStart picks the session's browser, else the one asked for, else an installed one.
func browserToStart(bound, requested string) (request protocol.StartBrowser, ok bool) {
	fallback := protocol.Chrome
	if !installed(protocol.Chrome) && installed(protocol.Firefox) {
		fallback = protocol.Firefox
	}
	name, err := protocol.ParseBrowserName(cmp.Or(bound, requested, string(fallback)))
	// A mistyped profile name must not make a new profile.
	if err != nil || bound == "" && name.Profile() != "" && name.Profile() != protocol.ManagedProfile {
		return request, false
	}
	return protocol.StartBrowser{Browser: name.Family(), Profile: name.Profile(), Headless: !launcher.HasDisplay(nil), Resume: true}, true
}

func installed(family protocol.Family) bool {
	_, err := launcher.Find(family, "")
	return err == nil
}
