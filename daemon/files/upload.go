package files

import (
	"cmp"
	"errors"
	"io"
	"mime"
	"os"
	"path/filepath"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// MaxInFlightBytes limits the bytes that the daemon carries to browsers at once.
const MaxInFlightBytes = 64 << 20

// Upload is a file on its way to a browser. It is read only as it is sent, so the daemon never holds it.
type Upload struct {
	Name, Type   string
	path, source string
	size         int64
}

// PrepareUploads checks the files of one command. Call release when the command has ended.
func (s *Store) PrepareUploads(paths []string) (uploads []Upload, release func(), err error) {
	sources, sizes, total := make([]string, len(paths)), make([]int64, len(paths)), int64(0)
	for i, path := range paths {
		if sources[i], sizes[i], err = s.measure(path); err != nil {
			return nil, nil, err
		}
		if total += sizes[i]; total > protocol.MaxUploadBytes {
			return nil, nil, protocol.UploadTooLarge()
		}
	}
	if !s.reserve(total) {
		return nil, nil, protocol.Errorf(protocol.ErrBusy, "uploads in flight would pass %d MiB", MaxInFlightBytes>>20).
			WithHint("send it again when another upload has ended")
	}
	release = func() { s.reserve(-total) }
	for i, path := range paths {
		// A browser's File has a bare media type, with no charset.
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		uploads = append(uploads, Upload{
			Name: filepath.Base(path), Type: cmp.Or(mediaType, "application/octet-stream"), path: path, source: sources[i], size: sizes[i],
		})
	}
	return uploads, release, nil
}

func (s *Store) measure(path string) (resolved string, size int64, err error) {
	if resolved, err = s.Resolve(path); err != nil {
		return "", 0, err
	}
	info, err := os.Stat(resolved)
	if err != nil {
		return "", 0, unusable(path, err)
	}
	if !info.Mode().IsRegular() {
		return "", 0, unusable(path, errors.New("not a regular file"))
	}
	return resolved, info.Size(), nil
}

func (s *Store) reserve(bytes int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uploading+bytes > MaxInFlightBytes {
		return false
	}
	s.uploading += bytes
	return true
}

// CopyTo writes the whole file, or fails.
func (u Upload) CopyTo(to io.Writer) error {
	file, err := os.Open(u.source)
	if err != nil {
		return unusable(u.path, err)
	}
	defer file.Close()
	size, err := io.Copy(to, io.LimitReader(file, u.size+1))
	if err == nil && size != u.size {
		err = errors.New("its size changed while it was read")
	}
	if err != nil {
		return unusable(u.path, err)
	}
	return nil
}
