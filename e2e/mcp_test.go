package e2e

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

const untrustedMark = "[untrusted]\n"

func TestMCPTodoTaskWithTheOfficialClient(t *testing.T) {
	a := New(t)
	c := officialClient(t, "--browser", a.Session.Browser, "--session", a.Session.Name)
	c.prefix = string(Family) + "_"
	list := c.request("tools/list", nil)
	if len(list.Result.Tools) > 24 || list.Tokens > 3000 {
		t.Errorf("%d tools take %d tokens", len(list.Result.Tools), list.Tokens)
	}

	field := c.do("navigate", Args{"url": a.Origin + "/npm/todomvc/examples/react/"}).Has(untrustedMark).Ref(`textbox "What needs to be done?"`)
	var steps []Args
	for _, item := range []string{"Buy milk", "Walk the dog", "Pay rent"} {
		steps = append(steps, Args{"action": "fill", "args": Args{"selector": field, "value": item, "submit": true}})
	}
	added := c.do("batch", Args{"steps": steps})
	c.do("click", On(added.RefAfter("Walk the dog"))).Has("2 items left")
	c.do("click", On(added.Ref(`link "Active"`))).Has("#/active")
	c.do("find", Args{"query": "items left"}).Has("2 items left")
	t.Logf("%d tools in %d tokens; the task in %d calls and %d tokens", len(list.Result.Tools), list.Tokens, c.calls, c.tokens)
	if c.calls > 6 || c.tokens > 550 {
		t.Errorf("the task took %d calls and %d tokens", c.calls, c.tokens)
	}
	a.Eval(`JSON.parse(localStorage["react-todos"]).map(todo => todo.completed)`).Equals([]bool{false, true, false})
	a.Do("read_page").Text("text").Has("Buy milk", "Pay rent").Lacks("Walk the dog")
}

func TestMCPLazyListIsSmall(t *testing.T) {
	t.Parallel()
	list := officialClient(t, "--tools", "lazy").request("tools/list", nil)
	t.Logf("%d tokens", list.Tokens)
	if fmt.Sprint(list.Result.Tools) != "[{browser_activate}]" || list.Tokens > 250 {
		t.Errorf("%v take %d tokens", list.Result.Tools, list.Tokens)
	}
}

func TestMCPProcessesKeepToTheirTabsAndAKilledOneIsCleanedUp(t *testing.T) {
	a := New(t)
	clients, tabs := make([]*mcpClient, 8), make([]int, 8)
	for i := range clients {
		clients[i] = directClient(t, a.Session.Browser)
		url := a.Page(fmt.Sprint("/", i), fmt.Sprintf(`<input aria-label="Note"><script>onpagehide = () => tell("closed-%d")</script>`, i))
		clients[i].write(Args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": Args{"name": clients[i].prefix + "navigate", "arguments": Args{"url": url}}})
	}
	for i, c := range clients {
		NewText(t, "navigate", fmt.Sprint(c.read().Result)).Has(`textbox "Note"`)
		c.do("fill", Args{"selector": "input", "value": fmt.Sprint("note of ", i)})
		list := c.do("tabs", Args{"action": "list_tabs"}).Times(1, "tabId=").Has(fmt.Sprint(a.Origin, "/", i))
		tabs[i], _ = strconv.Atoi(regexp.MustCompile(`tabId=(\d+)`).FindStringSubmatch(list.String())[1])
	}
	for i, c := range clients {
		other := tabs[(i+1)%len(tabs)]
		c.fails("fill", Args{"selector": "input", "value": "intruder", "tabId": other}, "")
		c.fails("tabs", Args{"action": "close_tab", "tabId": other}, "")
	}

	Must(t, clients[0].process.Process.Kill())
	a.Told("closed-0")
	for i := 1; i < len(clients); i++ {
		clients[i].do("snapshot", nil).Has(fmt.Sprintf(`value="note of %d"`, i))
		clients[i].do("tabs", Args{"action": "close_session"})
	}
}

func TestMCPPagesPicturesAndLimits(t *testing.T) {
	a := New(t)
	root := t.TempDir()
	c := directClient(t, a.Session.Browser, "--session", a.Session.Name, "--root", root, "--allow", "127.0.0.1")
	var lines []string
	for i := range 300 {
		lines = append(lines, fmt.Sprintf("第%d行 %s😀", i, strings.Repeat("漢字", 20)))
	}
	page := c.do("navigate", Args{"url": a.Page("/", `<input type="file"><p>`+strings.Join(lines, "<p>"))}).String()
	var read []string
	for {
		notes, text, _ := strings.Cut(page, untrustedMark)
		read = append(read, regexp.MustCompile(`第.*`).FindAllString(text, -1)...)
		_, offset, more := strings.Cut(strings.TrimSpace(notes), "offset=")
		if !more {
			break
		}
		next, _ := strconv.Atoi(offset)
		page = c.do("snapshot", Args{"offset": next}).String()
	}
	NewText(t, "the pages", strings.Join(read, "\n")).Equals(strings.Join(lines, "\n"))

	_, shot := c.call("screenshot", Args{"fullPage": true, "format": "png", "maxEdge": 4000}, false)
	block := shot.Result.Content[len(shot.Result.Content)-1]
	size, err := jpeg.DecodeConfig(bytes.NewReader(block.Data))
	if err != nil || block.MimeType != "image/jpeg" || size.Height > 1568 || size.Height < 1500 {
		t.Errorf("the picture is %s, %d px high: %v", block.MimeType, size.Height, err)
	}

	outside := filepath.Join(t.TempDir(), "outside.txt")
	Must(t, os.WriteFile(outside, []byte("no"), 0o600))
	Must(t, os.WriteFile(filepath.Join(root, "inside.txt"), []byte("yes"), 0o600))
	c.fails("input", Args{"action": "upload", "selector": "input", "files": []string{outside}}, "path_refused")
	c.do("input", Args{"action": "upload", "selector": "input", "files": []string{"inside.txt"}})
	a.Eval(`$("input").files[0].text()`).Equals("yes")

	c.fails("navigate", Args{"url": a.Cross + "/elsewhere"}, "domain_blocked")
	a.Hits("/elsewhere", 0)
}

// Not parallel, since it stops the daemon.
func TestMCPStartsFromNothingAndOutlivesTheDaemon(t *testing.T) {
	url := NewSite(t).Page("/", "<h1>Here</h1>")
	CLI(t, "stop")
	t.Cleanup(func() {
		CLI(t, "start")
		RestartDaemon(t)
	})
	// An earlier test may have paired a browser, and then none is started.
	t.Setenv("OMW_HOME", filepath.Join(t.TempDir(), "omw"))
	t.Cleanup(func() { Command("stop").Run() })
	c := directClient(t, string(Family))
	c.do("navigate", Args{"url": url}).Has("started "+string(Family)+":managed", `heading "Here"`)
	CLI(t, "stop")
	c.fails("snapshot", nil, "no_tab").Has("The daemon restarted", "tabs and refs were lost")
	c.do("navigate", Args{"url": url}).Has(`heading "Here"`).Lacks("restarted")
}

func TestAnMCPAgentChoosesItsBrowser(t *testing.T) {
	a := New(t)
	c := officialClient(t, "--session", a.Session.Name)
	c.do("navigate", Args{"url": a.Page("/", counter), "browser": a.Session.Browser})
	c.do("click", On("button")).Has("Count 1")
	CLI(t, "sessions").Has(a.Session.Name + " in " + a.Session.Browser)
}
