package native

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
)

// The key is "abc", whose SHA-256 starts with ba7816bf8f01cfea414140de5dae2223.
const origin = "chrome-extension://lkhibglpipabmpokebebeanofnkocccd/"

func files(string) (fs.FS, error) {
	return fstest.MapFS{"manifest.json": {Data: []byte(`{"key":"YWJj","browser_specific_settings":{"gecko":{"id":"ours@test"}}}`)}}, nil
}

func frame(body string) string {
	return string(binary.NativeEndian.AppendUint32(nil, uint32(len(body)))) + body
}

func TestFramesSurviveSplittingAndNeverTruncation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		letters := make([]rune, random.IntN(400))
		for i := range letters {
			letters[i] = random.Int32N(1 << random.IntN(16))
		}
		var stream bytes.Buffer
		if err := writeFrame(&stream, string(letters)); err != nil {
			t.Fatal(err)
		}
		var got string
		if cut := random.IntN(stream.Len()); readFrame(bytes.NewReader(stream.Bytes()[:cut]), &got) == nil {
			t.Fatalf("read a frame from %d of its %d bytes", cut, stream.Len())
		}
		stream.WriteString("next")
		if err := readFrame(iotest.OneByteReader(&stream), &got); err != nil || got != string(letters) || stream.String() != "next" {
			t.Fatalf("wrote %q, read %q, left %q: %v", string(letters), got, &stream, err)
		}
	}
}

func TestFramesAreBounded(t *testing.T) {
	for length, fits := range map[int]bool{maxFrame: true, maxFrame + 1: false} {
		if err := readFrame(strings.NewReader(frame(strings.Repeat(" ", length-1)+"1")), new(int)); (err == nil) != fits {
			t.Errorf("%d bytes: %v", length, err)
		}
	}
}

func TestOnlyOurExtensionGetsTheToken(t *testing.T) {
	pair, daemonFailed := frame(`{"type":"pair"}`), errors.New("the daemon did not start")
	for _, c := range []struct {
		args     []string
		input    string
		answered bool
	}{
		{[]string{origin}, pair, true},
		{[]string{origin, "--parent-window=0"}, pair, true},
		{[]string{"/a b/host.json", "ours@test"}, pair, true},
		{nil, pair, false},
		{[]string{"ours@test"}, pair, false},
		{[]string{"chrome-extension://other/"}, pair, false},
		{[]string{"chrome-extension://other/", "ours@test"}, pair, false},
		{[]string{"/host.json", "other@test"}, pair, false},
		{[]string{"/host.json", ""}, pair, false},
		{[]string{origin}, frame(`{"type":"other"}`), false},
		{[]string{origin}, frame(`{`), false},
		{[]string{origin}, "\xff\xff\xff\xff", false},
	} {
		var out strings.Builder
		err := Answer(files, c.args, strings.NewReader(c.input), &out, func() (Pairing, error) { return Pairing{Token: "secret"}, daemonFailed })
		want := ""
		if c.answered {
			want = frame(`{"token":"secret"}`)
		}
		if out.String() != want || err == nil || errors.Is(err, daemonFailed) != c.answered {
			t.Errorf("%q with %q: wrote %q, %v", c.args, c.input, &out, err)
		}
	}
}

func TestShellScriptKeepsPaths(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs sh")
	}
	const odd = `a b'c"d%s&$HOME\;` + "`e`\n"
	executable := filepath.Join(t.TempDir(), odd)
	if err := os.Symlink("/bin/sh", executable); err != nil {
		t.Fatal(err)
	}
	// With sh standing in for omw, the command's name is that of a script.
	if err := os.WriteFile(filepath.Join(filepath.Dir(executable), Command), []byte(`printf '%s|' "$OMW_HOME" "$OMW_PORT" "$@"`), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("/bin/sh", "-c", shellScript(executable, odd, "9"), "host", odd, "id")
	cmd.Dir = filepath.Dir(executable)
	if output, err := cmd.CombinedOutput(); err != nil || string(output) != odd+"|9|"+odd+"|id|" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestBatchScriptKeepsPaths(t *testing.T) {
	script := batchScript(`C:\R&D 100%\omw.exe`, `C:\%TEMP% & co!`, "")
	if want := `set "OMW_HOME=C:\%%TEMP%% & co!"` + "\r\n" + `set "OMW_PORT="` + "\r\n" + `"C:\R&D 100%%\omw.exe" native-host %*` + "\r\n"; !strings.HasSuffix(script, want) {
		t.Errorf("got %q", script)
	}
}

func TestEachSystemsPlaces(t *testing.T) {
	for system, want := range map[string]string{
		"linux": "firefox /h/.mozilla/native-messaging-hosts, chrome /c/google-chrome/HOSTS, chrome /c/chromium/HOSTS, " +
			"chrome /c/microsoft-edge/HOSTS, chrome /c/BraveSoftware/Brave-Browser/HOSTS",
		"darwin": "firefox /c/Mozilla/HOSTS, chrome /c/Google/Chrome/HOSTS, chrome /c/Chromium/HOSTS, " +
			"chrome /c/Microsoft Edge/HOSTS, chrome /c/BraveSoftware/Brave-Browser/HOSTS",
		"windows": `firefox Software\Mozilla\HOSTS, chrome Software\Google\Chrome\HOSTS, chrome Software\Chromium\HOSTS, ` +
			`chrome Software\Microsoft\Edge\HOSTS, chrome Software\BraveSoftware\Brave-Browser\HOSTS`,
	} {
		var got []string
		for _, where := range places(system, "/h", "/c") {
			got = append(got, string(where.family)+" "+where.path)
		}
		if strings.Join(got, ", ") != strings.ReplaceAll(want, "HOSTS", "NativeMessagingHosts") {
			t.Errorf("%s: got %q", system, got)
		}
	}
}
