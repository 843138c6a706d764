package protocol

import "encoding/json"

var readActions = []*Action{
	{
		Name: "snapshot", Summary: "Show the page as a text tree, with a ref for everything that can be acted on.",
		types:      takes[SnapshotArgs, SnapshotResult](),
		Unrecorded: always,
	},
	{
		Name: "find", Summary: "Search the whole page and return the matching snapshot lines.",
		types:      takes[FindArgs, FindResult](),
		Unrecorded: always,
	},
	{
		Name: "read_page", Summary: "Read the page as text or Markdown, or a table as CSV.",
		types: takes[ReadPageArgs, ReadPageResult](), Rules: []Rule{atMostOne("path", "offset")},
	},
	{
		Name: "page_state", Summary: "List the page's headings, landmarks, links, buttons, inputs, images and tables.",
		types: takes[OnTab, PageStateResult](),
	},
	{
		Name: "get", Summary: "Read one property of an element or of the page.",
		types: takes[GetArgs, GetResult](),
		Rules: []Rule{
			when("property", "text html value attr count box styles role name", "selector"),
			when("property", "attr", "attribute"),
		},
	},
	{
		Name: "is", Summary: "Test one state of an element.",
		types: takes[IsArgs, IsResult](),
	},
}

// SnapshotArgs are the arguments of snapshot.
type SnapshotArgs struct {
	Selector    string `json:"selector,omitempty" holds:"selector" pos:"1" doc:"Only this element and what is inside it."`
	Interactive bool   `json:"interactive,omitempty" short:"i" doc:"Only what can be acted on."`
	Viewport    bool   `json:"viewport,omitempty" doc:"Only what is on screen."`
	MaxDepth    *int   `json:"maxDepth,omitempty" min:"0" doc:"The deepest level to show."`
	Paging
	Waiting
	OnTab
}

// SnapshotResult is the result of snapshot.
type SnapshotResult struct {
	URL      string `json:"url"`
	Title    string `json:"title" omw:"head"`
	Snapshot string `json:"snapshot" doc:"One node a line, two spaces a level."`
	Paged
	Meanwhile
}

// FindArgs are the arguments of find.
type FindArgs struct {
	Query string `json:"query" pos:"1" doc:"The text to look for."`
	Regex bool   `json:"regex,omitempty" doc:"Read the query as a regular expression."`
	Limit int    `json:"limit,omitempty" default:"30" min:"1" max:"10000" doc:"The most matches to return."`
	OnTab
}

// FindResult is the result of find.
type FindResult struct {
	Matches  []string `json:"matches" doc:"Snapshot lines, with refs."`
	Complete bool     `json:"complete" doc:"False when the limit cut the list, or part of the page could not be searched."`
	Lacking
	Meanwhile
}

// ReadPageArgs are the arguments of read_page.
type ReadPageArgs struct {
	Selector string `json:"selector,omitempty" holds:"selector" pos:"1" doc:"Only this element and what is inside it."`
	Format   string `json:"format,omitempty" enum:"text markdown csv" default:"text" doc:"The form of the text. csv gives the one table or grid in the page or the element."`
	Path     string `json:"path,omitempty" asks:"read_page_path" omw:"path" doc:"Save all of the text in a new file at this absolute path. An ending of .csv or .md implies the format."`
	Paging
	Waiting
	OnTab
}

// ReadPageResult is the result of read_page.
type ReadPageResult struct {
	URL       string `json:"url"`
	Title     string `json:"title" omw:"head"`
	Text      string `json:"text" doc:"Empty when it was saved."`
	Path      string `json:"path,omitempty" omw:"daemon"`
	SizeBytes int64  `json:"sizeBytes,omitempty" omw:"daemon"`
	Paged
}

// PageStateResult is the result of page_state.
type PageStateResult struct {
	URL       string      `json:"url"`
	Title     string      `json:"title"`
	Headings  []PageItem  `json:"headings"`
	Landmarks []PageItem  `json:"landmarks"`
	Links     []PageItem  `json:"links"`
	Buttons   []PageItem  `json:"buttons"`
	Inputs    []PageItem  `json:"inputs"`
	Images    []PageItem  `json:"images"`
	Tables    []PageTable `json:"tables"`
	Shortfall
	Meanwhile
}

// PageItem is one element in a list of page_state.
type PageItem struct {
	Role      string  `json:"role,omitempty"`
	Name      string  `json:"name"`
	Ref       string  `json:"ref,omitempty"`
	Level     int     `json:"level,omitempty"`
	Href      string  `json:"href,omitempty"`
	Src       string  `json:"src,omitempty"`
	Type      string  `json:"type,omitempty"`
	Value     *string `json:"value,omitempty"`
	Checked   *bool   `json:"checked,omitempty"`
	Disabled  bool    `json:"disabled,omitempty"`
	Invisible bool    `json:"invisible,omitempty"`
}

// PageTable is a table as rows of cell texts.
type PageTable struct {
	Name string     `json:"name,omitempty"`
	Rows [][]string `json:"rows"`
}

// GetArgs are the arguments of get.
type GetArgs struct {
	Property  string `json:"property" pos:"1" enum:"text html value attr count box styles role name title url" doc:"What to read. name is the accessible name; title and url are the page's."`
	Selector  string `json:"selector,omitempty" holds:"selector" pos:"2" doc:"The element."`
	Attribute string `json:"attribute,omitempty" pos:"3" doc:"The attribute that attr reads."`
	Waiting
	OnTab
}

// GetResult is the result of get.
type GetResult struct {
	Value json.RawMessage `json:"value" omw:"head"`
	Shortfall
}

// IsArgs are the arguments of is.
type IsArgs struct {
	Property string `json:"property" pos:"1" enum:"visible enabled checked editable" doc:"The state to test."`
	Selector string `json:"selector" holds:"selector" pos:"2" doc:"The element."`
	Waiting
	OnTab
}

// IsResult is the result of is.
type IsResult struct {
	Value bool `json:"value" omw:"head"`
	Shortfall
}
