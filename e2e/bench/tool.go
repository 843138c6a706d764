package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/protocol"
)

// The contenders, in the order of the columns.
const (
	omwCLI       = "omw CLI"
	omwMCP       = "omw MCP"
	omwFirefox   = "omw CLI, Firefox"
	agentBrowser = "agent-browser"
	playwright   = "Playwright MCP"
	devTools     = "DevTools MCP"
	rawCDP       = "raw CDP"
)

var peers = []string{agentBrowser, playwright, devTools}

// tool is one contender. Each function returns what the tool printed. After a failure they do nothing.
type tool struct {
	name     string
	navigate func(url string) string
	// snapshot takes the whole page.
	snapshot func() string
	// firstPage is for omw alone: no peer pages its snapshot.
	firstPage func() string
	click     func(ref string) string
	// bareClick reports nothing.
	bareClick func(ref string) string
	fill      func(ref, text string) string
	evaluate  func(expression string) string
	// todo adds the items, ticks the second, shows the active ones, and returns the output that has their count.
	todo  func(url string, items []string) string
	moves moves
	// intercept is for raw CDP alone. It holds requests that match the patterns, or none.
	intercept func(patterns []args)

	// refForm finds a ref in a line of the tool's snapshot.
	refForm *regexp.Regexp
	// outputs holds all that an agent would have read.
	outputs []string
	// spent is the time that its calls took.
	spent time.Duration
	err   error
}

func (t *tool) fail(format string, values ...any) {
	t.err = cmp.Or(t.err, fmt.Errorf(t.name+": "+format, values...))
}

// result learns what an input did, for the tools that do not say: agent-browser takes a snapshot, and raw CDP waits for a frame.
func (t *tool) result() string {
	switch t.name {
	case agentBrowser:
		return t.snapshot()
	case rawCDP:
		return t.evaluate(nextFrame)
	}
	return ""
}

// ref returns the ref on the line that has the part, after skipping some such lines.
func (t *tool) ref(snapshot, part string, skip int) string {
	for line := range strings.Lines(snapshot) {
		if found := t.refForm.FindStringSubmatch(line); found != nil && strings.Contains(line, part) {
			if skip--; skip < 0 {
				return found[1]
			}
		}
	}
	t.fail("no ref for %s in\n%.2000s", part, snapshot)
	return ""
}

// require asks the page, not the tool, whether something happened.
func (t *tool) require(condition string) {
	if output := t.evaluate(fmt.Sprintf(`(%s) ? "it " + "held" : "it did not"`, condition)); !strings.Contains(output, "it held") {
		t.fail("%s is false: %.300s", condition, output)
	}
}

// process makes each call a run of a program, as a shell would.
func (b *bench) process(t *tool, program string, env []string) func(args ...string) string {
	return func(args ...string) string {
		if t.err != nil {
			return ""
		}
		command := exec.CommandContext(b.ctx, program, args...)
		command.Dir, command.Env = b.scratch, append(os.Environ(), env...)
		start := time.Now()
		output, err := command.CombinedOutput()
		took := time.Since(start)
		if t.spent += took; b.verbose {
			fmt.Fprintf(os.Stderr, "%s, %d ms: %.100s\n", t.name, took.Milliseconds(), strings.Join(args, " "))
		}
		if err != nil {
			t.fail("%s: %v\n%.2000s", strings.Join(args, " "), err, output)
		}
		t.outputs = append(t.outputs, string(output))
		return string(output)
	}
}

type args = map[string]any

// server starts an MCP server, and makes each call a tool call.
func (b *bench) server(t *tool, program string, arguments ...string) func(string, args) string {
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = b.scratch, append(os.Environ(), "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "bench"}, nil).Connect(b.ctx, &mcp.CommandTransport{Command: command}, nil)
	if err != nil {
		t.fail("%v", err)
	} else {
		b.undo = append(b.undo, func() { session.Close() })
	}
	return func(name string, arguments args) (output string) {
		if t.err != nil {
			return ""
		}
		start := time.Now()
		result, err := session.CallTool(b.ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
		t.spent += time.Since(start)
		if err != nil {
			t.fail("%s: %v", name, err)
			return ""
		}
		for _, content := range result.Content {
			if text, ok := content.(*mcp.TextContent); ok {
				output += text.Text
			}
		}
		if result.IsError {
			t.fail("%s: %.2000s", name, output)
		}
		t.outputs = append(t.outputs, output)
		return output
	}
}

func (b *bench) startTools() error {
	chromium, err := launcher.Find(protocol.Chrome, "")
	if err != nil {
		return err
	}
	wrapper := filepath.Join(b.scratch, "chromium")
	os.Setenv("BENCH_CHROMIUM", chromium)
	flags := "--disable-background-networking --disable-component-update --component-updater=url-source=about:blank --disable-sync --no-first-run"
	if os.Geteuid() == 0 {
		flags += " --no-sandbox"
	}
	if err := os.WriteFile(wrapper, []byte("#!/bin/sh\nexec \"$BENCH_CHROMIUM\" "+flags+" \"$@\"\n"), 0o700); err != nil {
		return err
	}
	if output, err := exec.Command(b.omw, "start").CombinedOutput(); err != nil {
		return fmt.Errorf("the benchmark needs omw's port, so stop your own daemon first: %s", output)
	}
	b.undo = append(b.undo, func() { exec.Command(b.omw, "stop").Run() })
	b.tools = []*tool{
		b.omwCLI(omwCLI, protocol.Chrome), b.omwMCP(), b.omwCLI(omwFirefox, protocol.Firefox),
		b.agentBrowser(wrapper), b.playwright(wrapper), b.devTools(wrapper), b.rawCDP(),
	}
	for _, t := range b.tools {
		if t.navigate(b.site.URL + "/form"); t.err != nil {
			return t.err
		}
	}
	return nil
}

func (b *bench) some(names ...string) (tools []*tool) {
	for _, t := range b.tools {
		if slices.Contains(names, t.name) {
			tools = append(tools, t)
		}
	}
	return tools
}

// tokens counts o200k tokens.
func (b *bench) tokens(text string) (float64, error) {
	const script = `console.log(require("gpt-tokenizer/encoding/o200k_base").countTokens(require("fs").readFileSync(0, "utf8")))`
	command := exec.CommandContext(b.ctx, "node", "-e", script)
	command.Dir, command.Stdin, command.Stderr = b.peers, strings.NewReader(text), os.Stderr
	output, err := command.Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
}
