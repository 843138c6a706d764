package harness

import (
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

type tomlFormat struct{}

func (tomlFormat) decode(text string) (data object, err error) {
	err = toml.Unmarshal([]byte(text), &data)
	return data, err
}

func (tomlFormat) insert(text string, keys []string, value any) string {
	table := "[" + strings.Join(keys, ".") + "]\n" + tomlFields("", value.(object))
	if text != "" {
		table = "\n" + table
	}
	return appendLines(text, table)
}

// extensions tries the value below each table's header, and at the start of each inline table or list.
func (tomlFormat) extensions(text string, keys []string, value any) (texts []string) {
	for from := range keys {
		lines := tomlFields("", nest(keys[from:], value).(object))
		members := strings.ReplaceAll(strings.TrimSpace(lines), "\n", ", ")
		texts = slices.Concat(texts,
			insertions(text, `(?m)^\s*\[.*\n`, func(int) string { return lines }),
			insertions(text, `=\s*\{`, func(end int) string { return " " + members + commaUnless(text[end:], "}") }))
	}
	if items, isList := value.(list); isList {
		texts = append(texts, insertions(text, `=\s*\[`, func(end int) string {
			return strings.Trim(inline(items), "[]") + commaUnless(text[end:], "]")
		})...)
	}
	return texts
}

func commaUnless(rest, closing string) string {
	if strings.HasPrefix(strings.TrimSpace(rest), closing) {
		return ""
	}
	return ","
}

func tomlFields(prefix string, fields object) (lines string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if nested, ok := fields[key].(object); ok {
			lines += tomlFields(prefix+key+".", nested)
		} else {
			lines += prefix + key + " = " + inline(fields[key]) + "\n"
		}
	}
	return lines
}
