// Package render turns the results of actions into few tokens of text.
package render

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/omw-dev/omw/protocol"
)

// object is a JSON object with its fields in order. Rendering works from the JSON itself,
// so that a field which the catalog does not declare is still shown.
type object []member

type member struct {
	name  string
	value json.RawMessage
}

func parseObject(data json.RawMessage) (fields object, ok bool) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil, false
	}
	for decoder.More() {
		token, _ := decoder.Token()
		field := member{name: fmt.Sprint(token)}
		if decoder.Decode(&field.value) != nil {
			return nil, false
		}
		fields = append(fields, field)
	}
	return fields, true
}

// take removes a field, and returns its JSON or nil.
func (o *object) take(name string) json.RawMessage {
	index := slices.IndexFunc(*o, func(field member) bool { return field.name == name })
	if index < 0 {
		return nil
	}
	value := (*o)[index].value
	*o = slices.Delete(*o, index, index+1)
	return value
}

// drop removes a field that has the value a reader would assume.
func (o *object) drop(name, assumed string) {
	*o = slices.DeleteFunc(*o, func(field member) bool { return field.name == name && string(field.value) == assumed })
}

// Part is the result of one action: a whole call, or a step of a batch.
type Part struct {
	Call   protocol.Call
	Result json.RawMessage
	// Step counts from 1 in a batch, and is 0 outside one.
	Step int
}

// Parts lists the actions of a call that succeeded.
func Parts(call protocol.Call, response protocol.Response) (parts []Part) {
	var batch protocol.BatchResult
	switch {
	case response.Error != nil:
		batch.Results = response.Error.Results
	case response.Result == nil:
	case call.Steps == nil:
		return []Part{{Call: call, Result: response.Result}}
	default:
		json.Unmarshal(response.Result, &batch)
	}
	for i, result := range batch.Results[:min(len(batch.Results), len(call.Steps))] {
		parts = append(parts, Part{call.Steps[i], result, i + 1})
	}
	return parts
}

// Text is a rendered result. Any of its lines may come from a page.
type Text struct {
	Lines []string
	// Unsettled is true if the page was still changing.
	Unsettled bool
	// Cut is true if there is more. NextOffset, unless it is 0, says where that begins.
	Cut        bool
	NextOffset int
	// Note says, in omw's own words, what the result lacks.
	Note string
}

// Text renders the result.
func (p Part) Text() Text {
	action, result := p.Call.Action.Name, p.Result
	fields, _ := parseObject(result)
	var head, body []string
	declared := p.Call.Action.Result()
	leads := func(name string) bool {
		field, _ := declared.Field(name)
		return field.Head
	}
	switch {
	case declared.Kind == protocol.KindMap: // Its fields are the browser's, whatever their names.
		return Text{Lines: []string{string(result)}}
	case leads("value"):
		kind := fields.take("type")
		if value := fields.take("value"); value != nil {
			head = append(head, unquote(value))
		} else if kind != nil {
			head = append(head, unquote(kind))
		}
	case leads("title"):
		head = append(head, strings.TrimSpace(string(fields.take("title"))+" "+unquote(fields.take("url"))))
		fields.take("tabId")
		fields.drop("status", "200")
		fields.drop("load", `"load"`)
	case action == "find":
		body = listLines(fields.take("matches"))
		if len(body) == 0 {
			body = []string{"no matches"}
		}
	}
	for _, line := range listLines(fields.take("errors")) {
		head = append(head, "error: "+line)
	}
	body = append(body, logLines(action, &fields)...)
	for _, name := range []string{"snapshot", "text", "changes"} {
		if text := strings.TrimRight(unquote(fields.take(name)), "\n"); text != "" {
			body = append(body, text)
		}
	}
	text := Text{Unsettled: string(fields.take("settled")) == "false"}
	json.Unmarshal(fields.take("nextOffset"), &text.NextOffset)
	if action == "network" { // There, complete describes a request.
		text.Cut = text.NextOffset > 0
		fields.drop("complete", "true")
	} else {
		text.Cut = string(fields.take("complete")) == "false"
	}
	if _, lacks := declared.Field("loading"); lacks {
		text.Note = unquote(fields.take("note"))
		fields.take("loading")
	}
	fields.take("trusted")
	// A value that read back as it was given tells the caller nothing.
	if given, _ := protocol.Marshal(p.Call.Args["value"]); p.Call.Action.ChangesPage {
		fields.drop("value", string(given))
	}
	for _, field := range fields {
		head = append(head, fieldLines(field)...)
	}
	text.Lines = append(head, body...)
	return text
}

func fieldLines(field member) []string {
	switch {
	case string(field.value) == "[]" || string(field.value) == "{}":
		return []string{field.name + ": none"}
	case field.name == "body":
		return []string{"body:", unquote(field.value)}
	case field.name == "labels" || bytes.HasPrefix(field.value, []byte("[{")):
		lines := []string{field.name + ":"}
		for _, line := range listLines(field.value) {
			lines = append(lines, "  "+line)
		}
		return lines
	case field.name == "value":
		return []string{"value: " + string(field.value)}
	}
	return []string{field.name + ": " + inline(field.value)}
}

func listLines(list json.RawMessage) (lines []string) {
	var items []json.RawMessage
	json.Unmarshal(list, &items)
	for _, item := range items {
		if item[0] == '"' {
			lines = append(lines, unquote(item))
		} else {
			lines = append(lines, inline(item))
		}
	}
	return lines
}

// inline keeps a value on one line, quoting only the strings that could be misread.
func inline(value json.RawMessage) string {
	if fields, ok := parseObject(value); ok {
		var pairs []string
		for _, field := range fields {
			name, _ := protocol.Marshal(field.name)
			if field.value[0] == '{' {
				pairs = append(pairs, inline(name)+"="+string(field.value))
			} else {
				pairs = append(pairs, inline(name)+"="+inline(field.value))
			}
		}
		return strings.Join(pairs, " ")
	}
	text := unquote(value)
	if text == "" || strings.ContainsFunc(text, func(r rune) bool { return r == '"' || unicode.IsSpace(r) || !unicode.IsPrint(r) }) {
		return string(value)
	}
	return text
}

// unquote returns a string's text, and any other value's JSON.
func unquote(value json.RawMessage) string {
	var text string
	if len(value) > 0 && value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return text
	}
	return string(value)
}
