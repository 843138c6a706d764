package protocol

var tabActions = []*Action{
	{
		Name: "navigate", Summary: "Open a URL in the session's current tab, or in a new background tab.",
		types: takes[NavigateArgs, NavigateResult](), ChangesPage: true,
		Scope: InTab, Lengthy: true,
	},
	{
		Name: "find_tab", Summary: "Make a tab of the session current, or borrow the person's active tab.",
		types: takes[FindTabArgs, FoundTab](), Rules: []Rule{atLeastOne("url", "active")},
		Scope: InSession,
	},
	{
		Name: "borrow_tab", Summary: "Borrow an open, non-private tab by its address, if the person agrees.",
		types: takes[BorrowTabArgs, FoundTab](),
		Scope: InSession,
	},
	{
		Name: "release_tabs", Summary: "Hand tabs to the person, or close them.",
		types: takes[ReleaseTabsArgs, ClosedTabs](), ChangesPage: true,
		Scope: InSession,
	},
	{
		Name: "list_tabs", Summary: "List the session's tabs.",
		types: takes[Empty, ListTabsResult](),
		Scope: InSession, Unrecorded: always,
	},
	{
		Name: "switch_tab", Summary: "Make a tab current, waking it if it was discarded.",
		types: takes[SwitchTabArgs, SwitchTabResult](),
		Scope: InTab,
		Notes: Notes{Chrome: "A woken tab can be read at once, but takes input and pictures only after it has been shown."},
	},
	{
		Name: "window_new", Summary: "Open a window with a new tab of the session.",
		types: takes[WindowNewArgs, WindowNewResult](), ChangesPage: true,
		Scope: InSession,
		Notes: Notes{Firefox: "The window takes the focus even without `focused`."},
	},
	{
		Name: "close_tab", Summary: "Close a tab. A borrowed tab is released instead.",
		types: takes[CloseTabArgs, CloseTabResult](), ChangesPage: true,
		Scope: InSession,
	},
	{
		Name: "close_session", Summary: "Close the session's tabs, release the borrowed ones and forget the session.",
		types: takes[Empty, CloseSessionResult](), ChangesPage: true, Overtakes: true,
		Scope: InSession,
	},
	{
		Name: "history", Summary: "Go back or forward, reload, or list the tab's history.",
		types: takes[HistoryArgs, HistoryResult](), ChangesPage: true,
		Scope: InTab, Unrecorded: withCmd("list"),
	},
}

// NavigateArgs are the arguments of navigate.
type NavigateArgs struct {
	URL         string `json:"url" holds:"url" pos:"1" doc:"An http or https URL, or about:blank. A bare host gets a scheme."`
	NewTab      bool   `json:"newTab,omitempty" doc:"Open a new tab even if the session has one."`
	GroupTitle  string `json:"group_title,omitempty" doc:"The title of the session's tab group."`
	Snapshot    bool   `json:"snapshot,omitempty" omw:"view" doc:"Also return the first page of the snapshot."`
	Interactive bool   `json:"interactive,omitempty" omw:"view" short:"i" doc:"In that snapshot, only what can be acted on."`
	PageSize    int    `json:"pageSize,omitempty" omw:"view" min:"1" max:"192000" default:"20000" doc:"Characters in that page."`
	Preset      string `json:"preset,omitempty" enum:"none anti-ad zen" doc:"Set the session's preset first."`
	PresetOptions
	Answering
	OnTab
}

// NavigateResult is the result of navigate.
type NavigateResult struct {
	Blocked    bool      `json:"blocked,omitempty" doc:"A preset stopped the page. The tab stays where it was."`
	TabID      int       `json:"tabId"`
	URL        string    `json:"url"`
	Title      string    `json:"title" omw:"head"`
	Status     int       `json:"status,omitempty" doc:"The document's HTTP status."`
	Load       string    `json:"load,omitempty" enum:"domcontentloaded load" doc:"How far the page had loaded."`
	Snapshot   *string   `json:"snapshot,omitempty"`
	Complete   *bool     `json:"complete,omitempty" doc:"False when the snapshot has more pages, or lacks something."`
	NextOffset int       `json:"nextOffset,omitempty" doc:"The offset to give snapshot for the next page."`
	Download   *Download `json:"download,omitempty" doc:"Set when the URL was a file to save."`
	Dialog     *Dialog   `json:"dialog,omitempty"`
	Troubles
	Lacking
}

// FindTabArgs are the arguments of find_tab.
type FindTabArgs struct {
	URL    string `json:"url,omitempty" holds:"url" pos:"1" doc:"An exact URL, or a host."`
	Active bool   `json:"active,omitempty" doc:"Borrow the person's active tab."`
}

// BorrowTabArgs are the arguments of borrow_tab.
type BorrowTabArgs struct {
	URL string `json:"url" holds:"url" pos:"1" doc:"An exact URL, or a host."`
}

// FoundTab is the result of find_tab and borrow_tab.
type FoundTab struct {
	TabID    int    `json:"tabId"`
	URL      string `json:"url"`
	Borrowed bool   `json:"borrowed"`
}

// ReleaseTabsArgs are the arguments of release_tabs.
type ReleaseTabsArgs struct {
	Keep  []int `json:"keep,omitempty" holds:"tab" doc:"Tabs to hand to the person."`
	Close []int `json:"close,omitempty" holds:"tab" doc:"Tabs to close."`
}

// ClosedTabs says which tabs left a session, and how.
type ClosedTabs struct {
	Closed   []int `json:"closed" doc:"The tabs that were closed."`
	Released []int `json:"released" doc:"The tabs that stay open for the person."`
}

// ListTabsResult is the result of list_tabs.
type ListTabsResult struct {
	Tabs []TabInfo `json:"tabs"`
}

// TabInfo describes a tab of a session.
type TabInfo struct {
	TabID      int    `json:"tabId"`
	URL        string `json:"url"`
	Title      string `json:"title"`
	Active     bool   `json:"active"`
	Borrowed   bool   `json:"borrowed"`
	GroupTitle string `json:"groupTitle,omitempty"`
}

// SwitchTabArgs are the arguments of switch_tab.
type SwitchTabArgs struct {
	TabID int  `json:"tabId" holds:"tab" pos:"1" min:"0" doc:"A tab of the session."`
	Focus bool `json:"focus,omitempty" doc:"Also show the tab to the person."`
}

// SwitchTabResult is the result of switch_tab.
type SwitchTabResult struct {
	TabID int    `json:"tabId"`
	URL   string `json:"url"`
	Title string `json:"title"`
}

// WindowNewArgs are the arguments of window_new.
type WindowNewArgs struct {
	URL     string `json:"url,omitempty" holds:"url" pos:"1" default:"about:blank" doc:"The page to open."`
	Focused bool   `json:"focused,omitempty" doc:"Give the window focus."`
	Private bool   `json:"private,omitempty" doc:"Open a private window."`
	Width   int    `json:"width,omitempty" min:"1" max:"16384" doc:"The window's width in pixels."`
	Height  int    `json:"height,omitempty" min:"1" max:"16384" doc:"The window's height in pixels."`
}

// WindowNewResult is the result of window_new.
type WindowNewResult struct {
	TabID    int `json:"tabId"`
	WindowID int `json:"windowId"`
}

// CloseTabArgs are the arguments of close_tab.
type CloseTabArgs struct {
	TabID int `json:"tabId,omitempty" holds:"tab" pos:"1" min:"0" doc:"A tab of the session, instead of its current one."`
	Answering
}

// CloseTabResult is the result of close_tab.
type CloseTabResult struct {
	ClosedTabs
	Dialog *Dialog `json:"dialog,omitempty"`
}

// CloseSessionResult is the result of close_session.
type CloseSessionResult struct {
	ClosedTabs
	Note string `json:"note,omitempty" doc:"Set when the browser was offline, so only the binding was removed, or when a tab has not closed yet."`
}

// HistoryArgs are the arguments of history.
type HistoryArgs struct {
	Cmd string `json:"cmd" pos:"1" enum:"back forward reload list" chromeValue:"list" chrome:"Firefox does not show a tab's history to extensions" doc:"What to do."`
	Answering
	OnTab
}

// HistoryResult is the result of history.
type HistoryResult struct {
	URL     string         `json:"url,omitempty"`
	Entries []HistoryEntry `json:"entries,omitempty"`
	Dialog  *Dialog        `json:"dialog,omitempty"`
	NewPage
	Troubles
}

// HistoryEntry is one page in a tab's history.
type HistoryEntry struct {
	URL     string `json:"url"`
	Title   string `json:"title"`
	Current bool   `json:"current,omitempty"`
}
