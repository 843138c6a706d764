package dispatch

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/daemon/sessions"
	"github.com/omw-dev/omw/protocol"
)

// connect routes the job, waiting briefly for a browser that is likely on its way back.
func (j *job) connect(ctx context.Context) (*link.Conn, error) {
	for {
		changed := j.Hub.Changed()
		conn, err := j.route()
		if !errors.Is(err, protocol.ErrBrowserOffline) {
			return conn, err
		}
		err = j.explainOffline(err)
		since := j.Hub.DroppedAt(cmp.Or(j.browser, j.requested))
		if since.IsZero() && j.Person.Paired() {
			since = j.Started // Only a person's browser outlives a daemon.
		}
		select {
		case <-changed:
		case <-time.After(time.Until(since.Add(j.Grace))):
			return nil, err
		case <-ctx.Done():
			return nil, err
		}
	}
}

// explainOffline names the cause if the job's browser is there, but is paused or speaks another protocol.
func (j *job) explainOffline(err error) error {
	for _, mismatch := range j.Hub.Mismatches() {
		if j.isFor(mismatch.Name) {
			cause, remedy := mismatch.Explain(protocol.Version, protocol.Number)
			return protocol.Errorf(protocol.ErrBrowserOffline, "%s", cause).WithHint("%s", remedy)
		}
	}
	for _, name := range j.Hub.Paused() {
		if j.isFor(name) {
			return protocol.Errorf(protocol.ErrBrowserOffline, "the person has paused omw in %s", name).
				WithHint("tell them; only they can resume it, in its toolbar popup")
		}
	}
	return err
}

func (j *job) isFor(name protocol.BrowserName) bool {
	asked := j.requested == "" || j.requested == name || j.requested == protocol.BrowserName(name.Family())
	return j.browser == name || j.browser == "" && asked
}

func (j *job) route() (*link.Conn, error) {
	if j.browser = j.Bindings.Browser(j.request.Session); j.browser != "" {
		return j.routeBound()
	}
	conn, err := choose(j.Hub.List(), j.requested, j.Person.Paired())
	if err == nil {
		j.browser = conn.Name
	}
	return conn, err
}

func (j *job) routeBound() (*link.Conn, error) {
	conn := j.Hub.Get(j.browser)
	if j.requested != "" && j.requested != j.browser {
		// A family's name stands for the session's browser, unless it means another one.
		sameFamily := j.requested == protocol.BrowserName(j.browser.Family())
		fullNameOnly := conn != nil && conn.Managed && j.Person.Paired()
		if !sameFamily || fullNameOnly || j.Hub.Get(j.requested) != nil {
			return nil, sessions.BoundElsewhere(j.request.Session, j.browser)
		}
	}
	if conn == nil {
		return nil, protocol.Errorf(protocol.ErrBrowserOffline, "%s, the browser of session %s, is not connected", j.browser, j.request.Session).
			WithHint("open or resume that browser, or free the session with close_session")
	}
	return conn, nil
}

// choose picks the browser of a session that has none.
func choose(connected []*link.Conn, requested protocol.BrowserName, paired bool) (*link.Conn, error) {
	wanted := []protocol.BrowserName{requested}
	if requested == "" {
		wanted = []protocol.BrowserName{protocol.BrowserName(protocol.Chrome), protocol.BrowserName(protocol.Firefox)}
	}
	for _, name := range wanted {
		if i := slices.IndexFunc(connected, func(c *link.Conn) bool { return c.Name == name }); i >= 0 {
			return connected[i], nil
		}
		// A person's closed or paused browser must never be swapped for an empty one.
		candidates := slices.DeleteFunc(slices.Clone(connected), func(c *link.Conn) bool {
			return protocol.BrowserName(c.Name.Family()) != name || c.Managed && paired
		})
		if len(candidates) == 1 {
			return candidates[0], nil
		}
		if len(candidates) > 1 {
			return nil, protocol.Errorf(protocol.ErrInvalidRequest, "several browsers match; name one of: %s", names(candidates))
		}
	}
	return nil, offline(connected, requested, paired)
}

func offline(connected []*link.Conn, requested protocol.BrowserName, paired bool) error {
	message := "no browser is connected"
	switch {
	case requested != "":
		message = string(requested) + " is not connected"
	case len(connected) > 0:
		message = "the paired browser is not connected"
	}
	err := protocol.Errorf(protocol.ErrBrowserOffline, "%s", message)
	switch {
	case len(connected) > 0:
		return err.WithHint("open or resume it, or name one of: %s", names(connected))
	case paired:
		return err.WithHint("open the paired browser, and resume omw in its toolbar popup if it is paused")
	}
	return err.WithHint("pair a browser with omw pair, or run omw browser start %s", cmp.Or(requested.Family(), protocol.Chrome))
}

func names(conns []*link.Conn) string {
	var list []string
	for _, conn := range conns {
		list = append(list, string(conn.Name))
	}
	return strings.Join(list, ", ")
}
