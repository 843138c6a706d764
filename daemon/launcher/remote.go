package launcher

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"
)

// transport carries whole JSON messages to and from a browser.
type transport interface {
	send(ctx context.Context, message []byte) error
	receive() ([]byte, error)
	close()
}

// Remote speaks CDP or WebDriver BiDi, which frame their messages alike. It is safe for concurrent use.
type Remote struct {
	transport transport
	closed    chan struct{}

	mu        sync.Mutex
	lastID    int
	pending   map[int]pendingCall
	listeners map[int]func(Event)
}

type pendingCall struct {
	sessionID string
	answered  chan message
}

// Event is a message that the browser sent unasked.
type Event struct {
	Method    string          `json:"method,omitempty"`
	Params    json.RawMessage `json:"params,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
}

type message struct {
	ID int `json:"id"`
	Event
	Result json.RawMessage `json:"result,omitempty"`
	// Error is an object in CDP. In BiDi it is a code, explained by Message.
	Error   json.RawMessage `json:"error,omitempty"`
	Message string          `json:"message,omitempty"`
}

func newRemote(t transport) *Remote {
	remote := &Remote{transport: t, closed: make(chan struct{}), pending: map[int]pendingCall{}, listeners: map[int]func(Event){}}
	go remote.readAll()
	return remote
}

// Call sends a command and decodes its result. Either of params and result may be nil.
func (r *Remote) Call(ctx context.Context, method string, params, result any) error {
	return r.CallSession(ctx, "", method, params, result)
}

// CallSession is Call for a CDP session from Target.attachToTarget with flatten.
func (r *Remote) CallSession(ctx context.Context, sessionID, method string, params, result any) error {
	if params == nil {
		params = struct{}{}
	}
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	answered := make(chan message, 1)
	id, forget := register(r, r.pending, pendingCall{sessionID, answered})
	defer forget()
	request, err := json.Marshal(message{ID: id, Event: Event{Method: method, Params: encoded, SessionID: sessionID}})
	if err != nil {
		return err
	}
	if err := r.transport.send(ctx, request); err != nil {
		return fmt.Errorf("%s: the browser has exited: %w", method, err)
	}
	select {
	case answer := <-answered:
		if answer.Error != nil {
			return fmt.Errorf("%s: %s %s", method, answer.Error, answer.Message)
		}
		if result == nil {
			return nil
		}
		return json.Unmarshal(answer.Result, result)
	case <-r.closed:
		return fmt.Errorf("%s: the browser has exited", method)
	case <-ctx.Done():
		return fmt.Errorf("%s: %w", method, context.Cause(ctx))
	}
}

// Listen passes every event to handle, in order, until stop is called. Handle must not block or use the Remote.
func (r *Remote) Listen(handle func(Event)) (stop func()) {
	_, stop = register(r, r.listeners, handle)
	return stop
}

func register[T any](r *Remote, table map[int]T, entry T) (id int, forget func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastID++
	id = r.lastID
	table[id] = entry
	return id, func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(table, id)
	}
}

func (r *Remote) readAll() {
	defer close(r.closed)
	for {
		data, err := r.transport.receive()
		if err != nil {
			return
		}
		var incoming message
		if json.Unmarshal(data, &incoming) == nil {
			r.deliver(incoming)
		}
	}
}

func (r *Remote) deliver(incoming message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if call, waits := r.pending[incoming.ID]; waits {
		delete(r.pending, incoming.ID)
		call.answered <- incoming
	} else if incoming.Method != "" {
		if incoming.Method == "Target.detachedFromTarget" {
			r.failDetached(incoming.Params)
		}
		for _, handle := range r.listeners {
			handle(incoming.Event)
		}
	}
}

// failDetached ends the calls of a CDP session that is gone, which Chrome leaves unanswered. It needs the lock.
func (r *Remote) failDetached(params json.RawMessage) {
	var detached struct{ SessionID string }
	if json.Unmarshal(params, &detached) != nil || detached.SessionID == "" {
		return
	}
	for id, call := range r.pending {
		if call.sessionID == detached.SessionID {
			delete(r.pending, id)
			call.answered <- message{Error: json.RawMessage(`"detached"`), Message: "its target has closed"}
		}
	}
}

func (r *Remote) close() {
	r.transport.close()
	<-r.closed
}
