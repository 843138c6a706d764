package e2e

import (
	"image"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func thePersonPoints(t *testing.T, p *Person, a *Agent) {
	const corner = `position: fixed; bottom: 0; width: 200px; height: 100px; border: 0; right: `
	a.Page("/frame", `<a href="/terms" style="position: fixed; inset: 0" onclick="tell('pressed')">Terms</a>`)
	tab := a.Show(`<script>for (const type of ["pointerdown", "mousedown", "click", "keydown"]) addEventListener(type, (e) => e.isTrusted && tell("pressed"), true)</script>
		<dialog><button style="` + corner + `0"><b>Pay</b></button><iframe src="{{cross}}/frame" style="` + corner + `200px"></iframe></dialog>
		<script>$("dialog").showModal()</script>`).Int("tabId")
	defer p.Call("tabs.remove", tab)
	page := p.View(a.Origin)
	const isAsking = `document.activeElement.localName === "omw-activity"`
	request := Args{"message": "Which is wrong? " + markup}
	a.Within(2*briefWait).Do("pick", request).Is("status", "waiting")
	a.Try("click", On("button")).Fails("tab_busy")
	page.Await(isAsking)
	page.Eval(`void [$("button"), document.activeElement].map((each) => each.click())`)

	for _, dx := range []int{-100, -300} {
		page.HoverAt(dx, -50)
		Until(t, "the element is lit", func() bool {
			picture := page.Picture()
			return picture.Holds(image.Rect(picture.Width+dx-5, picture.Height-103, picture.Width+dx+5, picture.Height-97), amber)
		})
	}
	page.ClickAt(-100, -50)
	picked := a.Do("pick", request).Is("status", "done").Is("selector", `role=button[name="Pay"]`).Is("box.width", 200)
	picked.Text("line").Equals(`button "Pay" ` + picked.Text("ref").String())
	a.Get(picked.Text("ref").String(), "text").Equals("Pay")

	answer := a.Start("pick", Args{"message": "And now?"})
	page.Await(isAsking)
	page.Picture()
	page.ClickAt(-300, -50)
	picked = answer().OK().Is("selector", `role=link[name="Terms"]`)
	a.Get(picked.Text("ref").String(), "text").Equals("Terms")

	answer = a.Start("pick", Args{"message": "Anything else?"})
	page.Await(isAsking)
	page.PressEscape()
	answer().OK().Is("status", "cancelled")
	page.Eval(`$("dialog").open`).Equals(true)
	a.Hits("/told/pressed", 0)
}
