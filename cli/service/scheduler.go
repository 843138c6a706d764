package service

import (
	"context"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf16"

	"github.com/omw-dev/omw/protocol"
)

// scheduler is Windows' Task Scheduler. Its task runs omw start, since omw serve would keep a console window open.
type scheduler struct{ dir, sid string }

func (s scheduler) file() string { return filepath.Join(s.dir, "logon-task.xml") }

// taskName holds the user's id, because all users share one list of tasks.
func (s scheduler) taskName() string { return protocol.Name + "-" + s.sid }

// render goes through PowerShell, because a task can set no variable. The file is UTF-16, as schtasks wants.
// The default priority is that of background work.
func (s scheduler) render(program Program) []byte {
	script := program.portSetting("$env:OMW_PORT = %s; ") + "$env:OMW_HOME = " + powerShellString(program.Home) + "; & " + powerShellString(program.Executable) + " start; exit $LASTEXITCODE"
	task := fmt.Sprintf(`<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>Starts the %s daemon</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>%[2]s</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="User"><UserId>%[2]s</UserId><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>Parallel</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>%%SystemRoot%%\System32\WindowsPowerShell\v1.0\powershell.exe</Command>
      <Arguments>%s</Arguments>
    </Exec>
  </Actions>
</Task>
`, protocol.Name, xmlText(s.sid), xmlText(`-NoProfile -NonInteractive -WindowStyle Hidden -Command "`+script+`"`))
	encoded, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+task)))
	return encoded
}

// powerShellString spells by number what a layer would act on: the scheduler expands %NAME% and $(Arg0) and has no
// escape for them, the command line ends at a double quote, and PowerShell takes typographic quotes for its own.
func powerShellString(text string) string {
	var spelled strings.Builder
	for _, r := range text {
		if strings.ContainsRune(`%$"'‘’‚‛`, r) {
			fmt.Fprintf(&spelled, "'+[char]%d+'", r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return "('" + spelled.String() + "')"
}

func (s scheduler) schtasks(ctx context.Context, verb string, args ...string) error {
	_, err := run(ctx, "schtasks", append([]string{verb, "/TN", s.taskName()}, args...)...)
	return err
}

func (scheduler) reload(context.Context) error { return nil }

func (s scheduler) enable(ctx context.Context) error {
	if err := s.schtasks(ctx, "/Create", "/XML", s.file(), "/F"); err != nil {
		return err
	}
	return s.schtasks(ctx, "/Run")
}

func (s scheduler) disable(ctx context.Context) error {
	if !s.running(ctx) {
		return nil
	}
	return s.schtasks(ctx, "/Delete", "/F")
}

// running can tell only that the task exists: it ends once the daemon has started.
func (s scheduler) running(ctx context.Context) bool { return s.schtasks(ctx, "/Query") == nil }
