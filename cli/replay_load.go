package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/omw-dev/omw/cli/paths"
	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/protocol/recording"
)

// loadSteps refuses whatever can be known to fail, so that a bad file does not run halfway.
func loadSteps(path string, settings []string, browser string, dir home.Dir) ([]recording.Bound, error) {
	source := os.Stdin
	if path != "-" {
		var err error
		if source, err = os.Open(path); err != nil {
			return nil, errors.Unwrap(err)
		}
		defer source.Close()
	}
	file, err := io.ReadAll(io.LimitReader(source, recording.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	parsed, err := recording.Parse(file)
	if err != nil {
		return nil, err
	}
	values, err := placeholderValues(parsed.Placeholders(), settings)
	if err != nil {
		return nil, err
	}
	steps, err := parsed.Bind(values)
	if err != nil {
		return nil, err
	}
	family := protocol.Chrome
	if name, err := protocol.ParseBrowserName(browser); err == nil {
		family = name.Family()
	}
	produced := map[string]bool{}
	for i, step := range steps {
		call := step.Call
		if err := cmp.Or(call.SupportedBy(family), paths.Rewrite(call, paths.Absolute(dir)), checkFiles(call, produced)); err != nil {
			return nil, protocol.AtStep(err, i, call.Action.Name)
		}
	}
	return steps, nil
}

// checkFiles looks at what a step reads or writes. Produced holds the paths that earlier steps will write.
func checkFiles(call protocol.Call, produced map[string]bool) error {
	if path := call.Args.String("path"); path != "" {
		if _, err := os.Lstat(path); err == nil || produced[path] {
			return protocol.Errorf(protocol.ErrFileExists, "%s would be overwritten", path)
		}
		// A film is written at its stop, which may name the path again.
		produced[path] = call.Action.Name != "record" || call.Args.String("cmd") != "start"
	}
	isProduced := func(path string) bool {
		_, named := produced[path]
		return named
	}
	for _, path := range call.Args.Strings("files") {
		if _, err := os.Stat(path); err != nil && !isProduced(path) {
			return protocol.Errorf(protocol.ErrInvalidArgs, "%v", err)
		}
	}
	return nil
}

func placeholderValues(names, settings []string) (map[string]string, error) {
	values := map[string]string{}
	for _, name := range names {
		if value, ok := os.LookupEnv("OMW_SET_" + strings.ToUpper(name)); ok {
			values[name] = value
		}
	}
	for _, setting := range settings {
		typed, value, ok := strings.Cut(setting, "=")
		name := recording.Name(strings.Trim(strings.TrimSpace(typed), "{}"))
		if !ok {
			return nil, errors.New("--set takes NAME=VALUE")
		}
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("it has no placeholder %.60q; it has %s", name, cmp.Or(strings.Join(names, ", "), "none"))
		}
		values[name] = value
	}
	for name, value := range values {
		if !utf8.ValidString(value) {
			return nil, fmt.Errorf("the value of %s is not valid UTF-8", name)
		}
	}
	return values, nil
}
