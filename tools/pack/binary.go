package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/omw-dev/omw/tools/archive"
	"github.com/omw-dev/omw/tools/notices"
)

// packBinary takes the import paths of the outside packages that are linked into the binary.
func packBinary(linked []string) error {
	program, programErr := os.ReadFile(*binary)
	credits, creditsErr := binaryNotices(linked)
	files := archive.Files{notices.File: {Data: credits}}
	if err := errors.Join(programErr, creditsErr, add(files, "LICENSE", *license)); err != nil {
		return err
	}
	if strings.HasPrefix(*platform, "windows-") {
		files["omw.exe"] = archive.File{Data: program, Executable: true}
		return errors.Join(write(*platform+".zip", files.Under(stem+*platform).WriteZip), packForNpm(files))
	}
	files["omw"] = archive.File{Data: program, Executable: true}
	return errors.Join(write(*platform+".tar.zst", files.Under(stem+*platform).WriteTarZst), packForNpm(files))
}

func binaryNotices(linked []string) ([]byte, error) {
	credits, err := moduleNotices(*modules, linked)
	if err != nil {
		return nil, err
	}
	version, err := goVersion()
	if err != nil {
		return nil, err
	}
	runtime := filepath.Join(filepath.Dir(*modules), "_licenses", "std")
	if err := credits.Add("Go "+version+", its runtime and standard library", "https://go.dev/dl/", runtime); err != nil {
		return nil, err
	}
	var embedded [][]byte
	for _, browser := range []string{"chrome", "firefox"} {
		text, err := os.ReadFile(filepath.Join(*extensions, browser, notices.File))
		if err != nil {
			return nil, err
		}
		embedded = append(embedded, text)
	}
	// The two extensions need only one copy while they bundle the same packages.
	embedded = slices.CompactFunc(embedded, slices.Equal)
	return append(credits.Text(), slices.Concat(embedded...)...), nil
}

// moduleNotices credits the module of each package, with every licence from the package's folder up to the module's.
func moduleNotices(modulesTxt string, packages []string) (notices.Notices, error) {
	listing, err := os.ReadFile(modulesTxt)
	if err != nil {
		return nil, err
	}
	type module struct{ path, version string }
	moduleOf := map[string]module{}
	var current module
	for line := range strings.Lines(string(listing)) {
		if words := strings.Fields(line); len(words) > 2 && words[0] == "#" {
			current = module{words[1], words[2]}
		} else if len(words) == 1 {
			moduleOf[words[0]] = current
		}
	}
	folders := map[module][]string{}
	for _, name := range packages {
		owner, found := moduleOf[name]
		if !found {
			return nil, fmt.Errorf("%s is linked, but is in no module of %s", name, modulesTxt)
		}
		for ; strings.HasPrefix(name, owner.path); name = path.Dir(name) {
			folders[owner] = append(folders[owner], filepath.Join(filepath.Dir(modulesTxt), "_licenses", name))
		}
	}
	credits := notices.Notices{}
	for owner, some := range folders {
		slices.Sort(some)
		source := "https://pkg.go.dev/" + owner.path + "@" + owner.version
		err = errors.Join(err, credits.Add(owner.path+" "+owner.version, source, slices.Compact(some)...))
	}
	return credits, err
}
