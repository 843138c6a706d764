//go:build linux

package cli

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/coder/websocket"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/omw-dev/omw/daemon/daemontest"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"omw": func() {
			const manifest = `{"key":"YWJj","browser_specific_settings":{"gecko":{"id":"ours@test"}}}`
			extension := func(string) (fs.FS, error) { return fstest.MapFS{"manifest.json": {Data: []byte(manifest)}}, nil }
			os.Exit(App{Extension: extension}.Main(os.Args[1:]))
		},
		"fake-chrome": fakeChrome,
	})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			address, err := reservePort(env)
			dir := home.Dir(filepath.Join(env.WorkDir, "home"))
			env.Setenv("ADDRESS", address)
			env.Setenv("OMW_PORT", strings.TrimPrefix(address, "127.0.0.1:"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("OMW_HOME", string(dir))
			env.Defer(func() {
				if client, err := sdk.New(sdk.Options{Home: dir, Address: address}); err == nil {
					client.Shutdown(context.Background())
				}
			})
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"connect": connect, "stumble": stumble, "holdport": holdPort, "redeem": redeem, "askhost": askHost,
			"restore": restore, "announce": announce, "pretend": pretend, "onlyomw": onlyOmw,
		},
	})
}

// reservePort binds a free port without listening. Linux then gives it to nobody else, yet lets the daemon listen on it.
func reservePort(env *testscript.Env) (string, error) {
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	env.Defer(func() { syscall.Close(socket) })
	reuseErr := syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1)
	bindErr := syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}})
	bound, err := syscall.Getsockname(socket)
	if err := errors.Join(reuseErr, bindErr, err); err != nil {
		return "", err
	}
	return fmt.Sprint("127.0.0.1:", bound.(*syscall.SockaddrInet4).Port), nil
}

// stumble QUERY joins the daemon as an extension that reports a fault and leaves. With !, the daemon must refuse it.
func stumble(ts *testscript.TestScript, refused bool, args []string) {
	ctx := context.Background()
	config, err := home.Dir(ts.Getenv("OMW_HOME")).Load()
	ts.Check(err)
	extension, _, err := daemontest.Connect(ctx, ts.Getenv("ADDRESS"), config.Token, args[0])
	if refused != (err != nil) {
		ts.Fatalf("connecting gave %v", err)
	} else if refused {
		return
	}
	fault := protocol.Fault{Kind: "TypeError", During: "click", Stack: []string{"aim (page.js:1:2)"}}
	ts.Check(extension.Send(ctx, protocol.FaultMessage{Type: "fault", Fault: fault}))
	ts.Check(extension.Socket.Close(websocket.StatusGoingAway, ""))
	client, err := sdk.New(sdk.Options{Home: home.Dir(ts.Getenv("OMW_HOME")), Address: ts.Getenv("ADDRESS")})
	ts.Check(err)
	for left := false; !left; {
		status, err := client.Status(ctx)
		ts.Check(err)
		left = !slices.ContainsFunc(status.Browsers, func(b protocol.BrowserStatus) bool { return b.Browser == protocol.Firefox })
	}
}

// connect BROWSER joins the daemon as a person's browser.
func connect(ts *testscript.TestScript, _ bool, args []string) {
	config, err := home.Dir(ts.Getenv("OMW_HOME")).Load()
	ts.Check(err)
	extension, _, err := daemontest.Connect(context.Background(), ts.Getenv("ADDRESS"), config.Token, "browser="+args[0])
	ts.Check(err)
	go answer(extension, ts.Getenv("WORK"))
}

// answer replies with the fields of the file ACTION.json in dir, or else with what it was sent.
func answer(extension *daemontest.Extension, dir string) {
	ctx := context.Background()
	for {
		command, err := extension.Next(ctx)
		if err != nil {
			return
		}
		var reply protocol.ReplyMessage
		if home.ReadJSON(filepath.Join(dir, command.Action+".json"), &reply) != nil {
			reply.Result, _ = protocol.Marshal(map[string]string{"text": command.Session + " " + command.Action + " " + string(command.Args)})
		}
		reply.Type, reply.ID = "reply", command.ID
		extension.Send(ctx, protocol.ChunkMessage{Type: "chunk", ID: command.ID, Data: []byte("picture")})
		extension.Send(ctx, reply)
	}
}

// fakeChrome stands in for the browser's process: it "loads" the extension, which connects.
func fakeChrome() {
	commands, replies := json.NewDecoder(withoutNUL{os.NewFile(3, "commands")}), os.NewFile(4, "replies")
	for {
		var command struct {
			ID     int
			Method string
			Params struct{ Path string }
		}
		if commands.Decode(&command) != nil || command.Method == "Browser.close" {
			return
		}
		fmt.Fprintf(replies, `{"id":%d,"result":{"id":"fake"}}`+"\x00", command.ID)
		var settings protocol.ManagedSettings
		if home.ReadJSON(filepath.Join(command.Params.Path, "managed.json"), &settings) != nil {
			continue
		}
		query := "browser=chrome&managed=1&profile=" + settings.Profile
		if extension, _, err := daemontest.Connect(context.Background(), os.Getenv("ADDRESS"), settings.Token, query); err == nil {
			go answer(extension, os.Getenv("WORK"))
		}
	}
}

type withoutNUL struct{ file *os.File }

func (r withoutNUL) Read(buffer []byte) (int, error) {
	n, err := r.file.Read(buffer)
	return copy(buffer, bytes.ReplaceAll(buffer[:n], []byte{0}, nil)), err
}

// holdport puts a web server that is not omw on the daemon's port.
func holdPort(ts *testscript.TestScript, _ bool, _ []string) { listen(ts, http.NotFoundHandler()) }

// pretend VERSION answers /ping and /status as a daemon of that version.
func pretend(ts *testscript.TestScript, _ bool, args []string) {
	config, err := home.Dir(ts.Getenv("OMW_HOME")).Load()
	ts.Check(err)
	listen(ts, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		proof := protocol.Proof(config.Token, r.URL.Query().Get("nonce"))
		json.NewEncoder(w).Encode(protocol.Ping{Name: protocol.Name, Version: args[0], Protocol: protocol.Number, Proof: proof})
	}))
}

// announce QUERY calls as an extension of another protocol does.
func announce(ts *testscript.TestScript, _ bool, args []string) {
	client, err := sdk.New(sdk.Options{Home: home.Dir(ts.Getenv("OMW_HOME")), Address: ts.Getenv("ADDRESS")})
	ts.Check(err)
	if _, err := client.Do(context.Background(), http.MethodGet, "/extension?"+args[0], nil); !errors.Is(err, protocol.ErrInvalidRequest) {
		ts.Fatalf("the extension was not refused: %v", err)
	}
}

// onlyomw leaves nothing but the test's own commands on the PATH, so that no real systemctl can be reached.
func onlyOmw(ts *testscript.TestScript, _ bool, _ []string) {
	omw, err := exec.LookPath("omw")
	ts.Check(err)
	ts.Setenv("PATH", filepath.Dir(omw))
}

func listen(ts *testscript.TestScript, handler http.Handler) {
	listener, err := net.Listen("tcp", ts.Getenv("ADDRESS"))
	ts.Check(err)
	server := &http.Server{Handler: handler}
	go server.Serve(listener)
	ts.Defer(func() { server.Close() })
}

// askhost MANIFEST ARGS... runs a registered host as a browser would. Negated, it expects silence in place of the token.
func askHost(ts *testscript.TestScript, refused bool, args []string) {
	frame := func(body string) string {
		return string(binary.NativeEndian.AppendUint32(nil, uint32(len(body)))) + body
	}
	var manifest struct{ Path string }
	ts.Check(home.ReadJSON(ts.MkAbs(args[0]), &manifest))
	cmd := exec.Command(manifest.Path, args[1:]...)
	cmd.Env = []string{"OMW_NO_NATIVE_HOST=" + ts.Getenv("OMW_NO_NATIVE_HOST")}
	cmd.Stdin, cmd.Stderr = strings.NewReader(frame(`{"type":"pair"}`)), ts.Stderr()
	output, hostErr := cmd.Output()
	config, err := home.Dir(ts.Getenv("OMW_HOME")).Load()
	ts.Check(err)
	if refused && len(output) > 0 || !refused && string(output) != frame(`{"token":"`+config.Token+`","port":`+ts.Getenv("OMW_PORT")+`}`) {
		ts.Fatalf("the host wrote %q: %v", output, hostErr)
	}
}

// redeem runs omw pair, types its code as Firefox would, and gives the script the command's output.
func redeem(ts *testscript.TestScript, _ bool, _ []string) {
	cmd := exec.Command("omw", "pair")
	cmd.Env = []string{"OMW_PORT=" + ts.Getenv("OMW_PORT"), "OMW_HOME=" + ts.Getenv("OMW_HOME")}
	output, err := cmd.StdoutPipe()
	ts.Check(err)
	ts.Check(cmd.Start())
	for lines := bufio.NewScanner(output); lines.Scan(); {
		fmt.Fprintln(ts.Stdout(), lines.Text())
		if strings.HasPrefix(lines.Text(), "    ") {
			body := strings.NewReader(`{"browser":"firefox","code":"` + lines.Text() + `"}`)
			response, err := http.Post("http://"+ts.Getenv("ADDRESS")+"/pair", "application/json", body)
			ts.Check(err)
			response.Body.Close()
		}
	}
	ts.Check(cmd.Wait())
}
