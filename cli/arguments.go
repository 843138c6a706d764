package cli

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/protocol"
)

// argument is the flag of one action argument. It writes into args only when it is given.
type argument struct {
	field protocol.Field
	args  protocol.Args
}

func addArgumentFlags(flags *pflag.FlagSet, t *protocol.Type, args protocol.Args) {
	for _, field := range t.Fields {
		usage := field.Doc
		if len(field.Enum) > 0 {
			usage += " One of: " + strings.Join(field.Enum, ", ") + "."
		}
		if field.Default != "" {
			usage += " Default: " + field.Default + "."
		}
		if field.ChromeOnly != "" {
			usage += " " + strings.TrimSpace(field.ChromeValue+" (Chrome only)")
		}
		flag := flags.VarPF(argument{field, args}, field.Name, field.Short, usage)
		flag.Annotations = map[string][]string{choicesKey: field.Enum}
		if field.Type.Kind == protocol.KindBoolean {
			flag.NoOptDefVal = "true"
		}
	}
}

func (a argument) String() string { return "" }

// Type is the word that help shows after the flag.
func (a argument) Type() string {
	switch kind := a.field.Type.Kind; {
	case repeats(a.field):
		return "list"
	case kind == protocol.KindBoolean:
		return "bool"
	case kind == protocol.KindString:
		return "text"
	case kind == protocol.KindInteger || kind == protocol.KindNumber:
		return "number"
	}
	return "json"
}

// repeats is true for a list whose items are given one by one, not as JSON.
func repeats(field protocol.Field) bool {
	t := field.Type
	return t.Kind == protocol.KindStringOrList || t.Kind == protocol.KindList && t.Elem.Kind != protocol.KindObject
}

func (a argument) Set(text string) error {
	name, t := a.field.Name, a.field.Type
	if !repeats(a.field) {
		value, err := parseValue(t, text)
		a.args[name] = value
		return err
	}
	if t.Kind == protocol.KindStringOrList && a.args[name] == nil {
		a.args[name] = text
		return nil
	}
	items, isList := a.args[name].([]any)
	if !isList && a.args[name] != nil {
		items = []any{a.args[name]}
	}
	parts := []string{text}
	if t.Elem.Kind != protocol.KindString || len(a.field.Enum) > 0 {
		parts = strings.Split(text, ",") // Only free text can hold a comma.
	}
	for _, part := range parts {
		item, err := parseValue(t.Elem, part)
		if err != nil {
			return err
		}
		items = append(items, item)
	}
	a.args[name] = items
	return nil
}

func parseValue(t *protocol.Type, text string) (any, error) {
	switch t.Kind {
	case protocol.KindString:
		return text, nil
	case protocol.KindBoolean:
		if value, err := strconv.ParseBool(strings.TrimSpace(text)); err == nil {
			return value, nil
		}
	case protocol.KindInteger, protocol.KindNumber:
		if value, err := strconv.ParseFloat(strings.TrimSpace(text), 64); err == nil && !math.IsInf(value, 0) && !math.IsNaN(value) {
			return value, nil
		}
	default:
		return readJSON(text, "it")
	}
	return nil, errors.New("it must be " + t.Kind.String())
}

// bindAlias takes the words that are an alias's own: the rest of its name, and its arguments. It returns the others.
func bindAlias(alias protocol.Alias, words []string, args protocol.Args) []string {
	if len(words) > 0 {
		if longer, ok := protocol.FindAlias(alias.Name + " " + words[0]); ok && longer.Name != alias.Name {
			alias, words = longer, words[1:]
			maps.Copy(args, alias.Args)
		}
	}
	if len(words) != len(alias.Words) || slices.ContainsFunc(alias.Words, func(name string) bool { return args[name] != nil }) {
		return words
	}
	for i, name := range alias.Words {
		args[name] = words[i]
	}
	return nil
}

// bindPositional gives each word to the next positional argument that no flag has set.
func bindPositional(t *protocol.Type, words []string, args protocol.Args) error {
	for _, field := range t.Positional() {
		if len(words) == 0 || args[field.Name] != nil {
			continue
		}
		// In "omw scroll @e7", the word cannot be a direction.
		if selector, ok := t.Field("selector"); ok && args["selector"] == nil && !field.Required && len(field.Enum) > 0 && !isWord(words[0]) {
			field = selector
		}
		count := 1
		if repeats(field) {
			count = len(words)
		}
		for _, word := range words[:count] {
			if err := (argument{field, args}).Set(word); err != nil {
				return fmt.Errorf("invalid %s: %w", field.Name, err)
			}
		}
		words = words[count:]
	}
	if len(words) > 0 {
		return errUsage
	}
	return nil
}

func isWord(text string) bool {
	return !strings.ContainsFunc(strings.TrimSpace(text), func(r rune) bool { return !unicode.IsLetter(r) })
}
