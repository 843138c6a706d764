package e2e

import (
	"fmt"
	"image"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

const (
	layerIsDrawn = `!!document.querySelector("omw-activity")`
	amber        = 0xffb020
	chipColour   = 0x373a40
)

// awaitChip waits until the browser's own screenshot has the chip, or has not.
func awaitChip(t *testing.T, page View, want bool) {
	t.Helper()
	Until(t, fmt.Sprint("the chip shows: ", want), func() bool {
		picture := page.Picture()
		corner := image.Rect(picture.Width-150, picture.Height-40, picture.Width-20, picture.Height-20)
		return picture.Holds(corner, amber) == want && picture.Holds(corner, chipColour) == want
	})
}

func personSeesTheLayer(t *testing.T, p *Person, a *Agent) {
	a.File("/own.svg", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><circle r="1"/></svg>`, "Content-Type: image/svg+xml")
	url := a.Page("/", `<script>$("link").href = "/own.svg"</script><style>::backdrop { background: white }</style>
		<button id="ask" onclick="$('dialog').showModal()">Ask</button><dialog><button id="ok" onclick="$('dialog').close()">OK</button></dialog>
		<button id="under" style="all: unset; position: fixed; right: 20px; bottom: 20px; width: 40px; height: 16px" onclick="note('under')"></button>`)
	tab := p.OpenTab(url)
	defer p.Call("tabs.remove", tab)
	page := p.View(url)
	const ownIcon, amberIcon, notAmber = "/own.svg|<circle/", "/ffb020/", "/^(?!.*ffb020)/"
	// Firefox reports an icon as its data, inside an address of its own.
	awaitFavicon := func(pattern string) {
		p.Setup.Await(fmt.Sprintf(`chrome.tabs.get(%d).then(({favIconUrl}) => {
			const url = decodeURIComponent(favIconUrl);
			return %s.test(url + atob(url.match(/base64,([^&]+)/)?.[1] ?? ""));
		})`, tab, pattern))
	}
	awaitFavicon(ownIcon)
	// Chrome would keep the amber icon in its store, so it is not shown there.
	awaitMark := func(inChrome string) {
		awaitFavicon(map[bool]string{true: inChrome, false: amberIcon}[Chrome])
		page.Eval(`document.querySelector("link[href*=ffb020]") !== null`).Equals(Firefox)
	}

	a.Do("borrow_tab", Args{"url": url})
	awaitChip(t, page, true)
	awaitMark(ownIcon)
	page.Click("#under")
	a.Click("#under")
	a.Saw("under", "under")
	a.Click("#ask")
	awaitChip(t, page, true)
	a.Click("#ok")

	// The frame around a target goes, although a wait follows at once.
	hasFrame := func() bool { return page.Picture().Holds(image.Rect(0, 0, 60, 40), amber) }
	a.Do("hover", On("#ask"))
	waiting := a.Start("wait", Args{"text": "Later"})
	Until(t, "the frame has gone", func() bool { return !hasFrame() })
	page.Eval(`document.body.append("Later")`)
	waiting().OK()

	p.Switch(SetupShowActivity, "showActivity", false)
	page.Click("#under")
	awaitChip(t, page, false)
	awaitFavicon(ownIcon)
	a.Click("#under")
	page.Eval(layerIsDrawn).Equals(false)
	awaitTooltip(p, tab, a.Session.Name+" controls this tab")
	p.Switch(SetupShowActivity, "showActivity", true)
	page.Click("#under")
	awaitChip(t, page, true)

	a.Do("release_tabs", Args{"keep": []int{tab}})
	awaitChip(t, page, false)
	awaitFavicon(ownIcon)

	a.Do("borrow_tab", Args{"url": url})
	a.File("/iconless", "<!doctype html><h1>Plain</h1>", "Content-Type: text/html")
	visit := func(url, heading string) {
		page.Eval(fmt.Sprintf("void setTimeout(() => { location = %q })", url))
		page.AwaitText("h1", heading)
	}
	visit(a.Cross+"/iconless", "Plain")
	awaitMark(notAmber)
	a.Do("release_tabs", Args{"keep": []int{tab}})
	awaitFavicon(notAmber)

	a.Do("borrow_tab", Args{"url": a.Cross + "/iconless"})
	a.Page("/strict", "<h1>Strict</h1>", "Content-Security-Policy: default-src 'none'; require-trusted-types-for 'script'")
	visit(a.Origin+"/strict", "Strict")
	awaitChip(t, page, true)
}

func agentDoesNotSeeTheLayer(t *testing.T, p *Person, a *Agent) {
	a.Page("/", `<button style="all: unset; display: block; width: 200px; height: 50px" aria-label="Blank"></button>`)
	observe := func() (seen []string) {
		a.Go("/")
		seen = append(seen,
			a.Click("button").At("changes").JSON().String(),
			a.Snapshot().Unnumbered().String(),
			a.Do("read_page").JSON().String(),
			a.Get("html", "html").JSON().String(),
			a.Get("html", "text").JSON().String(),
			a.Get("*", "count").JSON().String())
		a.Do("hover", On("button"))
		if picture, _ := a.Screenshot(); picture.Ink() != 0 {
			t.Errorf("a screenshot of a blank page has %d pixels drawn", picture.Ink())
		}
		if Chrome {
			seen = append(seen, a.Do("save_as_pdf").At("sizeBytes").JSON().String())
		}
		return seen
	}
	p.Switch(SetupShowActivity, "showActivity", false)
	without := observe()
	p.Switch(SetupShowActivity, "showActivity", true)
	for i, with := range observe() {
		NewText(t, "what the agent reads with the layer", with).Equals(without[i])
	}
	a.Eval(layerIsDrawn).Equals(true)
}
