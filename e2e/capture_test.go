package e2e

import (
	"image"
	"path/filepath"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

const (
	red, green, blue, white = 0xff0000, 0x00ff00, 0x0000ff, 0xffffff

	swatches = `<body style="margin:0;height:3000px"><style>div { position: absolute; width: 200px; height: 100px }</style>
		<div id="top" style="left:100px;top:50px;background:#f00"></div><div id="low" style="left:300px;top:2800px;background:#00f"></div>`
)

func TestScreenshotForms(t *testing.T) {
	a := Open(t, swatches)
	picture, reply := a.Screenshot()
	picture.Shows(105, 55, red).Shows(95, 45, white)
	reply.Is("scale", 1).Is("height", As[int](a.Eval("innerHeight")))

	a.Eval(`$("#top").style.background = "#0f0"`)
	picture, reply = a.Screenshot(Args{"format": "jpeg", "quality": 80})
	picture.Shows(200, 100, green)
	reply.Is("mimeType", "image/jpeg")

	picture, reply = a.Screenshot(Args{"fullPage": true})
	picture.Shows(200, 100, green).Shows(400, 2850, blue)
	reply.Is("height", 3000)

	picture, reply = a.Screenshot(Args{"fullPage": true, "maxEdge": 1500})
	picture.Shows(100, 50, green).Shows(200, 1425, blue)
	reply.Is("height", 1500).Is("scale", 0.5)

	picture, reply = a.Screenshot(On("#low"))
	picture.Shows(1, 1, blue).Shows(198, 98, blue)
	reply.Is("width", 200).Is("height", 100)

	a.Eval("scrollTo(0, 100)")
	picture, _ = a.Screenshot()
	picture.Shows(200, 25, green).Shows(200, 75, white)
}

func TestScreenshotOfAnElementInAFrame(t *testing.T) {
	a := New(t)
	a.Page("/inner", `<button aria-label="Swatch" style="margin:40px;width:80px;height:40px;border:0;border-radius:0;background:#00f"></button>`)
	a.Show(`<iframe src="{{cross}}/inner" style="margin:1500px 70px;border:9px solid red"></iframe>`)
	a.Do("wait", Args{"load": "load"})
	picture, reply := a.Screenshot(On(a.Snapshot().Ref("Swatch")))
	picture.Shows(2, 2, blue).Shows(77, 37, blue)
	reply.Is("width", 80)
}

func TestAnnotatedScreenshotLeavesThePageAlone(t *testing.T) {
	a := Open(t, `<button aria-label="Unseen" style="margin:80px;width:90px;height:40px;border:0;background:#fff" onclick="note('hit')"></button>
		<script>onload = () => new MutationObserver(() => note("mutated")).observe(document.body, {childList: true, subtree: true, attributes: true})</script>`)
	annotated, reply := a.Screenshot(Args{"annotate": true})
	plain, _ := a.Screenshot()
	if annotated.Ink() < 100 || plain.Ink() != 0 {
		t.Errorf("%d pixels are drawn with annotate, and %d without", annotated.Ink(), plain.Ink())
	}
	a.Click(reply.Text("labels").Ref("Unseen"))
	a.Saw("hit")
}

func TestScreenshotNeverOverwritesOrHangs(t *testing.T) {
	a := Open(t, swatches)
	a.Gate("/never.png", "")
	a.Eval(`document.body.append(Object.assign(new Image(20, 20), {src: "/never.png"}))`)
	path := Args{"path": filepath.Join(t.TempDir(), "shot.png")}
	_, reply := a.Screenshot(path)
	a.Eval(`$("#top").remove()`)
	a.Try("screenshot", path).Fails("file_exists")
	ReadPicture(t, reply.Text("path").String()).Shows(200, 100, red)
	a.Try("screenshot", Args{"path": Home.Path("shot.png")}).Fails("path_refused")
}

func TestSaveAsPDF(t *testing.T) {
	a := Open(t, `<p style="break-after:page">One</p><p>Two</p>`)
	reply := a.Try("save_as_pdf", Args{"paper_format": "a4", "landscape": true})
	if Firefox {
		reply.Fails("unsupported").JSON().Has("save_as_pdf")
		return
	}
	pdf := ReadFile(t, reply.OK().Text("path")).Matches(`\A%PDF-`, `^%%EOF`, `/MediaBox \[0 0 84\d\S* 59\d`).Times(2, `/Type /Page$`)
	reply.Is("sizeBytes", len(pdf.String()))
}

func TestFullPageHoldsWhatTheMainPaneScrolls(t *testing.T) {
	a := Open(t, `<body style="margin:0;height:100vh;display:flex;overflow:hidden"><nav style="width:100px;background:#0f0"></nav>
		<main style="flex:1;overflow:auto"><div style="position:sticky;top:0;height:50px;background:#f00"></div>
		<div style="height:2850px"></div><div style="height:100px;background:#00f"></div></main>`)
	a.Eval(`$("main").scrollTop = 700`)
	picture, reply := a.Screenshot(Args{"fullPage": true})
	reply.Is("height", 3000).JSON().Lacks("note")
	picture.Shows(200, 25, red).Shows(200, 2950, blue).Shows(50, 2950, green)
	if picture.Holds(image.Rect(200, 60, 201, 3000), red) {
		t.Error("the sticky bar is drawn more than once")
	}
	a.Eval(`$("main").scrollTop`).Equals(700)
}

func TestFullPageHoldsLazyContent(t *testing.T) {
	a := New(t)
	a.File("/blue.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="100"><path d="M0 0H100V100H0" fill="#00f"/></svg>`, "Content-Type: image/svg+xml")
	a.Show(`<body style="margin:0"><div style="height:7000px"></div><img loading="lazy" src="/blue.svg" width="100" height="100" style="display:block">
		<div id="late" style="height:100px"></div>
		<script>new IntersectionObserver(([seen]) => { if (seen.isIntersecting) late.style.background = "#f00" }).observe(late)</script>`)
	picture, _ := a.Screenshot(Args{"fullPage": true, "maxEdge": 7200})
	picture.Shows(50, 7050, blue).Shows(50, 7150, red)
	a.Eval("scrollY").Equals(0)
}

func TestFullPageSaysWhatItLacks(t *testing.T) {
	a := Open(t, `<body style="margin:0;height:100vh;display:flex"><style>section { flex: 1; overflow: auto } p { height: 3000px }</style>
		<section><p>Left</section><section><p>Right</section>`)
	_, reply := a.Screenshot(Args{"fullPage": true})
	reply.Is("complete", false).Text("note").Has("pane")
}
