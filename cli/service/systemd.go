package service

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

const unitName = protocol.Name + ".service"

type systemd struct{ userHome string }

// file ignores XDG_CONFIG_HOME: the manager starts before any shell sets it.
func (s systemd) file() string {
	return filepath.Join(s.userHome, ".config", "systemd", "user", unitName)
}

func (systemd) render(program Program) []byte {
	quote := func(word string) string {
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(word) + `"`
	}
	command := quote(program.Executable) + " serve"
	// systemd refuses or expands these in a program's name, however they are escaped, but not in an argument.
	if strings.ContainsAny(program.Executable, `"'\$*?[`) {
		command = `/bin/sh -c 'exec "$$0" serve' ` + strings.ReplaceAll(quote(program.Executable), "$", "$$")
	}
	// With KillMode=mixed, the daemon gets to close its browsers in good order.
	return fmt.Appendf(nil, `[Unit]
Description=%s daemon

[Service]
Environment=%s
ExecStart=%s
Restart=on-failure
RestartSec=3
KillMode=mixed

[Install]
WantedBy=default.target
`, protocol.Name, quote("OMW_HOME="+program.Home)+program.portSetting(" OMW_PORT=%s"), command)
}

func systemctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "systemctl", append([]string{"--user"}, args...)...)
	return err
}

func (systemd) reload(ctx context.Context) error { return systemctl(ctx, "daemon-reload") }
func (systemd) enable(ctx context.Context) error { return systemctl(ctx, "enable", "--now", unitName) }
func (systemd) disable(ctx context.Context) error {
	return systemctl(ctx, "disable", "--now", unitName)
}
func (systemd) start(ctx context.Context) error  { return systemctl(ctx, "start", unitName) }
func (systemd) stop(ctx context.Context) error   { return systemctl(ctx, "stop", unitName) }
func (systemd) running(ctx context.Context) bool { return systemctl(ctx, "is-active", unitName) == nil }
