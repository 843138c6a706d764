package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"

	"github.com/omw-dev/omw/protocol/home"
)

// What every format decodes to. Other programs' settings have no schema here.
type (
	object = map[string]any
	list   = []any
)

// format edits text in place, since encoding a whole file again would lose its comments and layout.
type format interface {
	decode(text string) (object, error)
	// insert puts value under keys, or appends it to the list there. The caller checks the outcome.
	insert(text string, keys []string, value any) string
	// extensions are the texts that might have value under keys, in an object or list that is there.
	extensions(text string, keys []string, value any) []string
}

type outcome string

const (
	added   outcome = "added %s to %s"
	updated outcome = "pointed %s in %s at this omw"
	present outcome = "%s is already in %s"
)

const byteOrderMark = "\uFEFF"

var errLayout = errors.New("its layout allows no safe edit")

// configFile is another program's file. An edit is saved only if the new text decodes to the old data plus that edit.
type configFile struct {
	path       string
	format     format
	mark, text string
	data       object
	edited     bool
}

func (f *configFile) read() error {
	content, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	f.text = strings.TrimPrefix(string(content), byteOrderMark)
	f.mark = string(content[:len(content)-len(f.text)])
	if f.data, err = f.format.decode(f.text); err != nil {
		return fmt.Errorf("it does not parse: %w", err)
	}
	if f.data == nil {
		f.data = object{}
	}
	return nil
}

func (f *configFile) report(what string, did outcome, keys []string, value any, err error) (string, error) {
	if err != nil {
		return "", fmt.Errorf("%s is not in %s: %w\nAdd this yourself:\n\n%s", what, f.path, err, f.format.insert("", keys, value))
	}
	return fmt.Sprintf(string(did), what, f.path), nil
}

// add takes a section and a key in it.
func (f *configFile) add(keys []string, value any) error {
	edited := f.format.insert(f.text, keys, value)
	if f.data[keys[0]] == nil {
		f.data[keys[0]] = object{}
	}
	section, isObject := f.data[keys[0]].(object)
	if !isObject {
		return fmt.Errorf("its %s is not a table of names", keys[0])
	}
	if old, isList := section[keys[1]].(list); isList {
		more, _ := value.(list)
		value = slices.Concat(old, more)
	} else if section[keys[1]] != nil {
		return errLayout
	}
	section[keys[1]] = value
	return f.adopt(edited)
}

// extend puts a value deep in an entry that is there, or appends it to the list in that place.
func (f *configFile) extend(keys []string, value any) error {
	parent, depth := f.data, 0
	for ; depth < len(keys)-1 && parent[keys[depth]] != nil; depth++ {
		if parent, _ = parent[keys[depth]].(object); parent == nil {
			return errLayout
		}
	}
	keys, value = keys[:depth+1], nest(keys[depth+1:], value)
	texts := f.format.extensions(f.text, keys, value)
	if old, isList := parent[keys[depth]].(list); isList {
		more, _ := value.(list)
		value = slices.Concat(more, old)
	}
	parent[keys[depth]] = value
	return f.adopt(texts...)
}

// rewrite gives an object of a JSON file new values for some keys, and spells the whole object anew.
func (f *configFile) rewrite(target, fields object) error {
	old := maps.Clone(target)
	if maps.Copy(target, fields); reflect.DeepEqual(old, target) {
		return nil
	}
	return f.adopt(respellings(f.text, old, target)...)
}

// adopt takes the first text that decodes to the data as it now is.
func (f *configFile) adopt(texts ...string) error {
	index := slices.IndexFunc(texts, f.matches)
	if index < 0 {
		return errLayout
	}
	f.text, f.edited = texts[index], true
	return nil
}

// save writes the edits, unless one of them failed.
func (f *configFile) save(editErr error) (outcome, error) {
	if editErr != nil || !f.edited {
		return present, editErr
	}
	return updated, f.write(f.text)
}

// insertions puts piece after each match of a pattern.
func insertions(text, pattern string, piece func(end int) string) (texts []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringIndex(text, -1) {
		texts = append(texts, text[:match[1]]+withLineEnds(text, piece(match[1]))+text[match[1]:])
	}
	return texts
}

// replace changes one string of parent, which is part of f.data, by trying each place and way that it may be written.
func (f *configFile) replace(parent object, key, value string) error {
	old, _ := parent[key].(string)
	if old == value {
		return nil
	}
	parent[key] = value
	for _, written := range []string{inline(old), "'" + old + "'", old} {
		for at := range f.text {
			if rest, ok := strings.CutPrefix(f.text[at:], written); ok && f.matches(f.text[:at]+inline(value)+rest) {
				return f.adopt(f.text[:at] + inline(value) + rest)
			}
		}
	}
	return errLayout
}

func (f *configFile) matches(text string) bool {
	data, err := f.format.decode(text)
	return err == nil && reflect.DeepEqual(data, f.data)
}

// write replaces the file, or what it links to, in one step and with its mode.
func (f *configFile) write(text string) error {
	path, mode := f.path, fs.FileMode(0o600)
	if _, err := os.Lstat(path); err == nil {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return fmt.Errorf("it is a broken link: %w", err)
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return errors.New("it is read-only")
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(f.mark + text)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return home.Rename(file.Name(), path)
}

func lookUp(value any, keys ...string) any {
	for _, key := range keys {
		parent, _ := value.(object)
		value = parent[key]
	}
	return value
}

// inline writes JSON. Its strings and lists are TOML too, and all of it is YAML.
func inline(value any) string {
	text, _ := protocol.Marshal(value)
	return string(text)
}

// withLineEnds gives new lines the ending that text uses.
func withLineEnds(text, lines string) string {
	if strings.Contains(text, "\r\n") {
		return strings.ReplaceAll(lines, "\n", "\r\n")
	}
	return lines
}

func appendLines(text, lines string) string {
	if text != "" && !strings.HasSuffix(text, "\n") {
		lines = "\n" + lines
	}
	return text + withLineEnds(text, lines)
}
