package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/protocol"
)

func (app App) prepare(chosen command) (*pflag.FlagSet, runner) {
	flags := pflag.NewFlagSet(chosen.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(kebab(name)) })
	return flags, chosen.setup(app, flags)
}

// commandFirst moves a command ahead of the flags that were typed before it. Only the command knows which of them take a value.
func (app App) commandFirst(args []string) []string {
	if !strings.HasPrefix(args[0], "-") {
		return args
	}
	move := func(at int) []string { return slices.Concat(args[at:at+1], args[:at], args[at+1:]) }
	for at, word := range args {
		if chosen, err := findCommand(word); err == nil {
			flags, _ := app.prepare(chosen)
			if _, lacksValue := errors.AsType[*pflag.ValueRequiredError](flags.Parse(args[:at])); !lacksValue && flags.NArg() == 0 {
				return move(at)
			}
		}
	}
	// There is no command, so the error should name the word that was meant as one.
	flags, _ := app.prepare(openCommand())
	if flags.SetInterspersed(false); flags.Parse(args) == nil && flags.NArg() > 0 {
		return move(len(args) - flags.NArg())
	}
	return args
}

func explainFlagError(chosen command, flags *pflag.FlagSet, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	switch {
	case !ok || !flags.HasFlags():
		return fmt.Errorf("%w; run omw help %s", err, chosen.name)
	case unknown.GetSpecifiedShortnames() != "":
		return fmt.Errorf("unknown flag -%s; put -- before an argument that starts with -", unknown.GetSpecifiedName())
	}
	return fmt.Errorf("%w; the nearest is %s", err, protocol.Nearest("--"+unknown.GetSpecifiedName(), flagNames(flags)))
}

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return names
}

// kebab spells pageSize, page_size and PAGE-SIZE alike.
func kebab(name string) string {
	var spelled strings.Builder
	for i, r := range name {
		if i > 0 && 'A' <= r && r <= 'Z' && 'a' <= name[i-1] && name[i-1] <= 'z' {
			spelled.WriteByte('-')
		}
		spelled.WriteRune(r)
	}
	return strings.ToLower(strings.ReplaceAll(spelled.String(), "_", "-"))
}
