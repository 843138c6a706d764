package protocol

var pointerRules = []Rule{exactlyOne("selector", "x y")}

var inputActions = []*Action{
	{
		Name: "click", Summary: "Click an element or a point.",
		types: takes[PointerArgs, Effects](), Rules: pointerRules, ChangesPage: true,
		Verb:  "click",
		Notes: Notes{Firefox: "Events are synthetic (`trusted: false`) and give no user activation. omw opens `target=_blank` links itself; `window.open` is reported as `popupBlocked`, unless the browser is managed or the person has allowed popups for the site."},
	},
	{
		Name: "dblclick", Summary: "Double-click an element or a point.",
		types: takes[PointerArgs, Effects](), Rules: pointerRules, ChangesPage: true,
		Verb: "click",
	},
	{
		Name: "mouse_click", Summary: "The same as click.",
		types: takes[PointerArgs, Effects](), Rules: pointerRules, ChangesPage: true,
		Verb: "click",
	},
	{
		Name: "hover", Summary: "Move the pointer onto an element or a point.",
		types: takes[PointerArgs, Effects](), Rules: pointerRules, ChangesPage: true,
		Verb:  "hover",
		Notes: Notes{Firefox: "omw applies the page's `:hover` and `:focus` rules that reveal something, by way of a `data-omw-` attribute. It cannot do so for another site's style sheet, and then says so in `note`."},
	},
	{
		Name: "fill", Summary: "Replace the value of a field, an editor, a slider or a date widget, and read it back.",
		types: takes[FillArgs, FillResult](), ChangesPage: true,
		Verb: "type",
	},
	{
		Name: "key_type", Summary: "Type text, key by key.",
		types: takes[KeyTypeArgs, Effects](), ChangesPage: true,
		Verb: "type",
	},
	{
		Name: "send_keys", Summary: "Press keys or chords.",
		types: takes[SendKeysArgs, Effects](), ChangesPage: true, Scripts: "for clipboard chords",
		Verb: "type",
		Notes: Notes{
			Chrome:  "Chords that belong to the browser, such as Control+T, reach only the page.",
			Firefox: "omw performs each key's default action itself.",
		},
	},
	{
		Name: "keyboard", Summary: "Hold or release a key, or insert text without key events.",
		types: takes[KeyboardArgs, Effects](), ChangesPage: true, Scripts: "for clipboard chords",
		Rules: []Rule{when("cmd", "down up", "key"), when("cmd", "insertText", "text")},
	},
	{
		Name: "mouse", Summary: "Move the pointer, hold or release a button, or turn the wheel.",
		types: takes[MouseArgs, Effects](), ChangesPage: true,
		Rules: []Rule{atMostOne("x y"), when("cmd", "move", "x y")},
	},
	{
		Name: "select_option", Summary: "Choose options of any kind of dropdown or list, and read them back.",
		types: takes[SelectOptionArgs, SelectOptionResult](), ChangesPage: true,
		Verb: "select",
	},
	{
		Name: "check", Summary: "Tick a checkbox, radio button or switch. Repeating does not toggle.",
		types: takes[ElementArgs, CheckResult](), ChangesPage: true,
		Verb: "check",
	},
	{
		Name: "uncheck", Summary: "Clear a checkbox or switch. Repeating does not toggle.",
		types: takes[ElementArgs, CheckResult](), ChangesPage: true,
		Verb: "check",
	},
	{
		Name: "focus", Summary: "Give an element the keyboard focus.",
		types: takes[ElementArgs, Effects](), ChangesPage: true,
		Verb: "focus",
	},
	{
		Name: "scroll", Summary: "Scroll in a direction, or bring an element into view.",
		types: takes[ScrollArgs, ScrollResult](), ChangesPage: true,
		Verb:  "scroll",
		Rules: []Rule{atLeastOne("selector", "direction"), when("amount", "", "direction")},
	},
	{
		Name: "drag", Summary: "Drag an element onto another, by a distance, or to a point.",
		types: takes[DragArgs, Effects](), ChangesPage: true,
		Rules: []Rule{atLeastOne("to", "dx", "dy", "x y"), atMostOne("to", "dx", "x y"), atMostOne("to", "dy", "x y")},
		Verb:  "drag",
		Notes: Notes{Firefox: "A native drag stays within one frame."},
	},
	{
		Name: "upload", Summary: "Give local files to a file input or a drop zone.",
		types: takes[UploadArgs, UploadResult](), ChangesPage: true,
		Verb: "upload",
	},
}

// Input is part of every input action's arguments.
type Input struct {
	Observe *bool `json:"observe,omitempty" default:"true" doc:"Report what changed on the page."`
	Answering
	PromptText *string `json:"promptText,omitempty" omw:"empty" doc:"The text for a prompt that is accepted."`
	OnTab
}

// Effects is what an input action set off.
type Effects struct {
	Trusted      bool       `json:"trusted" doc:"Whether the page saw trusted events."`
	Changes      string     `json:"changes,omitempty" doc:"Snapshot lines that the action made appear (+), go (-) or change (~)."`
	Settled      *bool      `json:"settled,omitempty" doc:"False when what the input began had not ended after three seconds."`
	URL          string     `json:"url,omitempty" doc:"The new address, after a navigation."`
	Status       int        `json:"status,omitempty" doc:"The new page's HTTP status, if that is 400 or more."`
	Dialog       *Dialog    `json:"dialog,omitempty"`
	OpenedTab    *OpenedTab `json:"openedTab,omitempty" doc:"A tab that the page opened. It joins the session."`
	Blocked      bool       `json:"blocked,omitempty" doc:"A preset stopped the page that the input led to."`
	PopupBlocked bool       `json:"popupBlocked,omitempty"`
	PopupURL     string     `json:"popupUrl,omitempty" doc:"The address of a popup that the browser blocked."`
	Download     *Download  `json:"download,omitempty"`
	FileChooser  bool       `json:"fileChooser,omitempty" doc:"The page asked for a file. No chooser opened: use upload."`
	Copied       string     `json:"copied,omitempty" doc:"Text that the page copied. The person's clipboard did not get it."`
	Troubles
	TabClosed bool `json:"tabClosed,omitempty" doc:"The page closed its own tab. The other effects are then those in its opener."`
	NewPage
}

// OpenedTab is a tab that a page opened.
type OpenedTab struct {
	TabID int    `json:"tabId"`
	URL   string `json:"url"`
}

// PointerArgs are the arguments of click, dblclick, mouse_click and hover.
type PointerArgs struct {
	Selector  string   `json:"selector,omitempty" holds:"selector" pos:"1" doc:"The element."`
	X         *float64 `json:"x,omitempty" doc:"CSS pixels from the viewport's left edge."`
	Y         *float64 `json:"y,omitempty" doc:"CSS pixels from the viewport's top edge."`
	Button    string   `json:"button,omitempty" enum:"left middle right" default:"left" doc:"The mouse button."`
	Modifiers []string `json:"modifiers,omitempty" enum:"Alt Control Meta Shift" doc:"Keys to hold meanwhile."`
	Waiting
	Input
}

// ElementArgs are the arguments of check, uncheck and focus.
type ElementArgs struct {
	Selector string `json:"selector" holds:"selector" pos:"1" doc:"The element."`
	Waiting
	Input
}

// FillArgs are the arguments of fill.
type FillArgs struct {
	Selector string `json:"selector" holds:"selector" pos:"1" doc:"The field."`
	Value    string `json:"value" holds:"value" pos:"2" omw:"empty" doc:"The new value. An empty one clears the field."`
	Submit   bool   `json:"submit,omitempty" doc:"Then press Enter."`
	Waiting
	Input
}

// FillResult is the result of fill.
type FillResult struct {
	Value *string `json:"value,omitempty" doc:"The value as read back. Absent if a dialog opened or the page navigated first."`
	Effects
}

// KeyTypeArgs are the arguments of key_type.
type KeyTypeArgs struct {
	Text     string `json:"text" holds:"typing" pos:"1" doc:"The text to type."`
	Selector string `json:"selector,omitempty" holds:"selector" doc:"An element to focus first."`
	Waiting
	Input
}

// SendKeysArgs are the arguments of send_keys.
type SendKeysArgs struct {
	Keys     string `json:"keys" holds:"keys" pos:"1" doc:"A key or a chord, such as Enter or Control+A, or several with spaces between."`
	Selector string `json:"selector,omitempty" holds:"selector" doc:"An element to focus first."`
	Waiting
	Input
}

// KeyboardArgs are the arguments of keyboard.
type KeyboardArgs struct {
	Cmd  string `json:"cmd" pos:"1" enum:"down up insertText" doc:"What to do."`
	Key  string `json:"key,omitempty" holds:"keys" pos:"2" doc:"The key to hold or release."`
	Text string `json:"text,omitempty" holds:"text" doc:"The text to insert."`
	Input
}

// MouseArgs are the arguments of mouse.
type MouseArgs struct {
	Cmd       string   `json:"cmd" pos:"1" enum:"move down up wheel" doc:"What to do."`
	X         *float64 `json:"x,omitempty" pos:"2" doc:"CSS pixels from the viewport's left edge."`
	Y         *float64 `json:"y,omitempty" pos:"3" doc:"CSS pixels from the viewport's top edge."`
	Button    string   `json:"button,omitempty" enum:"left middle right" default:"left" doc:"The mouse button."`
	Amount    *float64 `json:"amount,omitempty" default:"300" doc:"Pixels to turn the wheel by."`
	Direction string   `json:"direction,omitempty" enum:"up down left right" default:"down" doc:"Where the wheel turns."`
	Input
}

// SelectOptionArgs are the arguments of select_option.
type SelectOptionArgs struct {
	Selector string       `json:"selector" holds:"selector" pos:"1" doc:"A select, a combobox, a listbox, or a button that opens a list."`
	Value    StringOrList `json:"value" pos:"2" omw:"empty" doc:"An option's value or label, or a list of them where several can be chosen."`
	Waiting
	Input
}

// SelectOptionResult is the result of select_option.
type SelectOptionResult struct {
	Value StringOrList `json:"value,omitempty" doc:"The value as read back. Absent if a dialog opened or the page navigated first."`
	Effects
}

// CheckResult is the result of check and uncheck.
type CheckResult struct {
	Checked *bool `json:"checked,omitempty" doc:"The state as read back. Absent if a dialog opened or the page navigated first."`
	Effects
}

// ScrollArgs are the arguments of scroll.
type ScrollArgs struct {
	Direction string   `json:"direction,omitempty" pos:"1" enum:"up down left right" doc:"Where to scroll."`
	Amount    *float64 `json:"amount,omitempty" pos:"2" min:"0" doc:"Pixels to scroll by."`
	Selector  string   `json:"selector,omitempty" holds:"selector" doc:"Alone, the element to bring into view. With a direction, the pane to scroll."`
	Waiting
	Input
}

// ScrollResult is the result of scroll.
type ScrollResult struct {
	Moved float64 `json:"moved,omitempty" doc:"Pixels scrolled."`
	AtEnd bool    `json:"atEnd,omitempty" doc:"True when the pane can go no further that way."`
	Effects
}

// DragArgs are the arguments of drag.
type DragArgs struct {
	From string   `json:"from" holds:"selector" pos:"1" doc:"The element to pick up."`
	To   string   `json:"to,omitempty" holds:"selector" pos:"2" doc:"The element to drop it on."`
	DX   *float64 `json:"dx,omitempty" doc:"CSS pixels to the right, in place of to."`
	DY   *float64 `json:"dy,omitempty" doc:"CSS pixels down."`
	X    *float64 `json:"x,omitempty" doc:"A point of the viewport, in place of to."`
	Y    *float64 `json:"y,omitempty" doc:"With x."`
	Waiting
	Input
}

// UploadArgs are the arguments of upload.
type UploadArgs struct {
	Selector string   `json:"selector" holds:"selector" pos:"1" doc:"A file input, what opens its chooser, or a drop zone."`
	Files    []string `json:"files" asks:"file" pos:"2" min:"1" max:"1000" omw:"path" doc:"Absolute paths, 16 MiB in all."`
	Waiting
	Input
}

// UploadResult is the result of upload.
type UploadResult struct {
	Files []string `json:"files,omitempty" doc:"The file names as read back."`
	Effects
}
