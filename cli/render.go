package cli

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/omw-dev/omw/cli/render"
	"github.com/omw-dev/omw/protocol"
)

// replyLines words a reply for a terminal. Next is the command that gets the rest of a navigation's snapshot.
func replyLines(call protocol.Call, response protocol.Response, next string) (all []string) {
	for _, part := range render.Parts(call, response) {
		name, text := part.Call.Action.Name, part.Text()
		lines := text.Lines
		if text.Note != "" {
			lines = append(lines, "("+text.Note+")")
		}
		if note := footer(part.Call, text, next); note != "" {
			lines = append(lines, note)
		}
		if len(lines) == 0 {
			lines = []string{"ok"}
		}
		if part.Step > 0 {
			lines[0] = fmt.Sprintf("[%d %s] %s", part.Step, name, lines[0])
		}
		all = append(all, lines...)
	}
	return all
}

// footer says what the reader has not seen, and how to get it.
func footer(call protocol.Call, text render.Text, next string) string {
	if call.Args["interactive"] == true {
		next += " -i"
	}
	switch action := call.Action.Name; {
	case text.Unsettled:
		return "(the page is still changing)"
	case !text.Cut, text.Note != "" && text.NextOffset == 0:
		return ""
	case action == "find":
		return "(more matches: narrow the query, or raise --limit)"
	case text.NextOffset == 0:
		return "(cut short: use omw find or omw snapshot for the rest)"
	case action == "navigate":
		return fmt.Sprintf("(more: %s --offset %d)", next, text.NextOffset)
	}
	return fmt.Sprintf("(more: repeat with --offset %d)", text.NextOffset)
}

// printable spells out control characters, with which a page could drive the terminal.
func printable(text string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}
