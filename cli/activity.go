package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/protocol"
)

// latestDeeds is how much of each session a listing of all of them shows.
const latestDeeds = 20

func (app App) activity(flags *pflag.FlagSet) runner {
	asJSON := flags.Bool("json", false, "Print the whole record as JSON.")
	return func(ctx context.Context, args []string) error {
		if len(args) > 1 {
			return errUsage
		}
		client, _, err := app.client()
		if err != nil {
			return err
		}
		records, err := client.Activity(ctx)
		if err != nil {
			return adviseStart(err)
		}
		if len(records) == 0 {
			return protocol.Errorf(protocol.ErrBrowserOffline, "each browser keeps its own record, and none is connected").
				WithHint("open or resume the browser, or choose Activity in omw's toolbar popup")
		}
		var lines []string
		for i := range records {
			record := &records[i]
			record.Sessions = slices.DeleteFunc(record.Sessions, func(session protocol.SessionActivity) bool {
				return len(args) == 1 && session.Session != strings.TrimSpace(args[0])
			})
			lines = append(lines, activityLines(*record, len(args) == 1)...)
		}
		if !*asJSON {
			return say(printable(strings.Join(lines, "\n")))
		}
		text, err := protocol.Marshal(records)
		if err != nil {
			return err
		}
		return say(string(text))
	}
}

func activityLines(record protocol.Activity, whole bool) (lines []string) {
	switch {
	case record.Error != nil:
		return []string{record.Browser + " did not give its record: " + record.Error.Message}
	case len(record.Sessions) == 0:
		return []string{"no activity in " + record.Browser}
	}
	for _, session := range record.Sessions {
		head := session.Label + " in " + record.Browser
		if session.Label != session.Session {
			head += ", session " + session.Session
		}
		if session.TabID != 0 {
			head += fmt.Sprintf(", now in tab %d %q", session.TabID, session.Title)
		}
		lines = append(lines, head)
		deeds := session.Deeds
		if earlier := len(deeds) - latestDeeds; earlier > 0 && !whole {
			lines = append(lines, fmt.Sprintf("  … %d earlier: omw activity %s", earlier, session.Session))
			deeds = deeds[earlier:]
		}
		for _, deed := range deeds {
			words := []string{time.UnixMilli(deed.AtMs).Format(time.DateTime), deed.Action, deed.Place, deed.Outcome}
			lines = append(lines, "  "+strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), "  "))
		}
	}
	return lines
}
