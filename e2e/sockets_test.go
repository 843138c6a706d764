package e2e

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	. "github.com/omw-dev/omw/e2e/harness"
)

// The page's clock stands still until an answer is whole, so that a stall of the machine is not a pause in the answer.
const socketPage = `<button onclick="heldAt = realNow(); socket.send('order')">Ask</button><p id="out"></p><script>
	const realNow = performance.now.bind(performance)
	let heldAt = realNow()
	performance.now = () => heldAt ?? realNow()
	const socket = new WebSocket(location.origin.replace("http", "ws") + "/socket")
	socket.onopen = () => socket.send("page")
	socket.onmessage = ({data}) => {
		if (!data) return
		out.append(data)
		heldAt = undefined
	}</script>`

// answerInParts answers each message with empty ones, then with the message in upper case. A feed of empty ones may follow.
func answerInParts(a *Agent, emptyParts int, feeds bool) {
	a.Handle("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer socket.CloseNow()
		beat := time.Tick(15 * time.Millisecond)
		send := func(text string) bool {
			<-beat
			return socket.Write(r.Context(), websocket.MessageText, []byte(text)) == nil
		}
		for {
			_, question, err := socket.Read(r.Context())
			if err != nil {
				return
			}
			for range emptyParts {
				send("")
			}
			send(strings.ToUpper(string(question)))
			for feeds && string(question) == "order" && send("") {
			}
		}
	})
}

func TestAnAnswerOnASocketIsWaitedForWhole(t *testing.T) {
	a := New(t)
	answerInParts(a, 12, false)
	a.CLI("open", a.Page("/", socketPage)).Has("PAGE")
	a.Click("button").Text("changes").Has("ORDER")
}

func TestAFeedOnASocketIsNotWaitedFor(t *testing.T) {
	a := New(t)
	answerInParts(a, 0, true)
	a.CLI("open", a.Page("/", socketPage)).Has("PAGE")
	a.Click("button").Is("settled", nil).Text("changes").Has("ORDER")
}
