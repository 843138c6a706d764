package mcp

import (
	"encoding/json"
	"maps"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/omw-dev/omw/protocol"
)

const (
	// pageBytes leaves room in a result for the title, the address and notes.
	pageBytes = 9000
	keptRests = 8
)

// cut splits text within limit bytes: after a line, unless that wastes half the room, else between characters.
func cut(text string, limit int) (first, rest string) {
	if len(text) <= limit {
		return text, ""
	}
	end := strings.LastIndexByte(text[:limit], '\n') + 1
	if end < limit/2 {
		for end = limit; !utf8.RuneStart(text[end]); end-- {
		}
	}
	return text[:end], text[end:]
}

// heldPage pages by bytes what the browser pages by characters. It holds the end of a page that
// was too heavy, because the browser could find that place again only by a new walk of a changing page.
type heldPage struct {
	mu      sync.Mutex
	request string
	result  json.RawMessage
}

// reading names the action that reads on from a call, and the field that holds the text.
func reading(call protocol.Call) (action, field string) {
	switch call.Action.Name {
	case "navigate", "snapshot":
		return "snapshot", "snapshot"
	case "read_page":
		return "read_page", "text"
	}
	return "", ""
}

func requestKey(action string, args protocol.Args) string {
	args = maps.Clone(args)
	delete(args, "pageSize")
	encoded, _ := protocol.Marshal(args)
	return action + string(encoded)
}

// take returns the held result if the call asks for it. Any other call may outdate it.
func (h *heldPage) take(call protocol.Call) json.RawMessage {
	h.mu.Lock()
	defer h.mu.Unlock()
	result := h.result
	h.result = nil
	if result == nil || h.request != requestKey(call.Action.Name, call.Args) {
		return nil
	}
	return result
}

// fit cuts a page to size, and holds the rest for the offset that the result then names.
func (h *heldPage) fit(call protocol.Call, result json.RawMessage) json.RawMessage {
	action, field := reading(call)
	var fields protocol.Args
	if action == "" || len(result) <= pageBytes || json.Unmarshal(result, &fields) != nil {
		return result
	}
	first, rest := cut(fields.String(field), pageBytes)
	if rest == "" {
		return result
	}
	start, _ := call.Args["offset"].(float64)
	next := int(start) + len(utf16.Encode([]rune(first)))
	onward := protocol.Args{}
	if call.Action.Name == action {
		onward = maps.Clone(call.Args)
	} else if call.Args["interactive"] == true {
		onward["interactive"] = true
	}
	onward["offset"] = next

	h.mu.Lock()
	defer h.mu.Unlock()
	fields[field] = rest
	h.request = requestKey(action, onward)
	h.result, _ = protocol.Marshal(fields)
	fields[field], fields["complete"], fields["nextOffset"] = first, false, next
	result, _ = protocol.Marshal(fields)
	return result
}

// rests keeps the ends of the latest long results, whose actions must not run again.
type rests struct {
	mu     sync.Mutex
	lastID int
	kept   [keptRests]reply
}

func (r *rests) keep(rest reply) (id int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.lastID++
	r.kept[r.lastID%keptRests] = rest
	return r.lastID
}

func (r *rests) get(id int) reply {
	r.mu.Lock()
	defer r.mu.Unlock()
	if id > r.lastID || id <= r.lastID-keptRests {
		return failed(protocol.Errorf(protocol.ErrInvalidArgs, "no text is kept under id %d", id).WithHint("use the id of a recent result"))
	}
	return r.kept[id%keptRests]
}

type moreArgs struct {
	ID int `json:"id" min:"1"`
}

func (s *server) moreTool() *tool {
	run := func(args protocol.Args) reply {
		asked, err := decode[moreArgs](args)
		if err != nil {
			return failed(err)
		}
		return s.rests.get(asked.ID)
	}
	return &tool{
		name: "more", category: core, readOnly: true, run: run,
		description: "The rest of a long result.", input: objectSchema(protocol.TypeOf[moreArgs]().Fields),
	}
}
