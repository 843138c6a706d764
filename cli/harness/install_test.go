//go:build unix

package harness

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

var launch = Launch{Executable: "/opt/omw", Home: "/h"}

// isolate gives a harness an empty home and a PATH with no program on it, and returns its file.
func isolate(t *testing.T, name string) (Harness, string) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("PATH", t.TempDir())
	t.Setenv("OMW_HOME", "")
	h, err := Find(name)
	must(t, err)
	if h.variable != "" {
		t.Setenv(h.variable, "")
	}
	path, err := h.path(h.dir, h.file)
	must(t, err)
	return h, path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, path, text string, mode fs.FileMode) {
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), mode))
	must(t, os.Chmod(path, mode))
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("got\n%q\nwant\n%q", got, want)
	}
}

func TestEditsKeepTheRestOfTheFile(t *testing.T) {
	const (
		jsonEntry = "    \"omw\": {\n      \"args\": [\n        \"mcp\"\n      ],\n      \"command\": \"/opt/omw\",\n      \"env\": {\n        \"OMW_HOME\": \"/h\"\n      }\n    }"
		jsonWhole = "{\n  \"mcpServers\": {\n" + jsonEntry + "\n  }\n}\n"
		yamlEntry = "  omw:\n    args: [\"mcp\"]\n    command: \"/opt/omw\"\n    env:\n      OMW_HOME: \"/h\"\n"
		tomlEntry = "[mcp_servers.omw]\nargs = [\"mcp\"]\ncommand = \"/opt/omw\"\nenv.OMW_HOME = \"/h\"\n"
	)
	for _, c := range []struct{ harness, before, after string }{
		{"pi", "", jsonWhole},
		{"pi", "// mine\n", "// mine\n" + jsonWhole},
		{"pi", "{}\n", jsonWhole},
		{"pi", "{\n  \"mcpServers\": null\n}\n", jsonWhole},
		{"pi", "{\n  \"url\": \"http://a/*,}\" // b, \"c\n}", "{\n  \"url\": \"http://a/*,}\", // b, \"c\n  \"mcpServers\": {\n" + jsonEntry + "\n  }\n}"},
		{"pi", "{\n  \"mcpServers\": {\n    \"a\": {}, /* } */\n  },\n}", "{\n  \"mcpServers\": {\n    \"a\": {}, /* } */\n" + jsonEntry + "\n  },\n}"},
		{"pi", "{\"a\": \"/old/omw\",\n\"mcpServers\": {\"omw\": {\"command\": \"/old/omw\", \"env\": {\"OMW_HOME\": \"/mine\"}, \"args\": [\"mcp\", \"--root\", \"/\"]}}}",
			"{\"a\": \"/old/omw\",\n\"mcpServers\": {\"omw\": {\"command\": \"/opt/omw\", \"env\": {\"OMW_HOME\": \"/mine\"}, \"args\": [\"mcp\", \"--root\", \"/\"]}}}"},
		{"codex", "", tomlEntry},
		{"codex", "# [mcp_servers.omw]\n[mcp_servers.a]\ncommand = 'a'", "# [mcp_servers.omw]\n[mcp_servers.a]\ncommand = 'a'\n\n" + tomlEntry},
		{"codex", "[mcp_servers.omw]\nargs = [\"mcp\"]\ncommand = 'omw'\nenv.OMW_HOME = \"/h\"\n", tomlEntry},
		{"hermes", "", "mcp_servers:\n" + yamlEntry},
		{"hermes", "# mine\nmodel: é", "# mine\nmodel: é\nmcp_servers:\n" + yamlEntry},
		{"hermes", "a: 1\nmcp_servers:", "a: 1\nmcp_servers:\n" + yamlEntry},
		{"hermes", "mcp_servers: {} # none\nb: 1\n", "mcp_servers: # none\n" + yamlEntry + "b: 1\n"},
		{"hermes", "mcp_servers: null\nb: 1\n", "mcp_servers:\n" + yamlEntry + "b: 1\n"},
		{"hermes", "mcp_servers:\n    # a\n    a: {url: b}\n", "mcp_servers:\n    omw:\n      args: [\"mcp\"]\n      command: \"/opt/omw\"\n      env:\n        OMW_HOME: \"/h\"\n    # a\n    a: {url: b}\n"},
		{"hermes", "mcp_servers: {a: {url: b}}\n", "mcp_servers: {\"omw\":{\"args\":[\"mcp\"],\"command\":\"/opt/omw\",\"env\":{\"OMW_HOME\":\"/h\"}}, a: {url: b}}\n"},
		{"hermes", "mcp_servers:\n  omw:\n    args: [\"mcp\"]\n    command: omw\n    env:\n      OMW_HOME: \"/h\"\n", "mcp_servers:\n" + yamlEntry},
	} {
		for _, windows := range []bool{false, true} {
			before, after := c.before, c.after
			if windows && strings.Contains(before, "\n") {
				before, after = byteOrderMark+withLineEnds("\r\n", before), byteOrderMark+withLineEnds("\r\n", after)
			}
			h, path := isolate(t, c.harness)
			save(t, path, before, 0o600)
			for range 2 {
				if _, err := h.Install(t.Context(), launch); err != nil {
					t.Errorf("%q: %v", before, err)
				}
				expect(t, path, after)
			}
		}
	}
}

func TestRefusedFilesAreLeftAloneWithASnippet(t *testing.T) {
	for _, c := range []struct {
		harness, text, cause string
		mode                 fs.FileMode
	}{
		{"cursor", `{"mcpServers": {`, "does not parse", 0o600},
		{"cursor", `[]`, "does not parse", 0o600},
		{"cursor", `{"mcpServers": []}`, "not a table", 0o600},
		{"cursor", `{"mcpServers": {"omw": {"command": "other", "args": ["mcp"]}}}`, "runs something else", 0o600},
		{"cursor", `{}`, "read-only", 0o400},
		{"codex", "model = ", "does not parse", 0o600},
		{"codex", "mcp_servers = {}", "no safe edit", 0o600},
		{"hermes", "a: [", "does not parse", 0o600},
		{"hermes", "a: 1\n---\nb: 2\n", "no safe edit", 0o600},
		{"hermes", "mcp_servers: [a]", "not a table", 0o600},
	} {
		h, path := isolate(t, c.harness)
		save(t, path, c.text, c.mode)
		_, err := h.Install(t.Context(), launch)
		if err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), `"/opt/omw"`) {
			t.Errorf("%q: got %v, want %q and a snippet", c.text, err, c.cause)
		}
		expect(t, path, c.text)
	}
}

func TestLinkAndModeSurvive(t *testing.T) {
	h, link := isolate(t, "Claude Code")
	target := filepath.Join(t.TempDir(), "dotfile")
	save(t, target, "{}", 0o664)
	must(t, os.Symlink(target, link))
	_, err := h.Install(t.Context(), launch)
	must(t, err)
	text, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	if to, _ := os.Readlink(link); to != target || info.Mode() != 0o664 || !strings.Contains(string(text), "/opt/omw") {
		t.Errorf("links to %q, which has mode %v and holds %s", to, info.Mode(), text)
	}
}

func TestOddPathsStayText(t *testing.T) {
	odd := Launch{Executable: filepath.Join(t.TempDir(), `it's "$x" \ #: 字`, "omw"), Home: "/a b"}
	for _, name := range Names() {
		h, path := isolate(t, name)
		for _, from := range []Launch{{Executable: "/old place/omw", Home: odd.Home}, odd} {
			_, err := h.Install(t.Context(), from)
			must(t, err)
		}
		file := configFile{path: path, format: h.format}
		must(t, file.read())
		if entry := lookUp(file.data, h.servers, "omw"); lookUp(entry, "command") != odd.Executable || lookUp(entry, "env", "OMW_HOME") != odd.Home {
			t.Errorf("%s has %v", name, entry)
		}
		if h.stopHook {
			file.path = filepath.Join(filepath.Dir(path), ".claude", "settings.json")
			must(t, file.read())
			groups := lookUp(file.data, "hooks", "Stop").(list)
			want := list{object{"type": "command", "command": odd.Executable, "args": list{"hook", "stop", "--home", odd.Home}}}
			if len(groups) != 1 || !reflect.DeepEqual(lookUp(groups[0], "hooks"), want) {
				t.Errorf("the hooks are %v", groups)
			}
		}
	}
}

func TestAnEntryGainsTheVariablesThatItLacks(t *testing.T) {
	full := Launch{Executable: "/opt/omw", Home: "/h", Port: "9", Passed: []string{"DISPLAY", "OMW_TOKEN"}}
	const (
		codex  = `{"args":["mcp"],"command":"/opt/omw","env":{"OMW_HOME":"/h","OMW_PORT":"9"},"env_vars":["DISPLAY","OMW_TOKEN"]}`
		hermes = `{"args":["mcp"],"command":"/opt/omw","env":{"DISPLAY":"${DISPLAY}","OMW_HOME":"/h","OMW_PORT":"9","OMW_TOKEN":"${OMW_TOKEN}"}}`
		table  = "[a]\nb = {}\n[mcp_servers.omw]\nargs = ['mcp']\ncommand = 'omw'\n"
	)
	for _, c := range []struct{ harness, before, want string }{
		{"codex", "", codex},
		{"codex", table, codex},
		{"codex", table + "env_vars = ['OMW_TOKEN']\n\n[mcp_servers.omw.env]\nOMW_HOME = '/h'\n", codex},
		{"codex", table + "env = { OMW_HOME = '/h' }\r\nenv_vars = []\r\n", codex},
		{"hermes", "", hermes},
		{"hermes", "mcp_servers:\n  omw: # mine\n    args: [mcp]\n    command: omw\n", hermes},
		{"hermes", "mcp_servers:\r\n  omw:\r\n    args: [mcp]\r\n    env: {}\r\n    command: omw\r\n", hermes},
		{"gemini", `{"mcpServers": {"omw": {"command": "omw", "args": ["mcp"]}}}`,
			`{"args":["mcp"],"command":"/opt/omw","env":{"OMW_HOME":"/h","OMW_PORT":"9","OMW_TOKEN":"${OMW_TOKEN}"}}`},
	} {
		h, path := isolate(t, c.harness)
		save(t, path, c.before, 0o600)
		_, err := h.Install(t.Context(), full)
		file := configFile{path: path, format: h.format}
		must(t, file.read())
		if got := inline(lookUp(file.data, h.servers, "omw")); err != nil || got != c.want {
			t.Errorf("%q became %s, %v", c.before, got, err)
		}
	}
}

func TestAHookForAShellIsReplaced(t *testing.T) {
	h, path := isolate(t, "claude")
	settings := filepath.Join(filepath.Dir(path), ".claude", "settings.json")
	save(t, settings, `{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "OMW_HOME=/h '/a b/omw' hook stop", "timeout": 5}]}]}} // mine`, 0o600)
	_, err := h.Install(t.Context(), launch)
	must(t, err)
	file := configFile{path: settings, format: h.format}
	must(t, file.read())
	const want = `{"hooks":{"Stop":[{"hooks":[{"args":["hook","stop","--home","/h"],"command":"/opt/omw","timeout":5,"type":"command"}]}]}}`
	if inline(file.data) != want || !strings.HasSuffix(file.text, "// mine") {
		t.Errorf("got %s", file.text)
	}
}
