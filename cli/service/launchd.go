package service

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/omw-dev/omw/protocol"
)

const label = "app." + protocol.Name

type launchd struct{ userHome, domain string }

func (l launchd) file() string {
	return filepath.Join(l.userHome, "Library", "LaunchAgents", label+".plist")
}

// render keeps the daemon alive except after a clean exit, or launchd would undo omw stop.
// A job that is not Interactive is throttled, and its browsers with it.
func (launchd) render(program Program) []byte {
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key><array><string>%s</string><string>serve</string></array>
  <key>EnvironmentVariables</key><dict><key>OMW_HOME</key><string>%s</string>%s</dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardOutPath</key><string>/dev/null</string>
  <key>StandardErrorPath</key><string>/dev/null</string>
</dict>
</plist>
`, label, xmlText(program.Executable), xmlText(program.Home), program.portSetting("<key>OMW_PORT</key><string>%s</string>"))
}

func launchctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "launchctl", args...)
	return err
}

func (l launchd) target() string { return l.domain + "/" + label }

func (l launchd) loaded(ctx context.Context) bool { return launchctl(ctx, "print", l.target()) == nil }

// reload only looks for the domain, which exists while the user is logged in at the screen. Bootstrap reads the file.
func (l launchd) reload(ctx context.Context) error { return launchctl(ctx, "print", l.domain) }

func (l launchd) enable(ctx context.Context) error {
	if l.loaded(ctx) {
		return l.start(ctx)
	}
	return launchctl(ctx, "bootstrap", l.domain, l.file())
}

func (l launchd) disable(ctx context.Context) error { return l.stop(ctx) }

func (l launchd) start(ctx context.Context) error { return launchctl(ctx, "kickstart", l.target()) }

func (l launchd) stop(ctx context.Context) error {
	if !l.loaded(ctx) {
		return nil
	}
	if err := launchctl(ctx, "bootout", l.target()); err != nil {
		return err
	}
	// Bootout returns before the job is gone, and a bootstrap fails until it is.
	for deadline := time.Now().Add(commandTimeout); l.loaded(ctx); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			return fmt.Errorf("launchd has not let go of %s", l.target())
		}
	}
	return nil
}

func (l launchd) running(ctx context.Context) bool {
	description, err := run(ctx, "launchctl", "print", l.target())
	return err == nil && strings.Contains(description, "state = running")
}
