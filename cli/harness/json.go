package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"
)

// jsonFormat is JSON, with the comments and trailing commas that some harnesses allow.
type jsonFormat struct{}

const jsonSpace = " \t\r\n"

// strictJSON blanks comments and trailing commas. Offsets stay as they are.
func strictJSON(text string) string { return string(jsonc.ToJSON([]byte(text))) }

func (jsonFormat) decode(text string) (data object, err error) {
	if strict := strictJSON(text); strings.TrimSpace(strict) != "" {
		err = json.Unmarshal([]byte(strict), &data)
	}
	return data, err
}

func (jsonFormat) insert(text string, keys []string, value any) string {
	strict := strictJSON(text)
	if strings.TrimSpace(strict) == "" {
		return appendLines(text, indented(nest(keys, value), "", "  ")+"\n")
	}
	start, end := len(strict)-len(strings.TrimLeft(strict, jsonSpace)), len(strings.TrimRight(strict, jsonSpace))
	step := cmp.Or(indentAt(text, start+max(0, strings.IndexByte(strict[start:], '"'))), "  ")
	for ; len(keys) > 0; keys = keys[1:] {
		from, to, found := member(strict[start:end], keys[0])
		if !found {
			break
		}
		start, end = start+from, start+to
	}
	margin := indentAt(text, start)
	whole := indented(nest(keys, value), margin, step)
	if strict[start] != '{' && strict[start] != '[' {
		return text[:start] + withLineEnds(text, whole) + text[end:]
	}
	// The new members go last, after any comment that ends the line before them.
	members := strings.TrimRight(whole[1:len(whole)-1], jsonSpace)
	lastValue, lastText := len(strings.TrimRight(strict[:end-1], jsonSpace)), len(strings.TrimRight(text[:end-1], jsonSpace))
	comma := ""
	if lastValue > start+1 && !strings.Contains(strictJSON(text[lastValue:end-1]), ",") {
		comma = ","
	}
	if !strings.Contains(text[lastText:end], "\n") {
		members += "\n" + margin
	}
	return text[:lastValue] + comma + text[lastValue:lastText] + withLineEnds(text, members) + text[lastText:]
}

func (f jsonFormat) extensions(text string, keys []string, value any) []string {
	return []string{f.insert(text, keys, value)}
}

// respellings puts fresh in the place of each object that equals old.
func respellings(text string, old, fresh object) (texts []string) {
	strict := strictJSON(text)
	for start := range strict {
		if strict[start] != '{' {
			continue
		}
		var found object
		decoder := json.NewDecoder(strings.NewReader(strict[start:]))
		if decoder.Decode(&found) == nil && reflect.DeepEqual(found, old) {
			spelled := withLineEnds(text, indented(fresh, indentAt(text, start), "  "))
			texts = append(texts, text[:start]+spelled+text[start+int(decoder.InputOffset()):])
		}
	}
	return texts
}

// member finds the value of key in an object's text. Of duplicates, the last counts.
func member(strict, key string) (from, to int, found bool) {
	decoder := json.NewDecoder(strings.NewReader(strict))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return
	}
	for decoder.More() {
		name, _ := decoder.Token()
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			return
		}
		if name == key {
			to = int(decoder.InputOffset())
			from, found = to-len(value), true
		}
	}
	return
}

func nest(keys []string, value any) any {
	for _, key := range slices.Backward(keys) {
		value = object{key: value}
	}
	return value
}

func indented(value any, margin, step string) string {
	var text bytes.Buffer
	json.Indent(&text, []byte(inline(value)), margin, step)
	return text.String()
}

// indentAt returns the indentation of the line that holds an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}
