// Package release tests the files of a release as a user gets them, with nothing from the checkout.
package release

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

const (
	stem       = "omw-" + protocol.Version + "-"
	binaryStem = stem + "linux-" + runtime.GOARCH
	archive    = binaryStem + ".tar.zst"
	xpi        = stem + "firefox-mv3-unsigned.xpi"
	download   = "my downloads"
)

// user has an empty home, and in it the release's files and the two scripts.
type user struct {
	t          *testing.T
	home, path string
}

func newUser(t *testing.T) user {
	runfiles := os.Getenv("TEST_SRCDIR")
	if runfiles == "" {
		t.Fatal("run this with tools/bazel test //e2e/release:all")
	}
	// Not t.TempDir, whose long name leaves Chromium's sockets no room.
	home, err := os.MkdirTemp("/tmp", "omw")
	harness.Must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) })
	u := user{t, home, os.Getenv("PATH")}
	for _, browser := range []string{"chrome", "firefox", "node"} {
		u.path = filepath.Dir(hostProgram(t, browser)) + ":" + u.path
	}
	built := filepath.Join(runfiles, os.Getenv("TEST_WORKSPACE"), "release")
	u.run("cp", "-RL", built+"/native", download)
	u.run("cp", "-L", built+"/install.sh", built+"/sign.sh", ".")
	u.run("chmod", "-R", "u+w", ".")
	return u
}

func hostProgram(t *testing.T, name string) string {
	record, err := os.ReadFile(filepath.Join(os.Getenv("TEST_SRCDIR"), "host_"+name, "program.txt"))
	harness.Must(t, err)
	path, _, _ := strings.Cut(string(record), "\n")
	return path
}

func (u user) file(name string) string { return filepath.Join(u.home, name) }

func (u user) read(name string) string {
	u.t.Helper()
	data, err := os.ReadFile(u.file(name))
	harness.Must(u.t, err)
	return string(data)
}

func (u user) write(name, text string) {
	u.t.Helper()
	harness.Must(u.t, os.MkdirAll(filepath.Dir(u.file(name)), 0o755))
	harness.Must(u.t, os.WriteFile(u.file(name), []byte(text), 0o644))
}

func (u user) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = u.home, []string{"HOME=" + u.home, "PATH=" + u.path}
	return cmd
}

func (u user) run(program string, args ...string) string {
	u.t.Helper()
	output, err := u.command(program, args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return string(output)
}

// refused runs a script that must fail and name the cause.
func (u user) refused(cause string, args ...string) {
	u.t.Helper()
	output, err := u.command("sh", args...).CombinedOutput()
	if err == nil || !strings.Contains(string(output), cause) {
		u.t.Errorf("%q: got %v and %q, want a failure with %q", args, err, output, cause)
	}
}

// unpack returns the path of omw, whose daemon ends with the test.
func (u user) unpack() string {
	u.run("tar", "-xf", download+"/"+archive)
	omw := u.file(binaryStem + "/omw")
	u.t.Cleanup(func() { u.command(omw, "stop").Run() })
	return omw
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, text)
		}
	}
}
