package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/omw-dev/omw/e2e/harness"
)

func TestADropThatRaisesADialogHasHappened(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.txt")
	Must(t, os.WriteFile(path, []byte("Hello"), 0o600))
	a := Open(t, `<div id="zone" ondragover="return false" ondrop="note(window.confirm('Replace?')); return false">Drop here</div>`)
	a.Do("upload", On("#zone"), Args{"files": []string{path}}).Is("dialog.message", "Replace?")
	dismiss(a)
	a.Saw("false")
}

func TestUploadWithoutAFileInput(t *testing.T) {
	path := filepath.Join(t.TempDir(), "note.txt")
	Must(t, os.WriteFile(path, []byte("Hello"), 0o600))
	a := Open(t, `<div id="zone" ondragover="return false" ondrop="event.dataTransfer.files[0].text().then(tell); return false">Drop here</div>
		<button onclick="showOpenFilePicker().then(([handle]) => handle.getFile()).then((file) => tell(file.name))">Open</button>`)
	a.Do("upload", On("#zone"), Args{"files": []string{path}}).Is("files", []string{"note.txt"})
	a.Told("Hello")
	if Chrome {
		a.Do("upload", On("button"), Args{"files": []string{path}})
		a.Told("note.txt")
	}
}

func TestADragThatRunsOutOfTimeIsCancelled(t *testing.T) {
	a := New(t)
	release := a.Gate("/hold", "")
	a.Show(`<p id="item">Report</p><p id="archive">Archive</p><p id="trash">Trash</p><script>let held;
		item.onmousedown = () => { held = true; const hold = new XMLHttpRequest(); hold.open("GET", "/hold", false); hold.send() };
		onmouseup = ({target}) => { if (held) note(target.id); held = false }</script>`)
	a.Within(1500*time.Millisecond).Try("drag", Args{"from": "#item", "to": "#archive"}).Fails("outcome_unknown")
	release()
	a.Click("#trash")
	a.Saw("item")
}

func TestRefsAreTakenAsOtherToolsWriteThem(t *testing.T) {
	a := Open(t, `<button onclick="note('hit')">Go</button>`)
	bare := strings.TrimPrefix(a.Snapshot().Ref("Go"), "@")
	a.Click(bare)
	a.Click("[ref=" + bare + "]")
	a.Saw("hit", "hit")
}
