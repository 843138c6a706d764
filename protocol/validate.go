package protocol

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// Args holds checked and normalised arguments, as encoding/json decodes them.
type Args map[string]any

// String returns a string argument, or "" if it is absent.
func (a Args) String(name string) string {
	text, _ := a[name].(string)
	return text
}

// Strings returns a list of strings, or nil if it is absent.
func (a Args) Strings(name string) []string {
	items, _ := a[name].([]any)
	var texts []string
	for _, item := range items {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}

// asks is false for a switch that is given but off.
func (a Args) asks(name string) bool { return a[name] != nil && a[name] != false }

func (a Args) hasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return a[name] == nil })
}

// Call is an action with arguments that passed its checks.
type Call struct {
	Action *Action
	Args   Args
	// Steps holds the steps of a batch.
	Steps []Call
}

// Decode checks a request body against T's declaration, and decodes it.
func Decode[T any](body []byte) (T, error) {
	var decoded T
	var value any
	if !utf8.Valid(body) {
		return decoded, Errorf(ErrInvalidRequest, "the request is not valid UTF-8")
	}
	if err := json.Unmarshal(body, &value); err != nil {
		return decoded, Errorf(ErrInvalidRequest, "the request is not valid JSON: %v", err)
	}
	object, ok := value.(map[string]any)
	if !ok {
		return decoded, Errorf(ErrInvalidRequest, "the request must be a JSON object, not %s", shapeOf(value))
	}
	if err := checkObject(TypeOf[T](), object, "field", ""); err != nil {
		return decoded, Errorf(ErrInvalidRequest, "%v", err)
	}
	clean, err := json.Marshal(object)
	if err != nil {
		return decoded, err
	}
	return decoded, json.Unmarshal(clean, &decoded)
}

// NewCall checks an action's name and arguments. Empty args stand for {}.
func NewCall(action string, args json.RawMessage) (Call, error) {
	var value any
	if len(bytes.TrimSpace(args)) > 0 {
		if err := json.Unmarshal(args, &value); err != nil {
			return Call{}, Errorf(ErrInvalidArgs, "args is not valid JSON: %v", err)
		}
	}
	return newCall(action, value)
}

func newCall(name string, value any) (Call, error) {
	action, err := Lookup(name)
	if err != nil {
		return Call{}, err
	}
	args, ok := value.(map[string]any)
	if value == nil {
		args = Args{}
	} else if !ok {
		return Call{}, Errorf(ErrInvalidArgs, "%s: args must be a JSON object, not %s", action.Name, shapeOf(value))
	}
	if alias, ok := FindAlias(name); ok {
		maps.Copy(args, alias.Args)
	}
	if err := checkObject(action.Args(), args, "argument", ""); err != nil {
		return Call{}, Errorf(ErrInvalidArgs, "%s: %v", action.Name, err)
	}
	for _, rule := range action.Rules {
		if !rule.holds(args) {
			return Call{}, Errorf(ErrInvalidArgs, "%s: %s", action.Name, rule)
		}
	}
	call := Call{Action: action, Args: args}
	if action.Name == "batch" {
		call.Steps, err = newSteps(args["steps"].([]any))
	}
	return call, err
}

func newSteps(items []any) ([]Call, error) {
	steps := make([]Call, len(items))
	for i, item := range items {
		step := Args(item.(map[string]any))
		name := step.String("action")
		if fold(name) == "batch" {
			return nil, AtStep(Errorf(ErrInvalidArgs, "a batch cannot hold another batch"), i, "batch")
		}
		var err error
		if steps[i], err = newCall(name, step["args"]); err != nil {
			return nil, AtStep(err, i, name)
		}
	}
	return steps, nil
}

// AtStep makes err name the step of a batch that it came from. The index counts from 0.
func AtStep(err error, index int, action string) *Error {
	named := *AsError(err)
	named.Step = index + 1
	named.Message = fmt.Sprintf("step %d (%.60s): %s", named.Step, action, strings.TrimPrefix(named.Message, action+": "))
	return &named
}

// SupportedBy refuses a call that the browser family cannot perform.
func (c Call) SupportedBy(family Family) error {
	if family == Chrome {
		return nil
	}
	if reason := c.Action.ChromeOnly; reason != "" {
		return chromeOnly(c.Action.Name, reason)
	}
	for _, field := range c.Action.Args().Fields {
		switch {
		case field.ChromeOnly == "" || !c.Args.asks(field.Name):
		case field.ChromeValue == "":
			return chromeOnly(c.Action.Name+" with "+field.Name, field.ChromeOnly)
		case field.ChromeValue == c.Args.String(field.Name):
			return chromeOnly(c.Action.Name+" with "+field.Name+" "+field.ChromeValue, field.ChromeOnly)
		}
	}
	for i, step := range c.Steps {
		if err := step.SupportedBy(family); err != nil {
			return AtStep(err, i, step.Action.Name)
		}
	}
	return nil
}

func chromeOnly(what, reason string) error {
	return Errorf(ErrUnsupported, "%s works only in Chrome: %s", what, reason).WithHint("use a session in Chrome")
}

// checkObject normalises object in place. A null counts as absent.
func checkObject(t *Type, object map[string]any, noun, prefix string) error {
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if _, known := t.Field(name); !known {
			return unknownName(t, noun, prefix, name)
		}
	}
	for _, field := range t.Fields {
		if object[field.Name] == nil {
			if field.Required {
				return fmt.Errorf("the %s %s is required", noun, prefix+field.Name)
			}
			delete(object, field.Name)
			continue
		}
		clean, err := checkValue(field, field.Type, object[field.Name], prefix+field.Name)
		if err != nil {
			return err
		}
		object[field.Name] = clean
	}
	return nil
}

func unknownName(t *Type, noun, prefix, name string) error {
	if len(t.Fields) == 0 {
		return fmt.Errorf("unknown %s %.60q; it takes none", noun, prefix+name)
	}
	names := make([]string, len(t.Fields))
	for i, field := range t.Fields {
		names[i] = field.Name
	}
	return fmt.Errorf("unknown %s %.60q; the nearest is %q (valid: %s)", noun, prefix+name, Nearest(name, names), strings.Join(names, ", "))
}

// checkValue never quotes a free-form value in its error: it may be a password.
func checkValue(field Field, t *Type, value any, path string) (any, error) {
	if t.Kind == KindAny {
		return value, nil
	}
	switch value := value.(type) {
	case string:
		if t.Kind == KindString || t.Kind == KindStringOrList {
			return checkString(field, value, path)
		}
	case bool:
		if t.Kind == KindBoolean {
			return value, nil
		}
	case float64:
		const largestExact = 1 << 53
		if t.Kind == KindNumber || t.Kind == KindInteger && value == math.Trunc(value) && math.Abs(value) <= largestExact {
			return value, checkBounds(field, value, path)
		}
	case []any:
		if t.Kind == KindList || t.Kind == KindStringOrList {
			return value, checkList(field, t.Elem, value, path)
		}
	case map[string]any:
		if t.Kind == KindObject {
			return value, checkObject(t, value, "field", path+".")
		}
		if t.Kind == KindMap {
			return value, checkMap(t.Elem, value, path)
		}
	}
	return nil, fmt.Errorf("%s must be %s, not %s", path, t.Kind, shapeOf(value))
}

func checkString(field Field, text, path string) (string, error) {
	if len(field.Enum) > 0 {
		index := slices.IndexFunc(field.Enum, func(valid string) bool { return fold(valid) == fold(text) })
		if index < 0 {
			return "", fmt.Errorf("%s must be one of %s, not %.60q", path, strings.Join(field.Enum, ", "), text)
		}
		return field.Enum[index], nil
	}
	if field.Holds == HoldsURL {
		text = unquote(text)
	}
	if text == "" && !field.MayBeEmpty {
		return "", errors.New(path + " must not be empty")
	}
	return text, nil
}

// unquote drops the marks around a pasted address, which cmd.exe and chat programs leave on.
func unquote(address string) string {
	for _, marks := range [][2]string{{`"`, `"`}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"<", ">"}} {
		inner, opened := strings.CutPrefix(strings.TrimSpace(address), marks[0])
		if inner, closed := strings.CutSuffix(inner, marks[1]); opened && closed {
			return unquote(inner)
		}
	}
	return address
}

func checkList(field Field, elem *Type, items []any, path string) (err error) {
	if err := checkBounds(field, float64(len(items)), "the length of "+path); err != nil {
		return err
	}
	field.Min, field.Max = nil, nil
	for i := range items {
		if items[i], err = checkValue(field, elem, items[i], fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func checkMap(elem *Type, entries map[string]any, path string) error {
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if _, err := checkValue(Field{MayBeEmpty: true}, elem, entries[key], path+"."+key); err != nil {
			return err
		}
	}
	return nil
}

func checkBounds(field Field, value float64, path string) error {
	if field.Min != nil && value < *field.Min || field.Max != nil && value > *field.Max {
		return fmt.Errorf("%s must be %s, not %.16g", path, field.Bounds(), value)
	}
	return nil
}

// Bounds states the field's range, or is "" if it has none.
func (f Field) Bounds() string {
	switch {
	case f.Min != nil && f.Max != nil:
		return fmt.Sprintf("%.16g to %.16g", *f.Min, *f.Max)
	case f.Min != nil:
		return fmt.Sprintf("at least %.16g", *f.Min)
	case f.Max != nil:
		return fmt.Sprintf("at most %.16g", *f.Max)
	}
	return ""
}

// String names the kind in a sentence.
func (k Kind) String() string {
	return [...]string{
		KindAny: "any value", KindString: "a string", KindInteger: "a whole number", KindNumber: "a number",
		KindBoolean: "true or false", KindList: "a list", KindMap: "an object", KindObject: "an object",
		KindStringOrList: "a string or a list of strings",
	}[k]
}

func shapeOf(value any) string {
	switch value := value.(type) {
	case string:
		return "a string"
	case bool:
		return "a boolean"
	case float64:
		if value != math.Trunc(value) {
			return "a fraction"
		}
		return "a number"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	}
	return "null"
}
