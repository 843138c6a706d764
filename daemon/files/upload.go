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

// ReadUploads reads the files of one command. Call release when the command has ended.
func (s *Store) ReadUploads(paths []string) (uploads []protocol.UploadFile, release func(), err error) {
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
		data, err := readExactly(sources[i], sizes[i])
		if err != nil {
			release()
			return nil, nil, unusable(path, err)
		}
		// A browser's File has a bare media type, with no charset.
		mediaType, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(path)), ";")
		uploads = append(uploads, protocol.UploadFile{
			Name: filepath.Base(path), Type: cmp.Or(mediaType, "application/octet-stream"), Data: data,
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

func readExactly(path string, size int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, size+1))
	if err == nil && int64(len(data)) != size {
		err = errors.New("its size changed while it was read")
	}
	return data, err
}
