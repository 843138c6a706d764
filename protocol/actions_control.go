package protocol

import "encoding/json"

var controlActions = []*Action{
	{
		Name: "wait", Summary: "Wait for an element, a text, an address, a load state or an expression.",
		types: takes[WaitArgs, WaitResult](), Scripts: "with expression",
		Lengthy: true,
		Rules:   []Rule{exactlyOne("selector", "text", "url", "load", "expression"), noPause{}},
	},
	{
		Name: "evaluate", Summary: "Run JavaScript in the page's world and return its value.",
		types: takes[EvaluateArgs, EvaluateResult](), ChangesPage: true, Scripts: Always,
		Unmasked: true,
		Notes:    Notes{Firefox: "Also needs the user scripts permission, which turning on Allow scripts asks for. A blank tab is `restricted_tab`."},
	},
	{
		Name: "frame", Summary: "List frames, or choose the one that selectors search.",
		types: takes[FrameArgs, FrameResult](),
		Scope: InTab, Unrecorded: always,
		Rules: []Rule{exactlyOne("cmd", "selector", "frameId", "name", "url")},
	},
	{
		Name: "dialog", Summary: "Answer the open dialog.",
		types: takes[DialogArgs, DialogResult](), ChangesPage: true, Overtakes: true,
		Scope: InTab,
		Notes: Notes{
			Chrome:  "A dialog stays open, and page actions give `dialog_open` until this answers it.",
			Firefox: "A dialog in a background tab is dismissed at once and reported by the action, unless that had `dialog: accept`, so there is none to answer. One that omw could not catch gives `dialog_open`.",
		},
	},
	{
		Name: "dialog_status", Summary: "Show the open dialog, if any.",
		types: takes[OnTab, DialogStatusResult](),
		Scope: InTab, Unrecorded: always,
	},
	{
		Name: "handoff", Summary: "Ask the person to take over the tab, for a login or a CAPTCHA, and wait for them.",
		types: takes[HandoffArgs, HandoffResult](), ChangesPage: true,
		Scope: InSession, Lengthy: true,
	},
	{
		Name: "batch", Summary: "Run several actions in one turn, stopping at the first error.",
		types: takes[BatchArgs, BatchResult](), ChangesPage: true, InDaemon: true,
		Lengthy: true,
	},
}

// WaitArgs are the arguments of wait.
type WaitArgs struct {
	Selector   string `json:"selector,omitempty" holds:"selector" pos:"1" doc:"An element."`
	Text       string `json:"text,omitempty" doc:"Text on the page."`
	URL        string `json:"url,omitempty" holds:"url" doc:"The tab's address; * matches anything."`
	Load       string `json:"load,omitempty" enum:"domcontentloaded load" doc:"A load state."`
	Expression string `json:"expression,omitempty" holds:"script" doc:"JavaScript that becomes truthy."`
	State      string `json:"state,omitempty" enum:"visible hidden" default:"visible" doc:"What the element or text should become."`
	OnTab
}

// WaitResult is the result of wait.
type WaitResult struct {
	ElapsedMs float64 `json:"elapsedMs"`
	Changes   string  `json:"changes,omitempty" doc:"What has changed since the last action or whole snapshot."`
	NewPage
}

// EvaluateArgs are the arguments of evaluate.
type EvaluateArgs struct {
	Code      string `json:"code" holds:"script" pos:"1" doc:"JavaScript. A promise is awaited."`
	ContextID int    `json:"contextId,omitempty" chrome:"Firefox has no execution context ids; choose a frame with the frame action" doc:"A page world's execution context."`
	Answering
	OnTab
}

// EvaluateResult is the result of evaluate.
type EvaluateResult struct {
	Type   string          `json:"type"`
	Value  json.RawMessage `json:"value,omitempty" omw:"head"`
	Dialog *Dialog         `json:"dialog,omitempty"`
}

// FrameArgs are the arguments of frame.
type FrameArgs struct {
	Cmd      string `json:"cmd,omitempty" pos:"1" enum:"list main" doc:"List the frames, or go back to the main one."`
	Selector string `json:"selector,omitempty" holds:"selector" doc:"The iframe element."`
	FrameID  string `json:"frameId,omitempty" doc:"An id from the list."`
	Name     string `json:"name,omitempty" doc:"The frame's name."`
	URL      string `json:"url,omitempty" holds:"url" doc:"The frame's address."`
	Waiting
	OnTab
}

// FrameResult is the result of frame.
type FrameResult struct {
	Frames    []FrameInfo `json:"frames,omitempty"`
	FrameID   string      `json:"frameId,omitempty"`
	ContextID int         `json:"contextId,omitempty"`
}

// FrameInfo describes one frame of a tab.
type FrameInfo struct {
	FrameID   string `json:"frameId"`
	ParentID  string `json:"parentId,omitempty"`
	URL       string `json:"url"`
	Name      string `json:"name,omitempty"`
	Selected  bool   `json:"selected,omitempty"`
	ContextID int    `json:"contextId,omitempty"`
}

// DialogArgs are the arguments of dialog.
type DialogArgs struct {
	Accept     bool    `json:"accept,omitempty" doc:"Accept the dialog. Otherwise it is dismissed."`
	PromptText *string `json:"promptText,omitempty" omw:"empty" doc:"The text for a prompt."`
	OnTab
}

// DialogResult is the result of dialog.
type DialogResult struct {
	Dialog  *Dialog `json:"dialog" doc:"The dialog that was answered."`
	Changes string  `json:"changes,omitempty"`
	Settled *bool   `json:"settled,omitempty"`
	URL     string  `json:"url,omitempty"`
	Next    *Dialog `json:"next,omitempty" doc:"A further dialog that the answer led to."`
	Status  int     `json:"status,omitempty"`
	Troubles
	NewPage
}

// DialogStatusResult is the result of dialog_status.
type DialogStatusResult struct {
	Dialog *Dialog `json:"dialog"`
}

// HandoffArgs are the arguments of handoff.
type HandoffArgs struct {
	Message string `json:"message" pos:"1" doc:"What the person should do."`
	OnTab
}

// HandoffResult is the result of handoff.
type HandoffResult struct {
	Status string `json:"status" enum:"done cancelled waiting" doc:"After waiting, call again with the same message. The tab is tab_busy until then."`
	URL    string `json:"url,omitempty" doc:"Where the person left the tab."`
}

// BatchArgs are the arguments of batch.
type BatchArgs struct {
	Steps []Step `json:"steps" pos:"1" min:"1" max:"64" doc:"The actions, in order. All are checked before the first runs."`
}

// Step is one action of a batch.
type Step struct {
	Action string          `json:"action"`
	Args   json.RawMessage `json:"args,omitempty"`
}

// BatchResult is the result of batch.
type BatchResult struct {
	Results []json.RawMessage `json:"results" doc:"Each step's result."`
}
