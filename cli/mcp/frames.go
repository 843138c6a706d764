package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const maxFrameBytes = 8 << 20

// transport answers malformed frames itself, because the SDK would end the session at the first.
func transport(in io.Reader, out io.Writer) mcp.Transport {
	output := &frameWriter{to: out}
	sound, forward := io.Pipe()
	go func() {
		lines := bufio.NewReader(in)
		for {
			frame, err := readFrame(lines)
			if err != nil {
				forward.CloseWithError(err)
				return
			}
			if len(frame) == 0 {
				continue
			}
			if fault := check(frame); fault != nil {
				json.NewEncoder(output).Encode(refusal{"2.0", idOf(frame), fault})
			} else if _, err := forward.Write(append(frame, '\n')); err != nil {
				return
			}
		}
	}()
	return &mcp.IOTransport{Reader: sound, Writer: output}
}

type refusal struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Error   *jsonrpc.Error  `json:"error"`
}

// readFrame reads a line, keeping no more of it than shows that it is too long.
func readFrame(lines *bufio.Reader) (frame []byte, err error) {
	for more := true; more; {
		var piece []byte
		if piece, more, err = lines.ReadLine(); err != nil {
			return nil, err
		}
		if len(frame) <= maxFrameBytes {
			frame = append(frame, piece...)
		}
	}
	return bytes.TrimSpace(frame), nil
}

func check(frame []byte) *jsonrpc.Error {
	switch {
	case len(frame) > maxFrameBytes:
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("the frame is larger than %d MiB", maxFrameBytes>>20)}
	case !utf8.Valid(frame):
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the frame is not valid UTF-8"}
	case !json.Valid(frame):
		return &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "the frame is not valid JSON"}
	case frame[0] != '{':
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "send one JSON object a line"}
	}
	if _, err := jsonrpc.DecodeMessage(frame); err != nil {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("%.200s", err)}
	}
	return nil
}

// idOf finds the id under which a client awaits the answer, or nil.
func idOf(frame []byte) json.RawMessage {
	var request struct{ ID json.RawMessage }
	if json.Unmarshal(frame, &request) != nil || len(request.ID) == 0 || !bytes.ContainsAny(request.ID[:1], `"-0123456789`) {
		return nil
	}
	return request.ID
}

// frameWriter keeps the frames of its two writers apart.
type frameWriter struct {
	mu sync.Mutex
	to io.Writer
}

func (w *frameWriter) Write(frame []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.to.Write(frame)
}

func (*frameWriter) Close() error { return nil }
