// Package link holds the WebSocket connections to the extensions.
package link

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/omw-dev/omw/daemon/diagnosis"
	"github.com/omw-dev/omw/daemon/files"
	"github.com/omw-dev/omw/protocol"
)

const (
	// MaxInFlight is how many commands one browser runs at once.
	MaxInFlight = 128
	// maxMessageBytes leaves room for the envelope around the largest result.
	maxMessageBytes = protocol.MaxResultBytes + 1024
)

// Info is what an extension says of itself when it connects.
type Info struct {
	Name    protocol.BrowserName
	Version string
	Managed bool
}

// Conn matches commands to replies on one socket. It is safe for concurrent use.
type Conn struct {
	Info
	socket    *websocket.Conn
	diagnosis *diagnosis.Log
	// commands is unbuffered, so a command that was not taken from it was surely not sent.
	commands chan outgoing
	// notices are cancellations and pongs. They go out ahead of commands.
	notices chan []byte
	closed  chan struct{}

	mu      sync.Mutex
	pending map[string]*exchange
}

// Command is a message to send, and what to do with the answer.
type Command struct {
	protocol.CommandMessage
	// Uploads become the message's files.
	Uploads []files.Upload
	// Sink receives the chunks of the file that the command produces, if any.
	Sink io.Writer
	// Trace, if set, receives the trace of a command that succeeds.
	Trace *protocol.Trace
	// Urgent exempts from MaxInFlight a command that may be what frees the others.
	Urgent bool
}

type exchange struct {
	sink io.Writer
	done chan outcome
}

type outcome struct {
	result json.RawMessage
	trace  *protocol.Trace
	err    error
}

func (o outcome) deliver(command Command) (json.RawMessage, error) {
	if o.trace != nil && command.Trace != nil {
		*command.Trace = *o.trace
	}
	return o.result, o.err
}

// incoming has the fields of every message that an extension sends.
type incoming struct {
	protocol.ReplyMessage
	Data  []byte         `json:"data"`
	Fault protocol.Fault `json:"fault"`
}

func newConn(info Info, socket *websocket.Conn, log *diagnosis.Log) *Conn {
	// An oversized result must fail its own command, not the socket; read applies the limit.
	socket.SetReadLimit(-1)
	return &Conn{
		Info: info, socket: socket, diagnosis: log,
		commands: make(chan outgoing), notices: make(chan []byte, 4*MaxInFlight),
		closed: make(chan struct{}), pending: map[string]*exchange{},
	}
}

// Do sends a command at most once and waits for its reply until ctx ends.
func (c *Conn) Do(ctx context.Context, command Command) (json.RawMessage, error) {
	command.Type = "command"
	if deadline, ok := ctx.Deadline(); ok {
		command.TimeoutMs = max(1, int(time.Until(deadline).Milliseconds()))
	}
	return c.roundTrip(ctx, command, command.CommandMessage)
}

// AskCDP is Do for a request on behalf of a CDP client.
func (c *Conn) AskCDP(ctx context.Context, message protocol.CDPMessage) (json.RawMessage, error) {
	message.Type = "cdp"
	return c.roundTrip(ctx, Command{CommandMessage: protocol.CommandMessage{ID: message.ID, Action: "the CDP request"}}, message)
}

// AskActivity is Do for the browser's record of what sessions did.
func (c *Conn) AskActivity(ctx context.Context, id string) (json.RawMessage, error) {
	command := Command{CommandMessage: protocol.CommandMessage{ID: id, Action: "the request for the record"}, Urgent: true}
	return c.roundTrip(ctx, command, protocol.ActivityMessage{Type: "activity", ID: id})
}

func (c *Conn) roundTrip(ctx context.Context, command Command, message any) (json.RawMessage, error) {
	frame, err := protocol.Marshal(message)
	if err != nil {
		return nil, err
	}
	done, err := c.expect(command)
	if err != nil {
		return nil, err
	}
	defer c.forget(command.ID)
	if ctx.Err() != nil {
		return nil, NotSent(ctx)
	}
	select {
	case c.commands <- outgoing{frame, command.ID, command.Uploads}:
	case <-ctx.Done():
		return nil, NotSent(ctx)
	case <-c.closed:
		return nil, protocol.Errorf(protocol.ErrBrowserOffline, "%s disconnected before the command was sent", c.Name)
	}
	var cause error
	select {
	case answer := <-done:
		return answer.deliver(command)
	case <-ctx.Done():
		c.Cancel(command.ID)
		cause = context.Cause(ctx)
	case <-c.closed:
		cause = fmt.Errorf("%s disconnected", c.Name)
	}
	select {
	case answer := <-done:
		return answer.deliver(command)
	default:
		return nil, protocol.Errorf(protocol.ErrOutcomeUnknown, "%s was sent, but %v before it answered", command.Action, cause).
			WithHint("it may have run: look at the page before you repeat it")
	}
}

// NotSent is the error of a command whose context ended before it left the daemon.
func NotSent(ctx context.Context) error {
	return protocol.Errorf(protocol.ErrCommandNotSent, "%v before the command was sent", context.Cause(ctx)).
		WithHint("nothing ran: it is safe to send it again")
}

func (c *Conn) expect(command Command) (<-chan outcome, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.pending) >= MaxInFlight && !command.Urgent {
		return nil, protocol.Errorf(protocol.ErrBusy, "%s already runs %d commands", c.Name, MaxInFlight).
			WithHint("send it again when one has ended")
	}
	done := make(chan outcome, 1)
	c.pending[command.ID] = &exchange{sink: command.Sink, done: done}
	return done, nil
}

func (c *Conn) forget(id string) *exchange {
	c.mu.Lock()
	defer c.mu.Unlock()
	waiting := c.pending[id]
	delete(c.pending, id)
	return waiting
}

func (c *Conn) finish(id string, answer outcome) {
	if waiting := c.forget(id); waiting != nil {
		waiting.done <- answer
	}
}

// Cancel tells the extension to end what a message began.
func (c *Conn) Cancel(id string) { c.notify(protocol.CancelMessage{Type: "cancel", ID: id}) }

// notify drops the notice if the extension has long stopped reading.
func (c *Conn) notify(message any) {
	frame, _ := protocol.Marshal(message)
	select {
	case c.notices <- frame:
	default:
	}
}

// run serves the socket until it drops or ctx ends, and returns the reason.
func (c *Conn) run(ctx context.Context) error {
	ctx, stop := context.WithCancel(ctx)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer stop()
	defer c.socket.CloseNow()
	writer.Go(func() {
		defer stop()
		c.writeAll(ctx)
	})
	for {
		if err := c.read(ctx); err != nil {
			return err
		}
	}
}

func (c *Conn) read(ctx context.Context) error {
	_, reader, err := c.socket.Reader(ctx)
	if err != nil {
		return err
	}
	frame, err := io.ReadAll(io.LimitReader(reader, maxMessageBytes+1))
	if err != nil {
		return err
	}
	if len(frame) > maxMessageBytes {
		c.finish(leadingID(frame), outcome{err: ResultTooLarge()})
		_, err := io.Copy(io.Discard, reader)
		return err
	}
	var message incoming
	if err := json.Unmarshal(frame, &message); err != nil {
		c.finish(leadingID(frame), outcome{err: protocol.Errorf(protocol.ErrBrowserError, "the extension's answer is malformed: %v", err)})
		return nil
	}
	switch message.Type {
	case "ping":
		c.notify(protocol.PongMessage{Type: "pong"})
	case "fault":
		c.diagnosis.Fault(string(c.Name), message.Fault)
	case "chunk":
		c.store(message.ID, message.Data)
	case "reply":
		c.finish(message.ID, outcomeOf(message.ReplyMessage))
	}
	return nil
}

// ResultTooLarge is the error of a result past the limit.
func ResultTooLarge() *protocol.Error {
	return protocol.Errorf(protocol.ErrResultTooLarge, "the result is larger than %d MiB", protocol.MaxResultBytes>>20).
		WithHint("the action ran: ask for less of its output")
}

func outcomeOf(reply protocol.ReplyMessage) outcome {
	switch {
	case reply.Error != nil:
		return outcome{err: reply.Error}
	case !bytes.HasPrefix(reply.Result, []byte("{")):
		return outcome{err: protocol.Errorf(protocol.ErrBrowserError, "the extension answered with neither a result nor an error")}
	}
	return outcome{result: reply.Result, trace: reply.Trace}
}

func (c *Conn) store(id string, data []byte) {
	c.mu.Lock()
	waiting := c.pending[id]
	c.mu.Unlock()
	if waiting == nil || waiting.sink == nil {
		return
	}
	if _, err := waiting.sink.Write(data); err != nil {
		c.Cancel(id)
		c.finish(id, outcome{err: err})
	}
}

// leadingID reads the id of a message whose rest cannot be decoded.
func leadingID(frame []byte) string {
	decoder := json.NewDecoder(bytes.NewReader(frame[:min(len(frame), 1024)]))
	_, err := decoder.Token()
	for err == nil {
		key, keyErr := decoder.Token()
		var value any
		err = errors.Join(keyErr, decoder.Decode(&value))
		if id, ok := value.(string); ok && key == "id" {
			return id
		}
	}
	return ""
}
