package files

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

func TestBytesInFlightAreLimited(t *testing.T) {
	store, path := NewStore(home.Dir(t.TempDir())), filepath.Join(t.TempDir(), "largest")
	if err := os.WriteFile(path, make([]byte, protocol.MaxUploadBytes), 0o600); err != nil {
		t.Fatal(err)
	}
	var release func()
	for range MaxInFlightBytes / protocol.MaxUploadBytes {
		var err error
		if _, release, err = store.PrepareUploads([]string{path}); err != nil {
			t.Fatal(err)
		}
	}
	if _, _, err := store.PrepareUploads([]string{path}); !errors.Is(err, protocol.ErrBusy) {
		t.Fatalf("past the limit: got %v, want busy", err)
	}
	release()
	if _, _, err := store.PrepareUploads([]string{path}); err != nil {
		t.Fatalf("after a release: %v", err)
	}
}
