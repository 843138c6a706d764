package history

import (
	"maps"
	"slices"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/recording"
)

// log is one session's steps.
type log struct {
	session        string
	closed         bool
	steps          []sizedStep
	bytes, dropped int
	// tabs numbers the session's tabs in the order that they appeared.
	tabs    map[int]int
	lastTab int
	// names counts the uses of each placeholder's name.
	names map[string]int
}

type sizedStep struct {
	recording.Step
	bytes int
}

func newLog(session string) *log {
	return &log{session: session, tabs: map[int]int{}, names: map[string]int{}}
}

// isRecorded also leaves out the later pages of a long text.
func isRecorded(call protocol.Call) bool {
	if unrecorded := call.Action.Unrecorded; unrecorded != nil && unrecorded(call.Args) {
		return false
	}
	offset, _ := call.Args["offset"].(float64)
	return offset == 0
}

func (l *log) add(done Done) {
	action := done.Call.Action
	outcome := recording.OutcomeOf(action, done.Result)
	if action.Name == "handoff" && outcome.HandoffStatus() != "done" {
		return
	}
	step := l.withPlaceholders(done)
	if action.Name == "dialog" && l.answerEarlier(step, outcome) {
		return
	}
	if _, answers := action.Args().Field("dialog"); answers && outcome.Dialog != nil && step.Args["dialog"] == nil {
		step.Args["dialog"] = "dismiss"
	}
	for _, effect := range []recording.Effect{recording.Navigation, recording.Dialog, recording.Download} {
		if outcome.Has(effect) && action.Name != "dialog" {
			step.Expect = append(step.Expect, effect)
		}
	}
	if _, known := l.tabs[outcome.TabID]; outcome.TabID != 0 && !known && step.Args["tabId"] != float64(outcome.TabID) {
		step.OpensTab = l.numberOf(outcome.TabID)
	}
	recording.RenumberTabs(action.Args(), step.Args, l.numberOf)
	if done.TimeoutMs > int(protocol.DefaultTimeout.Milliseconds()) {
		step.TimeoutMs = done.TimeoutMs
	}
	for _, field := range action.Args().Fields {
		if field.View {
			delete(step.Args, field.Name)
		}
	}
	switch {
	case step.Ref() != "":
		step.Unreplayable = step.Ref() + " could not be turned into a selector"
	case step.Args["contextId"] != nil:
		step.Unreplayable = "a contextId lasts only as long as its page"
	case action.Name == "cdp":
		step.Args, step.Unreplayable = protocol.Args{"method": step.Args["method"]}, "the params of raw CDP are not kept"
	}
	l.keep(step)
}

// answerEarlier moves a dialog's answer to the step that raised it, the one form that works in both browsers.
func (l *log) answerEarlier(answer recording.Step, outcome recording.Outcome) bool {
	if len(l.steps) == 0 || l.steps[len(l.steps)-1].Args["dialog"] == nil {
		return false
	}
	raiser := &l.steps[len(l.steps)-1]
	if answer.Args["accept"] == true {
		raiser.Args["dialog"] = "accept"
	}
	action, _ := protocol.Lookup(raiser.Action)
	if _, takesText := action.Args().Field("promptText"); takesText && answer.Args["promptText"] != nil {
		raiser.Args["promptText"] = answer.Args["promptText"]
	}
	if action.IsInput() && outcome.URL != "" && !slices.Contains(raiser.Expect, recording.Navigation) {
		raiser.Expect = append(raiser.Expect, recording.Navigation)
	}
	return true
}

func (l *log) numberOf(tabID int) int {
	if l.tabs[tabID] == 0 {
		l.lastTab++
		l.tabs[tabID] = l.lastTab
		// Ids only grow, so the lowest is the oldest tab.
		if len(l.tabs) > recording.MaxSteps {
			delete(l.tabs, slices.Min(slices.Collect(maps.Keys(l.tabs))))
		}
	}
	return l.tabs[tabID]
}

func (l *log) keep(step recording.Step) {
	encoded, _ := protocol.Marshal(step)
	if len(encoded) > maxSessionBytes/4 {
		step.Args, step.Frame, step.Unreplayable, encoded = nil, nil, "its arguments were too long to keep", nil
	}
	l.steps = append(l.steps, sizedStep{step, len(encoded)})
	l.bytes += len(encoded)
	for len(l.steps) > recording.MaxSteps || l.bytes > maxSessionBytes {
		l.dropFirst()
	}
}

// dropFirst returns the bytes that it freed.
func (l *log) dropFirst() int {
	freed := l.steps[0].bytes
	l.steps[0] = sizedStep{}
	l.steps, l.bytes, l.dropped = l.steps[1:], l.bytes-freed, l.dropped+1
	return freed
}
