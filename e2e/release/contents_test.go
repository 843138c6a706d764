package release

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"encoding/json"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

const noticesFile = "THIRD-PARTY-NOTICES.txt"

var bundled = []string{"\nacorn ", "\n@ghostery/adblocker ", "Mozilla Public License", "The EasyList authors"}

func TestTheBinaryIsStaticStrippedAndCredited(t *testing.T) {
	u := newUser(t)
	omw := u.unpack()
	contains(t, u.run(omw, "version"), protocol.Version)
	program, err := elf.Open(omw)
	harness.Must(t, err)
	defer program.Close()
	for _, section := range []string{".interp", ".dynamic", ".symtab", ".debug_info"} {
		if program.Section(section) != nil {
			t.Errorf("the binary has %s", section)
		}
	}
	for _, buildPath := range []string{"/execroot/", "/sandbox/", "external/npm"} {
		if strings.Contains(u.read(binaryStem+"/omw"), buildPath) {
			t.Errorf("the binary holds a path with %s", buildPath)
		}
	}
	contains(t, u.read(binaryStem+"/LICENSE"), "Apache License")
	credits := u.read(binaryStem + "/" + noticesFile)
	contains(t, credits, append(bundled, "runtime and standard library", "\ngithub.com/coder/websocket v")...)
	for _, tool := range []string{"esbuild", "goleak", "addons-linter"} {
		if strings.Contains(credits, tool) {
			t.Errorf("the notices name %s, which is not shipped", tool)
		}
	}
}

func TestTheStoresGetNothingThatTheyRefuse(t *testing.T) {
	u := newUser(t)
	for name, wantsKey := range map[string]bool{
		stem + "chrome-mv3.tar.zst": true, stem + "chrome-mv3.zip": false, stem + "firefox-mv3.tar.zst": false, xpi: false,
	} {
		var files fs.FS
		if folder, isTar := strings.CutSuffix(name, ".tar.zst"); isTar {
			u.run("tar", "-xf", download+"/"+name)
			files = os.DirFS(u.file(folder))
		} else {
			zipped, err := zip.OpenReader(u.file(download + "/" + name))
			harness.Must(t, err)
			defer zipped.Close()
			files = zipped
		}
		read := func(member string) []byte {
			data, err := fs.ReadFile(files, member)
			harness.Must(t, err)
			return data
		}
		if asks := bytes.Contains(read("manifest.json"), []byte("userScripts")); asks != (name == stem+"firefox-mv3.tar.zst") {
			t.Errorf("%s: asks for userScripts is %v", name, asks)
		}
		var manifest struct{ Version, Key string }
		harness.Must(t, json.Unmarshal(read("manifest.json"), &manifest))
		if manifest.Version != protocol.Version || (manifest.Key != "") != wantsKey {
			t.Errorf("%s: got %+v", name, manifest)
		}
		contains(t, string(read("LICENSE")), "Apache License")
		contains(t, string(read(noticesFile)), bundled...)
	}
}
