//go:build unix

package service

import (
	"encoding/binary"
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
)

const odd = `/a  b/100%h/R&D <x>/${HOME}/"q" 'r'/c\d/é日本`

func TestSystemdUnitKeepsPaths(t *testing.T) {
	for program, want := range map[Program]string{
		{"/a b/100%h/R&D é/omw", odd, ""}: `Environment="OMW_HOME=/a  b/100%%h/R&D <x>/${HOME}/\"q\" 'r'/c\\d/é日本"
ExecStart="/a b/100%%h/R&D é/omw" serve
Restart=on-failure
RestartSec=3
`,
		{odd, "/h", ""}: `ExecStart=/bin/sh -c 'exec "$$0" serve' "/a  b/100%%h/R&D <x>/$${HOME}/\"q\" 'r'/c\\d/é日本"` + "\n",
	} {
		if unit := string(systemd{}.render(program)); !strings.Contains(unit, want) {
			t.Errorf("got\n%s\nwant in it\n%s", unit, want)
		}
	}
}

func TestPlistKeepsPaths(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Keys      []string `xml:"dict>dict>key"`
		Home      string   `xml:"dict>dict>string"`
	}
	err := xml.Unmarshal(launchd{}.render(Program{odd + "/omw", odd, ""}), &plist)
	if err != nil || !slices.Equal(plist.Arguments, []string{odd + "/omw", "serve"}) || plist.Home != odd ||
		!slices.Equal(plist.Keys, []string{"OMW_HOME", "SuccessfulExit"}) {
		t.Errorf("got %q, %v", plist, err)
	}
}

func TestLogonTaskKeepsPaths(t *testing.T) {
	file := scheduler{sid: "S-1-5-21-7"}.render(Program{`C:\R&D  é😀\omw.exe`, `C:\%TEMP%\$(Arg0)\O’Neil's\`, ""})
	units := make([]uint16, len(file)/2)
	if _, err := binary.Decode(file, binary.LittleEndian, units); err != nil || units[0] != 0xFEFF {
		t.Fatalf("the file is not UTF-16 with a byte order mark: %v", err)
	}
	var task struct {
		User      string `xml:"Triggers>LogonTrigger>UserId"`
		Arguments string `xml:"Actions>Exec>Arguments"`
	}
	_, body, _ := strings.Cut(string(utf16.Decode(units)), "?>")
	want := `-Command "$env:OMW_HOME = ('C:\'+[char]37+'TEMP'+[char]37+'\'+[char]36+'(Arg0)\O'+[char]8217+'Neil'+[char]39+'s\'); ` +
		`& ('C:\R&D  é😀\omw.exe') start; exit $LASTEXITCODE"`
	if err := xml.Unmarshal([]byte(body), &task); err != nil || task.User != "S-1-5-21-7" || !strings.HasSuffix(task.Arguments, want) {
		t.Errorf("got %q, %v", task, err)
	}
}

// fakeManager logs what it is asked to change, fails the verb in $FAIL, and keeps its state in $STATE.
const fakeManager = `#!/bin/sh
[ "$1" = --user ] && shift
case "$*" in
  "print gui/7") exit 0 ;;
  print*|is-active*|/Query*) echo "state = running"; test -s "$STATE"; exit ;;
esac
echo "$*" >> "$CALLS"
[ "$1" = "$FAIL" ] && { echo "no luck" >&2; exit 1; }
case "$1" in
  enable|bootstrap|/Create) echo on > "$STATE" ;;
  disable|bootout|/Delete) : > "$STATE" ;;
esac
`

func TestInstallationIsWholeOrUndone(t *testing.T) {
	for tool, system := range map[string]struct {
		manager                       func(dir string) manager
		install, reinstall, uninstall string
		enabling, disabling           string
	}{
		"systemctl": {
			func(dir string) manager { return systemd{dir} },
			"daemon-reload; enable --now oh-my-webbridge.service",
			"daemon-reload; stop oh-my-webbridge.service; enable --now oh-my-webbridge.service",
			"disable --now oh-my-webbridge.service; daemon-reload", "enable", "disable",
		},
		"launchctl": {
			func(dir string) manager { return launchd{dir, "gui/7"} },
			"bootstrap gui/7 FILE", "bootout gui/7/app.oh-my-webbridge; bootstrap gui/7 FILE",
			"bootout gui/7/app.oh-my-webbridge", "bootstrap", "bootout",
		},
		"schtasks": {
			func(dir string) manager { return scheduler{dir, "S-7"} },
			"/Create /TN oh-my-webbridge-S-7 /XML FILE /F; /Run /TN oh-my-webbridge-S-7",
			"/Create /TN oh-my-webbridge-S-7 /XML FILE /F; /Run /TN oh-my-webbridge-S-7",
			"/Delete /TN oh-my-webbridge-S-7 /F", "/Run", "/Delete",
		},
	} {
		t.Run(tool, func(t *testing.T) {
			dir := t.TempDir()
			log := filepath.Join(dir, "calls")
			t.Setenv("PATH", dir)
			t.Setenv("CALLS", log)
			t.Setenv("STATE", filepath.Join(dir, "state"))
			service, first, second := Service{system.manager(dir)}, Program{"/1/omw", odd, ""}, Program{"/2/omw", odd, ""}
			install := func(program Program, portErr error) error {
				_, err := service.Install(t.Context(), program, func() error { return portErr })
				return err
			}
			uninstall := func() error {
				_, err := service.Uninstall(t.Context())
				return err
			}
			// expect takes the text of the error or else the calls made, and what the service is left running.
			expect := func(err error, want string, left Program) {
				t.Helper()
				calls, _ := os.ReadFile(log)
				os.Remove(log)
				got := strings.NewReplacer(service.File(), "FILE", "\n", "; ").Replace(strings.TrimSpace(string(calls)))
				if err == nil && got != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
					t.Fatalf("got the calls %q and the error %v, want %q", got, err, want)
				}
				_, statErr := os.Stat(service.File())
				if wanted := left != (Program{}); (statErr == nil) != wanted || service.Runs(left) != wanted || service.Running(t.Context()) != wanted {
					t.Fatalf("the service is not left with %v", left)
				}
			}
			expect(install(first, nil), `"`+tool+`": executable file not found`, Program{})
			if err := os.WriteFile(filepath.Join(dir, tool), []byte(fakeManager), 0o700); err != nil {
				t.Fatal(err)
			}
			expect(uninstall(), "", Program{})
			expect(install(Program{"/omw", "/a\nb", ""}, nil), "newline", Program{})
			t.Setenv("FAIL", system.enabling)
			expect(install(first, nil), "no luck", Program{})
			t.Setenv("FAIL", "")
			expect(install(first, nil), system.install, first)
			expect(install(second, errors.New("the port is held")), "the port is held", first)
			expect(install(second, nil), system.reinstall, second)
			t.Setenv("FAIL", system.disabling)
			expect(uninstall(), "is left in place", second)
			t.Setenv("FAIL", "")
			expect(uninstall(), system.uninstall, Program{})
		})
	}
}

func TestEverySystemKeepsAMovedPort(t *testing.T) {
	for want, system := range map[string]manager{
		`Environment="OMW_HOME=/h" OMW_PORT=9` + "\n": systemd{}, "<key>OMW_PORT</key><string>9</string></dict>": launchd{}, "$env:OMW_PORT = 9; ": scheduler{},
	} {
		// The scheduler's file is UTF-16.
		if file := strings.ReplaceAll(string(system.render(Program{"/omw", "/h", "9"})), "\x00", ""); !strings.Contains(file, want) {
			t.Errorf("%q is missing from:\n%s", want, file)
		}
	}
}
