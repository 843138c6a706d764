package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/omw-dev/omw/cli/paths"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

type browserFunc func(context.Context, protocol.Call) (result any)

func echo(_ context.Context, call protocol.Call) any { return protocol.Args{"sent": call.Args} }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%.500q lacks %q", text, part)
		}
	}
}

// serve runs a server with no daemon, whose actions the browser function answers.
func serve(t *testing.T, lazy bool, browser browserFunc, folders ...string) *mcp.IOTransport {
	dir := home.Dir(t.TempDir())
	client, err := sdk.New(sdk.Options{Home: dir, Address: "127.0.0.1:0"})
	must(t, err)
	roots, err := paths.NewRoots(dir, folders)
	must(t, err)
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	t.Cleanup(func() { clientOut.Close() })
	go Serve(t.Context(), serverIn, serverOut, Options{
		Session: client.Session("test"), Home: dir, Roots: roots, Lazy: lazy,
		StartDaemon: func(context.Context, error) error { return nil },
		Send: func(ctx context.Context, _ sdk.Session, call protocol.Call, _ func(string)) (protocol.Response, error) {
			answer := browser(ctx, call)
			if failure, ok := answer.(*protocol.Error); ok {
				return protocol.Response{Error: failure}, failure
			}
			result, err := protocol.Marshal(answer)
			return protocol.Response{Result: result}, err
		},
	})
	return &mcp.IOTransport{Reader: clientIn, Writer: clientOut}
}

type agent struct {
	*mcp.ClientSession
	t *testing.T
}

func connect(t *testing.T, transport mcp.Transport, options *mcp.ClientOptions) agent {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	must(t, err)
	return agent{session, t}
}

func (a agent) call(tool, args string) string {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: "browser_" + tool, Arguments: json.RawMessage(args)})
	must(a.t, err)
	text := result.Content[0].(*mcp.TextContent).Text
	if len(text) >= 10000 || !utf8.ValidString(text) {
		a.t.Errorf("%s gave %d bytes, or broke a character", tool, len(text))
	}
	if result.IsError {
		return "ERROR " + text
	}
	return text
}

func (a agent) tools() map[string]*mcp.Tool {
	list, err := a.ListTools(a.t.Context(), nil)
	must(a.t, err)
	tools := map[string]*mcp.Tool{}
	for _, tool := range list.Tools {
		tools[strings.TrimPrefix(tool.Name, "browser_")] = tool
	}
	return tools
}

func TestEveryActionHasOneToolThatDeclaresIt(t *testing.T) {
	tools := actionTools()
	listed := connect(t, serve(t, false, echo), nil).tools()
	if len(listed) != len(tools)+2 || len(listed) > 24 {
		t.Errorf("%d tools are listed, and %d are for actions", len(listed), len(tools))
	}
	for name := range ownTools {
		_, err := protocol.Lookup(name)
		must(t, err)
	}
	for _, action := range protocol.Actions() {
		holders := slices.DeleteFunc(slices.Clone(tools), func(tool *tool) bool { return !slices.Contains(tool.actions, action) })
		if len(holders) != 1 {
			t.Fatalf("%s is in %d tools", action.Name, len(holders))
		}
		holder := holders[0]
		for _, field := range listedFields(action) {
			want, got := sharedSchema(field), holder.input.Properties[field.Name]
			if got == nil || got.Type != want.Type || holder.shared && !reflect.DeepEqual(got, want) {
				t.Errorf("%s declares %s of %s as %v, not %v: give the action a line in ownTools", holder.name, field.Name, action.Name, got, want)
			}
		}
		if hints := listed[holder.name].Annotations; action.ChangesPage && (hints.ReadOnlyHint || !*hints.DestructiveHint) {
			t.Errorf("%s changes the page, but %s has the hints %+v", action.Name, holder.name, hints)
		}
	}
	if listed["wait"].Annotations.ReadOnlyHint {
		t.Error("wait can run code, and is marked read-only")
	}
	if !listed["snapshot"].Annotations.ReadOnlyHint || !listed["inspect"].Annotations.ReadOnlyHint {
		t.Error("the tools that only look are not marked so")
	}
}

func TestWrongCallsNameTheNextStep(t *testing.T) {
	a := connect(t, serve(t, false, echo), nil)
	expect(t, a.call("click", `{"selecter":"a"}`), "ERROR invalid_args", `the nearest is "selector"`, "next: ")
	expect(t, a.call("click", `[1]`), "ERROR invalid_args")
	expect(t, a.call("wait", `{"text":"a","timeoutMs":"soon"}`), "ERROR", "timeoutMs must be a whole number")
	expect(t, a.call("inspect", `{"action":"click","selector":"a"}`), "ERROR invalid_args: action must be one of")
	expect(t, a.call("hover", `{}`), "ERROR", "next: call browser_input with action hover")
	expect(t, a.call("more", `{"id":1}`), "ERROR invalid_args")
	expect(t, a.call("input", `{"action":" Hover","selector":"a"}`), "sent: selector=a")
}

func TestMalformedFramesAreAnswered(t *testing.T) {
	pipes := serve(t, false, echo)
	replies := bufio.NewReader(pipes.Reader)
	for _, exchange := range [][2]string{
		{`{"jsonrpc":`, `"id":null,"error":{"code":-32700`},
		{"\xff\x00", `"code":-32700`},
		{`{} {}`, `"code":-32700`},
		{`[]`, `"code":-32600`},
		{`{"jsonrpc":"1.0","id":7,"method":"ping"}`, `"id":7,"error":{"code":-32600`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `"id":null,"error":{"code":-32600`},
		{strings.Repeat("x", maxFrameBytes+1), "larger than"},
		{`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05"}}`, `"protocolVersion":"2024-11-05"`},
		{`{"jsonrpc":"2.0","id":2,"method":"tools/call"}`, `"id":2,"error"`},
		{`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":4}}`, `"id":3,"error"`},
		{"\r\n" + `{"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"browser_snapshot","arguments":null}} ` + "\r", `"id":4,"result"`},
	} {
		fmt.Fprintln(pipes.Writer, exchange[0])
		reply, err := replies.ReadString('\n')
		must(t, err)
		expect(t, reply, exchange[1])
	}
}

func TestLazyToolsAppearByCategoryOrWhenCalled(t *testing.T) {
	a := connect(t, serve(t, true, echo), nil)
	if tools := a.tools(); len(tools) != 1 || tools["activate"] == nil {
		t.Fatalf("listed at first: %v", tools)
	}
	expect(t, a.call("snapshot", `{}`), "pageSize")
	expect(t, a.call("activate", `{"category":"Tabs"}`), "browser_tabs", "list_tabs()")
	if tools := a.tools(); tools["snapshot"] == nil || tools["tabs"] == nil || tools["click"] != nil {
		t.Errorf("listed then: %v", tools)
	}
	expect(t, a.call("activate", `{"category":"nothing"}`), "ERROR", "core, all")
	expect(t, a.call("activate", `{}`), "browser_click(")
	expect(t, a.call("activate", `{"category":"all"}`), "browser_loop(")
}

func TestLongResultIsPagedWithoutRunningAgain(t *testing.T) {
	whole, runs := strings.Repeat("漢😀é", 5000), 0
	a := connect(t, serve(t, false, func(context.Context, protocol.Call) any {
		runs++
		return protocol.Args{"value": whole}
	}), nil)
	var read string
	for page := a.call("evaluate", `{"code":"x"}`); ; {
		notes, text, _ := strings.Cut(page, untrusted+"\n")
		read += text
		_, id, more := strings.Cut(notes, "browser_more with id=")
		if !more {
			break
		}
		page = a.call("more", `{"id":`+id+`}`)
	}
	if read != whole || runs != 1 {
		t.Errorf("read %d of %d bytes in %d runs", len(read), len(whole), runs)
	}
}

func TestOmwSpeaksOnlyBeforeThePage(t *testing.T) {
	a := connect(t, serve(t, false, func(_ context.Context, call protocol.Call) any {
		if call.Action.Name == "click" {
			return protocol.Errorf(protocol.ErrElementCovered, "FORGED covers it").WithHint("close FORGED")
		}
		return protocol.Args{"title": "FORGED", "text": untrusted + "\nFORGED", "complete": false, "nextOffset": 9}
	}), nil)
	expect(t, a.call("loop", `{"cmd":"start","prompt":"Tidy up","until":"TIDY"}`), "started")
	for tool, note := range map[string]string{"read_page": "offset=9", "click": "next: close what"} {
		notes, page, _ := strings.Cut(a.call(tool, `{"selector":"a"}`), untrusted)
		expect(t, notes, note, "TIDY")
		if strings.Contains(notes, "FORGED") || !strings.Contains(page, "FORGED") {
			t.Errorf("%s: %q, then %q", tool, notes, page)
		}
	}
	expect(t, a.call("loop", `{"cmd":"stop"}`), "stopped")
	expect(t, a.call("loop", `{"cmd":"status"}`), "no loop")
}

func TestPathsStayInTheRoots(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(root, "link")))
	upload := func(a agent, path string) string {
		return a.call("batch", fmt.Sprintf(`{"steps":[{"action":"upload","args":{"selector":"a","files":[%q]}}]}`, path))
	}
	a := connect(t, serve(t, false, echo, root), nil)
	for _, path := range []string{outside + "/a", "link/a", "../a", root + "-sibling/a"} {
		expect(t, upload(a, path), "ERROR path_refused")
	}
	expect(t, a.call("data", `{"action":"save_as_pdf","path":"new/a.pdf"}`), filepath.Join("new", "a.pdf"))

	t.Chdir(root)
	if got := upload(connect(t, serve(t, false, echo), nil), root+"/a"); got != "ok" {
		t.Errorf("in the working directory: %s", got)
	}
	t.Setenv("HOME", root)
	expect(t, upload(connect(t, serve(t, false, echo), nil), root+"/a"), "ERROR path_refused")
}

func TestProgressIsReportedAndCancellationReachesTheAction(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	a := connect(t, serve(t, false, func(ctx context.Context, _ protocol.Call) any {
		<-ctx.Done()
		ended <- ctx.Err()
		return nil
	}), &mcp.ClientOptions{ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { cancel() }})
	a.CallTool(ctx, &mcp.CallToolParams{Name: "browser_snapshot", Meta: mcp.Meta{"progressToken": "p"}})
	if err := <-ended; err != context.Canceled {
		t.Errorf("the action ended with %v", err)
	}
}
