package launcher

import (
	"context"
	"io"
	"strings"
	"testing"
	"time"
)

// scripted is a browser that says the same things after each command.
type scripted struct {
	lines []string
	said  chan string
}

func (s scripted) send(context.Context, []byte) error {
	for _, line := range s.lines {
		s.said <- line
	}
	return nil
}

func (s scripted) receive() ([]byte, error) {
	if line, open := <-s.said; open {
		return []byte(line), nil
	}
	return nil, io.EOF
}

func (s scripted) close() { close(s.said) }

func TestACallEndsWithItsOwnSession(t *testing.T) {
	const detached = `{"method":"Target.detachedFromTarget","params":{"sessionId":"closing"}}`
	call := func(session string, lines ...string) error {
		remote := newRemote(scripted{lines, make(chan string)})
		defer remote.close()
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		return remote.CallSession(ctx, session, "Input.dispatchMouseEvent", nil, nil)
	}
	if err := call("closing", detached); err == nil || !strings.Contains(err.Error(), "target has closed") {
		t.Errorf("a call to the closed page gave %v", err)
	}
	for _, other := range []string{"", "staying"} {
		if err := call(other, detached, `{"id":1,"result":{}}`); err != nil {
			t.Errorf("a call in the session %q gave %v", other, err)
		}
	}
}
