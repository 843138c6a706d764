// Package dispatch takes a command from its request to its browser and back.
package dispatch

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/omw-dev/omw/daemon/files"
	"github.com/omw-dev/omw/daemon/history"
	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/daemon/pairing"
	"github.com/omw-dev/omw/daemon/sessions"
	"github.com/omw-dev/omw/protocol"
)

// Dispatcher runs commands. It is safe for concurrent use.
type Dispatcher struct {
	Hub      *link.Hub
	Bindings *sessions.Bindings
	Files    *files.Store
	Parcels  *files.Parcels
	Person   *pairing.Record
	// A command waits for its browser until Grace after the daemon Started or the connection dropped.
	Started time.Time
	Grace   time.Duration

	History history.History
	queues  sessions.Queues
	// filmPaths holds, by session, the path that record was started with.
	filmPaths sync.Map
}

// job is one request on its way.
type job struct {
	*Dispatcher
	id      string
	request protocol.Request
	sender  protocol.Sender
	// requested is the browser that the request names, and browser the one it was routed to.
	requested, browser protocol.BrowserName
	turn               *sessions.Turn
	// orphaned marks a close_session that no client asked for.
	orphaned bool
	// parcels are the files that a remote client has to fetch.
	parcels []protocol.Parcel
}

// NewID returns an id for a command.
func NewID() string { return rand.Text()[:12] }

// Run checks and performs a request. It returns by the request's deadline.
func (d *Dispatcher) Run(ctx context.Context, request protocol.Request, sender protocol.Sender) protocol.Response {
	timeout := cmp.Or(time.Duration(request.TimeoutMs)*time.Millisecond, protocol.DefaultTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("the deadline of %d ms passed", timeout.Milliseconds()))
	defer cancel()
	j := &job{Dispatcher: d, id: NewID(), request: request, sender: sender}
	defer j.dropUploads()
	result, err := j.run(ctx)
	if err != nil {
		return protocol.Response{ID: j.id, Browser: string(j.browser), Error: protocol.AsError(err), Files: j.parcels}
	}
	return protocol.Response{ID: j.id, Browser: string(j.browser), Result: result, Files: j.parcels}
}

func (j *job) run(ctx context.Context) (result json.RawMessage, err error) {
	defer func() {
		if value := recover(); value != nil {
			result, err = nil, j.Hub.Diagnosis.Panicked(value, j.request.Action)
		}
	}()
	call, err := j.check()
	if err != nil {
		return nil, err
	}
	if call.Action.Name == "close_session" {
		return j.closeSession(ctx, call)
	}
	if !call.Action.Overtakes {
		if ctx, j.turn, err = j.queues.Join(ctx, j.request.Session); err != nil {
			return nil, err
		}
		defer j.turn.Leave()
		select {
		case <-j.turn.Ready():
		case <-ctx.Done():
			return nil, link.NotSent(ctx)
		}
	}
	conn, err := j.connect(ctx)
	if err != nil {
		return nil, err
	}
	if err := call.SupportedBy(conn.Name.Family()); err != nil {
		return nil, err
	}
	if call.Steps != nil {
		return j.batch(ctx, conn, call.Steps)
	}
	return j.perform(ctx, conn, j.id, call)
}

func (j *job) check() (call protocol.Call, err error) {
	if err := protocol.CheckSession(j.request.Session); err != nil {
		return call, err
	}
	if j.request.Browser != "" {
		if j.requested, err = protocol.ParseBrowserName(j.request.Browser); err != nil {
			return call, err
		}
	}
	if call, err = protocol.NewCall(j.request.Action, j.request.Args); err != nil {
		return call, err
	}
	return call, j.checkPaths(call)
}

func (j *job) closeSession(ctx context.Context, call protocol.Call) (json.RawMessage, error) {
	session := j.request.Session
	// A request that names the wrong browser must not disturb the queue.
	if _, err := j.route(); errors.Is(err, protocol.ErrSessionBrowser) {
		return nil, err
	}
	defer j.queues.Overtake(session).Leave()
	conn, err := j.connect(ctx)
	if err == nil {
		return j.perform(ctx, conn, j.id, call)
	}
	result := protocol.CloseSessionResult{ClosedTabs: protocol.ClosedTabs{Closed: []int{}, Released: []int{}}}
	if bound := j.Bindings.Browser(session); bound != "" {
		if !errors.Is(err, protocol.ErrBrowserOffline) {
			return nil, err
		}
		result.Note = fmt.Sprintf("%s is not connected: the session's binding was removed, and no tab was closed", bound)
	}
	j.Bindings.Unbind(session)
	j.History.Add(session, history.Done{Call: call})
	return protocol.Marshal(result)
}

func (j *job) batch(ctx context.Context, conn *link.Conn, steps []protocol.Call) (json.RawMessage, error) {
	var results []json.RawMessage
	size := 0
	for i, step := range steps {
		result, err := j.perform(ctx, conn, j.id+"."+strconv.Itoa(i+1), step)
		if size += len(result); size > protocol.MaxResultBytes {
			err = link.ResultTooLarge()
		}
		if err == nil {
			results = appendStep(results, steps, result)
			continue
		}
		failure := protocol.AtStep(err, i, step.Action.Name)
		failure.Results = results
		if i > 0 && failure.Code == protocol.ErrCommandNotSent {
			// That code invites a resend, which would run the earlier steps twice.
			failure.Code, failure.Hint = protocol.ErrOutcomeUnknown, "the earlier steps ran: send only the rest"
		}
		return nil, failure
	}
	return protocol.Marshal(protocol.BatchResult{Results: results})
}

// appendStep adds the result of a batch's next step. Of the pages that its inputs led to, only the last is given.
func appendStep(results []json.RawMessage, steps []protocol.Call, result json.RawMessage) []json.RawMessage {
	var page struct{ Snapshot string }
	if json.Unmarshal(result, &page); page.Snapshot == "" {
		return append(results, result)
	}
	for i, earlier := range results {
		var fields map[string]json.RawMessage
		// A snapshot that a step asked for is kept.
		if _, isPaged := steps[i].Action.Result().Field("nextOffset"); !isPaged && json.Unmarshal(earlier, &fields) == nil && fields["snapshot"] != nil && fields["url"] != nil {
			delete(fields, "snapshot")
			results[i], _ = protocol.Marshal(fields)
		}
	}
	return append(results, result)
}

// perform runs one action, and notes it in the history if it succeeds.
func (j *job) perform(ctx context.Context, conn *link.Conn, id string, call protocol.Call) (json.RawMessage, error) {
	var trace protocol.Trace
	result, err := j.transfer(ctx, conn, call, link.Command{CommandMessage: protocol.CommandMessage{ID: id}, Trace: &trace})
	if err == nil {
		result = j.offerDownload(call, result)
		j.History.Add(j.request.Session, history.Done{Call: call, TimeoutMs: j.request.TimeoutMs, Trace: trace, Result: result})
	}
	return result, err
}

// send binds the session and hands one command to the browser.
func (j *job) send(ctx context.Context, conn *link.Conn, call protocol.Call, command link.Command) (json.RawMessage, error) {
	args, err := protocol.Marshal(call.Args)
	if err != nil {
		return nil, err
	}
	command.Session, command.Allow, command.Orphaned, command.Sender = j.request.Session, j.request.Allow, j.orphaned, j.sender
	command.Action, command.Args, command.Urgent = call.Action.Name, args, call.Action.Overtakes
	if j.turn != nil {
		j.turn.EndIfOvertaken()
	}
	if ctx.Err() != nil {
		return nil, link.NotSent(ctx)
	}
	command.Opens = j.Bindings.Browser(command.Session) == ""
	if call.Action.Name == "close_session" {
		result, err := conn.Do(ctx, command)
		if err != nil {
			return nil, err
		}
		j.Bindings.Unbind(command.Session)
		return result, nil
	}
	if err := j.Bindings.Bind(command.Session, conn.Name); err != nil {
		return nil, err
	}
	result, err := conn.Do(ctx, command)
	if call.Action.Name == "wait" && errors.Is(err, protocol.ErrOutcomeUnknown) && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		// A busy browser can miss the deadline with its own answer, and a wait has no outcome to be unsure of.
		err = protocol.Errorf(protocol.ErrWaitTimeout, "%v", context.Cause(ctx)).WithHint("look at the page, or wait longer")
	}
	return result, err
}
