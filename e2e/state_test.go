package e2e

import (
	"path/filepath"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestCookies(t *testing.T) {
	a := New(t)
	a.Page("/", "", "Set-Cookie: login=abc; HttpOnly", "Set-Cookie: chip=1; Secure; SameSite=None; Partitioned")
	a.Page("/plain", "")
	neighbour := a.Another()
	neighbour.Go(a.On("neighbour.localhost"))
	a.Go(a.On("cookies.localhost"))
	a.Do("cookies", Cmd("list")).JSON().Times(1, `"login"`).Times(1, `"chip"`).Has(`"abc"`)
	a.Do("cookies", Cmd("set"), Args{"data": Args{"name": "theme", "value": "dark"}})
	a.Try("cookies", Cmd("set"), Args{"data": Args{"name": "theme", "value": "x", "domain": "neighbour.localhost"}}).Fails("invalid_args", "forbidden")
	a.Do("cookies", Cmd("delete"), Args{"name": "login"})
	a.Eval(`fetch("/told/sent").then(() => 0)`)
	NewText(t, "Cookie", a.Await("/told/sent").Get("Cookie")).Has("theme=dark").Lacks("login")
	a.Do("cookies", Cmd("clear"))
	a.Eval("document.cookie").Equals("")
	neighbour.Do("cookies", Cmd("list")).JSON().Has("login").Lacks("theme")
}

func TestStorage(t *testing.T) {
	a := Open(t, `<script>localStorage.setItem("length", "page"); sessionStorage.step = "2"</script>`)
	session := Args{"kind": "session"}
	a.Do("storage", Cmd("set"), Args{"name": "empty", "value": ""})
	a.Do("storage", Cmd("list")).Is("items", map[string]string{"length": "page", "empty": ""})
	a.Do("storage", Cmd("get"), session, Args{"name": "step"}).Is("value", "2")
	a.Do("storage", Cmd("get"), Args{"name": "step"}).Is("value", nil)
	a.Do("storage", Cmd("remove"), Args{"name": "length"})
	a.Do("storage", Cmd("clear"), session)
	a.Eval("[localStorage.length, sessionStorage.length]").Equals([]int{1, 0})
}

func TestDownload(t *testing.T) {
	a := New(t)
	a.Show("", "Set-Cookie: member=yes")
	url := a.File("/statement", "balance", "Content-Type: text/csv")
	first := a.Do("download", Args{"url": url, "filename": "statement.csv"}).Is("sizeBytes", 7).Is("mimeType", "text/csv").Text("path")
	NewText(t, "Cookie", a.Await("/statement").Get("Cookie")).Has("member=yes")
	NewText(t, "name", filepath.Base(first.String())).Has("statement")

	a.File("/statement", "newer", "Content-Type: text/csv")
	ReadFile(t, a.Do("download", Args{"url": url, "filename": "statement.csv"}).Text("path")).Equals("newer")
	ReadFile(t, first).Equals("balance")
	a.Try("download", Args{"url": a.Origin + "/absent"}).Fails("download_failed")
	a.Try("download", Args{"url": url, "filename": "../outside.csv"}).Fails("invalid_args", "path_refused")
}

func TestExtraHeadersStayInTheirSession(t *testing.T) {
	a := Open(t, "")
	a.Do("emulate", Args{"data": Args{"X-Tenant": "blue"}})
	a.Go(a.Page("/ours", ""))
	a.Another().Go(a.Page("/theirs", ""))
	NewText(t, "our header", a.Await("/ours").Get("X-Tenant")).Equals("blue")
	NewText(t, "their header", a.Await("/theirs").Get("X-Tenant")).Equals("")
}

func TestEmulateADevice(t *testing.T) {
	a := Open(t, `<meta name="viewport" content="width=device-width">`+swatches+`<script>onclick = (e) => note([e.clientX, e.clientY])</script>`)
	reply := a.Try("emulate", Args{"width": 600, "height": 500, "deviceScaleFactor": 2, "colorScheme": "dark"})
	if Firefox {
		reply.Fails("unsupported").JSON().Has("emulate").Matches("deviceScaleFactor|colorScheme")
		return
	}
	reply.OK()
	a.Eval(`[innerWidth, devicePixelRatio, matchMedia("(prefers-color-scheme: dark)").matches].join()`).Equals("600,2,true")
	a.Do("click", Args{"x": 150, "y": 60})
	a.Saw("150,60")
	picture, shot := a.Screenshot()
	shot.Is("scale", 2).Is("width", 1200)
	picture.Shows(210, 110, red).Shows(190, 90, white)

	const online = `fetch("/told/online").then(() => true, () => false)`
	a.Do("emulate", Args{"offline": true})
	a.Eval(online).Equals(false)
	a.Do("emulate", Args{"offline": false})
	a.Eval(online).Equals(true)
}

func TestEmulateADeviceByName(t *testing.T) {
	site := NewSite(t)
	// In Firefox it moves the tab to a new window, which the other tests should not meet.
	a := NewAgent(t, site, StartBrowser(t, Family, "phone"))
	a.Show(`<meta name="viewport" content="width=device-width"><button onclick="note(innerWidth)">Tap</button>`)
	a.Try("emulate", Args{"device": "toaster"}).Fails("invalid_args").Said().Has("iPhone SE")
	reply := a.Do("emulate", Args{"device": " iphone-SE "})
	a.Eval(`[innerWidth, innerHeight]`).Equals([]int{375, 667})
	a.Click("button")
	a.Saw("375")
	a.Go(a.Page("/next", `<meta name="viewport" content="width=device-width">`))
	if Firefox {
		reply.Text("note").Has("only the device's size")
	} else {
		NewText(t, "User-Agent", a.Await("/next").Get("User-Agent")).Has("iPhone")
		a.Eval(`[devicePixelRatio, matchMedia("(pointer: coarse)").matches].join()`).Equals("2,true")
	}
	a.Do("emulate", Args{"device": "iPhone SE landscape"})
	a.Eval(`innerWidth`).Equals(667)
	a.Do("emulate", Args{"device": "none"})
	a.Eval(`innerWidth > 1000 && !/iPhone/.test(navigator.userAgent)`).Equals(true)
}
