// Package replay runs the steps of a recording.
package replay

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/recording"
)

const (
	// patience stands in for the time that the page had while the agent thought.
	patience  = 10 * time.Second
	lookAgain = 50 * time.Millisecond
)

// Player runs steps in one session.
type Player struct {
	// Send performs an action. A timeout of zero is the default one.
	Send func(ctx context.Context, call protocol.Call, timeout time.Duration) (protocol.Response, error)
	// tabs maps the recording's tab numbers to this session's ids.
	tabs map[int]int
	// inFrame is true once a step has selected a frame, in any tab.
	inFrame bool
}

// Play runs a step, and fails unless it set off what it did when it was recorded.
func (p *Player) Play(ctx context.Context, step recording.Bound) (response protocol.Response, err error) {
	call := step.Call
	if p.tabs == nil {
		p.tabs = map[int]int{}
	}
	recording.RenumberTabs(call.Action.Args(), call.Args, func(number int) int {
		if p.tabs[number] == 0 && err == nil {
			p.tabs[number], err = p.newTab(ctx)
		}
		return p.tabs[number]
	})
	if err != nil {
		return response, err
	}
	if _, waits := call.Action.Args().Field("waitMs"); waits && call.Args["waitMs"] == nil {
		call.Args["waitMs"] = patience.Milliseconds()
	}
	if err := p.selectFrame(ctx, step); err != nil {
		return response, err
	}
	var before string
	if slices.Contains(step.Written.Expect, recording.Navigation) || step.Version > 1 && call.Action.IsInput() {
		if before, err = p.address(ctx, call); err != nil {
			return response, err
		}
	}
	var outcome recording.Outcome
	for again := true; again; again = outcome.HandoffStatus() == "waiting" {
		if response, err = p.Send(ctx, call, time.Duration(step.Written.TimeoutMs)*time.Millisecond); err != nil {
			return response, err
		}
		outcome = recording.OutcomeOf(call.Action, response.Result)
	}
	if step.Written.OpensTab != 0 {
		p.tabs[step.Written.OpensTab] = outcome.TabID
	}
	return response, p.compare(ctx, step, outcome, before)
}

func (p *Player) compare(ctx context.Context, step recording.Bound, outcome recording.Outcome, before string) error {
	mismatch := func(format string, values ...any) error {
		return protocol.Errorf(protocol.ErrStateMismatch, format, values...)
	}
	switch {
	case outcome.HandoffStatus() == "cancelled":
		return mismatch("the person cancelled")
	case outcome.Dialog != nil && step.Call.Args["dialog"] == nil && step.Call.Action.Name != "dialog":
		return mismatch("it raised a dialog that the recording has no answer to: %q", outcome.Dialog.Message)
	case outcome.PopupBlocked:
		return mismatch("the browser blocked its popup")
	case step.Version > 1 && outcome.Has(recording.Navigation) && !slices.Contains(step.Written.Expect, recording.Navigation) &&
		(outcome.Snapshot != "" || pageOf(outcome.URL) != pageOf(before)):
		return mismatch("it led to %s, and set off no navigation when it was recorded", outcome.URL)
	}
	for _, effect := range step.Written.Expect {
		// A slow server's page arrives after the action has answered.
		arrived := func() bool {
			now, err := p.address(ctx, step.Call)
			return err == nil && now != before
		}
		if !outcome.Has(effect) && !(effect == recording.Navigation && eventually(ctx, arrived)) {
			return mismatch("it set off a %s when it was recorded, and none now", effect)
		}
	}
	return nil
}

func (p *Player) selectFrame(ctx context.Context, step recording.Bound) error {
	if scope := step.Call.Action.Scope; scope == protocol.InSession || len(step.Frame) == 0 && (!p.inFrame || scope == protocol.InTab) {
		return nil
	}
	p.inFrame = true
	_, err := p.ask(ctx, step.Call, "frame", protocol.Args{"cmd": "main"})
	for _, selector := range step.Frame {
		if err == nil {
			_, err = p.ask(ctx, step.Call, "frame", protocol.Args{"selector": selector, "waitMs": patience.Milliseconds()})
		}
	}
	return err
}

// ask runs an action of the player's own, in the tab of a step.
func (p *Player) ask(ctx context.Context, step protocol.Call, name string, args protocol.Args) (json.RawMessage, error) {
	action, err := protocol.Lookup(name)
	if err != nil {
		return nil, err
	}
	if id := step.Args["tabId"]; id != nil {
		args["tabId"] = id
	}
	response, err := p.Send(ctx, protocol.Call{Action: action, Args: args}, 0)
	return response.Result, err
}

func (p *Player) address(ctx context.Context, step protocol.Call) (string, error) {
	result, err := p.ask(ctx, step, "get", protocol.Args{"property": "url"})
	var address struct{ Value string }
	json.Unmarshal(result, &address)
	return address.Value, err
}

// pageOf leaves out the query and the fragment, in which a page may note its state at any time.
func pageOf(address string) string {
	address, _, _ = strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	return address
}

// newTab finds a tab that opened by itself, after its step had answered.
func (p *Player) newTab(ctx context.Context) (id int, err error) {
	found := eventually(ctx, func() bool {
		var listed protocol.ListTabsResult
		result, err := p.ask(ctx, protocol.Call{}, "list_tabs", protocol.Args{})
		if err != nil || json.Unmarshal(result, &listed) != nil {
			return false
		}
		for _, known := range p.tabs {
			listed.Tabs = slices.DeleteFunc(listed.Tabs, func(tab protocol.TabInfo) bool { return tab.TabID == known })
		}
		if len(listed.Tabs) == 1 {
			id = listed.Tabs[0].TabID
		}
		return id != 0
	})
	if !found {
		return 0, protocol.Errorf(protocol.ErrTabMissing, "the tab that it uses has not opened")
	}
	return id, nil
}

func eventually(ctx context.Context, holds func() bool) bool {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !holds() {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(lookAgain):
		}
	}
	return true
}
