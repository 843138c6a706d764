package protocol

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Kind is the JSON shape of a value.
type Kind int

// The kinds of value.
const (
	KindAny Kind = iota
	KindString
	KindInteger
	KindNumber
	KindBoolean
	KindList
	KindMap
	KindObject
	KindStringOrList
)

// Type describes a Go type of this package as JSON. It is shared: do not change it.
type Type struct {
	Kind Kind
	// Name is the Go name of an object, or of a map that has one.
	Name string
	// Elem is the type of a list's or a map's values.
	Elem *Type
	// Fields holds an object's fields, those of Embeds included.
	Fields []Field
	Embeds []*Type
}

// Field describes an argument or a part of a result. It is read from struct tags:
//
//	json     the name; a field without omitempty is required
//	doc      one or two sentences
//	enum     the valid values, separated by spaces
//	min, max the bounds of a number, or of a list's length
//	default  what the extension uses when the argument is absent
//	pos      the place among the CLI's positional arguments, from 1
//	short    the CLI's one-letter flag
//	chrome   why Firefox cannot take the argument, or only its value chromeValue
//	ts       a TypeScript type that says more than the Go type
//	holds    what a text or a number stands for, as a Content
//	asks     the name of the placeholder that a recording has in place of the value
//	omw      empty (may be ""), path (a local file), daemon (the extension never sees it),
//	         view (only shapes the reply, so a recording drops it), head (printed first, with no label)
type Field struct {
	Name, Doc, Default, Short string
	Type                      *Type
	Required, Nullable        bool
	Inherited                 bool
	Enum                      []string
	Min, Max                  *float64
	Position                  int
	ChromeOnly, ChromeValue   string
	TypeScript                string
	Holds                     Content
	Placeholder               string
	MayBeEmpty, Path, Daemon  bool
	View, Head                bool
	// KeepsZero is true if "", 0, false or {} is a value of its own, and not the same as none.
	KeepsZero bool
}

// Content is what an argument stands for, where recordings have to treat it apart.
type Content string

// The kinds of content.
const (
	HoldsSelector Content = "selector"
	HoldsTab      Content = "tab"
	HoldsScript   Content = "script"
	HoldsURL      Content = "url"
	// HoldsValue and HoldsText go into one field: in place of its text, or at its caret.
	HoldsValue Content = "value"
	HoldsText  Content = "text"
	// HoldsTyping is typed key by key, so a Tab or an Enter in it can move on to another field.
	HoldsTyping Content = "typing"
	HoldsKeys   Content = "keys"
)

// StringOrList is a list of strings that also decodes from one string.
type StringOrList []string

// MarshalJSON writes a list of one as a plain string.
func (s StringOrList) MarshalJSON() ([]byte, error) {
	if len(s) == 1 {
		return Marshal(s[0])
	}
	return Marshal(append([]string{}, s...))
}

// UnmarshalJSON reads a string or a list of strings.
func (s *StringOrList) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '"' {
		*s = make(StringOrList, 1)
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}

// Field finds an object's field by its JSON name.
func (t *Type) Field(name string) (Field, bool) {
	index := slices.IndexFunc(t.Fields, func(f Field) bool { return f.Name == name })
	if index < 0 {
		return Field{}, false
	}
	return t.Fields[index], true
}

// Holding returns the names of the fields with that content.
func (t *Type) Holding(content Content) (names []string) {
	for _, field := range t.Fields {
		if field.Holds == content {
			names = append(names, field.Name)
		}
	}
	return names
}

// Positional returns the fields that the CLI takes without a flag, in order.
func (t *Type) Positional() []Field {
	fields := slices.DeleteFunc(slices.Clone(t.Fields), func(f Field) bool { return f.Position == 0 })
	slices.SortFunc(fields, func(a, b Field) int { return a.Position - b.Position })
	return fields
}

// Types are described on first use, so a CLI call pays only for its own action.
var described sync.Map

// TypeOf describes T.
func TypeOf[T any]() *Type { return describe(reflect.TypeFor[T]()) }

func describe(t reflect.Type) *Type {
	switch t {
	case reflect.TypeFor[json.RawMessage]():
		return &Type{Kind: KindAny}
	case reflect.TypeFor[[]byte]():
		return &Type{Kind: KindString}
	case reflect.TypeFor[StringOrList]():
		return &Type{Kind: KindStringOrList, Elem: &Type{Kind: KindString}}
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describe(t.Elem())
	case reflect.String:
		return &Type{Kind: KindString}
	case reflect.Int, reflect.Int64:
		return &Type{Kind: KindInteger}
	case reflect.Float64:
		return &Type{Kind: KindNumber}
	case reflect.Bool:
		return &Type{Kind: KindBoolean}
	case reflect.Slice:
		return &Type{Kind: KindList, Elem: describe(t.Elem())}
	case reflect.Map:
		return &Type{Kind: KindMap, Name: t.Name(), Elem: describe(t.Elem())}
	case reflect.Struct:
		known, ok := described.Load(t)
		if !ok {
			known, _ = described.LoadOrStore(t, describeStruct(t))
		}
		return known.(*Type)
	}
	panic("protocol: no JSON shape for " + t.String())
}

func describeStruct(t reflect.Type) *Type {
	object := &Type{Kind: KindObject, Name: t.Name()}
	for member := range t.Fields() {
		if !member.Anonymous {
			object.Fields = append(object.Fields, describeField(member))
			continue
		}
		embedded := describe(member.Type)
		object.Embeds = append(object.Embeds, embedded)
		for _, field := range embedded.Fields {
			field.Inherited = true
			object.Fields = append(object.Fields, field)
		}
	}
	return object
}

func describeField(member reflect.StructField) Field {
	tag := member.Tag
	name, option, _ := strings.Cut(tag.Get("json"), ",")
	marks := strings.Fields(tag.Get("omw"))
	position, _ := strconv.Atoi(tag.Get("pos"))
	return Field{
		Name: name, Doc: tag.Get("doc"), Default: tag.Get("default"), Short: tag.Get("short"),
		Type:     describe(member.Type),
		Required: option == "", Nullable: option == "" && member.Type.Kind() == reflect.Pointer,
		Enum: strings.Fields(tag.Get("enum")), Min: bound(tag.Get("min")), Max: bound(tag.Get("max")),
		Position: position, ChromeOnly: tag.Get("chrome"), ChromeValue: tag.Get("chromeValue"),
		TypeScript: tag.Get("ts"), Holds: Content(tag.Get("holds")), Placeholder: tag.Get("asks"),
		View: slices.Contains(marks, "view"), Head: slices.Contains(marks, "head"),
		KeepsZero:  slices.Contains(marks, "empty") || member.Type.Kind() == reflect.Pointer && member.Type.Elem().Kind() != reflect.Struct,
		MayBeEmpty: slices.Contains(marks, "empty"),
		Path:       slices.Contains(marks, "path"),
		Daemon:     slices.Contains(marks, "daemon"),
	}
}

func bound(text string) *float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil {
		return &value
	}
	return nil
}
