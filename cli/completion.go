package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/protocol"
)

// completeCommand is what the scripts run, so they stay right when omw is upgraded.
const completeCommand = "__complete"

// choicesKey annotates a flag with its valid values.
const choicesKey = "choices"

func (App) completion(*pflag.FlagSet) runner {
	return func(_ context.Context, args []string) error {
		switch strings.ToLower(strings.Join(args, " ")) {
		case "bash":
			return say(`_omw() { COMPREPLY=($(omw __complete "${COMP_WORDS[@]:1:COMP_CWORD}")); }`, `complete -o default -F _omw omw`)
		case "zsh":
			return say(`_omw() { compadd -- ${(f)"$(omw __complete "${(@)words[2,CURRENT]}")"} || _files }`, `compdef _omw omw`)
		case "fish":
			return say(`complete -c omw -a '(omw __complete (commandline -opc)[2..] (commandline -ct))'`)
		}
		return errUsage
	}
}

// complete prints the candidates for the last word.
func (app App) complete(words []string) error {
	if len(words) == 0 {
		return nil
	}
	before, last := words[:len(words)-1], words[len(words)-1]
	matches := slices.DeleteFunc(app.candidates(before, last), func(word string) bool { return !strings.HasPrefix(word, last) })
	if len(matches) == 0 {
		return nil
	}
	return say(matches...)
}

func (app App) candidates(before []string, last string) []string {
	switch strings.Join(before, " ") {
	case "", "help":
		return commandNames()
	case "browser start", "browser stop":
		return families()
	}
	chosen, err := findCommand(before[0])
	if err != nil {
		return nil
	}
	flags, _ := app.prepare(chosen)
	if strings.HasPrefix(last, "-") {
		return flagNames(flags)
	}
	if len(before) == 1 {
		return slices.Clone(chosen.words)
	}
	if name, isFlag := strings.CutPrefix(before[len(before)-1], "--"); isFlag && flags.Lookup(name) != nil {
		return slices.Clone(flags.Lookup(name).Annotations[choicesKey])
	}
	return nil
}

func families() []string { return []string{string(protocol.Chrome), string(protocol.Firefox)} }
