package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Launch says how a harness runs omw.
type Launch struct {
	// Executable is absolute, since a harness started from a desktop has a PATH of its own.
	Executable string
	// Home and Port go into the entry, since some harnesses give a server little else. Port is empty if it is the usual one.
	Home, Port string
	// Passed names the variables that the server should have as the harness has them.
	Passed []string
}

// Install adds the MCP server, and for Claude Code the Stop hook, and says what it did.
// The error for a file that it leaves alone holds the snippet to add.
func (h Harness) Install(ctx context.Context, launch Launch) (done []string, err error) {
	note := func(what string, stepErr error) {
		if stepErr != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", h.Title, stepErr))
		} else {
			done = append(done, h.Title+": "+what)
		}
	}
	note(h.addServer(ctx, launch))
	if h.stopHook {
		note(h.addStopHook(launch))
	}
	return done, err
}

func (h Harness) entry(launch Launch) object {
	env := object{"OMW_HOME": launch.Home}
	if launch.Port != "" {
		env["OMW_PORT"] = launch.Port
	}
	entry := object{"command": launch.Executable, "args": list{"mcp"}, "env": env}
	if h.typed {
		entry["type"] = "stdio"
	}
	for _, name := range launch.Passed {
		switch {
		case h.passing == listed:
			names, _ := entry["env_vars"].(list)
			entry["env_vars"] = append(names, name)
		case h.passing == referenced, h.passing == secretsReferenced && strings.HasSuffix(name, "TOKEN"):
			env[name] = reference(name)
		}
	}
	return entry
}

func (h Harness) addServer(ctx context.Context, launch Launch) (string, error) {
	entry := h.entry(launch)
	path, err := h.path(h.dir, h.file)
	if err != nil {
		return "", err
	}
	file, keys := &configFile{path: path, format: h.format}, []string{h.servers, serverName}
	did, err := h.putServer(ctx, file, keys, entry, launch)
	return file.report("the MCP server", did, keys, entry, err)
}

func (h Harness) putServer(ctx context.Context, file *configFile, keys []string, entry object, launch Launch) (outcome, error) {
	if err := file.read(); err != nil {
		return "", err
	}
	if lookUp(file.data, keys...) != nil {
		return file.save(updateServer(file, keys, entry))
	}
	if len(h.addCommand) > 0 {
		if _, err := exec.LookPath(h.addCommand[0]); err == nil {
			if err := errors.Join(h.runAddCommand(ctx, launch), file.read()); err != nil || lookUp(file.data, keys...) == nil {
				return added, err
			}
			// No harness's command takes the variables to pass on.
			_, err := file.save(updateServer(file, keys, entry))
			return added, err
		}
	}
	_, err := file.save(file.add(keys, entry))
	return added, err
}

// updateServer points an entry at this omw and adds what it lacks. A variable that the person set there
// changes only if this command has it too.
func updateServer(file *configFile, keys []string, entry object) error {
	existing, _ := lookUp(file.data, keys...).(object)
	command, _ := existing["command"].(string)
	args, _ := existing["args"].(list)
	if len(args) == 0 || args[0] != "mcp" || command != entry["command"] && !isOmw(command) {
		return errors.New("it has a server named omw that runs something else")
	}
	err := file.replace(existing, "command", entry["command"].(string))
	env := entry["env"].(object)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(env))) {
		old, _ := existing["env"].(object)
		if value := env[name].(string); old[name] == nil {
			err = cmp.Or(err, file.extend(slices.Concat(keys, []string{"env", name}), value))
		} else if os.Getenv(name) != "" && value != reference(name) {
			err = cmp.Or(err, file.replace(old, name, value))
		}
	}
	passed, _ := existing["env_vars"].(list)
	wanted, _ := entry["env_vars"].(list)
	if missing := slices.DeleteFunc(slices.Clone(wanted), func(name any) bool { return slices.Contains(passed, name) }); len(missing) > 0 {
		err = cmp.Or(err, file.extend(slices.Concat(keys, []string{"env_vars"}), missing))
	}
	return err
}

func (h Harness) runAddCommand(ctx context.Context, launch Launch) error {
	words := slices.Insert(slices.Concat(h.addCommand, []string{launch.Executable, "mcp"}), 3, "--env", "OMW_HOME="+launch.Home)
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.WaitDelay = time.Second
	if output, err := command.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s failed (%w): %s", strings.Join(words[:3], " "), err, strings.TrimSpace(string(output)))
	}
	return nil
}

// addStopHook gives the hook args, so that no shell reads it: on Windows that could be Git Bash or PowerShell.
func (h Harness) addStopHook(launch Launch) (string, error) {
	path, err := h.path(".claude", "settings.json")
	if err != nil {
		return "", err
	}
	file, keys := &configFile{path: path, format: jsonFormat{}}, []string{"hooks", "Stop"}
	hook := object{"type": "command", "command": launch.Executable, "args": list{"hook", "stop", "--home", launch.Home}}
	did, err := putStopHook(file, keys, hook)
	return file.report("the Stop hook", did, keys, list{object{"hooks": list{hook}}}, err)
}

func putStopHook(file *configFile, keys []string, wanted object) (outcome, error) {
	if err := file.read(); err != nil {
		return "", err
	}
	groups, _ := lookUp(file.data, keys...).(list)
	for _, group := range groups {
		hooks, _ := lookUp(group, "hooks").(list)
		for _, item := range hooks {
			if hook, _ := item.(object); isStopHook(hook, wanted["command"].(string)) {
				return file.save(file.rewrite(hook, wanted))
			}
		}
	}
	_, err := file.save(file.add(keys, list{object{"hooks": list{wanted}}}))
	return added, err
}

// isStopHook also knows omw's hook as one line for a shell.
func isStopHook(hook object, executable string) bool {
	command, _ := hook["command"].(string)
	if args, _ := hook["args"].(list); len(args) > 1 {
		return args[0] == "hook" && args[1] == "stop" && (command == executable || isOmw(command))
	}
	program, ok := strings.CutSuffix(command, " hook stop")
	return ok && isOmw(strings.TrimRight(program, `'"`))
}

func isOmw(program string) bool {
	return strings.TrimSuffix(program[strings.LastIndexAny(program, `/\'" `)+1:], ".exe") == "omw"
}
