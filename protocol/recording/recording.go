// Package recording is the file that omw export writes and omw run reads.
package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/saved"
)

// The format, and its limits.
const (
	Version  = 2
	MaxSteps = 1000
	MaxBytes = 4 << 20
)

// Recording is what a session did.
type Recording struct {
	// In version 1, a step may navigate without saying so.
	Version int    `json:"version"`
	Steps   []Step `json:"steps"`
}

// Step is one action. Its strings may hold placeholders, and its tab ids are the numbers that OpensTab gave out.
type Step struct {
	Action string        `json:"action"`
	Args   protocol.Args `json:"args,omitempty"`
	Setting
}

// Setting is what a step needs besides its action.
type Setting struct {
	// Frame selects the frames around the step's elements, outermost first.
	Frame []string `json:"frame,omitempty"`
	// Expect lists what the step set off, and has to set off again.
	Expect    []Effect `json:"expect,omitempty" enum:"navigation dialog download"`
	OpensTab  int      `json:"opensTab,omitempty" min:"1"`
	TimeoutMs int      `json:"timeoutMs,omitempty" min:"1" max:"120000"`
	// Unreplayable says why a person has to edit the step first.
	Unreplayable string `json:"unreplayable,omitempty"`
}

// Effect is something that a step sets off.
type Effect string

// The effects that a replay checks.
const (
	Navigation Effect = "navigation"
	Dialog     Effect = "dialog"
	Download   Effect = "download"
)

// Format writes a recording with one step a line.
func (r Recording) Format() ([]byte, error) {
	lines := make([]string, len(r.Steps))
	for i, step := range r.Steps {
		line, err := protocol.Marshal(step)
		if err != nil {
			return nil, err
		}
		lines[i] = "    " + string(line)
	}
	return fmt.Appendf(nil, "{\n  \"version\": %d,\n  \"steps\": [\n%s\n  ]\n}\n", r.Version, strings.Join(lines, ",\n")), nil
}

// Parse reads a file and checks its shape. Bind checks the rest.
func Parse(file []byte) (Recording, error) {
	if len(file) > MaxBytes {
		return Recording{}, fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)
	}
	file, err := saved.JSON(file)
	if err != nil {
		return Recording{}, err
	}
	var head struct{ Version json.RawMessage }
	err = json.Unmarshal(file, &head)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return Recording{}, fmt.Errorf("line %d is not valid JSON: %w", 1+bytes.Count(file[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	var version float64
	if err != nil || json.Unmarshal(head.Version, &version) != nil {
		return Recording{}, errors.New(`it is not a recording: one is a JSON object with a "version" number and "steps"`)
	}
	if version != 1 && version != Version {
		return Recording{}, fmt.Errorf("it has version %g, and this omw reads versions 1 to %d", version, Version)
	}
	outline, err := protocol.Decode[struct {
		Version int               `json:"version"`
		Steps   []json.RawMessage `json:"steps" min:"1" max:"1000"`
	}](file)
	if err != nil {
		return Recording{}, errors.New(protocol.AsError(err).Message)
	}
	parsed := Recording{Version: outline.Version, Steps: make([]Step, len(outline.Steps))}
	for i, written := range outline.Steps {
		if parsed.Steps[i], err = parseStep(written); err != nil {
			return Recording{}, fmt.Errorf("step %d: %s", i+1, protocol.AsError(err).Message)
		}
	}
	return parsed, nil
}

func parseStep(written json.RawMessage) (Step, error) {
	if !bytes.HasPrefix(written, []byte("{")) {
		return Step{}, errors.New("it must be a JSON object")
	}
	decoded, err := protocol.Decode[struct {
		Action string                     `json:"action"`
		Args   map[string]json.RawMessage `json:"args,omitempty"`
		Setting
	}](written)
	if err != nil {
		return Step{}, err
	}
	var step Step
	err = json.Unmarshal(written, &step)
	step.Setting = decoded.Setting
	return step, err
}

// declared describes the arguments of the step's action. An unknown action has none.
func (s Step) declared() *protocol.Type {
	if action, err := protocol.Lookup(s.Action); err == nil {
		return action.Args()
	}
	return &protocol.Type{}
}

var ref = protocol.Pattern(`(?i)^\s*((@|\[?ref\s*=\s*@?)e\d+\b|e\d+\s*($|>>))`)

// Ref returns a ref among the step's selectors, or "". A ref means nothing outside its session.
func (s Step) Ref() string {
	selectors := slices.Clone(s.Frame)
	for _, name := range s.declared().Holding(protocol.HoldsSelector) {
		selectors = append(selectors, s.Args.String(name))
	}
	for _, selector := range selectors {
		if found := ref().FindString(selector); found != "" {
			return strings.TrimSpace(found)
		}
	}
	return ""
}

// RenumberTabs replaces each tab id among the arguments.
func RenumberTabs(declared *protocol.Type, args protocol.Args, replace func(int) int) {
	for _, name := range declared.Holding(protocol.HoldsTab) {
		if id, ok := args[name].(float64); ok {
			args[name] = float64(replace(int(id)))
		}
		ids, _ := args[name].([]any)
		for i, id := range ids {
			if id, ok := id.(float64); ok {
				ids[i] = float64(replace(int(id)))
			}
		}
	}
}

// Outcome is the part of any action's result that a recording is about.
type Outcome struct {
	protocol.Effects
	TabID  int             `json:"tabId"`
	Status json.RawMessage `json:"status"`
}

// OutcomeOf reads the result of an action.
func OutcomeOf(action *protocol.Action, result json.RawMessage) (outcome Outcome) {
	if _, namesTab := action.Result().Field("tabId"); action.IsInput() || namesTab || action.ChangesPage && len(result) < 4096 {
		json.Unmarshal(result, &outcome)
	}
	if !action.IsInput() && action.Name != "dialog" {
		outcome.URL = "" // Elsewhere it says where the tab is, not that it moved.
	}
	if outcome.OpenedTab != nil {
		outcome.TabID = outcome.OpenedTab.TabID
	}
	return outcome
}

// Has says whether the action set off the effect.
func (o Outcome) Has(effect Effect) bool {
	return effect == Navigation && o.URL != "" || effect == Dialog && o.Dialog != nil || effect == Download && o.Download != nil
}

// HandoffStatus is done, cancelled or waiting after a handoff.
func (o Outcome) HandoffStatus() string { return strings.Trim(string(o.Status), `"`) }
