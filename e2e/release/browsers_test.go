//go:build unix

package release

import (
	"archive/zip"
	"bufio"
	"errors"
	"io"
	"os"
	"regexp"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/omw-dev/omw/e2e/harness"
)

const form = `<form onsubmit="event.preventDefault(); tell(item.value); done.textContent = 'Added ' + item.value">
	<label>Item <input id="item"></label><button>Add</button></form><p id="done"></p>`

// addItem does the main job: it reads a page, acts on its refs, and learns what changed.
func (u user) addItem(omw, browser string) {
	site := harness.NewSite(u.t)
	act := func(args ...string) string {
		return u.run(omw, append(args, "--browser", browser, "--session", strings.ReplaceAll(browser, ":", "-"))...)
	}
	snapshot := act("open", site.Page("/", form))
	refs := regexp.MustCompile(`(?s)textbox "Item" (@e\d+).*button "Add" (@e\d+)`).FindStringSubmatch(snapshot)
	if refs == nil {
		u.t.Fatalf("the snapshot does not show the form:\n%s", snapshot)
	}
	act("fill", refs[1], "Milk")
	contains(u.t, act("click", refs[2]), "Added Milk")
	site.Told("Milk")
}

func TestTheUnpackedArchiveDrivesBothBrowsers(t *testing.T) {
	for _, family := range []string{"chrome", "firefox"} {
		t.Run(family, func(t *testing.T) {
			u := newUser(t)
			omw := u.unpack()
			u.run(omw, "start")
			u.run(omw, "browser", "start", family, "--headless")
			u.addItem(omw, family+":managed")
		})
	}
}

func TestTheNpmPackagesInstallOfflineAndWork(t *testing.T) {
	u := newUser(t)
	command, binary := stem+"npm.tgz", stem+"npm-linux-"+runtime.GOARCH+".tgz"
	for _, name := range []string{command, binary} {
		if manifest := u.run("tar", "-xOf", download+"/"+name, "package/package.json"); strings.Contains(manifest, "scripts") {
			t.Errorf("%s has a script: %s", name, manifest)
		}
	}
	u.run("npm", "install", "--global", "--offline", "--prefix", u.file("npm"), "./"+download+"/"+command, "./"+download+"/"+binary)
	omw := u.file("npm/bin/omw")
	t.Cleanup(func() { u.command(omw, "stop").Run() })
	u.addItem(omw, "chrome")
	server := u.command(omw, "mcp")
	input, err := server.StdinPipe()
	harness.Must(t, err)
	output, err := server.StdoutPipe()
	harness.Must(t, errors.Join(err, server.Start()))
	io.WriteString(input, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`+"\n")
	reply, _ := bufio.NewReader(output).ReadString('\n')
	contains(t, reply, `"name":"omw"`)
	harness.Must(t, errors.Join(input.Close(), server.Wait()))
	u.refused("unknown command", "-c", `"$0" clik`, omw)
}

// The first two accept an unsigned add-on from the profile. The rest turn off first-run pages and background traffic.
const prefs = `
user_pref("xpinstall.signatures.required", false);
user_pref("extensions.autoDisableScopes", 0);
user_pref("browser.preonboarding.enabled", false);
user_pref("browser.startup.homepage_override.mstone", "ignore");
user_pref("browser.newtabpage.enabled", false);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("datareporting.usage.uploadEnabled", false);
user_pref("app.normandy.enabled", false);
user_pref("app.update.auto", false);
user_pref("extensions.update.enabled", false);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
`

// startFirefox runs Firefox as a person would, with no remote debugging, until it has connected under a name.
func (u user) startFirefox(omw, profile, addOn, name string) {
	u.write(profile+"/user.js", prefs)
	u.write(profile+"/extensions/omw@oh-my-webbridge.app.xpi", addOn)
	firefox := u.command(hostProgram(u.t, "firefox"), "--headless", "--no-remote", "--profile", u.file(profile))
	firefox.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	harness.Must(u.t, firefox.Start())
	u.t.Cleanup(func() {
		syscall.Kill(-firefox.Process.Pid, syscall.SIGKILL)
		firefox.Wait()
	})
	harness.Until(u.t, "Firefox has read its add-ons", func() bool {
		_, err := os.Stat(u.file(profile + "/extensions.json"))
		return err == nil
	})
	harness.Until(u.t, name+" is connected", func() bool {
		status, _ := u.command(omw, "status").CombinedOutput()
		return strings.Contains(string(status), name+": connected")
	})
}

func TestTheXpiFromSetupPairsItselfAndAsks(t *testing.T) {
	u := newUser(t)
	omw := u.unpack()
	// The browser's environment has no port, so the extension learns it from the native host.
	u.run("env", "OMW_PORT=18001", omw, "setup")
	u.write("moved", "#!/bin/sh\nOMW_PORT=18001 exec '"+omw+"' \"$@\"")
	u.run("chmod", "+x", "moved")
	omw = u.file("moved")
	t.Cleanup(func() { u.command(omw, "stop").Run() })
	// `omw status` starts nothing, so only the native host can have started the daemon.
	u.startFirefox(omw, "profile", u.read(".config/oh-my-webbridge/extensions/firefox.xpi"), "firefox")
	site := harness.NewSite(t)
	refusal, _ := u.command(omw, "open", site.Origin, "--timeout-ms", "3000").CombinedOutput()
	contains(t, string(refusal), "approval_pending")
	site.Hits("/", 0)
}

// Nobody could answer a question in this Firefox, so its copy of the add-on has a managed browser's settings.
func TestTheXpiWorksWithNoRemoteDebugging(t *testing.T) {
	u := newUser(t)
	omw := u.unpack()
	u.run(omw, "start")
	released, err := zip.OpenReader(u.file(download + "/" + xpi))
	harness.Must(t, err)
	defer released.Close()
	var addOn strings.Builder
	packed := zip.NewWriter(&addOn)
	harness.Must(t, packed.AddFS(released))
	settings, err := packed.Create("managed.json")
	harness.Must(t, err)
	_, err = io.WriteString(settings, u.run(omw, "connection"))
	harness.Must(t, errors.Join(err, packed.Close()))
	u.startFirefox(omw, "profile", addOn.String(), "firefox")
	u.addItem(omw, "firefox")
	refusal, _ := u.command(omw, "eval", "1", "--session", "firefox").CombinedOutput()
	contains(t, string(refusal), "unsupported", "Mozilla signs no add-on")
}
