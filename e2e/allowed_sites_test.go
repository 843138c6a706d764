package e2e

import (
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// allowSites types the list into the settings, where it stays until the test ends.
func allowSites(t *testing.T, p *Person, typed string) {
	save := func(typed string) {
		p.Setup.Type("#sites", typed)
		p.Setup.Click("#save-sites")
		p.Setup.AwaitText("#sites-saved", "Saved")
	}
	save(typed)
	t.Cleanup(func() { save("") })
}

func allowedSitesBindEveryDocument(t *testing.T, p *Person, a *Agent) {
	p.Setup.Type("#sites", "shop.localhost, <b>")
	p.Setup.Click("#save-sites")
	p.Setup.AwaitText("#sites-problem", "“<b>” is not a site")
	allowSites(t, p, " Shop.LOCALHOST\nhttps://docs.localhost:8443/a?b, *.wiki.localhost\n\nBücher.localhost")
	p.Setup.Eval(`document.querySelector("#sites").value`).Equals("shop.localhost\ndocs.localhost\n*.wiki.localhost\nxn--bcher-kva.localhost")

	p.Setup.Type("#sites", "unsaved.localhost")
	p.Setup.AwaitText("#sites-saved", "^$")

	a.Page("/open", "Open")
	for _, host := range []string{"docs.localhost", "en.wiki.localhost", "bücher.localhost"} {
		a.Go(a.On(host)+"/open").Is("status", 200)
	}

	shop, outside := a.On("shop.localhost"), a.On("other.localhost")
	for _, host := range []string{
		"other.localhost", "myshop.localhost", "my.shop.localhost", "shop.localhost.other.localhost", "mywiki.localhost",
		"shop.localhost@other.localhost", "shop.localhost:80@other.localhost",
	} {
		url := a.On(host) + "/outside?" + shop + "/"
		a.Try("navigate", Args{"url": url}).Fails("domain_blocked")
		// No check of omw's comes before a redirect, only the browser's rules.
		a.Redirect("/hop", url)
		a.Try("navigate", Args{"url": shop + "/hop"}).Fails("domain_blocked")
	}
	a.Hits("/outside", 0)

	a.Redirect("/hop", outside+"/download")
	a.Redirect("/hop-to-save", outside+"/saved")
	a.Page("/", strings.ReplaceAll(`<a id="link" href="OUT/link">Link</a> <a id="blank" href="OUT/blank" target="_blank">Tab</a>
		<form action="OUT/form" method="post"><button id="form">Send</button></form>
		<button id="popup" onclick="window.open('OUT/popup')">Popup</button> <a id="saved" href="/hop-to-save" download>Save</a>
		<iframe src="OUT/frame"></iframe>`, "OUT", outside))
	for _, way := range []string{"link", "form", "blank", "popup", "saved"} {
		a.Go(shop + "/")
		// In a person's Firefox the popup blocker comes first, since omw's input there is synthetic.
		if click := a.Try("click", On("#"+way)); Firefox && way == "popup" && click.Err == nil {
			click.Is("popupBlocked", true)
		} else {
			click.Fails("domain_blocked")
		}
		a.Hits("/"+way, 0)
	}
	a.Hits("/frame", 0)
	a.Try("download", Args{"url": outside + "/download"}).Fails("domain_blocked")
	a.Try("download", Args{"url": shop + "/hop"}).Fails("domain_blocked")
	a.Hits("/download", 0)

	own := p.OpenTab(outside + "/open")
	a.Try("borrow_tab", Args{"url": outside + "/open"}).Fails("domain_blocked")
	p.Call("tabs.remove", own)
}
