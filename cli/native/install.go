package native

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

type hostManifest struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Path        string   `json:"path"`
	Type        string   `json:"type"`
	Origins     []string `json:"allowed_origins,omitempty"`
	Extensions  []string `json:"allowed_extensions,omitempty"`
}

// Register tells every supported browser, installed or not, to run executable with dir as its configuration.
// The port is empty if it is the usual one.
func Register(files Extension, dir home.Dir, executable, port string) error {
	origin, chromeErr := files.identity(protocol.Chrome)
	addOn, firefoxErr := files.identity(protocol.Firefox)
	userHome, homeErr := os.UserHomeDir()
	config, configErr := os.UserConfigDir()
	if err := errors.Join(chromeErr, firefoxErr, homeErr, configErr, dir.Make()); err != nil {
		return err
	}
	script := dir.Path("native", scriptName)
	err := replace(script, func(fresh string) error {
		return os.WriteFile(fresh, []byte(hostScript(executable, string(dir), port)), 0o700)
	})
	if err != nil {
		return err
	}
	for _, where := range places(runtime.GOOS, userHome, config) {
		manifest := hostManifest{Name: hostName, Description: "Pairs the " + protocol.Name + " extension", Path: script, Type: "stdio"}
		if where.family == protocol.Firefox {
			manifest.Extensions = []string{addOn}
		} else {
			manifest.Origins = []string{origin}
		}
		err = errors.Join(err, where.register(manifest))
	}
	return err
}

// Unpack writes a family's extension in place of any older copy, and returns its folder.
func Unpack(files Extension, dir home.Dir, family protocol.Family) (string, error) {
	source, err := files(string(family))
	if err := errors.Join(err, dir.Make()); err != nil {
		return "", err
	}
	folder := dir.Path("extensions", string(family))
	return folder, replace(folder, func(fresh string) error { return os.CopyFS(fresh, source) })
}

// PackAddOn writes the Firefox extension as one file, which is all that a snap's file chooser hands over.
func PackAddOn(files Extension, dir home.Dir) (string, error) {
	source, err := files(string(protocol.Firefox))
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	if err := errors.Join(archive.AddFS(source), archive.Close()); err != nil {
		return "", err
	}
	path := dir.Path("extensions", "firefox.xpi")
	return path, replace(path, func(fresh string) error { return os.WriteFile(fresh, packed.Bytes(), 0o600) })
}

// replace has write make a file or folder beside path and then swaps it in, so that a failure leaves the old one whole.
func replace(path string, write func(fresh string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".staging")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	fresh, old := filepath.Join(staging, "fresh"), filepath.Join(staging, "old")
	if err := write(fresh); err != nil {
		return err
	}
	if err := home.Rename(path, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err = home.Rename(fresh, path); err != nil {
		home.Rename(old, path)
	}
	return err
}
