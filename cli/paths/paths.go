// Package paths settles the local files that an action names, before it is sent.
package paths

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/omw-dev/omw/daemon/files"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

// Rewrite replaces each path among a call's arguments, and those of its steps.
func Rewrite(call protocol.Call, replace func(string) (string, error)) (err error) {
	for _, field := range call.Action.Args().Fields {
		if !field.Path {
			continue
		}
		switch value := call.Args[field.Name].(type) {
		case string:
			call.Args[field.Name], err = replace(value)
		case []any:
			for i := 0; i < len(value) && err == nil; i++ {
				value[i], err = replace(value[i].(string))
			}
		}
		if err != nil {
			return fmt.Errorf("%s: %w", field.Name, err)
		}
	}
	for i, step := range call.Steps {
		if err := Rewrite(step, replace); err != nil {
			return protocol.AtStep(err, i, step.Action.Name)
		}
	}
	return nil
}

// Absolute settles a path of the command line. A daemon on another machine cannot guard this one's configuration directory.
func Absolute(dir home.Dir) func(string) (string, error) {
	return func(path string) (string, error) {
		absolute, err := filepath.Abs(path)
		if err == nil && home.GivenToken() != "" {
			_, err = files.NewStore(dir).Resolve(absolute)
		}
		return absolute, err
	}
}

// Roots are the folders in which an agent may read and write.
type Roots struct {
	store   *files.Store
	folders []string
	// named is true if the person chose the folders.
	named bool
}

// NewRoots admits the named folders, or else the working directory unless it holds the home directory.
// It always admits artifacts/.
func NewRoots(dir home.Dir, named []string) (*Roots, error) {
	roots := &Roots{store: files.NewStore(dir), named: len(named) > 0}
	for _, name := range named {
		folder, err := realFolder(name)
		if err != nil {
			return nil, fmt.Errorf("--root %q: %w", name, err)
		}
		roots.folders = append(roots.folders, folder)
	}
	if len(named) == 0 {
		roots.folders = projects(".")
	}
	artifacts, err := roots.store.Resolve(dir.Artifacts())
	roots.folders = append(roots.folders, artifacts)
	return roots, err
}

// WithWorkspace puts a client's workspace folders first, unless the person has named the folders.
func (r *Roots) WithWorkspace(folders []string) *Roots {
	if r.named {
		return r
	}
	return &Roots{store: r.store, folders: append(projects(folders...), r.folders...)}
}

// projects keeps the folders that exist and do not hold the home directory.
func projects(names ...string) (folders []string) {
	person, _ := realFolder("~")
	for _, name := range names {
		if folder, err := realFolder(name); err == nil && folder != filepath.Dir(folder) && !within(folder, person) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// Confine resolves a path, relative to the first root, and refuses it unless it is in a root.
func (r *Roots) Confine(path string) (string, error) {
	absolute, err := expandHome(path)
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(absolute) {
		absolute = filepath.Join(r.folders[0], absolute)
	}
	resolved, err := r.store.Resolve(absolute)
	if err == nil && !slices.ContainsFunc(r.folders, func(folder string) bool { return within(folder, resolved) }) {
		return "", protocol.Errorf(protocol.ErrPathRefused, "%q is outside the folders that omw mcp may use", path).
			WithHint("use a path in %s, or ask the person to add a --root", strings.Join(r.folders, " or "))
	}
	return resolved, err
}

// expandHome does what no shell has done for a path in a client's configuration.
func expandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	person, err := os.UserHomeDir()
	return filepath.Join(person, path[1:]), err
}

func realFolder(name string) (string, error) {
	path, err := expandHome(name)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%q is not a folder", path)
	}
	if path, err = filepath.Abs(path); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func within(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
