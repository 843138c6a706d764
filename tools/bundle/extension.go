package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/omw-dev/omw/tools/notices"
)

// tree is an unpacked extension: file contents by slash-separated name.
type tree map[string][]byte

// extension builds the manifest, NAME.js for each entry/NAME.ts of the browser, ui and consent, the notices
// of the npm packages in them, and a copy of static/.
func (s sources) extension(browser, version string) (tree, error) {
	root := os.DirFS(s.dir)
	manifest, err := buildManifest(root, browser, version)
	if err != nil {
		return nil, err
	}
	files := tree{"manifest.json": manifest}
	credits := notices.Notices{}
	for _, dir := range []string{browser, "ui", "consent"} {
		entries, err := fs.Glob(root, dir+"/entry/*.ts")
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if strings.HasSuffix(entry, ".test.ts") || strings.HasSuffix(entry, ".d.ts") {
				continue
			}
			script, err := s.browserScript(entry, credits)
			if err != nil {
				return nil, err
			}
			if err := files.add(strings.TrimSuffix(path.Base(entry), ".ts")+".js", entry, script); err != nil {
				return nil, err
			}
		}
	}
	files[notices.File] = credits.Text()
	return files, files.addStatic(root)
}

func (t tree) addStatic(root fs.FS) error {
	return fs.WalkDir(root, "static", func(name string, entry fs.DirEntry, err error) error {
		if name == "static" && errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil || entry.IsDir() {
			return err
		}
		contents, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		return t.add(strings.TrimPrefix(name, "static/"), name, contents)
	})
}

func (t tree) add(name, source string, contents []byte) error {
	if _, taken := t[name]; taken {
		return fmt.Errorf("%s and another source both become %s", source, name)
	}
	t[name] = contents
	return nil
}

// replace makes dir hold exactly these files, so the bundle of a deleted entry point does not linger.
func (t tree) replace(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, contents := range t {
		file := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(file, contents, 0o644); err != nil {
			return err
		}
	}
	return nil
}
