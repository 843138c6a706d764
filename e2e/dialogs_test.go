package e2e

import (
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

var accept = Args{"dialog": "accept"}

// dismiss closes the dialog that Chrome leaves open. Firefox has dismissed it already.
func dismiss(a *Agent) {
	if Chrome {
		a.Do("dialog", Args{"accept": false})
	}
}

func TestDialogsAreReportedAndNeverAcceptedUnasked(t *testing.T) {
	a := Open(t, `<button id="alert" onclick="window.alert('Saved'); note('after')">A</button>
		<button id="confirm" onclick="note(window.confirm('Erase?'))">C</button>
		<button id="prompt" onclick="note(window.prompt('Name?', 'x'))">P</button>`)
	a.Do("dialog_status").Is("dialog", nil)
	for _, dialog := range [][2]string{{"alert", "Saved"}, {"confirm", "Erase?"}, {"prompt", "Name?"}} {
		a.Click("#"+dialog[0]).Is("dialog.type", dialog[0]).Is("dialog.message", dialog[1])
		dismiss(a)
	}
	a.Saw("after", "false", "null")

	a.Click("#confirm", accept).Is("dialog.type", "confirm")
	a.Click("#prompt", accept, Args{"promptText": "Ada"})
	a.Click("#confirm", Args{"dialog": "dismiss"})
	a.Click("#confirm")
	dismiss(a)
	a.Saw("true", "Ada", "false", "false")
}

func TestOpenDialogBlocksThePageUntilAnswered(t *testing.T) {
	a := Open(t, `<input onkeydown="note(prompt('Why?'))">`)
	a.Do("send_keys", On("input"), Args{"keys": "Enter"}).Is("dialog.message", "Why?")
	if Firefox {
		a.Do("dialog").Is("dialog", nil)
		a.Saw("null")
		return
	}
	a.Try("snapshot").Fails("dialog_open")
	a.Try("click", On("input")).Fails("dialog_open")
	a.Do("dialog_status").Is("dialog.type", "prompt")
	a.Do("dialog", Args{"accept": true, "promptText": "Because"}).Is("dialog.message", "Why?")
	a.Saw("Because")
}

func TestDialogInACrossSiteFrame(t *testing.T) {
	a := New(t)
	a.Page("/widget", `<button onclick="tell(confirm('Pay?'))">Pay</button>`)
	a.Show(`<iframe src="{{cross}}/widget"></iframe>`)
	a.Click(a.Snapshot().Ref(`"Pay"`), accept).Is("dialog.message", "Pay?")
	a.Told("true")
}

func TestDialogAtLoadDoesNotHang(t *testing.T) {
	a := New(t)
	a.Show(`<script>note(confirm("Welcome"))</script><h1>Home</h1>`).Is("dialog.message", "Welcome")
	dismiss(a)
	a.Do("wait", Args{"text": "Home"})
	a.Saw("false")
}

func TestDialogFromAScript(t *testing.T) {
	a := Open(t, `<script>const saved = confirm.bind(window)</script><button onclick="note(saved('Early?'))">Go</button>`)
	a.Do("evaluate", Args{"code": "confirm('Sure?')"}, accept).Is("value", true)
	a.Click("button").Is("dialog.message", "Early?")
	dismiss(a)
	a.Saw("false")
}

// Firefox's hooks are not in a frame that the page has only just made.
func TestDialogThatEscapesTheHooks(t *testing.T) {
	a := Open(t, `<button onclick="note(document.body.appendChild(document.createElement('iframe')).contentWindow.confirm('Fresh?'))">Go</button>`)
	click := a.Try("click", On("button"))
	if Firefox {
		click.Fails("dialog_open").Text("hint").Has("handoff")
		return
	}
	click.OK().Is("dialog.message", "Fresh?")
	dismiss(a)
	a.Saw("false")
}

func TestUnsavedWorkIsNotLeftUnasked(t *testing.T) {
	a := Open(t, `<input><script>addEventListener("beforeunload", (event) => { if ($("input").value) event.preventDefault() })</script>`)
	away := a.Page("/away", "Away")
	a.Click("input")
	a.Fill("input", "draft")
	if leaving := a.Try("navigate", Args{"url": away}); leaving.Err != nil {
		leaving.Fails("dialog_open")
	} else {
		leaving.Is("dialog.type", "beforeunload")
	}
	a.Try("dialog", Args{"accept": false})
	a.Get("input", "value").Equals("draft")
	a.Try("close_tab").Fails("dialog_open")
	a.Try("dialog", Args{"accept": false})
	a.Get("input", "value").Equals("draft")
	a.Hits("/away", 0)
	a.Go(away, accept).Is("url", away)

	a.Go("/")
	a.Click("input")
	a.Fill("input", "draft")
	a.Do("close_tab", accept)
	a.Do("list_tabs").Is("tabs", []int{})
}

func TestDialogThatFollowsARequest(t *testing.T) {
	a := Open(t, `<button onclick="fetch('/told/check').then(() => note(confirm('Overwrite?')))">Save</button>`)
	a.Snapshot()
	a.Click("button", accept).Is("dialog.message", "Overwrite?")
	a.Saw("true")
}
