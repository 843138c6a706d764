package files

import (
	"crypto/rand"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

const (
	// parcelLife bounds how long a file waits for a client that has gone.
	parcelLife = 10 * time.Minute
	// maxReceivedBytes limits what waits for the command that will upload it.
	maxReceivedBytes = 256 << 20
)

// Parcels holds the files on their way from or to a client on another machine. It is safe for concurrent use.
type Parcels struct {
	dir string

	mu   sync.Mutex
	held map[string]parcel
}

type parcel struct {
	path     string
	received int64
	expiry   *time.Timer
}

// NewParcels clears away what an earlier daemon left.
func NewParcels(dir home.Dir) *Parcels {
	parcels := &Parcels{dir: filepath.Join(dir.Artifacts(), ".parcels"), held: map[string]parcel{}}
	os.RemoveAll(parcels.dir)
	return parcels
}

// Reserve gives the path at which to write a parcel.
func (p *Parcels) Reserve(name string) (id, path string) {
	id = rand.Text()
	path = filepath.Join(p.dir, id, name)
	p.hold(id, path)
	return id, path
}

// Offer makes a parcel of a file that stays where it is.
func (p *Parcels) Offer(path string) (id string) {
	id = rand.Text()
	p.hold(id, path)
	return id
}

func (p *Parcels) hold(id, path string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.held[id] = parcel{path: path, expiry: time.AfterFunc(parcelLife, func() { p.Drop(id) })}
}

// Receive keeps a file for an upload, under the name that the page will see.
func (p *Parcels) Receive(name string, content io.Reader) (id string, err error) {
	if !filepath.IsLocal(name) || name != filepath.Base(name) || name == "." {
		return "", protocol.Errorf(protocol.ErrInvalidArgs, "%.100q is no file name on the browser's machine", name)
	}
	id, path := p.Reserve(name)
	size, err := writeLimited(path, content)
	if err == nil {
		err = p.count(id, size)
	}
	if err != nil {
		p.Drop(id)
	}
	return id, err
}

func writeLimited(path string, content io.Reader) (int64, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return 0, unsaved(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return 0, unusable(filepath.Base(path), err)
	}
	size, err := io.Copy(file, io.LimitReader(content, protocol.MaxUploadBytes+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return 0, unsaved(err)
	}
	if size > protocol.MaxUploadBytes {
		return 0, protocol.UploadTooLarge()
	}
	return size, nil
}

func (p *Parcels) count(id string, size int64) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	total := size
	for _, waiting := range p.held {
		total += waiting.received
	}
	if total > maxReceivedBytes {
		return protocol.Errorf(protocol.ErrBusy, "files that wait for an upload would pass %d MiB", maxReceivedBytes>>20).
			WithHint("send fewer at a time")
	}
	counted := p.held[id]
	counted.received = size
	p.held[id] = counted
	return nil
}

// Path is where a parcel is, or "".
func (p *Parcels) Path(id string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.held[id].path
}

// Drop forgets a parcel, and removes its file unless that was only offered.
func (p *Parcels) Drop(id string) {
	p.mu.Lock()
	dropped, found := p.held[id]
	delete(p.held, id)
	p.mu.Unlock()
	if found {
		dropped.expiry.Stop()
		os.RemoveAll(filepath.Join(p.dir, id))
	}
}
