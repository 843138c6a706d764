package protocol

import "encoding/json"

var captureActions = []*Action{
	{
		Name: "screenshot", Summary: "Save a picture of the viewport, an element or the whole page.",
		types: takes[ScreenshotArgs, ScreenshotResult](),
	},
	{
		Name: "save_as_pdf", Summary: "Save the page as a PDF.",
		types:      takes[SaveAsPdfArgs, SavedFile](),
		ChromeOnly: "Firefox lets an extension make a PDF only through a save dialog",
	},
	{
		Name: "download", Summary: "Download a URL with the browser's cookies.",
		types: takes[DownloadArgs, DownloadResult](), ChangesPage: true,
		Notes: Notes{
			Chrome:  "With allowed sites, or from a private tab, it opens a background tab for a moment.",
			Firefox: "Sends the cookies of the tab's container or private window.",
		},
	},
	{
		Name: "storage", Summary: "Read or write the page's local or session storage.",
		types: takes[StorageArgs, StorageResult](), ChangesPage: true, Scripts: Always,
		Unmasked: true,
		Rules:    []Rule{when("cmd", "get set remove", "name"), when("cmd", "set", "value")},
	},
	{
		Name: "cookies", Summary: "Read or write the cookies of the tab's URL.",
		types: takes[CookiesArgs, CookiesResult](), ChangesPage: true, Scripts: "for values and writes",
		Unmasked: true,
		Rules:    []Rule{when("cmd", "set", "data"), when("cmd", "delete", "name")},
		Notes:    Notes{Firefox: "Uses the tab's container."},
	},
	{
		Name: "emulate", Summary: "Add request headers, or emulate a device, a place or a lost network.",
		types: takes[EmulateArgs, EmulateResult](), ChangesPage: true,
		Rules: []Rule{atMostOne("latitude longitude")},
		Notes: Notes{Chrome: "A position is given only to sites that the person has allowed to ask for one.", Firefox: "Of a device it has only the size, for which it resizes the tab's window. In the person's browser, that has to be one from `window_new`."},
	},
	{
		Name: "cdp", Summary: "Send one Chrome DevTools Protocol command to the tab. Needs Allow raw CDP.",
		types: takes[CdpArgs, CdpResult](), ChangesPage: true,
		Unmasked:   true,
		ChromeOnly: "Firefox has no CDP",
	},
}

// SavedFile is a file that the daemon wrote.
type SavedFile struct {
	Path      string `json:"path" omw:"daemon"`
	SizeBytes int64  `json:"sizeBytes" omw:"daemon"`
}

// ScreenshotArgs are the arguments of screenshot.
type ScreenshotArgs struct {
	Path     string `json:"path,omitempty" asks:"screenshot_path" pos:"1" omw:"path" doc:"An absolute path that does not exist yet. Without it, a new file in artifacts/."`
	Format   string `json:"format,omitempty" enum:"png jpeg" default:"png" doc:"The image format. A path ending in .png, .jpg or .jpeg implies it."`
	Quality  *int   `json:"quality,omitempty" default:"80" min:"0" max:"100" doc:"JPEG quality."`
	Selector string `json:"selector,omitempty" holds:"selector" doc:"Only this element."`
	FullPage bool   `json:"fullPage,omitempty" doc:"The whole page, with what its main pane scrolls and what it loads lazily."`
	MaxEdge  int    `json:"maxEdge,omitempty" min:"1" max:"32767" doc:"Scale down until no side has more pixels than this."`
	Annotate bool   `json:"annotate,omitempty" doc:"Draw the refs on the picture."`
	Ready    *bool  `json:"ready,omitempty" default:"true" doc:"First wait, briefly, for fonts, visible images and paint."`
	Waiting
	OnTab
}

// ScreenshotResult is the result of screenshot.
type ScreenshotResult struct {
	SavedFile
	MimeType string   `json:"mimeType"`
	Width    int      `json:"width"`
	Height   int      `json:"height"`
	Scale    float64  `json:"scale" doc:"Image pixels per CSS pixel."`
	Labels   []string `json:"labels,omitempty" doc:"The snapshot lines of the refs that were drawn."`
	Shortfall
}

// SaveAsPdfArgs are the arguments of save_as_pdf.
type SaveAsPdfArgs struct {
	Path            string  `json:"path,omitempty" asks:"save_as_pdf_path" pos:"1" omw:"path" doc:"An absolute path that does not exist yet. Without it, a new file in artifacts/."`
	PaperFormat     string  `json:"paper_format,omitempty" enum:"letter legal tabloid a3 a4 a5" default:"letter" doc:"The paper size."`
	Landscape       bool    `json:"landscape,omitempty" doc:"Turn the paper sideways."`
	Scale           float64 `json:"scale,omitempty" min:"0.1" max:"2" default:"1" doc:"The zoom."`
	PrintBackground *bool   `json:"print_background,omitempty" default:"true" doc:"Print background colours and images."`
	OnTab
}

// DownloadArgs are the arguments of download.
type DownloadArgs struct {
	URL      string `json:"url" holds:"url" pos:"1" doc:"The file's address."`
	Filename string `json:"filename,omitempty" pos:"2" doc:"A name inside the browser's download folder."`
	OnTab
}

// DownloadResult is the result of download.
type DownloadResult struct {
	Disposition string `json:"disposition,omitempty" doc:"The Content-Disposition header, when the daemon and not the browser names the file."`
	Path        string `json:"path"`
	SizeBytes   int64  `json:"sizeBytes"`
	MimeType    string `json:"mimeType"`
}

// StorageArgs are the arguments of storage.
type StorageArgs struct {
	Cmd   string  `json:"cmd" pos:"1" enum:"list get set remove clear" doc:"What to do."`
	Name  *string `json:"name,omitempty" pos:"2" omw:"empty" doc:"The item's key."`
	Value *string `json:"value,omitempty" asks:"stored_value" pos:"3" omw:"empty" doc:"The value to set."`
	Kind  string  `json:"kind,omitempty" enum:"local session" default:"local" doc:"Which storage."`
	OnTab
}

// StorageResult is the result of storage.
type StorageResult struct {
	Value *string           `json:"value,omitempty" ts:"string | null" doc:"Null for an item that does not exist."`
	Items map[string]string `json:"items,omitempty"`
}

// CookiesArgs are the arguments of cookies.
type CookiesArgs struct {
	Cmd  string     `json:"cmd" pos:"1" enum:"list set delete clear" doc:"What to do."`
	Name string     `json:"name,omitempty" pos:"2" doc:"The cookie to delete."`
	Data *NewCookie `json:"data,omitempty" doc:"The cookie to set."`
	OnTab
}

// CookieAttributes is what a cookie has besides its name and value.
type CookieAttributes struct {
	Path           string   `json:"path,omitempty"`
	Domain         string   `json:"domain,omitempty"`
	Secure         bool     `json:"secure,omitempty"`
	HTTPOnly       bool     `json:"httpOnly,omitempty"`
	SameSite       string   `json:"sameSite,omitempty" enum:"strict lax none no_restriction unspecified"`
	ExpirationDate *float64 `json:"expirationDate,omitempty" doc:"Seconds since 1970. Absent for a session cookie."`
}

// NewCookie is a cookie to set.
type NewCookie struct {
	Name  string `json:"name"`
	Value string `json:"value" omw:"empty"`
	CookieAttributes
}

// Cookie is a cookie that the browser holds.
type Cookie struct {
	Name  string  `json:"name"`
	Value *string `json:"value,omitempty" doc:"Absent without Allow scripts."`
	CookieAttributes
	Partitioned bool `json:"partitioned,omitempty"`
}

// CookiesResult is the result of cookies.
type CookiesResult struct {
	Cookies []Cookie `json:"cookies"`
}

// EmulateArgs are the arguments of emulate.
type EmulateArgs struct {
	Device            string            `json:"device,omitempty" pos:"1" doc:"A device, such as iPhone 15, Pixel 8, iPad, laptop or desktop, or none. The other arguments override it."`
	Data              map[string]string `json:"data,omitzero" asks:"header" omw:"empty" doc:"Extra request headers, by name."`
	Width             *int              `json:"width,omitempty" min:"0" max:"16384" doc:"The viewport's width in CSS pixels."`
	Height            *int              `json:"height,omitempty" min:"0" max:"16384" doc:"The viewport's height in CSS pixels."`
	DeviceScaleFactor *float64          `json:"deviceScaleFactor,omitempty" min:"0" max:"10" chrome:"Firefox has no device emulation for extensions" doc:"Device pixels per CSS pixel."`
	Mobile            *bool             `json:"mobile,omitempty" chrome:"Firefox has no device emulation for extensions" doc:"Lay the page out as a phone does."`
	ColorScheme       string            `json:"colorScheme,omitempty" enum:"light dark no-preference" chrome:"Firefox cannot set a colour scheme for one tab" doc:"The preferred colour scheme."`
	Latitude          *float64          `json:"latitude,omitempty" min:"-90" max:"90" chrome:"Firefox does not let extensions set a location" doc:"Degrees north."`
	Longitude         *float64          `json:"longitude,omitempty" min:"-180" max:"180" chrome:"Firefox does not let extensions set a location" doc:"Degrees east."`
	Offline           *bool             `json:"offline,omitempty" chrome:"Firefox cannot take one tab offline" doc:"Cut the tab off from the network."`
	OnTab
}

// EmulateResult is the result of emulate.
type EmulateResult struct {
	Lacking
}

// CdpArgs are the arguments of cdp.
type CdpArgs struct {
	Method    string                     `json:"method" pos:"1" doc:"The command, as in Page.getLayoutMetrics."`
	Params    map[string]json.RawMessage `json:"params,omitempty" pos:"2" doc:"The command's parameters."`
	SessionID string                     `json:"sessionId,omitempty" doc:"A cross-site frame's session, from Target.attachToTarget."`
	OnTab
}

// CdpResult is the result of cdp: the command's own.
type CdpResult map[string]json.RawMessage
