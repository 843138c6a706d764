package mcp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestFillersChangeNothing(t *testing.T) {
	a := connect(t, serve(t, false, echo), nil)
	tools := a.tools()
	empty := map[string]any{"string": "", "integer": 0, "number": 0, "boolean": false, "array": []any{}, "object": map[string]any{}}
	for _, c := range [][2]string{
		{"click", `{"selector": "@e1"}`},
		{"click", `{"x": 0, "y": 7}`},
		{"fill", `{"selector": "@e1", "value": ""}`},
		{"snapshot", `{}`},
		{"wait", `{"text": "Saved"}`},
		{"read_page", `{}`},
		{"tabs", `{"action": "list_tabs"}`},
		{"inspect", `{"action": "get", "property": "title"}`},
		{"input", `{"action": "scroll", "direction": "down"}`},
		{"input", `{"action": "drag", "from": "@e1", "to": "@e2"}`},
		{"input", `{"action": "select", "selector": "@e1", "value": "Red"}`},
		{"data", `{"action": "cookies", "cmd": "list"}`},
		{"debug", `{"action": "console", "cmd": "list"}`},
	} {
		var declared schema
		text, _ := json.Marshal(tools[c[0]].InputSchema)
		must(t, json.Unmarshal(text, &declared))
		want := a.call(c[0], c[1])
		for _, withNull := range []bool{true, false} {
			args := map[string]any{"timeoutMs": 0, "browser": ""}
			for name, property := range declared.Properties {
				if args[name] = empty[property.Type]; withNull {
					args[name] = nil
				}
			}
			must(t, json.Unmarshal([]byte(c[1]), &args))
			filled, _ := json.Marshal(args)
			if got := a.call(c[0], string(filled)); got != want || strings.HasPrefix(got, "ERROR") {
				t.Errorf("%s %s gave\n%s\nnot\n%s", c[0], filled, got, want)
			}
		}
	}
	expect(t, a.call("snapshot", `{"maxDepth": 0}`), "maxDepth=0")
	expect(t, a.call("data", `{"action": "emulate", "offline": false, "device": ""}`), "offline=false")
	expect(t, a.call("click", `{"selecter": "", "selector": "@e1"}`), "ERROR", "unknown argument")
}

//lint:file-ignore SA1019 Clients still offer roots.

func TestAClientsRootsAreAdmitted(t *testing.T) {
	person := t.TempDir()
	t.Setenv("HOME", person)
	t.Chdir(person)
	workspace := filepath.Join(person, "my project")
	must(t, os.Mkdir(workspace, 0o700))
	offering := func(named ...string) agent {
		client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
		client.AddRoots(&mcp.Root{URI: "file://" + person}, &mcp.Root{URI: "file://" + strings.ReplaceAll(workspace, " ", "%20")})
		session, err := client.Connect(t.Context(), serve(t, false, echo, named...), &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"})
		must(t, err)
		return agent{session, t}
	}
	upload := func(a agent, path string) string {
		return a.call("input", `{"action": "upload", "selector": "@e1", "files": ["`+path+`"]}`)
	}
	a := offering()
	expect(t, upload(a, "cv.pdf"), filepath.Join(workspace, "cv.pdf"))
	expect(t, upload(a, "~/.ssh/id_rsa"), "ERROR", "path_refused")
	expect(t, upload(offering(t.TempDir()), filepath.Join(workspace, "cv.pdf")), "ERROR", "path_refused")
}
