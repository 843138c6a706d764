package e2e

import (
	"image"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestSecretFieldsAreKnownByMoreThanTheirType(t *testing.T) {
	a := Open(t, `<meta name="csrf-token" content="Secret0"><label>Card number <input value="4242 4242 4242 4242"></label><input name="cvc" value="737">
		<input style="-webkit-text-security: disc" value="Secret1!"><input name="user[password]" value="Secret2!">
		<input type="hidden" name="csrf_token" value="Secret3"><input type="hidden" name="step" value="two">
		<label>Name on credit card <input value="Ada"></label><label>Order number <input value="1234"></label>`)
	a.Snapshot().Has("Ada", "1234").Lacks("4242", "737", "Secret")
	a.Get("html", "html").JSON().Has("two", "Ada").Lacks("4242", "737", "Secret")
	a.Get("[name=csrf_token]", "value").Equals("•••")
}

func TestASavedPasswordIsMaskedWhereverThePageRepeatsIt(t *testing.T) {
	a := New(t)
	a.Page("/in", "Welcome")
	a.File("/api", `{"echo": "Saved$Pass 99", "access_token": "Secret1", "name": "Kim"}`)
	a.Show(`<form action="/in"><input id="p" name="p" type="password" value="Saved$Pass 99"><button id="send">Send</button></form>
		<button id="log" onclick="console.log('is', p.value, {token: 'Secret2'}); fetch('/api?api_key=Secret3&q=milk'); alert('is ' + p.value)">Log</button>`)
	a.Do("console", Cmd("start"))
	a.Do("network", Cmd("start"))
	replies := []Reply{a.Click("#log", Args{"dialog": "accept"}).Is("dialog.message", "is •••"), a.Do("console", Cmd("list"))}
	request := a.Do("network", Cmd("list"), Args{"filter": "q=milk"})
	detail := a.Do("network", Cmd("detail"), Args{"requestId": request.Text("requests.0.requestId").String()})
	detail.Text("body").Has("Kim")
	a.Do("network", Cmd("list"), Args{"filter": "api_key=S"}).Is("requests", []int{})
	sent := a.Click("#send").Is("url", a.Origin+"/in?p=•••")
	for _, reply := range append(replies, request, detail, sent, a.Do("list_tabs"), a.Do("get", Args{"property": "url"})) {
		reply.JSON().Lacks("Pass", "Secret")
	}
	a.Try("navigate", Args{"url": sent.Text("url").String()}).Refused("invalid_args")
}

func TestASecretOfAnotherDocumentIsMaskedBeforeItIsCutOrEscaped(t *testing.T) {
	const password = `Kettle_"77*|  and-a-long-tail-that-any-cut-would-part-from-its-head`
	const echo = `<table><tr><th>Sent<tr><td id="cell"></table><button id="twin"></button><button>Other</button>
		<script>echo = (text) => { cell.textContent = text; twin.textContent = "Use " + text }</script>`
	requireMasked := func(a *Agent) {
		t.Helper()
		a.Do("read_page", Args{"format": "markdown"}).JSON().Has("•••").Lacks("Kettle")
		a.Do("read_page", Args{"format": "csv"}).JSON().Has("•••").Lacks("Kettle")
		a.Try("click", On("button")).Refused("ambiguous_selector").JSON().Has("Use •••").Lacks("Kettle")
	}
	t.Run("an earlier page", func(t *testing.T) {
		a := New(t)
		a.Page("/in", echo+`<script>echo(new URLSearchParams(location.search).get("p"))</script>`)
		a.Show(`<form action="/in"><input name="p" type="password"><button>Send</button></form>`)
		a.Fill("input", password)
		a.Click("button").JSON().Lacks("Kettle")
		requireMasked(a)
	})
	t.Run("a frame", func(t *testing.T) {
		a := New(t)
		a.Page("/form", `<input type="password" onchange="parent.echo(value)"><a href="#sent">Send</a>`)
		a.Show(`<iframe src="/form"></iframe>` + echo)
		a.Do("wait", Args{"load": "load"})
		form := a.Snapshot()
		a.Fill(form.Ref("textbox"), password)
		a.Click(form.Ref(`link "Send"`))
		requireMasked(a)
	})
}

func TestAnotherSiteCannotTellASecretFromAGuess(t *testing.T) {
	a := Open(t, `<input type="password">`)
	a.Fill("input", "Kettle_77")
	a.Page("/guess", `<body style="margin: 0"><input value="Kettle_77" style="all: unset; width: 200px; height: 50px; background: red">`)
	a.Go(a.On("guesser.localhost") + "/guess")
	if picture, _ := a.Screenshot(Args{}); !picture.Holds(image.Rect(0, 0, 200, 50), 0xff0000) {
		t.Error("the field was covered, so the page's engine was told another site's secret")
	}
	a.Snapshot().Lacks("Kettle")
}

func TestExportHoldsNoCardOrCredential(t *testing.T) {
	a := New(t)
	a.Go(a.Page("/", `<label>Card number <input></label>`) + "?access_key=Secret1&q=milk")
	a.Fill("input", "4242424242424242")
	CLI(t, "export", a.Session.Name).Has("q=milk", "cc_number").Lacks("4242", "Secret1")
}

func TestARevealedSecretIsCoveredInPictures(t *testing.T) {
	const red, field = 0xff0000, `value="██████ 1" style="all: unset; display: block; width: 200px; height: 50px; font-size: 40px; color: red"`
	a := New(t)
	a.Page("/frame", `<body style="margin: 0"><input name="password" `+field+`>`)
	a.Show(`<body style="margin: 0"><input id="p" type="password" ` + field + `><iframe src="{{cross}}/frame" style="display: block; height: 50px; border: 0"></iframe>
		<input ` + strings.Replace(field, "1", "2", 1) + `><button onclick="p.type = 'text'">Show</button>`)
	a.Click("button")
	for _, args := range []Args{{}, {"fullPage": true}} {
		picture, _ := a.Screenshot(args)
		if picture.Holds(image.Rect(0, 0, 200, 100), red) || !picture.Holds(image.Rect(0, 100, 200, 150), red) {
			t.Errorf("a picture with %v should cover the two secrets, and no other field", args)
		}
	}
	a.Eval("document.getAnimations().length").Equals(0)
}
