package e2e

import (
	"io"
	"net"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

func forward(listener net.Listener, network, address string) {
	for {
		near, err := listener.Accept()
		if err != nil {
			return
		}
		far, err := net.Dial(network, address)
		if err != nil {
			near.Close()
			continue
		}
		for _, ends := range [][2]net.Conn{{near, far}, {far, near}} {
			go func() {
				io.Copy(ends[0], ends[1])
				ends[0].Close()
			}()
		}
	}
}

func thePersonMovesThePort(t *testing.T, p *Person, a *Agent) {
	save := func(text string) {
		p.Setup.Eval(`document.querySelector("#port").value = ""`)
		p.Setup.Type("#port", text)
		p.Setup.Click("#save-port")
	}
	save("70000")
	p.Setup.AwaitText("#port-problem", "1 to 65535")
	moved, err := net.Listen("tcp", "127.0.0.1:0")
	Must(t, err)
	defer moved.Close()
	save(moved.Addr().String())
	p.AwaitDisconnection()
	go forward(moved, "tcp", protocol.Address)
	p.AwaitConnection()
	a.Show(counter)
	save("1")
	p.AwaitDisconnection()
	save(" ")
	p.AwaitConnection()
}
