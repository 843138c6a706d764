package protocol

import "encoding/json"

// The extension offers both subprotocols, the second followed by its token.
const (
	Subprotocol      = "omw"
	TokenSubprotocol = "omw.token."
)

// CommandMessage asks the extension to run one action.
type CommandMessage struct {
	Type      string          `json:"type" enum:"command"`
	ID        string          `json:"id"`
	Session   string          `json:"session"`
	Action    string          `json:"action" ts:"ActionName"`
	Args      json.RawMessage `json:"args" ts:"Actions[ActionName][\"args\"]"`
	TimeoutMs int             `json:"timeoutMs" doc:"What is left of the deadline. Answer slightly before it."`
	Allow     []string        `json:"allow,omitempty" doc:"Sites that narrow the session, as the client typed them."`
	Orphaned  bool            `json:"orphaned,omitempty" doc:"The session is closed because its process is gone, not at its request."`
	Opens     bool            `json:"opens,omitempty" doc:"The session's first command. Any earlier session of its name has ended."`
	Oversees  bool            `json:"oversees,omitempty" doc:"The daemon asks for a listing of its own, so the session hears nothing of the answer."`
	Sender
	Files []UploadFile `json:"files,omitempty" doc:"The contents of an upload's files."`
}

// UploadFile carries one file of an upload.
type UploadFile struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Data []byte `json:"data" doc:"Base64."`
}

// CDPMessage asks Chrome's extension for what a CDP client needs. A ReplyMessage answers it.
// For a browser or a page, the extension first dials /extension?tunnel=ID, and a CancelMessage ends the client.
type CDPMessage struct {
	Type    string `json:"type" enum:"cdp"`
	ID      string `json:"id"`
	Want    string `json:"want" enum:"list browser page"`
	Session string `json:"session,omitempty" doc:"Absent in a list of every session's tabs."`
	TabID   int    `json:"tabId,omitempty"`
}

// ActivityMessage asks an extension for its record of what sessions did. A ReplyMessage with an Activity answers it.
type ActivityMessage struct {
	Type string `json:"type" enum:"activity"`
	ID   string `json:"id"`
}

// CancelMessage says that nobody waits for a command any longer.
type CancelMessage struct {
	Type string `json:"type" enum:"cancel"`
	ID   string `json:"id"`
}

// ReplyMessage ends a command, with a result or an error.
type ReplyMessage struct {
	Type   string          `json:"type" enum:"reply"`
	ID     string          `json:"id"`
	Result json.RawMessage `json:"result,omitempty" ts:"Actions[ActionName][\"result\"] | Activity"`
	Error  *Error          `json:"error,omitempty"`
	Trace  *Trace          `json:"trace,omitempty"`
}

// Trace is what only the browser knows of a step that a recording needs.
type Trace struct {
	Args     map[string]string `json:"args,omitempty" doc:"Replacements for arguments: a selector for each ref, and text with its secrets masked."`
	Frame    []string          `json:"frame,omitempty" doc:"Selectors of the frames around the step's elements, outermost first."`
	Field    string            `json:"field,omitempty" doc:"What the secret field that the step typed into is for."`
	Obstacle string            `json:"obstacle,omitempty" doc:"Why the step cannot be replayed."`
}

// ChunkMessage carries the next part of the file that a command produces.
type ChunkMessage struct {
	Type string `json:"type" enum:"chunk"`
	ID   string `json:"id"`
	Data []byte `json:"data" doc:"Base64, at most 1 MiB."`
}

// FaultMessage reports an error that the extension did not expect.
type FaultMessage struct {
	Type  string `json:"type" enum:"fault"`
	Fault Fault  `json:"fault"`
}

// PingMessage keeps the extension's background awake.
type PingMessage struct {
	Type string `json:"type" enum:"ping"`
}

// PongMessage answers a PingMessage.
type PongMessage struct {
	Type string `json:"type" enum:"pong"`
}

// ManagedSettings is managed.json, which a managed browser's copy of the extension reads at start.
type ManagedSettings struct {
	Token        string   `json:"token"`
	Profile      string   `json:"profile"`
	AllowScripts bool     `json:"allowScripts"`
	AllowRawCDP  bool     `json:"allowRawCDP"`
	AllowedSites []string `json:"allowedSites"`
	Headless     bool     `json:"headless,omitempty"`
	Port         int      `json:"port,omitempty"`
}
