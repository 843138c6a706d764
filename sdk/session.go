package sdk

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"time"

	"github.com/omw-dev/omw/protocol"
)

const replyMargin = 500 * time.Millisecond

// Session sends actions under one session name. It is a plain value: copy it to vary a field.
type Session struct {
	Client *Client
	Name   string
	// Browser is "chrome", "firefox" or a full name such as "chrome:work". If empty, the daemon chooses.
	Browser string
	// Allow narrows the session to these sites.
	Allow []string
	// Timeout limits each command, as does the context's deadline. With neither, the limit is 30 seconds.
	Timeout time.Duration
	// Sender names the program to the person, in the extension's questions and its record.
	Sender protocol.Sender
}

// Session returns a session with default settings.
func (c *Client) Session(name string) Session { return Session{Client: c, Name: name} }

// Send runs an action and returns the whole reply. If the action fails, err is the reply's Error.
// Args is one of protocol's argument types, anything else that encodes as a JSON object, or nil.
func (s Session) Send(ctx context.Context, action string, args any) (protocol.Response, error) {
	var response protocol.Response
	encoded, err := protocol.Marshal(args)
	if err != nil {
		return response, err
	}
	reply, err := s.Client.Command(ctx, s.Sender, protocol.Request{
		Session: s.Name, Action: action, Args: encoded, Browser: s.Browser, Allow: s.Allow,
		TimeoutMs: int((s.timeout(ctx) + time.Millisecond - 1).Milliseconds()),
	})
	if decodeErr := json.Unmarshal(reply, &response); err == nil {
		err = decodeErr
	}
	return response, err
}

// Command is Do for an action. With OMW_TOKEN set, the files that the action takes or makes travel as bytes.
func (c *Client) Command(ctx context.Context, sender protocol.Sender, request protocol.Request) ([]byte, error) {
	if c.inbox != "" {
		return c.commandRemotely(ctx, commandPath(sender), request)
	}
	return c.Do(ctx, http.MethodPost, commandPath(sender), request)
}

func commandPath(sender protocol.Sender) string {
	return (&url.URL{Path: "/command", RawQuery: sender.Query().Encode()}).String()
}

// timeout ends a little before the context does, so that the daemon's account of what happened still arrives.
func (s Session) timeout(ctx context.Context) time.Duration {
	deadline, ok := ctx.Deadline()
	if !ok {
		return s.Timeout
	}
	left := time.Until(deadline)
	left -= min(left/4, replyMargin)
	return min(cmp.Or(s.Timeout, protocol.MaxTimeout), max(left, time.Millisecond))
}

// Call runs an action and decodes its result.
func Call[Result any](ctx context.Context, session Session, action string, args any) (Result, error) {
	var result Result
	response, err := session.Send(ctx, action, args)
	if err != nil {
		return result, err
	}
	err = json.Unmarshal(response.Result, &result)
	return result, err
}
