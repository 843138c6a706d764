package harness

import (
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

type yamlFormat struct{}

func (yamlFormat) decode(text string) (data object, err error) {
	err = yaml.Unmarshal([]byte(text), &data)
	return data, err
}

func (yamlFormat) insert(text string, keys []string, value any) string {
	key, section := topLevel(text, keys[0])
	if key == nil {
		return appendLines(text, yamlBlock("", nest(keys, value).(object)))
	}
	entry := nest(keys[1:], value).(object)
	start, end := offsetOf(text, section), offsetOf(text, section)
	margin := strings.Repeat(" ", key.Column+1)
	switch {
	case section.Kind == yaml.ScalarNode:
		end = min(len(text), end+len(section.Value))
	case len(section.Content) == 0 && strings.HasPrefix(text[start:], "{}"):
		end += len("{}")
	case section.Style == yaml.FlowStyle:
		return text[:start+1] + strings.TrimSuffix(inline(entry)[1:], "}") + ", " + text[start+1:]
	case len(section.Content) > 0:
		margin = strings.Repeat(" ", section.Content[0].Column-1)
	}
	// An empty value such as {} or null makes way, and the entry goes right below the key.
	if end > start {
		text = strings.TrimRight(text[:start], " ") + text[end:]
	}
	lines := strings.SplitAfter(text, "\n")
	above := min(key.Line, len(lines))
	return appendLines(strings.Join(lines[:above], ""), yamlBlock(margin, entry)) + strings.Join(lines[above:], "")
}

// extensions tries the value as the first member of each mapping under the right name.
func (yamlFormat) extensions(text string, keys []string, value any) []string {
	member, parent := object{keys[len(keys)-1]: value}, keys[len(keys)-2]+`["']?:\s*?`
	return append(
		insertions(text, parent+`(#.*)?\n`, func(end int) string { return yamlBlock(indentAt(text, end), member) }),
		insertions(text, parent+`\{`, func(end int) string {
			return strings.TrimSuffix(inline(member)[1:], "}") + commaUnless(text[end:], "}")
		})...)
}

func topLevel(text, name string) (key, value *yaml.Node) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 {
		return nil, nil
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		if pair[0].Value == name {
			return pair[0], pair[1]
		}
	}
	return nil, nil
}

// offsetOf counts columns as bytes, which holds on the line of an ASCII key.
func offsetOf(text string, node *yaml.Node) int {
	lines := strings.SplitAfter(text, "\n")
	return min(len(text), len(strings.Join(lines[:min(node.Line-1, len(lines))], ""))+node.Column-1)
}

func yamlBlock(margin string, fields object) (lines string) {
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if nested, ok := fields[key].(object); ok {
			lines += margin + key + ":\n" + yamlBlock(margin+"  ", nested)
		} else {
			lines += margin + key + ": " + inline(fields[key]) + "\n"
		}
	}
	return lines
}
