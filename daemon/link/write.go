package link

import (
	"bufio"
	"context"
	"encoding/base64"
	"errors"
	"io"

	"github.com/coder/websocket"

	"github.com/omw-dev/omw/daemon/files"
	"github.com/omw-dev/omw/protocol"
)

const (
	writeTimeout  = protocol.MaxTimeout
	fragmentBytes = 64 << 10
)

// outgoing is a message as JSON, without the files that go with it.
type outgoing struct {
	frame   []byte
	id      string
	uploads []files.Upload
}

func (c *Conn) writeAll(ctx context.Context) {
	for {
		var next outgoing
		select {
		case next.frame = <-c.notices:
		default:
			select {
			case next.frame = <-c.notices:
			case next = <-c.commands:
			case <-ctx.Done():
				return
			}
		}
		if c.write(ctx, next) != nil {
			return
		}
	}
}

func (c *Conn) write(ctx context.Context, message outgoing) error {
	// Not the command's deadline: a write that is cut short closes the socket for every session.
	ctx, done := context.WithTimeout(ctx, writeTimeout)
	defer done()
	if message.uploads == nil {
		return c.socket.Write(ctx, websocket.MessageText, message.frame)
	}
	stream, err := c.socket.Writer(ctx, websocket.MessageText)
	if err != nil {
		return err
	}
	// The buffer keeps the first error of the socket, for Flush to return.
	buffer := bufio.NewWriterSize(stream, fragmentBytes)
	// The files go first. If one cannot be read, the message can still end as one that does nothing.
	readErr := writeFiles(buffer, message.uploads)
	if readErr != nil {
		message.frame, _ = protocol.Marshal(protocol.CancelMessage{Type: "cancel", ID: message.id})
	}
	buffer.Write(message.frame[1:])
	if err = errors.Join(buffer.Flush(), stream.Close()); err == nil && readErr != nil {
		c.finish(message.id, outcome{err: readErr})
	}
	return err
}

// writeFiles writes the start of an object, up to the comma after its files.
func writeFiles(to io.Writer, uploads []files.Upload) (err error) {
	opening := `{"files":[`
	for _, upload := range uploads {
		// An UploadFile ends with its data.
		head, _ := protocol.Marshal(protocol.UploadFile{Name: upload.Name, Type: upload.Type, Data: []byte{}})
		io.WriteString(to, opening+string(head[:len(head)-len(`"}`)]))
		encoder := base64.NewEncoder(base64.StdEncoding, to)
		if err == nil {
			err = upload.CopyTo(encoder)
		}
		encoder.Close()
		io.WriteString(to, `"}`)
		opening = ","
	}
	io.WriteString(to, "],")
	return err
}
