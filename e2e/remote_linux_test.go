package e2e

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

// The test binary runs itself again with this variable, as the agent's machine.
const farVariable = "OMW_E2E_TUNNEL"

func init() {
	if tunnel := os.Getenv(farVariable); tunnel != "" {
		if err := beFarAway(tunnel, os.Args[1], os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		os.Exit(0)
	}
}

// beFarAway runs a script with a network of its own, a folder that the daemon cannot see, and none of the daemon's.
func beFarAway(tunnel, work, hidden, script string) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	loopback, _ := unix.NewIfreq("lo")
	loopback.SetUint16(unix.IFF_UP)
	err = errors.Join(err, unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback),
		unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""), unix.Mount("none", work, "tmpfs", 0, ""), unix.Mount("none", hidden, "tmpfs", 0, ""))
	forwarded, listenErr := net.Listen("tcp", "127.0.0.1:19999")
	if err := errors.Join(err, listenErr); err != nil {
		return err
	}
	go forward(forwarded, "unix", tunnel)
	shell := exec.Command("sh", "-exc", script)
	shell.Dir, shell.Stdout, shell.Stderr = work, os.Stdout, os.Stdout
	return shell.Run()
}

const farScript = `
omw() { "$OMW_E2E_BINARY" "$@"; }
printf 'from afar' > 'my notes.txt'
omw upload input 'my notes.txt'
omw screenshot shot.png
head -c 4 shot.png | grep -q PNG
omw screenshot shot.png 2>&1 | grep file_exists
omw upload input /nowhere.txt 2>&1 | grep 'no such file'
omw batch '[{"action": "read_page", "args": {"path": "page.md"}}, {"action": "upload", "args": {"selector": "input", "files": ["page.md"]}}]'
saved() { sed -n 's/.*"path":"\([^"]*\)".*/\1/p'; }
cat "$(omw click a --json | saved)"
cat "$(omw download "$REPORT" --json | saved)"
test -s "$(omw call "$OMW_SESSION" screenshot | saved)"
tar -xf "$OMW_E2E_SDK_TARBALL"
node --input-type=module -e '
	import { statSync, writeFileSync } from "node:fs";
	const page = (await import("./package/index.js")).connect(process.env.OMW_SESSION);
	writeFileSync("node.txt", "from node");
	await page.upload("input", ["node.txt"]);
	const { path, sizeBytes } = await page.screenshot();
	console.log("whole picture", statSync(path).size === sizeBytes);'
test ! -e "$OMW_HOME/config.json"
OMW_PORT=19998 omw snapshot 2>&1 | grep 'forward that port'
`

func TestAnAgentOnAnotherMachineUsesAForwardedPort(t *testing.T) {
	a := Open(t, `<input type="file" onchange="files[0].text().then((text) => tell(files[0].name + ': ' + text.slice(0, 9)))"><a href="/report">Report</a>`)
	report := a.File("/report", "[the report]", `Content-Disposition: attachment; filename="far.txt"`)
	config, err := Home.Load()
	Must(t, err)
	work, tunnel := t.TempDir(), filepath.Join(filepath.Dir(string(Home)), "tunnel")
	listener, err := net.Listen("unix", tunnel)
	Must(t, err)
	defer listener.Close()
	go forward(listener, "tcp", protocol.Address)

	far := exec.Command("/proc/self/exe", work, string(Home), farScript)
	far.Env = append(os.Environ(), farVariable+"="+tunnel, "OMW_HOME="+filepath.Join(work, "omw"), "OMW_PORT=19999",
		"OMW_TOKEN="+config.Token, "OMW_SESSION="+a.Session.Name, "REPORT="+report, "TAR_OPTIONS=--no-same-owner")
	far.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := far.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, strings.ReplaceAll(string(output), config.Token, ""))
	}
	NewText(t, "the far agent's output", string(output)).Times(2, `\[the report\]`).Has("whole picture true")
	a.Told("my notes.txt: from afar")
	a.Told("node.txt: from node")
	for _, dir := range []string{work, filepath.Join(Home.Artifacts(), ".parcels")} {
		Until(t, dir+" is empty", func() bool {
			left, _ := os.ReadDir(dir)
			return len(left) == 0
		})
	}
}
