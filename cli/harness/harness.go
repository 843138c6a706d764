// Package harness adds omw to the configuration of the programs that run agents.
package harness

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// Harness says where one program keeps its user's MCP servers.
type Harness struct {
	Name, Title string
	aliases     []string
	// The configuration is file in the directory that variable names, or else in dir under the home directory.
	variable, dir, file string
	format              format
	servers             string
	// addCommand is the harness's own way to add a server. Options go after its first three words.
	addCommand []string
	// typed harnesses want the transport named in the entry.
	typed    bool
	stopHook bool
	passing  passing
}

// passing is how an entry asks a harness for the variables that it withholds from a server. It is 0 if there are none.
type passing int

const (
	// listed variables are named in env_vars.
	listed passing = iota + 1
	// referenced variables have ${NAME} as their value in env.
	referenced
	// secretsReferenced is for a harness that withholds only what looks like a secret.
	secretsReferenced
)

// DropUnresolved unsets the references that a harness left as they were, for want of such a variable.
func DropUnresolved() {
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); value == reference(name) {
			os.Unsetenv(name)
		}
	}
}

func reference(name string) string { return "${" + name + "}" }

const serverName = "omw"

// Hermes's own command asks questions, and a Pi that lacks one would send its words to a model as a prompt.
func all() []Harness {
	return []Harness{
		{Name: "claude-code", Title: "Claude Code", aliases: []string{"claude"}, variable: "CLAUDE_CONFIG_DIR", file: ".claude.json",
			format: jsonFormat{}, servers: "mcpServers", typed: true, stopHook: true,
			addCommand: []string{"claude", "mcp", "add", "--scope", "user", serverName, "--"}},
		{Name: "codex", Title: "Codex", variable: "CODEX_HOME", dir: ".codex", file: "config.toml",
			format: tomlFormat{}, servers: "mcp_servers", passing: listed, addCommand: []string{"codex", "mcp", "add", serverName, "--"}},
		{Name: "cursor", Title: "Cursor", dir: ".cursor", file: "mcp.json", format: jsonFormat{}, servers: "mcpServers", typed: true},
		{Name: "gemini", Title: "Gemini CLI", variable: "GEMINI_CLI_HOME", file: ".gemini/settings.json",
			format: jsonFormat{}, servers: "mcpServers", passing: secretsReferenced,
			addCommand: []string{"gemini", "mcp", "add", "--scope", "user", serverName}},
		{Name: "hermes", Title: "Hermes Agent", variable: "HERMES_HOME", dir: ".hermes", file: "config.yaml",
			format: yamlFormat{}, servers: "mcp_servers", passing: referenced},
		{Name: "pi", Title: "Pi", variable: "PI_CODING_AGENT_DIR", dir: ".pi/agent", file: "mcp.json", format: jsonFormat{}, servers: "mcpServers"},
		{Name: "omp", Title: "omp", aliases: []string{"oh-my-pi"}, variable: "PI_CODING_AGENT_DIR", dir: ".omp/agent", file: "mcp.json",
			format: jsonFormat{}, servers: "mcpServers"},
	}
}

// Names lists the harnesses.
func Names() (names []string) {
	for _, h := range all() {
		names = append(names, h.Name)
	}
	return names
}

// Find takes a harness's name or title, however it is cased and spaced.
func Find(typed string) (Harness, error) {
	fold := func(name string) string {
		return strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(strings.TrimSpace(name)))
	}
	for _, h := range all() {
		if slices.ContainsFunc(append(h.aliases, h.Name, h.Title), func(name string) bool { return fold(name) == fold(typed) }) {
			return h, nil
		}
	}
	return Harness{}, fmt.Errorf("unknown harness %q; the nearest of %s is %s", typed, strings.Join(Names(), ", "), protocol.Nearest(typed, Names()))
}

func (h Harness) path(dir, file string) (string, error) {
	userHome, err := os.UserHomeDir()
	return filepath.Join(cmp.Or(os.Getenv(h.variable), filepath.Join(userHome, dir)), file), err
}
