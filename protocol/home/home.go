// Package home finds and reads the configuration directory that the daemon and its clients share.
package home

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/saved"
)

// Dir is the absolute path of a configuration directory.
type Dir string

// Find returns OMW_HOME if it is set, else the platform's place for configuration.
func Find() (Dir, error) {
	if dir := os.Getenv("OMW_HOME"); dir != "" {
		absolute, err := filepath.Abs(dir)
		return Dir(absolute), err
	}
	base, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("no configuration directory: %w; set OMW_HOME", err)
	}
	return Dir(filepath.Join(base, protocol.Name)), nil
}

// Path joins names to the directory.
func (d Dir) Path(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// ConfigFile is the path of config.json.
func (d Dir) ConfigFile() string { return d.Path("config.json") }

// Artifacts is the only part of the directory that actions may read or write.
func (d Dir) Artifacts() string { return d.Path("artifacts") }

// PrivateMark is a file that makes a folder elsewhere as closed to actions as the directory is.
const PrivateMark = ".omw-private"

// Config is config.json. The file is written once and never again, so fields unknown here survive.
type Config struct {
	Token   string `json:"token"`
	Address string `json:"address"`
	CDP     string `json:"cdp,omitempty"`
}

const tokenBytes = 32

// Make creates the directory, for its owner alone. One that exists keeps its permissions.
func (d Dir) Make() error {
	if info, err := os.Stat(string(d)); err == nil && info.IsDir() {
		return nil
	}
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return fmt.Errorf("cannot create the configuration directory: %w", err)
	}
	return keepPrivate(string(d), true)
}

// Load reads config.json, creating it and the directory on first use. OMW_TOKEN takes the place of its token.
func (d Dir) Load() (Config, error) {
	config, err := d.read()
	if token := GivenToken(); token != "" && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		if config.Token = strings.ToLower(token); !isToken(token) {
			return Config{}, errors.New("OMW_TOKEN must be the 64 hex characters that omw connection prints")
		}
		return config, nil
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return config, err
	}
	if err := d.Make(); err != nil {
		return Config{}, err
	}
	// Two first uses at once must agree on one token.
	lock := flock.New(d.Path("config.lock"))
	if err := lock.Lock(); err != nil {
		return Config{}, err
	}
	defer lock.Close()
	if config, err := d.read(); !errors.Is(err, fs.ErrNotExist) {
		return config, err
	}
	secret := make([]byte, tokenBytes)
	rand.Read(secret)
	config = Config{Token: hex.EncodeToString(secret), Address: protocol.Address}
	return config, WriteJSON(d.ConfigFile(), config)
}

func (d Dir) read() (Config, error) {
	var config Config
	if err := ReadJSON(d.ConfigFile(), &config); err != nil {
		return Config{}, err
	}
	config.Token, config.Address = strings.TrimSpace(config.Token), strings.TrimSpace(config.Address)
	if !isToken(config.Token) {
		return Config{}, Damaged(d.ConfigFile(), errors.New("token must be 64 hex characters"))
	}
	return config, nil
}

func isToken(text string) bool {
	secret, err := hex.DecodeString(text)
	return err == nil && len(secret) == tokenBytes
}

// Damaged reports a stored file that cannot be used.
func Damaged(path string, cause error) error {
	return fmt.Errorf("%s is damaged: %v; repair it, or move it away to start afresh", path, cause)
}

// ReadJSON decodes a stored file, which a person may have edited.
func ReadJSON(path string, value any) error {
	var data []byte
	err := whenFree(func() (err error) {
		data, err = os.ReadFile(path)
		return err
	})
	if err != nil {
		return err
	}
	if data, err = saved.JSON(data); err == nil {
		err = json.Unmarshal(data, value)
	}
	if err != nil {
		return Damaged(path, err)
	}
	return nil
}

// WriteJSON is WriteFile for a value.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return WriteFile(path, append(data, '\n'))
}

// WriteFile replaces a file in one step, for its owner alone. A failure leaves the old file whole.
func WriteFile(path string, data []byte) error {
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err = keepPrivate(file.Name(), false); err == nil {
		_, err = file.Write(data)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return Rename(file.Name(), path)
}

// Rename is os.Rename, but on Windows it waits briefly for a file that another process has open.
func Rename(from, to string) error {
	return whenFree(func() error { return os.Rename(from, to) })
}
