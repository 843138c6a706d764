package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// logLines takes a log's list out of a result, and words each item as a developer would expect it.
func logLines(action string, fields *object) (lines []string) {
	var list json.RawMessage
	switch action {
	case "console":
		var entries []protocol.ConsoleEntry
		list = fields.take("entries")
		json.Unmarshal(list, &entries)
		for _, entry := range entries {
			lines = append(lines, entryLines(entry)...)
		}
	case "network":
		var requests []protocol.NetworkRequest
		list = fields.take("requests")
		json.Unmarshal(list, &requests)
		for _, request := range requests {
			lines = append(lines, requestLine(request))
		}
	}
	if list != nil && len(lines) == 0 {
		return []string{"none"}
	}
	return lines
}

// entryLines indents a message's further lines, so that none can pass for an entry.
func entryLines(entry protocol.ConsoleEntry) []string {
	lines := []string{entry.Level + ": " + strings.ReplaceAll(entry.Text, "\n", "\n    ")}
	if len(entry.Stack) == 0 && entry.At != "" {
		lines[0] += " (" + entry.At + ")"
	}
	for _, call := range entry.Stack {
		lines = append(lines, "  at "+call)
	}
	return lines
}

func requestLine(request protocol.NetworkRequest) string {
	outcome := cmp.Or(request.Error, "pending")
	if request.Status != 0 {
		outcome = strings.TrimSpace(strconv.Itoa(request.Status) + " " + request.Error)
	}
	facts := request.Type
	if request.Complete {
		facts += fmt.Sprintf(", %d ms, %d B", request.DurationMs, request.SizeBytes)
	}
	if request.Routed {
		facts += ", routed"
	}
	return fmt.Sprintf("[%s] %s %s %s (%s)", request.RequestID, request.Method, request.URL, outcome, facts)
}
