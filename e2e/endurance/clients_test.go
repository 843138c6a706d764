package endurance

import (
	"context"
	"fmt"
	"io"
	"net"
	"testing"
	"time"

	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

// post sends a command on a connection of its own, all but the last bytes that are held back.
func post(t *testing.T, a *Agent, token, code string, heldBack int) net.Conn {
	t.Helper()
	body, err := protocol.Marshal(Args{"session": a.Session.Name, "action": "evaluate", "args": script(code)})
	Must(t, err)
	conn, err := net.Dial("tcp", protocol.Address)
	Must(t, err)
	t.Cleanup(func() { conn.Close() })
	_, err = fmt.Fprintf(conn, "POST /command HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		protocol.Address, token, len(body), body[:len(body)-heldBack])
	Must(t, err)
	return conn
}

func clientHangsUp(t *testing.T, _ *Person, a *Agent) {
	a.Show(shop)
	a.Gate("/never", "")
	ctx, hangUp := context.WithCancel(t.Context())
	go a.Within(4*Patience).Session.Send(ctx, "batch", Args{"steps": []Args{
		{"action": "evaluate", "args": script(`fetch("/never")`)},
		{"action": "evaluate", "args": script(`tell("second-step")`)},
	}})
	a.Await("/never")
	hangUp()
	order(a, "after-hanging-up")
	a.Hits("/never", 1)
	a.Hits("/told/second-step", 0)
}

// The daemon gives up on a stalled client after 30 seconds, which is also when browsers suspend an idle extension.
func clientsStallWhileTheExtensionIdles(t *testing.T, _ *Person, a *Agent) {
	const pastSuspension, resultBytes = 33 * time.Second, 16 << 20
	config, err := Home.Load()
	Must(t, err)
	a.Show(shop)
	a.Do("console", Cmd("start"))
	reader := post(t, a, config.Token, fmt.Sprintf(`tell("large"), console.log("before"), "x".repeat(%d)`, resultBytes), 0)
	_, err = reader.Read(make([]byte, 1))
	Must(t, err)
	senders := []net.Conn{post(t, a, config.Token, `tell("half")`, 1), post(t, a, "mistyped", `tell("half")`, 1)}
	order(a, "beside-stalled-clients")

	time.Sleep(pastSuspension)

	for _, conn := range append(senders, reader) {
		conn.SetReadDeadline(time.Now().Add(Patience))
		if received, err := io.Copy(io.Discard, conn); err != nil || received >= resultBytes {
			t.Errorf("the daemon kept a stalled client: read %d bytes, %v", received, err)
		}
	}
	// A log is in the background's memory, so a suspension would have lost it.
	a.Do("console", Cmd("list")).Each("entries", "text").Equals([]string{"before"})
	order(a, "after-idling")
	a.Hits("/told/large", 1)
	a.Hits("/told/half", 0)
}
