// Package native makes omw a native messaging host, which pairs the extension with no typing.
package native

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

const (
	// Command is the hidden omw command that the registered script runs.
	Command  = "native-host"
	hostName = "app.oh_my_webbridge"
)

// Extension gives the files of a browser family's extension.
type Extension func(browser string) (fs.FS, error)

// identity is how a browser names the extension to a host: Chrome by origin, Firefox by add-on id.
func (files Extension) identity(family protocol.Family) (string, error) {
	folder, err := files(string(family))
	if err != nil {
		return "", err
	}
	text, err := fs.ReadFile(folder, "manifest.json")
	if err != nil {
		return "", err
	}
	var manifest struct {
		Key      []byte
		Settings struct{ Gecko struct{ ID string } } `json:"browser_specific_settings"`
	}
	switch err := json.Unmarshal(text, &manifest); {
	case err != nil:
		return "", err
	case family == protocol.Firefox && manifest.Settings.Gecko.ID != "":
		return manifest.Settings.Gecko.ID, nil
	case family == protocol.Chrome && len(manifest.Key) > 0:
		return chromeOrigin(manifest.Key), nil
	}
	return "", fmt.Errorf("the %s extension has no fixed id", family.Title())
}

// chromeOrigin spells the first half of the key's hash in the digits a to p.
func chromeOrigin(key []byte) string {
	hash := sha256.Sum256(key)
	var id []byte
	for _, b := range hash[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	return "chrome-extension://" + string(id) + "/"
}

// admit checks the arguments that a browser gave. Chrome gives the caller's origin, and on Windows
// a window handle. Firefox gives the path of the host's manifest, then the caller's id.
func (files Extension) admit(args []string) error {
	var family protocol.Family
	var caller string
	switch {
	case len(args) > 0 && strings.HasPrefix(args[0], "chrome-extension://"):
		family, caller = protocol.Chrome, args[0]
	case len(args) == 2:
		family, caller = protocol.Firefox, args[1]
	default:
		return errors.New("only a browser runs this command; see omw help setup")
	}
	ours, err := files.identity(family)
	if err == nil && caller != ours {
		return fmt.Errorf("%q is not the %s extension", caller, protocol.Name)
	}
	return err
}

// Pairing is what the extension needs to connect. It has no port if that is the usual one.
type Pairing struct {
	Token string `json:"token"`
	Port  int    `json:"port,omitempty"`
}

// Answer replies to one request of omw's own extension with what pair returns.
func Answer(files Extension, args []string, in io.Reader, out io.Writer, pair func() (Pairing, error)) error {
	if err := files.admit(args); err != nil {
		return err
	}
	var request struct {
		Type string `json:"type"`
	}
	if err := readFrame(in, &request); err != nil {
		return fmt.Errorf("cannot read the extension's message: %w", err)
	}
	if request.Type != "pair" {
		return fmt.Errorf("unknown message type %q", request.Type)
	}
	pairing, err := pair()
	if pairing.Token == "" {
		return err
	}
	// With the token, the extension connects as soon as a daemon that failed to start has been mended.
	return errors.Join(writeFrame(out, pairing), err)
}
