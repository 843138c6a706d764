// Package wine runs omw.exe under Wine, with a Linux browser. The harness takes a script that starts it for omw.
package wine

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestMain(m *testing.M) { os.Exit(Main(m, nil)) }

const form = `<form onsubmit="event.preventDefault(); tell(item.value); done.textContent = 'Added ' + item.value">
	<label>Item <input id="item"></label><button>Add</button></form><p id="done"></p>
	<input type="file" onchange="tell(files[0].name)">`

func windowsPath(path string) string { return `Z:` + strings.ReplaceAll(path, "/", `\`) }

func TestATaskThroughTheCLIAndMCP(t *testing.T) {
	p := NewPerson(t)
	p.Pair()
	site := NewSite(t)
	url := site.Page("/", form)

	page := CLI(t, "open", "'"+url+"'")
	CLI(t, "fill", page.Ref(`textbox "Item"`), "Crème")
	CLI(t, "click", page.Ref(`button "Add"`)).Has("Added Crème")
	site.Told("Crème")
	picture := filepath.Join(t.TempDir(), "my page.png")
	CLI(t, "screenshot", windowsPath(picture)).Has("my page.png")
	ReadPicture(t, picture)
	CLI(t, "upload", "[type=file]", windowsPath(picture))
	site.Told("my page.png")
	if refusal, _ := Command("upload", "[type=file]", windowsPath(Home.ConfigFile())).CombinedOutput(); !strings.Contains(string(refusal), "path_refused") {
		t.Errorf("uploading the token gave %s", refusal)
	}
	CLI(t, "close")

	server := Command("mcp")
	input, inputErr := server.StdinPipe()
	output, outputErr := server.StdoutPipe()
	Must(t, errors.Join(inputErr, outputErr, server.Start()))
	replies := bufio.NewReader(output)
	ask := func(method string, params Args) Text {
		Must(t, json.NewEncoder(input).Encode(Args{"jsonrpc": "2.0", "id": 1, "method": method, "params": params}))
		reply, err := replies.ReadString('\n')
		Must(t, err)
		return NewText(t, method, reply)
	}
	call := func(tool string, args Args) Text {
		return ask("tools/call", Args{"name": "browser_" + tool, "arguments": args})
	}
	ask("initialize", Args{"protocolVersion": "2025-06-18"}).Has(`"omw"`)
	call("navigate", Args{"url": url}).Has("Item")
	call("fill", Args{"selector": "label=Item", "value": "Tea", "submit": true}).Has("Added Tea")
	site.Told("Tea")
	call("screenshot", Args{}).Has(`"type":"image"`)
	Must(t, errors.Join(input.Close(), server.Wait()))
}

func TestTheRegisteredHostAnswersInFrames(t *testing.T) {
	CLI(t, "setup")
	entry, err := exec.Command("wine", "reg", "query", `HKCU\Software\Mozilla\NativeMessagingHosts\app.oh_my_webbridge`).Output()
	Must(t, err)
	manifestPath := regexp.MustCompile(`Z:(.*\.json)`).FindStringSubmatch(string(entry))
	if manifestPath == nil {
		t.Fatalf("the registry has %s", entry)
	}
	var manifest struct {
		Path    string
		Allowed []string `json:"allowed_extensions"`
	}
	text, err := os.ReadFile(strings.ReplaceAll(manifestPath[1], `\`, "/"))
	Must(t, errors.Join(err, json.Unmarshal(text, &manifest)))
	frame := func(body string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + body
	}
	host := exec.Command("wine", "cmd", "/c", manifest.Path, manifestPath[0], manifest.Allowed[0])
	// A length of 26 is the byte that ends a file in text mode.
	host.Stdin = strings.NewReader(frame(fmt.Sprintf("%-26s", `{"type":"pair"}`)))
	answer, err := host.Output()
	Must(t, err)
	config, err := Home.Load()
	Must(t, err)
	NewText(t, "the host's answer", string(answer)).Equals(frame(`{"token":"` + config.Token + `"}`))
}
