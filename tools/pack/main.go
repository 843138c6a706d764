// Command pack writes the files of a release. The rules in release/rules.bzl run it.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/tools/archive"
)

const stem = "omw-" + protocol.Version + "-"

var (
	out        = flag.String("out", "", "the folder to write into")
	binary     = flag.String("binary", "", "the omw binary, or the script that starts it")
	platform   = flag.String("platform", "", "its GOOS-GOARCH")
	extensions = flag.String("extensions", "", "the folder that holds chrome/ and firefox/")
	goRecord   = flag.String("go", "", "a file that holds the path and the version of Go")
	license    = flag.String("license", "", "omw's licence")
	modules    = flag.String("modules", "", "a vendor folder's modules.txt, with _licenses/ beside it")
	root       = flag.String("root", "", "the folder that the sources' names start from")
	readme     = flag.String("readme", "", "the package's README")
	sdk        = flag.String("sdk", "", "the JavaScript SDK's tarball")
)

var commands = map[string]func(args []string) error{
	"binary":     packBinary,
	"extensions": packExtensions,
	"source":     packSource,
	"npm":        packCommand,
	"folder":     packFolder,
}

func main() {
	err := errors.New("usage: pack binary|extensions|source|npm|folder -out FOLDER [FLAG...] [ARGUMENT...]")
	if len(os.Args) > 1 && commands[os.Args[1]] != nil {
		flag.CommandLine.Parse(os.Args[2:])
		err = commands[os.Args[1]](flag.Args())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "pack:", err)
		os.Exit(1)
	}
}

func packSource(paths []string) error {
	files := archive.Files{}
	for _, path := range paths {
		if err := add(files, strings.TrimPrefix(path, *root+"/"), path); err != nil {
			return err
		}
	}
	instructions, readErr := os.ReadFile(*readme)
	version, versionErr := goVersion()
	if err := errors.Join(readErr, versionErr); err != nil {
		return err
	}
	files["README.md"] = archive.File{Data: bytes.ReplaceAll(instructions, []byte("{{go}}"), []byte(version))}
	return write("source.zip", files.Under(stem+"source").WriteZip)
}

func packFolder(parts []string) error {
	files := archive.Files{}
	for _, part := range parts {
		some, err := readFolder(part)
		if err != nil {
			return err
		}
		maps.Copy(files, some)
	}
	if *sdk != "" {
		if err := add(files, "omw-sdk-"+protocol.Version+".tgz", *sdk); err != nil {
			return err
		}
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(files)) {
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name].Data), name)
		if err := os.WriteFile(filepath.Join(*out, name), files[name].Data, 0o644); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(*out, "SHA256SUMS"), sums, 0o644)
}

func goVersion() (string, error) {
	record, err := os.ReadFile(*goRecord)
	_, version, _ := strings.Cut(string(record), "\n")
	return strings.TrimSpace(version), err
}

func add(files archive.Files, name, path string) error {
	data, err := os.ReadFile(path)
	files[name] = archive.File{Data: data}
	return err
}

func readFolder(folder string) (archive.Files, error) {
	files := archive.Files{}
	return files, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return add(files, name, filepath.Join(folder, name))
	})
}

// write creates the release file whose name ends in suffix.
func write(suffix string, format func(io.Writer) error) error {
	file, err := os.Create(filepath.Join(*out, stem+suffix))
	if err != nil {
		return err
	}
	return errors.Join(format(file), file.Close())
}
