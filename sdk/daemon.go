package sdk

import (
	"context"
	"net/http"
	"net/url"

	"github.com/omw-dev/omw/protocol"
)

// Status describes the daemon and its connected browsers. Its Skew method tells of a daemon of another version.
func (c *Client) Status(ctx context.Context) (protocol.Status, error) {
	return fetch[protocol.Status](ctx, c, http.MethodGet, "/status", nil)
}

// Diagnosis says what has gone wrong since the daemon started.
func (c *Client) Diagnosis(ctx context.Context) (protocol.Diagnosis, error) {
	return fetch[protocol.Diagnosis](ctx, c, http.MethodGet, "/diagnosis", nil)
}

// Sessions lists every session, with its browser and its tabs.
func (c *Client) Sessions(ctx context.Context) ([]protocol.SessionStatus, error) {
	return fetch[[]protocol.SessionStatus](ctx, c, http.MethodGet, "/sessions", nil)
}

// Activity returns each connected browser's record of what sessions did.
func (c *Client) Activity(ctx context.Context) ([]protocol.Activity, error) {
	return fetch[[]protocol.Activity](ctx, c, http.MethodGet, "/activity", nil)
}

// Shutdown stops the daemon and its managed browsers.
func (c *Client) Shutdown(ctx context.Context) error {
	_, err := c.Do(ctx, http.MethodPost, "/shutdown", nil)
	return err
}

// NewPairing issues a pairing code, which replaces any earlier one.
func (c *Client) NewPairing(ctx context.Context) (protocol.Pairing, error) {
	return fetch[protocol.Pairing](ctx, c, http.MethodPost, "/pairing", nil)
}

// Pairing says what became of an issued code.
func (c *Client) Pairing(ctx context.Context, id string) (protocol.Pairing, error) {
	return fetch[protocol.Pairing](ctx, c, http.MethodGet, "/pairing/"+url.PathEscape(id), nil)
}

// StartBrowser starts a managed browser, and returns once it has connected.
func (c *Client) StartBrowser(ctx context.Context, request protocol.StartBrowser) (protocol.ManagedBrowser, error) {
	return fetch[protocol.ManagedBrowser](ctx, c, http.MethodPost, "/browsers", request)
}

// ManagedBrowsers lists the running managed browsers.
func (c *Client) ManagedBrowsers(ctx context.Context) ([]protocol.ManagedBrowser, error) {
	return fetch[[]protocol.ManagedBrowser](ctx, c, http.MethodGet, "/browsers", nil)
}

// StopBrowsers ends the managed browser of a full name, those of a family, or all if name is empty.
func (c *Client) StopBrowsers(ctx context.Context, name string) ([]string, error) {
	return fetch[[]string](ctx, c, http.MethodDelete, "/browsers?name="+url.QueryEscape(name), nil)
}
