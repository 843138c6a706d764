package files

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/omw-dev/omw/protocol"
)

// Artifact is a new file that is being written. It is removed unless Keep succeeds.
type Artifact struct {
	path string
	file *os.File
	size atomic.Int64
	kept bool
}

// NewPath makes up a path under artifacts/.
func (s *Store) NewPath(extension string) string {
	name := time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6]) + "." + extension
	return filepath.Join(s.home.Artifacts(), name)
}

// CheckNew refuses a path that Create would refuse, without creating anything.
func (s *Store) CheckNew(path string) error {
	resolved, err := s.Resolve(path)
	if err != nil {
		return err
	}
	if _, err := os.Lstat(resolved); err == nil {
		return protocol.FileExists(path)
	}
	return nil
}

// Create reserves a path, making its folders. The caller must call Close.
func (s *Store) Create(path string) (*Artifact, error) {
	resolved, err := s.Resolve(path)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(resolved), 0o700); err != nil {
		return nil, unusable(path, err)
	}
	file, err := os.OpenFile(resolved, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, protocol.FileExists(path)
	}
	if err != nil {
		return nil, unusable(path, err)
	}
	return &Artifact{path: filepath.Clean(path), file: file}, nil
}

func unsaved(err error) error {
	return protocol.Errorf(protocol.ErrInternal, "cannot save the file: %v", err).WithHint("check that the disk has room, or give a path on another")
}

// Write appends to the file. It may be called during or after Close, and then fails.
func (a *Artifact) Write(data []byte) (int, error) {
	written, err := a.file.Write(data)
	a.size.Add(int64(written))
	if err != nil {
		return written, unsaved(err)
	}
	return written, nil
}

// Keep completes the file.
func (a *Artifact) Keep() (protocol.SavedFile, error) {
	if a.size.Load() == 0 {
		return protocol.SavedFile{}, protocol.Errorf(protocol.ErrBrowserError, "the browser sent an empty file")
	}
	if err := a.file.Close(); err != nil {
		return protocol.SavedFile{}, unsaved(err)
	}
	a.kept = true
	return protocol.SavedFile{Path: a.path, SizeBytes: a.size.Load()}, nil
}

// Close removes a file that was not kept.
func (a *Artifact) Close() {
	if !a.kept {
		a.file.Close()
		os.Remove(a.file.Name())
	}
}
