package e2e

import (
	"os"
	"path/filepath"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

// manager opens its menu as a field gets the focus, in a closed shadow root, and keeps it open.
const manager = `addEventListener("focusin", ({ target }) => {
	if (!target.matches("input") || !location.pathname.startsWith("/signin")) return;
	const menu = Object.assign(document.createElement("iframe"), { src: chrome.runtime.getURL("menu.html") });
	menu.style = "position: fixed; right: 0; bottom: 0";
	menu.onload = () => fetch("/menu-open");
	document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" }).append(menu);
})`

const signIn = `<form action="/welcome"><label>Name <input name="name" onchange="tell('changed ' + value)"></label>
	<label>Password <input name="word" type="password"></label><label><input name="stay" type="checkbox"> Stay</label>
	<select name="role" aria-label="Role"><option>user<option>admin</select><button>Sign in</button></form>`

func frameOfAnotherExtension(t *testing.T, p *Person, a *Agent) {
	if Firefox {
		t.Skip("only Chrome's debugger minds such a frame")
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"menu.html": "Saved logins", "manager.js": manager, "manifest.json": `{
		"manifest_version": 3, "name": "Passwords", "version": "1", "content_scripts": [{"matches": ["<all_urls>"], "js": ["manager.js"]}],
		"web_accessible_resources": [{"resources": ["menu.html"], "matches": ["<all_urls>"]}]}`,
	} {
		Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var other struct{ ID string }
	Must(t, p.Browser.Remote.Call(t.Context(), "Extensions.loadUnpacked", Args{"path": dir}, &other))

	a.Page("/welcome", counter)
	a.Go(a.Page("/signin", signIn))
	a.Do("key_type", Args{"selector": "label=Name", "text": "ada.lovelace@example.test"})
	a.Await("/menu-open")
	a.Fill("label=Password", "s3cret").Is("trusted", false).Text("note").Has("another extension")
	a.Told("changed ada.lovelace@example.test")
	p.View(a.Origin + "/signin").Await(`navigator.locks.query().then(({ held }) => held.length === 1)`)
	a.Do("check", On("label=Stay"))
	a.Do("select_option", Args{"selector": "select", "value": "admin"})
	a.Snapshot().Lacks("Saved logins", "s3cret")
	a.Try("click", Args{"selector": "button", "dialog": "accept"}).Refused("debugger_unavailable")
	a.Try("screenshot").Fails("debugger_unavailable").JSON().Has("another extension")
	a.Click("button").Text("url").Has("name=ada.lovelace%40example.test", "stay=on&role=admin")
	a.Hits("/welcome", 1)
	a.Click("button").Is("trusted", true).Text("changes").Has("Count 1")

	url := a.Page("/login", counter+`<iframe src="chrome-extension://`+other.ID+`/menu.html"></iframe>`)
	p.OpenTab(url)
	a.Do("borrow_tab", Args{"url": url})
	a.Click("button").Is("trusted", false).Text("changes").Has("Count 1")
	p.View(url).Eval(`$("p").textContent`).Equals("Count 1")
}
