package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

const traitsType = `export interface Traits {
  changesPage: boolean;
  /** "tab" works even while the selected frame hangs. "session" does nothing in a page. */
  scope: "frame" | "tab" | "session";
  unmasked: boolean;
  tellsChanges: boolean;
  needsScripts: boolean;
  /** Names the message with which the activity layer labels the action's target. */
  verb?: string;
  /** What its arguments stand for. */
  holds: Record<string, "selector" | "tab" | "script" | "url" | "value" | "text" | "typing" | "keys">;
  defaults: Record<string, string | number | boolean>;
}

`

// traits writes what the extension needs to know of each action besides its types.
func (f *tsFile) traits(actions []*protocol.Action) {
	f.printf(traitsType)
	f.printf("export const catalog: Record<ActionName, Traits> = {\n")
	for _, action := range actions {
		var holds, defaults []string
		for _, field := range action.Args().Fields {
			if field.Holds != "" {
				holds = append(holds, fmt.Sprintf(" %s: %q", field.Name, field.Holds))
			}
			if value := field.Default; value != "" {
				if field.Type.Kind == protocol.KindString {
					value = strconv.Quote(value)
				}
				defaults = append(defaults, fmt.Sprintf(" %s: %s", field.Name, value))
			}
		}
		_, tellsChanges := action.Result().Field("changes")
		f.printf("  %s: {\n    changesPage: %t, scope: %q, unmasked: %t, tellsChanges: %t, needsScripts: %t,",
			action.Name, action.ChangesPage, cmp.Or(action.Scope, "frame"), action.Unmasked, tellsChanges, action.Scripts == protocol.Always)
		if action.Verb != "" {
			f.printf(" verb: %q,", action.Verb)
		}
		f.printf("\n    holds: {%s },\n    defaults: {%s },\n  },\n", strings.Join(holds, ","), strings.Join(defaults, ","))
	}
	f.printf("};\n\n")
}
