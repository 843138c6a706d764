package history

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/recording"
)

// mask is what the extension puts in place of a secret.
const mask = "•••"

// shortestScrubbed keeps a short code from being "found" in unrelated text.
const shortestScrubbed = 6

// urlCredential matches a user and password, or a parameter whose name suggests a credential.
var urlCredential = protocol.Pattern(`(?i)^(\s*(?:https?:/*|[a-z]+://|//))[^/?#]+(@)|([?&#](` + protocol.CredentialName + `|` + protocol.PossibleCredentialName + `)=)[^&#]+`)

// withPlaceholders makes a step of an action, with its refs, secrets and file paths replaced.
func (l *log) withPlaceholders(done Done) recording.Step {
	action, trace := done.Call.Action, done.Trace
	step := recording.Step{Action: action.Name, Args: maps.Clone(done.Call.Args)}
	step.Frame, step.Unreplayable = trace.Frame, trace.Obstacle
	for name, text := range trace.Args {
		step.Args[name] = text
	}
	step = step.Rewrite(func(argument protocol.Field, text string) string {
		switch {
		case argument.Placeholder != "":
			return l.newPlaceholder(argument.Placeholder)
		case argument.Holds == protocol.HoldsURL:
			return l.withoutCredentials(recording.Literal(text))
		}
		return recording.Literal(text)
	})
	if cookie, ok := step.Args["data"].(map[string]any); ok && action.Name == "cookies" {
		cookie["value"] = l.newPlaceholder("cookie")
	}
	for _, name := range slices.Sorted(maps.Keys(trace.Args)) {
		text := step.Args.String(name)
		for range strings.Count(text, mask) {
			text = strings.Replace(text, mask, l.newPlaceholder(cmp.Or(trace.Field, "secret")), 1)
		}
		step.Args[name] = text
		if secret := strings.TrimSpace(done.Call.Args.String(name)); strings.TrimSpace(trace.Args[name]) == mask {
			l.scrub(secret, strings.TrimSpace(text))
		}
	}
	return step
}

func (l *log) withoutCredentials(address string) string {
	return urlCredential().ReplaceAllStringFunc(address, func(found string) string {
		parts := urlCredential().FindStringSubmatch(found)
		if parts[2] != "" {
			return parts[1] + l.newPlaceholder("user") + ":" + l.newPlaceholder("password") + "@"
		}
		if strings.Trim(found[len(parts[3]):], "* ") == "" {
			return found // A pattern's wildcard.
		}
		return parts[3] + l.newPlaceholder(parts[4])
	})
}

// scrub takes a secret out of the steps from before it was known to be one.
func (l *log) scrub(secret, placeholder string) {
	if len(secret) < shortestScrubbed {
		return
	}
	escaped := url.QueryEscape(secret)
	spellings := strings.NewReplacer(recording.Literal(secret), placeholder, escaped, placeholder, strings.ReplaceAll(escaped, "+", "%20"), placeholder)
	for i := range l.steps {
		l.steps[i].Step = l.steps[i].Rewrite(func(argument protocol.Field, text string) string {
			// A password such as "password" is also a word of the page.
			if argument.Holds == protocol.HoldsSelector {
				return text
			}
			return recording.ReplaceLiterals(text, spellings.Replace)
		})
	}
}

// newPlaceholder never gives a name twice: telling equal secrets from unequal ones would take keeping them.
func (l *log) newPlaceholder(name string) string {
	name = recording.Name(name)
	if len(name) > 40 || len(l.names) > recording.MaxSteps {
		name = "secret"
	}
	if l.names[name]++; l.names[name] > 1 {
		name += "_" + strconv.Itoa(l.names[name])
	}
	return recording.Placeholder(name)
}
