package cli

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/mitchellh/go-ps"

	"github.com/omw-dev/omw/cli/loop"
	"github.com/omw-dev/omw/protocol"
)

// fallbackSession is shared by every caller that has no session of its own.
const fallbackSession = "default"

// defaultSession gives each agent its own session, by the id of its conversation.
func defaultSession() string {
	return cmp.Or(strings.TrimSpace(os.Getenv("OMW_SESSION")), loop.SessionFor(fallbackSession))
}

// sender names the harness whose shell runs this command. In the fallback session it also tells callers apart.
func sender(session string) protocol.Sender {
	found := protocol.Sender{Client: "Command line"}
	for _, harness := range [][2]string{
		{"CLAUDECODE", "Claude Code"}, {"CODEX_THREAD_ID", "Codex"}, {"GEMINI_CLI", "Gemini CLI"}, {"CURSOR_AGENT", "Cursor"},
	} {
		if os.Getenv(harness[0]) != "" {
			found.Client = harness[1]
		}
	}
	if session == fallbackSession {
		found.Ancestors = ancestors()
	}
	return found
}

func ancestors() (pids []int) {
	// Windows gives a dead parent's id to other processes, so a chain can be a circle.
	for pid := os.Getppid(); pid > 1 && !slices.Contains(pids, pid); {
		pids = append(pids, pid)
		process, _ := ps.FindProcess(pid)
		if process == nil {
			break
		}
		pid = process.PPid()
	}
	slices.Reverse(pids)
	return pids
}
