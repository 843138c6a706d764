package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"

	"github.com/omw-dev/omw/tools/archive"
)

// refusedKeys are what each store does not take: the key that fixes an unpacked extension's id,
// and the one optional permission, userScripts, which Mozilla keeps for user script managers.
var refusedKeys = map[string]string{"chrome": "key", "firefox": "optional_permissions"}

func packExtensions([]string) error {
	for browser, storeSuffix := range map[string]string{"chrome": ".zip", "firefox": "-unsigned.xpi"} {
		files, err := readFolder(filepath.Join(*extensions, browser))
		if err != nil {
			return err
		}
		name := browser + "-mv3"
		if err := write(name+".tar.zst", files.Under(stem+name).WriteTarZst); err != nil {
			return err
		}
		if err := errors.Join(dropKey(files, refusedKeys[browser]), write(name+storeSuffix, files.WriteZip)); err != nil {
			return err
		}
	}
	return nil
}

func dropKey(files archive.Files, key string) error {
	var manifest map[string]json.RawMessage
	if err := json.Unmarshal(files["manifest.json"].Data, &manifest); err != nil {
		return err
	}
	delete(manifest, key)
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(manifest)
	files["manifest.json"] = archive.File{Data: text.Bytes()}
	return err
}
