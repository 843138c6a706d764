package recording

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// A placeholder is {{NAME}}, and {{{{ stands for {{.
var placeholder = protocol.Pattern(`\{\{\{\{|\{\{\s*([\pL\pN_-]+)\s*\}\}`)

// Placeholder writes one.
func Placeholder(name string) string { return "{{" + name + "}}" }

// Literal keeps text from being read as holding a placeholder.
func Literal(text string) string { return strings.ReplaceAll(text, "{{", "{{{{") }

// ReplaceLiterals rewrites the parts of a string that lie between its placeholders.
func ReplaceLiterals(text string, replace func(string) string) string {
	var replaced strings.Builder
	end := 0
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		if at[2] >= 0 {
			replaced.WriteString(replace(text[end:at[0]]) + text[at[0]:at[1]])
			end = at[1]
		}
	}
	return replaced.String() + replace(text[end:])
}

// Name is how a placeholder's name is compared.
func Name(typed string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(typed)), "-", "_")
}

// Rewrite returns a deep copy of a step with each string replaced. Argument names the argument that holds it.
func (s Step) Rewrite(replace func(argument protocol.Field, text string) string) Step {
	var copyOf func(argument protocol.Field, value any) any
	copyOf = func(argument protocol.Field, value any) any {
		switch value := value.(type) {
		case string:
			return replace(argument, value)
		case []any:
			items := make([]any, len(value))
			for i, item := range value {
				items[i] = copyOf(argument, item)
			}
			return items
		case map[string]any:
			fields := make(map[string]any, len(value))
			for _, name := range slices.Sorted(maps.Keys(value)) {
				fields[name] = copyOf(argument, value[name])
			}
			return fields
		}
		return value
	}
	args := protocol.Args{}
	for _, name := range slices.Sorted(maps.Keys(s.Args)) {
		argument, _ := s.declared().Field(name)
		args[name] = copyOf(argument, s.Args[name])
	}
	s.Args, s.Frame, s.Expect = args, slices.Clone(s.Frame), slices.Clone(s.Expect)
	for i, selector := range s.Frame {
		s.Frame[i] = replace(protocol.Field{Holds: protocol.HoldsSelector}, selector)
	}
	return s
}

// Placeholders lists the names that a replay needs, in order of first use.
func (r Recording) Placeholders() (names []string) {
	seen := map[string]bool{"": true}
	for _, step := range r.Steps {
		step.Rewrite(func(_ protocol.Field, text string) string {
			for _, match := range placeholder().FindAllStringSubmatch(text, -1) {
				if name := Name(match[1]); !seen[name] {
					seen[name], names = true, append(names, name)
				}
			}
			return text
		})
	}
	return names
}

// Bound is a step that is ready to run.
type Bound struct {
	// Version is that of its recording.
	Version int
	// Written is the step as the file has it, with no secret in it.
	Written Step
	Frame   []string
	Call    protocol.Call
}

// Bind fills in the placeholders, and refuses a recording that has a step which cannot run.
func (r Recording) Bind(values map[string]string) ([]Bound, error) {
	missing := slices.DeleteFunc(r.Placeholders(), func(name string) bool {
		_, given := values[name]
		return given
	})
	if len(missing) > 0 {
		return nil, fmt.Errorf("no value for %s; add --set %s=VALUE", strings.Join(missing, ", "), strings.Join(missing, "=VALUE --set "))
	}
	bound := make([]Bound, len(r.Steps))
	for i, step := range r.Steps {
		filled := step.Rewrite(func(argument protocol.Field, text string) string { return fill(argument.Holds, text, values) })
		call, err := filled.check()
		if err != nil {
			return nil, protocol.AtStep(protocol.Errorf(protocol.ErrInvalidArgs, "%s", protocol.AsError(err).Message), i, step.Action)
		}
		bound[i] = Bound{Version: r.Version, Written: step, Frame: filled.Frame, Call: call}
	}
	return bound, nil
}

func (s Step) check() (protocol.Call, error) {
	if s.Unreplayable != "" {
		return protocol.Call{}, fmt.Errorf(`%s; edit the step and remove "unreplayable"`, s.Unreplayable)
	}
	if ref := s.Ref(); ref != "" {
		return protocol.Call{}, fmt.Errorf("%s is a ref, which means nothing in another session; use a selector", ref)
	}
	args, err := protocol.Marshal(s.Args)
	if err != nil {
		return protocol.Call{}, err
	}
	call, err := protocol.NewCall(s.Action, args)
	if err == nil && call.Steps != nil {
		err = errors.New("list a batch's steps one by one")
	}
	return call, err
}

// stringContent escapes text for any kind of quoted string, in a script or a selector.
var stringContent = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, "`", "\\`", `$`, `\$`, "\n", `\n`, "\r", `\r`)

// fill escapes each value for its place, so that it stays text there.
func fill(content protocol.Content, text string, values map[string]string) string {
	var filled strings.Builder
	end, firstQuote := 0, strings.IndexAny(text, `"'`)
	for _, at := range placeholder().FindAllStringSubmatchIndex(text, -1) {
		filled.WriteString(text[end:at[0]])
		if end = at[1]; at[2] < 0 {
			filled.WriteString("{{")
			continue
		}
		value := values[Name(text[at[2]:at[3]])]
		switch content {
		case protocol.HoldsScript:
			value = stringContent.Replace(value)
		case protocol.HoldsSelector:
			if firstQuote >= 0 && firstQuote < at[0] {
				value = stringContent.Replace(value)
			}
		case protocol.HoldsURL:
			// At the start, or as the host, a value is part of an address. Later it is data in one.
			if at[0] > 0 && !isHost(text[:at[0]], text[end:]) {
				value = strings.ReplaceAll(url.QueryEscape(value), "+", "%20")
			}
		}
		filled.WriteString(value)
	}
	return filled.String() + text[end:]
}

// isHost tells whether the host of an address stands between two parts of it.
func isHost(before, after string) bool {
	if !strings.HasSuffix(before, "://") {
		return false
	}
	authority, _, _ := strings.Cut(after, "/")
	return !strings.Contains(authority, "@")
}
