package protocol

import (
	"reflect"
	"slices"
)

// Action is one entry of the catalog. Validation, the TypeScript types, the CLI's commands and the action reference all
// derive from it. A trait's zero value suits a plain action: one that works in the selected frame, is masked and is replayed.
type Action struct {
	Name    string
	Summary string
	types   signature
	Rules   []Rule
	// ChangesPage is false for an action that only looks, whatever its arguments.
	ChangesPage bool
	// Scope is what the action works on.
	Scope Scope
	// Unmasked shows the page's data as it is, secrets included.
	Unmasked bool
	// Verb names the message with which the activity layer labels the action's target.
	Verb string
	// Unrecorded says when the action only helps the agent find its way, so that a recording leaves it out.
	Unrecorded func(Args) bool
	// Lengthy marks an action that may well outlast the default deadline.
	Lengthy bool
	// Scripts says when the action needs Allow scripts: never (""), Always, or a phrase such as "with expression".
	Scripts string
	// ChromeOnly is why Firefox cannot do the action.
	ChromeOnly string
	// Overtakes lets the action pass its session's queue, which may be stuck on what the action ends.
	Overtakes bool
	// InDaemon marks an action that the extension never receives.
	InDaemon bool
	// Notes tell the action reference how the browsers differ.
	Notes Notes
}

// Scope says how much of a session an action needs.
type Scope string

// The scopes.
const (
	// InFrame works in the tab's selected frame.
	InFrame Scope = ""
	// InTab works even while the selected frame hangs.
	InTab Scope = "tab"
	// InSession does nothing in a page, so the person is shown no activity.
	InSession Scope = "session"
)

func always(Args) bool { return true }

func withCmd(cmd string) func(Args) bool {
	return func(args Args) bool { return args["cmd"] == cmd }
}

// Always is the Scripts value of an action that cannot run without Allow scripts.
const Always = "always"

// Notes holds a sentence or two of Markdown for each browser.
type Notes struct{ Chrome, Firefox string }

type signature struct{ args, result reflect.Type }

func takes[Args, Result any]() signature {
	return signature{reflect.TypeFor[Args](), reflect.TypeFor[Result]()}
}

// Args describes the action's arguments.
func (a *Action) Args() *Type { return describe(a.types.args) }

// Result describes the action's result.
func (a *Action) Result() *Type { return describe(a.types.result) }

// IsInput is true for an action that sends input to a page, and so reports its effects.
func (a *Action) IsInput() bool {
	_, reportsTrust := a.Result().Field("trusted")
	return reportsTrust
}

// Group is a section of the catalog.
type Group struct {
	Title   string
	Actions []*Action
}

// Groups is the catalog, in the order of help and the reference.
var Groups = []Group{
	{"Tabs", tabActions},
	{"Reading", readActions},
	{"Input", inputActions},
	{"Page control", controlActions},
	{"Clean pages", cleanActions},
	{"Capture and state", captureActions},
	{"Debugging", debugActions},
}

// Actions lists the whole catalog.
func Actions() []*Action {
	var all []*Action
	for _, group := range Groups {
		all = append(all, group.Actions...)
	}
	return all
}

var notPublic = []string{"list_targets", "cdp_attach", "cdp_detach", "artifact_read", "artifact_close"}

// Lookup finds an action by its name or an alias, ignoring letter case and stray spaces.
func Lookup(name string) (*Action, error) {
	folded := fold(name)
	if alias, ok := FindAlias(name); ok {
		folded = alias.Action
	}
	var names []string
	for _, action := range Actions() {
		if action.Name == folded {
			return action, nil
		}
		names = append(names, action.Name)
	}
	if slices.Contains(notPublic, folded) {
		return nil, Errorf(ErrUnsupported, "%s is not a public action", folded)
	}
	return nil, Errorf(ErrInvalidRequest, "unknown action %.60q; the nearest is %q", name, Nearest(name, names)).
		WithHint("omw help lists the actions")
}

// OnTab is part of every page action's arguments.
type OnTab struct {
	TabID int `json:"tabId,omitempty" holds:"tab" min:"0" doc:"A tab of the session, instead of its current one."`
}

// Waiting is part of the arguments of every action that looks for an element.
type Waiting struct {
	WaitMs *int `json:"waitMs,omitempty" min:"0" max:"120000" default:"2000" doc:"How long to wait for the element to be ready, in milliseconds."`
}

// Answering answers in advance a dialog that the action raises.
type Answering struct {
	Dialog string `json:"dialog,omitempty" enum:"accept dismiss" doc:"The answer to a dialog that the action raises."`
}

// Paging asks for one page of a long text.
type Paging struct {
	PageSize int `json:"pageSize,omitempty" min:"1" max:"192000" default:"20000" doc:"Characters in a page."`
	Offset   int `json:"offset,omitempty" min:"0" doc:"The nextOffset of the previous page."`
}

// Paged is part of a result that holds one page of a long text.
type Paged struct {
	Complete   bool `json:"complete" doc:"False when more follows, or when note says that something is missing."`
	NextOffset int  `json:"nextOffset,omitempty" doc:"The offset of the next page. Absent on the last."`
	Lacking
}

// Lacking is part of the result of every read.
type Lacking struct {
	Loading bool   `json:"loading,omitempty" doc:"The document is still arriving, or is being left."`
	Note    string `json:"note,omitempty" doc:"What the result leaves out, and how to get it."`
}

// NewPage is part of the result of an action that may lead to another page.
type NewPage struct {
	Snapshot string `json:"snapshot,omitempty" doc:"The page that the action led to, in brief."`
	Lacking
}

// Troubles is part of the result of an action that runs a page's code.
type Troubles struct {
	Errors []string `json:"errors,omitempty" doc:"What was thrown, and which requests failed, because of the action."`
}

// Meanwhile is part of the result of an action that changes nothing itself.
type Meanwhile struct {
	Changes string `json:"changes,omitempty" doc:"Messages that came and went since the last reply."`
}

// Shortfall is Lacking, for a result that is otherwise whole.
type Shortfall struct {
	Complete *bool `json:"complete,omitempty" doc:"False when something is missing."`
	Lacking
}

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// Download is a file that the browser saved.
type Download struct {
	Path     string `json:"path"`
	Complete *bool  `json:"complete,omitempty" doc:"False if the browser was still writing it after ten seconds."`
}

// Empty is the arguments or the result of an action that has none.
type Empty struct{}
