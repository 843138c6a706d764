package harness

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/omw-dev/omw/protocol"
)

// Reply is a result, an error or a part of one. A path is dotted, as in "tabs.0.url".
// Its checks report a difference and let the test go on.
type Reply struct {
	// Err is nil after a success.
	Err *protocol.Error

	t    *testing.T
	what string
	data json.RawMessage
	// declared is the catalog's type for the data, if it has one.
	declared *protocol.Type
}

// NewReply wraps an answer that did not come through an Agent.
func NewReply(t *testing.T, what string, result json.RawMessage, err error) Reply {
	if err == nil {
		return Reply{nil, t, what, result, nil}
	}
	failure := protocol.AsError(err)
	return Reply{failure, t, what, json.RawMessage(encode(failure)), protocol.TypeOf[protocol.Error]()}
}

// OK ends the test after an error.
func (r Reply) OK() Reply {
	r.t.Helper()
	if r.Err != nil {
		r.t.Fatalf("%s failed: %s", r.what, r.data)
	}
	return r
}

// Fails checks that the error has one of the codes.
func (r Reply) Fails(codes ...protocol.Code) Reply {
	r.t.Helper()
	if r.Err == nil || !slices.Contains(codes, r.Err.Code) {
		r.t.Errorf("%s: got %s, want the error %v", r.what, clip(string(r.data), 400), codes)
	} else {
		exercised.add(string(r.Err.Code))
	}
	return r
}

// Refused is Fails for an error that must say no input was sent.
func (r Reply) Refused(codes ...protocol.Code) Reply {
	r.t.Helper()
	if r.Fails(codes...); r.Err != nil {
		r.Is("dispatched", false)
	}
	return r
}

// At descends along a path. An absent field is null if the catalog declares it, and otherwise fails the test:
// a misspelt path would pass for an absent one.
func (r Reply) At(path string) Reply {
	r.t.Helper()
	for step := range strings.SplitSeq(path, ".") {
		var fields map[string]json.RawMessage
		var items []json.RawMessage
		if index, err := strconv.Atoi(step); err == nil && json.Unmarshal(r.data, &items) == nil && index < len(items) {
			r.data = items[index]
		} else {
			json.Unmarshal(r.data, &fields)
			r.data = fields[step]
		}
		if r.declared = typeWithin(r.declared, step); r.data == nil && r.declared == nil {
			r.t.Errorf("%s has no %s, and the catalog declares none", r.what, path)
			break
		}
	}
	if r.data == nil {
		r.data = json.RawMessage("null")
	}
	r.what += " → " + path
	return r
}

func typeWithin(outer *protocol.Type, step string) *protocol.Type {
	if outer == nil {
		return nil
	}
	if field, found := outer.Field(step); found {
		return field.Type
	}
	if _, err := strconv.Atoi(step); outer.Kind == protocol.KindList && err != nil {
		return nil
	}
	return outer.Elem
}

// Equals compares the reply with a value, as JSON.
func (r Reply) Equals(want any) {
	r.t.Helper()
	var got, wanted any
	json.Unmarshal(r.data, &got)
	json.Unmarshal([]byte(encode(want)), &wanted)
	if !reflect.DeepEqual(got, wanted) {
		r.t.Errorf("%s: got %s, want %s", r.what, clip(string(r.data), 800), encode(want))
	}
}

// Is compares one field with a value.
func (r Reply) Is(path string, want any) Reply {
	r.t.Helper()
	r.At(path).Equals(want)
	return r
}

// As decodes a reply.
func As[T any](r Reply) (value T) {
	r.t.Helper()
	if err := json.Unmarshal(r.data, &value); err != nil {
		r.t.Fatalf("%s: %v in %s", r.what, err, clip(string(r.data), 400))
	}
	return value
}

// Int returns a whole number.
func (r Reply) Int(path string) int {
	r.t.Helper()
	return As[int](r.At(path))
}

// Bool returns a boolean.
func (r Reply) Bool(path string) bool {
	r.t.Helper()
	return As[bool](r.At(path))
}

// Text returns a string, or a list of strings as lines.
func (r Reply) Text(path string) Text {
	r.t.Helper()
	field := r.At(path)
	if field.data[0] == '[' {
		return Text{r.t, field.what, strings.Join(As[[]string](field), "\n")}
	}
	return Text{r.t, field.what, As[string](field)}
}

// JSON returns the whole reply as text.
func (r Reply) JSON() Text { return Text{r.t, r.what, string(r.data)} }

// Each returns one field of every item of a list.
func (r Reply) Each(path, field string) Reply {
	r.t.Helper()
	list, values := r.At(path), []json.RawMessage{}
	for _, item := range As[[]map[string]json.RawMessage](list) {
		values = append(values, item[field])
	}
	return Reply{r.Err, r.t, list.what + ".*." + field, json.RawMessage(encode(values)), nil}
}

// Said is the error's message and hint.
func (r Reply) Said() Text {
	if r.Err == nil {
		return Text{r.t, r.what, ""}
	}
	return Text{r.t, r.what, r.Err.Error()}
}
