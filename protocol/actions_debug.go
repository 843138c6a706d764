package protocol

var debugActions = []*Action{
	{
		Name: "console", Summary: "List console messages and uncaught errors, with their places.",
		types: takes[ConsoleArgs, ConsoleResult](),
		Scope: InTab,
		Notes: Notes{Firefox: "An error in another origin's script has no text or place, unless that was loaded with CORS."},
	},
	{
		Name: "network", Summary: "List requests, or show one. Credentials are masked.",
		types: takes[NetworkArgs, NetworkResult](), Rules: []Rule{when("cmd", "detail", "requestId")},
		Scope: InTab, Unrecorded: withCmd("detail"),
		Notes: Notes{Firefox: "Until `start`, only the bodies of `fetch` requests are kept. A request that a service worker answers has no headers, and a size only if its body is kept."},
	},
	{
		Name: "route", Summary: "Answer matching requests of the session's task tabs in the server's place.",
		types: takes[RouteArgs, RouteResult](), ChangesPage: true, Scripts: "to add a route",
		Scope: InSession, Unrecorded: withCmd("list"), Rules: []Rule{atLeastOne("cmd", "url")},
		Notes: Notes{Firefox: "It cannot answer for a document or a worker. Such a request is stopped, and its action fails with `unsupported`."},
	},
	{
		Name: "pick", Summary: "Ask the person to point at an element, and wait for them.",
		types: takes[PickArgs, PickResult](),
		Scope: InTab, Lengthy: true, Unrecorded: always,
	},
	{
		Name: "record", Summary: "Film the tab, and save that as an animated GIF.",
		types: takes[RecordArgs, RecordResult](),
		Scope: InSession,
	},
}

// ConsoleArgs are the arguments of console.
type ConsoleArgs struct {
	Cmd   string `json:"cmd,omitempty" pos:"1" enum:"start list clear stop" default:"list" doc:"What to do. The log needs no start; the first one empties it."`
	Level string `json:"level,omitempty" enum:"debug log info warn error" doc:"List only this level."`
	OnTab
}

// ConsoleResult is the result of console.
type ConsoleResult struct {
	Entries []ConsoleEntry `json:"entries,omitempty"`
	Dropped int            `json:"dropped,omitempty" doc:"How many older entries were not kept."`
	Lacking
}

// ConsoleEntry is a console message or an uncaught error.
type ConsoleEntry struct {
	Level string   `json:"level"`
	Text  string   `json:"text"`
	At    string   `json:"at,omitempty" doc:"File, line and column, through a source map if the page's origin serves one."`
	Stack []string `json:"stack,omitempty" doc:"For an error, the innermost calls."`
}

// NetworkArgs are the arguments of network.
type NetworkArgs struct {
	Cmd       string `json:"cmd,omitempty" pos:"1" enum:"start list detail stop" default:"list" doc:"What to do. The log needs no start; the first one empties it."`
	RequestID string `json:"requestId,omitempty" pos:"2" doc:"The request that detail shows."`
	Filter    string `json:"filter,omitempty" doc:"List only URLs that contain this."`
	Failed    bool   `json:"failed,omitempty" doc:"List only requests with an error, or a status of 400 or more."`
	PageSize  int    `json:"pageSize,omitempty" min:"4" max:"1400000" default:"4000" doc:"Characters in a page of the body."`
	Offset    int    `json:"offset,omitempty" min:"0" doc:"The nextOffset of the previous page."`
	OnTab
}

// NetworkResult is the result of network: a list, or one request's detail.
type NetworkResult struct {
	Requests  []NetworkRequest `json:"requests,omitempty"`
	Dropped   int              `json:"dropped,omitempty" doc:"How many older requests were not kept."`
	RequestID string           `json:"requestId,omitempty"`
	Method    string           `json:"method,omitempty"`
	URL       string           `json:"url,omitempty"`
	Complete  *bool            `json:"complete,omitempty"`
	RequestFacts
	RequestHeaders  map[string]string `json:"requestHeaders,omitempty"`
	RequestBody     string            `json:"requestBody,omitempty" doc:"Its first 8,000 characters."`
	ResponseHeaders map[string]string `json:"responseHeaders,omitempty"`
	Body            *string           `json:"body,omitempty" doc:"One page of the response body."`
	Base64Encoded   bool              `json:"base64Encoded,omitempty" doc:"True when the body is not text."`
	NextOffset      int               `json:"nextOffset,omitempty" doc:"The offset of the body's next page."`
	Lacking
}

// NetworkRequest is one request of the log.
type NetworkRequest struct {
	RequestID string `json:"requestId"`
	Method    string `json:"method"`
	URL       string `json:"url"`
	Complete  bool   `json:"complete"`
	RequestFacts
}

// RequestFacts is what both a list and a detail say of a request.
type RequestFacts struct {
	Status     int    `json:"status,omitempty"`
	Error      string `json:"error,omitempty"`
	Type       string `json:"type,omitempty" enum:"document fetch script stylesheet image font media other"`
	DurationMs int    `json:"durationMs,omitempty"`
	SizeBytes  int    `json:"sizeBytes,omitempty" doc:"Of the response."`
	Routed     bool   `json:"routed,omitempty" doc:"A route answered it, and not the server."`
}

// RouteArgs are the arguments of route.
type RouteArgs struct {
	URL         string            `json:"url,omitempty" holds:"url" pos:"1" doc:"An address or a path, in which * matches anything. With no ?, it matches any query."`
	Cmd         string            `json:"cmd,omitempty" enum:"list clear" doc:"List the routes, or end them: all, or that of url."`
	Method      string            `json:"method,omitempty" doc:"Match only this method."`
	Status      int               `json:"status,omitempty" min:"200" max:"599" default:"200" doc:"The answer's status."`
	Body        *string           `json:"body,omitempty" omw:"empty" doc:"The answer's text, up to 250,000 characters."`
	ContentType string            `json:"contentType,omitempty" doc:"Default: what the request or the body suggests."`
	Headers     map[string]string `json:"headers,omitzero" omw:"empty" doc:"The answer's headers, by name."`
	DelayMs     int               `json:"delayMs,omitempty" min:"0" max:"25000" doc:"How long to hold the answer back."`
	Abort       bool              `json:"abort,omitempty" doc:"Fail the request, as a lost network would."`
}

// RouteResult is the result of route.
type RouteResult struct {
	Routes []RouteInfo `json:"routes" doc:"The session's routes. Of several that match, the last answers."`
}

// RouteInfo describes one route.
type RouteInfo struct {
	URL     string `json:"url"`
	Method  string `json:"method,omitempty"`
	Status  int    `json:"status,omitempty"`
	DelayMs int    `json:"delayMs,omitempty"`
	Abort   bool   `json:"abort,omitempty"`
}

// PickArgs are the arguments of pick.
type PickArgs struct {
	Message string `json:"message" pos:"1" doc:"What the person should point at."`
	OnTab
}

// PickResult is the result of pick.
type PickResult struct {
	Status   string   `json:"status" enum:"done cancelled waiting" doc:"After waiting, call again with the same message. The tab is tab_busy until then."`
	Ref      string   `json:"ref,omitempty"`
	Line     string   `json:"line,omitempty" doc:"The element as a snapshot shows it."`
	Selector string   `json:"selector,omitempty" doc:"Finds it in a later visit, within its frame."`
	FrameID  string   `json:"frameId,omitempty" doc:"Its frame, unless that is the main one."`
	Box      *PickBox `json:"box,omitempty" doc:"In CSS pixels of the viewport."`
}

// PickBox is where a picked element is.
type PickBox struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// RecordArgs are the arguments of record.
type RecordArgs struct {
	Cmd  string `json:"cmd" pos:"1" enum:"start stop" doc:"Start filming the session's current tab, or stop and save."`
	Path string `json:"path,omitempty" asks:"record_path" pos:"2" omw:"path" doc:"An absolute path that does not exist yet. Without it, a new file in artifacts/."`
}

// RecordResult is the result of record.
type RecordResult struct {
	Path       string `json:"path,omitempty" omw:"daemon"`
	SizeBytes  int64  `json:"sizeBytes,omitempty" omw:"daemon"`
	Frames     int    `json:"frames,omitempty"`
	DurationMs int    `json:"durationMs,omitempty" doc:"How long it plays."`
	Shortfall
}
