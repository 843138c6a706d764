package link

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/coder/websocket"
)

func TestANewcomerThatHangsUpEndsNoLiveConnection(t *testing.T) {
	hub := NewHub()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		hub.Serve(r.Context(), Info{Name: "chrome"}, func() (*websocket.Conn, error) { return websocket.Accept(w, r, nil) })
	}))
	defer server.Close()
	listed := hub.Changed()
	live, _, err := websocket.Dial(t.Context(), server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer live.CloseNow()
	live.CloseRead(t.Context()) // Reads on, which answers the probe.
	<-listed

	gone, hangUp := context.WithCancel(t.Context())
	hangUp()
	if hub.IsFree(gone, "chrome") {
		t.Error("the live connection lost its name")
	}
}
