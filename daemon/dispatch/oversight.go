package dispatch

import (
	"context"
	"encoding/json"
	"log"
	"time"

	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/protocol"
)

const oversightTimeout = 5 * time.Second

// CloseOrphan ends a session whose process is gone. It reports false if the session's browser has to be waited for.
func (d *Dispatcher) CloseOrphan(ctx context.Context, session string) bool {
	browser := d.Bindings.Browser(session)
	if browser == "" {
		return true
	}
	// A person's browser may only be paused, with the tabs still in it. A managed one that is offline has ended.
	if d.Hub.Get(browser) == nil && d.Person.Paired() && browser.Profile() != protocol.ManagedProfile {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, oversightTimeout)
	defer cancel()
	j := &job{Dispatcher: d, id: NewID(), request: protocol.Request{Session: session, Action: "close_session"}, orphaned: true}
	_, err := j.run(ctx)
	if err != nil {
		log.Printf("cannot clean up session %s: %v", session, err)
	}
	return err == nil
}

// Tabs lists a session's tabs without waiting for its turn.
func (d *Dispatcher) Tabs(ctx context.Context, conn *link.Conn, session string) ([]protocol.TabInfo, error) {
	ctx, cancel := context.WithTimeout(ctx, oversightTimeout)
	defer cancel()
	message := protocol.CommandMessage{ID: NewID(), Session: session, Action: "list_tabs", Args: json.RawMessage("{}"), Oversees: true}
	result, err := conn.Do(ctx, link.Command{CommandMessage: message, Urgent: true})
	if err != nil {
		return nil, err
	}
	var listed protocol.ListTabsResult
	err = json.Unmarshal(result, &listed)
	return listed.Tabs, err
}

// Activity fetches a browser's record of what sessions did.
func (d *Dispatcher) Activity(ctx context.Context, conn *link.Conn) protocol.Activity {
	ctx, cancel := context.WithTimeout(ctx, oversightTimeout)
	defer cancel()
	activity := protocol.Activity{Browser: string(conn.Name), Sessions: []protocol.SessionActivity{}}
	result, err := conn.AskActivity(ctx, NewID())
	if err == nil {
		err = json.Unmarshal(result, &activity)
	}
	if err != nil {
		activity.Error = protocol.AsError(err)
	}
	return activity
}
