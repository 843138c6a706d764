// Package sdk is the Go client of the omw daemon.
//
//	client, err := sdk.New(sdk.Options{})
//	session := client.Session("research")
//	page, err := session.Navigate(ctx, protocol.NavigateArgs{URL: "example.com"})
//	if errors.Is(err, protocol.ErrBrowserOffline) { ... }
//
// No request is ever sent twice.
package sdk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"syscall"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

// After any of these errors, nothing was sent but the challenge.
var (
	ErrNotRunning = errors.New("the daemon is not running")
	ErrMismatch   = errors.New("port or credential mismatch")
	ErrFrozen     = errors.New("the daemon does not answer")
	ErrSandboxed  = errors.New("this sandbox allows no connection to 127.0.0.1")
)

const (
	proofTimeout = 5 * time.Second
	replyTimeout = protocol.MaxTimeout + 5*time.Second
	maxPingBytes = 16 << 10
)

// Options say where the daemon is. The zero value finds it as the CLI does.
type Options struct {
	Home    home.Dir
	Address string
}

// Client talks to one daemon. It holds no connection, and is safe for concurrent use.
type Client struct {
	address, token string
	// inbox is set if the daemon may be on another machine, and takes the files that it sends back.
	inbox string
}

// New reads the configuration, creating it on first use. It does not contact the daemon.
func New(options Options) (*Client, error) {
	dir := options.Home
	if dir == "" {
		var err error
		if dir, err = home.Find(); err != nil {
			return nil, err
		}
	}
	config, err := dir.Load()
	if err != nil {
		return nil, err
	}
	address, err := home.Address()
	if err != nil {
		return nil, err
	}
	client := &Client{address: cmp.Or(options.Address, address), token: config.Token}
	if home.GivenToken() != "" {
		client.inbox = dir.Artifacts()
	}
	return client, nil
}

// Do sends one request, with body as JSON unless it is nil, and returns the reply as the daemon sent it.
// If the daemon refuses the request, Do returns both the reply and its *protocol.Error.
func (c *Client) Do(ctx context.Context, method, path string, body any) ([]byte, error) {
	request, err := c.newRequest(method, path, body)
	if err != nil {
		return nil, err
	}
	return c.send(ctx, request)
}

func (c *Client) send(ctx context.Context, request *http.Request) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, replyTimeout)
	defer cancel()
	conn, hangUp, err := c.open(ctx, request)
	if err != nil {
		return nil, err
	}
	defer hangUp()
	status, reply, err := exchange(conn, conn, request)
	if err != nil {
		lost := protocol.Errorf(protocol.ErrOutcomeUnknown, "the request was sent, but no reply came")
		return nil, fmt.Errorf("%w: %w", lost, cmp.Or(ctx.Err(), err))
	}
	if status < http.StatusBadRequest {
		return reply, nil
	}
	return reply, refusal(status, reply)
}

func refusal(status int, reply []byte) error {
	var response protocol.Response
	if json.Unmarshal(reply, &response) != nil || response.Error == nil {
		return protocol.Errorf(protocol.ErrInternal, "HTTP %d", status)
	}
	return response.Error
}

// open connects to a listener that has proved itself, and only then puts the token in the request.
// It is not an http.Client: that one's pool could give the token to another connection, and it retries.
func (c *Client) open(ctx context.Context, request *http.Request) (net.Conn, func(), error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", c.address)
	if err != nil {
		return nil, nil, cmp.Or(ctx.Err(), explainUnreached(err))
	}
	stop := context.AfterFunc(ctx, func() { conn.Close() })
	hangUp := func() {
		stop()
		conn.Close()
	}
	if err := c.challenge(conn); err != nil {
		hangUp()
		return nil, nil, cmp.Or(ctx.Err(), err)
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	return conn, hangUp, nil
}

// explainUnreached tells a port that nobody holds from one that this process is kept away from.
func explainUnreached(err error) error {
	walled := errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.ENETUNREACH) || errors.Is(err, syscall.EADDRNOTAVAIL)
	// Codex's sandbox can have a loopback of its own, on which a daemon would reach no browser.
	if walled || os.Getenv("CODEX_SANDBOX_NETWORK_DISABLED") == "1" {
		return fmt.Errorf("%w, where the daemon is; use omw's MCP tools, or run the command outside the sandbox or with network access", ErrSandboxed)
	}
	return fmt.Errorf("%w: %w", ErrNotRunning, err)
}

func (c *Client) newRequest(method, path string, body any) (*http.Request, error) {
	var encoded []byte
	if body != nil {
		var err error
		if encoded, err = protocol.Marshal(body); err != nil {
			return nil, err
		}
	}
	if len(encoded) > protocol.MaxRequestBytes {
		return nil, protocol.Errorf(protocol.ErrRequestTooLarge, "the request is larger than %d MiB", protocol.MaxRequestBytes>>20)
	}
	request, err := http.NewRequest(method, "http://"+c.address+path, bytes.NewReader(encoded))
	if err == nil && body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	return request, err
}

// challenge makes the listener prove that it knows the token.
func (c *Client) challenge(conn net.Conn) error {
	nonce := rand.Text()
	request, err := c.newRequest(http.MethodGet, "/ping?nonce="+nonce, nil)
	if err != nil {
		return err
	}
	conn.SetDeadline(time.Now().Add(proofTimeout))
	defer conn.SetDeadline(time.Time{})
	var ping protocol.Ping
	_, reply, err := exchange(conn, io.LimitReader(conn, maxPingBytes), request)
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return fmt.Errorf("%w: the process that holds %s was silent for %v, and may be suspended or frozen; resume or end it", ErrFrozen, c.address, proofTimeout)
	case c.inbox != "" && len(reply) == 0 && (errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)):
		return fmt.Errorf("%w: %s hung up, as a forwarded port does with nothing behind it", ErrNotRunning, c.address)
	case err != nil || json.Unmarshal(reply, &ping) != nil || ping.Name != protocol.Name:
		return fmt.Errorf("%w: the process that holds %s does not answer as omw", ErrMismatch, c.address)
	case !hmac.Equal([]byte(ping.Proof), []byte(protocol.Proof(c.token, nonce))):
		return fmt.Errorf("%w: the daemon on %s has another token; it may use another OMW_HOME or OMW_TOKEN", ErrMismatch, c.address)
	}
	return nil
}

func exchange(to io.Writer, from io.Reader, request *http.Request) (status int, body []byte, err error) {
	if err := request.Write(to); err != nil {
		return 0, nil, err
	}
	response, err := http.ReadResponse(bufio.NewReader(from), request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	return response.StatusCode, body, err
}

func fetch[T any](ctx context.Context, c *Client, method, path string, body any) (T, error) {
	var decoded T
	reply, err := c.Do(ctx, method, path, body)
	if err != nil {
		return decoded, err
	}
	err = json.Unmarshal(reply, &decoded)
	return decoded, err
}
