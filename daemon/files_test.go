package daemon_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/omw-dev/omw/protocol"
)

func pathArgs(path string) string   { return fmt.Sprintf(`{"path":%q}`, path) }
func uploadArgs(path string) string { return fmt.Sprintf(`{"selector":"input","files":[%q]}`, path) }

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func TestScreenshotsAreStreamedAndNeverOverwrite(t *testing.T) {
	r := newRig(t)
	chrome := r.connect("browser=chrome")
	path := filepath.Join(t.TempDir(), "new", "shot.JPG")
	call := r.send("a", "screenshot", pathArgs(path))
	command := chrome.expect("screenshot")
	equal(t, string(command.Args), fmt.Sprintf(`{"format":"jpeg","path":%q}`, path))
	r.send("b", "screenshot", pathArgs(path)).fails(protocol.ErrFileExists, "already exists")
	chrome.chunk(command, "first ")
	chrome.chunk(command, "second")
	chrome.reply(command, `{"width":3}`)
	equal(t, string(call.succeeds().Result), fmt.Sprintf(`{"path":%q,"sizeBytes":12,"width":3}`, path))
	r.send("a", "screenshot", pathArgs(path)).fails(protocol.ErrFileExists, "already exists")
	equal(t, contents(t, path), "first second")

	call = r.send("a", "save_as_pdf", "{}")
	command = chrome.expect("save_as_pdf")
	chrome.chunk(command, "%PDF")
	chrome.reply(command, "{}")
	var saved protocol.SavedFile
	must(t, json.Unmarshal(call.succeeds().Result, &saved))
	equal(t, filepath.Dir(saved.Path)+filepath.Ext(saved.Path), r.home.Artifacts()+".pdf")
	equal(t, contents(t, saved.Path), "%PDF")
}

func TestAFailedScreenshotLeavesNoFile(t *testing.T) {
	r := newRig(t)
	chrome := r.connect("browser=chrome")
	call := r.send("a", "screenshot", "{}")
	chrome.reply(chrome.expect("screenshot"), "{}")
	call.fails(protocol.ErrBrowserError, "empty file")

	call = r.send("a", "screenshot", "{}")
	chrome.chunk(chrome.expect("screenshot"), "half")
	chrome.Socket.CloseNow()
	call.fails(protocol.ErrOutcomeUnknown, "disconnected")
	left, err := os.ReadDir(r.home.Artifacts())
	must(t, err)
	equal(t, len(left), 0)
}

func TestTheConfigurationDirectoryIsOutOfReach(t *testing.T) {
	r := newRig(t)
	chrome := r.connect("browser=chrome")
	alias := filepath.Join(t.TempDir(), "alias")
	must(t, os.Symlink(string(r.home), alias))
	must(t, os.Mkdir(r.home.Artifacts(), 0o700))
	must(t, os.Symlink(r.home.ConfigFile(), r.home.Path("artifacts", "link")))
	for _, path := range []string{
		r.home.ConfigFile(), r.home.Path("new", "file"), r.home.Path("artifacts-2", "file"),
		r.home.Artifacts() + "/../config.json", filepath.Join(alias, "config.json"), r.home.Path("artifacts", "link"),
	} {
		r.send("a", "screenshot", pathArgs(path)).fails(protocol.ErrPathRefused, "configuration directory")
		r.send("a", "upload", uploadArgs(path)).fails(protocol.ErrPathRefused, "configuration directory")
	}
	r.send("a", "screenshot", pathArgs("shot.png")).fails(protocol.ErrInvalidArgs, "not absolute")
	chrome.expectNothing()
}

func TestUploads(t *testing.T) {
	r := newRig(t)
	firefox := r.connect("browser=firefox")
	dir := t.TempDir()
	page, large := filepath.Join(dir, "résumé.html"), filepath.Join(dir, "large")
	must(t, os.WriteFile(page, []byte("hello"), 0o600))
	must(t, os.WriteFile(large, make([]byte, protocol.MaxUploadBytes+1), 0o600))
	r.send("a", "upload", uploadArgs(large)).fails(protocol.ErrRequestTooLarge, "16 MiB")
	r.send("a", "upload", uploadArgs(dir)).fails(protocol.ErrInvalidArgs, "not a regular file")
	r.send("a", "upload", uploadArgs(page+"x")).fails(protocol.ErrInvalidArgs, "no such file")

	call := r.send("a", "upload", uploadArgs(page))
	command := firefox.expect("upload")
	equal(t, fmt.Sprintf("%s", command.Files), "[{résumé.html text/html hello}]")
	firefox.reply(command, "{}")
	call.succeeds()
}

func TestAFileThatChangesAsItIsSentUploadsNothing(t *testing.T) {
	// Its size is 0, and it has content all the same.
	const growing = "/proc/version"
	if _, err := os.Stat(growing); err != nil {
		t.Skip("needs Linux")
	}
	r := newRig(t)
	firefox := r.connect("browser=firefox")
	r.send("a", "upload", uploadArgs(growing)).fails(protocol.ErrInvalidArgs, "size changed")
	firefox.expect("cancel")
	call := r.send("a", "list_tabs", "{}")
	firefox.reply(firefox.expect("list_tabs"), "{}")
	call.succeeds()
}

func TestAFilmsPathEndsWithTheFilm(t *testing.T) {
	r := newRig(t)
	chrome := r.connect("browser=chrome")
	path := filepath.Join(t.TempDir(), "film.gif")
	call := r.send("a", "record", fmt.Sprintf(`{"cmd":"start","path":%q}`, path))
	chrome.reply(chrome.expect("record"), "{}")
	call.succeeds()
	call = r.send("a", "record", `{"cmd":"stop"}`)
	command := chrome.expect("record")
	chrome.chunk(command, "GIF")
	chrome.reply(command, "{}")
	call.succeeds()
	equal(t, contents(t, path), "GIF")

	call = r.send("a", "record", `{"cmd":"stop"}`)
	chrome.refuse(chrome.expect("record"), protocol.Errorf(protocol.ErrStateMismatch, "nothing is being filmed"))
	call.fails(protocol.ErrStateMismatch, "nothing is being filmed")
}
