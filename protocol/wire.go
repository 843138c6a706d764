// Package protocol declares what omw's parts say to each other: the wire types,
// the error codes and the catalog of actions. It imports nothing else of omw.
package protocol

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"time"
)

const (
	// Name identifies the daemon in GET /ping.
	Name = "oh-my-webbridge"
	// Version is the version of the binary, the extensions and the SDKs.
	Version = "0.1.0"
	// Number changes when a daemon and an extension can no longer work together.
	Number = 1
	// Address is where the daemon listens, unless OMW_PORT names another port.
	Address = "127.0.0.1:17373"
)

// Limits of one request and its reply.
const (
	MaxRequestBytes = 2 << 20
	MaxResultBytes  = 32 << 20
	MaxUploadBytes  = 16 << 20
	DefaultTimeout  = 30 * time.Second
	MaxTimeout      = 120 * time.Second
)

// Request is the body of POST /command.
type Request struct {
	Session   string          `json:"session"`
	Action    string          `json:"action"`
	Args      json.RawMessage `json:"args,omitempty"`
	TimeoutMs int             `json:"timeoutMs,omitempty" min:"1" max:"120000"`
	Browser   string          `json:"browser,omitempty"`
	Allow     []string        `json:"allow,omitempty"`
	Remote    *Remote         `json:"remote,omitempty"`
}

// Remote marks a request from a client that shares no files with the daemon. Its paths are then the client's own.
type Remote struct {
	Folder  string            `json:"folder" doc:"The client's folder for files that the request gives no path."`
	Uploads map[string]string `json:"uploads,omitempty" doc:"By path, the id that POST /files gave each file to upload."`
}

// Parcel is a file that waits in the daemon. It is the reply to POST /files, and GET /files/{id} hands it over.
type Parcel struct {
	ID   string `json:"id"`
	Path string `json:"path,omitempty" doc:"Where the result says that the client has it."`
}

// Response is the reply to POST /command. Exactly one of Result and Error is set.
// Every other route reports a failure in the same shape.
type Response struct {
	ID      string          `json:"id,omitempty"`
	Browser string          `json:"browser,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   *Error          `json:"error,omitempty"`
	// Files are those that a remote client has to fetch.
	Files []Parcel `json:"files,omitempty"`
}

// Ping is the reply to GET /ping.
type Ping struct {
	Name     string `json:"name"`
	Version  string `json:"version"`
	Protocol int    `json:"protocol"`
	Proof    string `json:"proof,omitempty" doc:"Hex HMAC-SHA256 of omw-daemon:NONCE, keyed with the token's text."`
}

// Proof is what a listener that knows the token answers to GET /ping?nonce=NONCE.
func Proof(token, nonce string) string {
	mac := hmac.New(sha256.New, []byte(token))
	mac.Write([]byte("omw-daemon:" + nonce))
	return hex.EncodeToString(mac.Sum(nil))
}

// Status is the reply to GET /status.
type Status struct {
	Version  string          `json:"version"`
	Protocol int             `json:"protocol"`
	PID      int             `json:"pid"`
	Browsers []BrowserStatus `json:"browsers"`
	// Paired is true once a person's own browser has been paired.
	Paired bool `json:"paired"`
	// Mismatched lists the extensions that cannot connect because of their protocol.
	Mismatched []Mismatch `json:"mismatched,omitempty"`
	// Paused lists the browsers in which the person has paused omw.
	Paused []BrowserName `json:"paused,omitempty"`
}

// BrowserStatus describes one connected browser.
type BrowserStatus struct {
	Name     string   `json:"name"`
	Browser  Family   `json:"browser"`
	Version  string   `json:"version"`
	Sessions []string `json:"sessions"`
	Managed  bool     `json:"managed,omitempty"`
}

// SessionStatus is an item of the reply to GET /sessions.
type SessionStatus struct {
	Name      string `json:"name"`
	Browser   string `json:"browser"`
	Connected bool   `json:"connected"`
	// Processes counts the clients that attend the session. It is Orphaned once it had some and has none.
	Processes int       `json:"processes,omitempty"`
	Orphaned  bool      `json:"orphaned,omitempty"`
	Tabs      []TabInfo `json:"tabs,omitempty"`
	// Error says why a connected browser did not list the tabs.
	Error *Error `json:"error,omitempty"`
}

// PairRequest is the body of POST /pair.
type PairRequest struct {
	Code    string `json:"code"`
	Browser Family `json:"browser" enum:"chrome firefox"`
}

// PairResponse is the reply to POST /pair.
type PairResponse struct {
	Token string `json:"token"`
}

// Pairing is the reply to POST /pairing, which issues a code, and to GET /pairing/{id}.
type Pairing struct {
	ID      string       `json:"id"`
	Code    string       `json:"code,omitempty"`
	State   PairingState `json:"state"`
	Browser Family       `json:"browser,omitempty"`
}

// PairingState says what became of a pairing code.
type PairingState string

// The states of a pairing code.
const (
	PairingWaiting   PairingState = "waiting"
	PairingDone      PairingState = "paired"
	PairingExpired   PairingState = "expired"
	PairingExhausted PairingState = "exhausted"
	PairingReplaced  PairingState = "replaced"
)

// StartBrowser is the body of POST /browsers.
type StartBrowser struct {
	Browser Family `json:"browser" enum:"chrome firefox"`
	// Profile is the part of the connection's name after the colon; "managed" if empty.
	Profile    string   `json:"profile,omitempty"`
	Headless   bool     `json:"headless,omitempty"`
	Allow      []string `json:"allow,omitempty"`
	Executable string   `json:"executable,omitempty"`
	NoScripts  bool     `json:"noScripts,omitempty"`
	// Unpaired loads the extension with no credentials, as in a person's browser.
	Unpaired bool `json:"unpaired,omitempty"`
	// Resume keeps the permissions of the profile's last start, so that an automatic start never widens them.
	Resume bool `json:"resume,omitempty"`
	// Env holds the caller's display variables, which a daemon started elsewhere lacks.
	Env map[string]string `json:"env,omitempty"`
}

// ManagedBrowser describes a browser whose process the daemon owns.
type ManagedBrowser struct {
	Name           string `json:"name"`
	PID            int    `json:"pid"`
	Headless       bool   `json:"headless"`
	Connected      bool   `json:"connected"`
	Executable     string `json:"executable"`
	AlreadyRunning bool   `json:"alreadyRunning,omitempty"`
}

// Marshal is json.Marshal without HTML escaping, which would only cost a reader tokens.
func Marshal(value any) ([]byte, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}
