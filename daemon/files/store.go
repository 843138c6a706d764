// Package files reads and writes the files of actions, keeping them away from the daemon's secrets.
package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

// Store does the file work of actions. It is safe for concurrent use.
type Store struct {
	home home.Dir

	mu        sync.Mutex
	uploading int64
}

// NewStore returns the store of a configuration directory.
func NewStore(dir home.Dir) *Store { return &Store{home: dir} }

// Resolve follows the symlinks of a path, which need not exist, and refuses
// the configuration directory outside artifacts/.
func (s *Store) Resolve(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", protocol.Errorf(protocol.ErrInvalidArgs, "the path %q is not absolute", path)
	}
	resolved, err := followLinks(filepath.Clean(path))
	if err != nil {
		return "", unusable(path, err)
	}
	artifacts, err := followLinks(s.home.Artifacts())
	if err != nil {
		return "", unusable(s.home.Artifacts(), err)
	}
	// Neither need exist.
	secrets, _ := os.Stat(string(s.home))
	open, _ := os.Stat(artifacts)
	for dir := resolved; ; dir = filepath.Dir(dir) {
		// By identity, since a file system may ignore letter case.
		info, _ := os.Stat(dir)
		if _, err := os.Lstat(filepath.Join(dir, home.PrivateMark)); err == nil || os.SameFile(info, secrets) {
			return "", protocol.Errorf(protocol.ErrPathRefused, "%q is inside omw's configuration directory", path).
				WithHint("use a path outside it, or inside %s", s.home.Artifacts())
		}
		if dir == artifacts || os.SameFile(info, open) || dir == filepath.Dir(dir) {
			return resolved, nil
		}
	}
}

func followLinks(path string) (string, error) {
	resolved, err := realPath(path)
	if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
		resolved, err = followLinks(parent)
		return filepath.Join(resolved, filepath.Base(path)), err
	}
	return resolved, err
}

func unusable(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return protocol.Errorf(protocol.ErrInvalidArgs, "cannot use %q: %v", path, err)
}
