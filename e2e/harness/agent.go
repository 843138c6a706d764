package harness

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/sdk"
)

// Args are an action's arguments. Where a call takes several, they are merged.
type Args map[string]any

// Agent is one session, closed when its test ends, and the site it works on.
type Agent struct {
	*Site
	Session sdk.Session
	t       *testing.T
}

var sessionCount atomic.Int64

// New makes the test parallel, and gives it a session with no tab in the shared browser.
func New(t *testing.T) *Agent {
	t.Helper()
	t.Parallel()
	Must(t, startShared())
	return NewAgent(t, NewSite(t), string(Family)+":managed")
}

// Open is New, with a tab on a page of this HTML at /.
func Open(t *testing.T, html string) *Agent {
	t.Helper()
	a := New(t)
	a.Show(html)
	return a
}

// NewAgent makes a session in the browser of a full name.
func NewAgent(t *testing.T, site *Site, browser string) *Agent {
	session := sdk.Session{Client: Client, Name: fmt.Sprint("test-", sessionCount.Add(1)), Browser: browser, Timeout: Patience}
	t.Cleanup(func() { session.Send(context.Background(), "close_session", nil) })
	return &Agent{site, session, t}
}

// Another makes a second session in the same browser.
func (a *Agent) Another() *Agent { return NewAgent(a.t, a.Site, a.Session.Browser) }

// In is the same session, reporting to a subtest.
func (a *Agent) In(t *testing.T) *Agent {
	inner := *a
	inner.t = t
	return &inner
}

// Within is the same session with another deadline.
func (a *Agent) Within(timeout time.Duration) *Agent {
	hurried := *a
	hurried.Session.Timeout = timeout
	return &hurried
}

// Try runs an action that may fail.
func (a *Agent) Try(action string, args ...Args) Reply {
	merged := Args{}
	for _, some := range args {
		maps.Copy(merged, some)
	}
	response, err := a.Session.Send(context.Background(), action, merged)
	reply := NewReply(a.t, action+" "+clip(encode(merged), 160), response.Result, err)
	if err == nil {
		exercised.add(action)
		declared, _ := protocol.Lookup(action)
		reply.declared = declared.Result()
	}
	return reply
}

// Do runs an action that must succeed.
func (a *Agent) Do(action string, args ...Args) Reply {
	a.t.Helper()
	return a.Try(action, args...).OK()
}

// Start sends an action, and returns a function that waits for its reply.
func (a *Agent) Start(action string, args ...Args) (wait func() Reply) {
	done := make(chan Reply, 1)
	go func() { done <- a.Try(action, args...) }()
	return func() Reply { return <-done }
}

// CLI runs an action of this session through the command line.
func (a *Agent) CLI(action string, args ...string) Text {
	a.t.Helper()
	return CLI(a.t, append([]string{action, "--session", a.Session.Name, "--browser", a.Session.Browser}, args...)...)
}

// On names an action's element.
func On(selector string) Args { return Args{"selector": selector} }

// Cmd names an action's cmd.
func Cmd(cmd string) Args { return Args{"cmd": cmd} }

// Briefly shortens the wait for an element that will never be ready.
var Briefly = Args{"waitMs": 200}

// Go navigates to a URL, or to a path of the site.
func (a *Agent) Go(url string, args ...Args) Reply {
	a.t.Helper()
	if strings.HasPrefix(url, "/") {
		url = a.Origin + url
	}
	return a.Do("navigate", append(args, Args{"url": url})...)
}

// Show serves HTML at / and navigates there.
func (a *Agent) Show(html string, headers ...string) Reply {
	a.t.Helper()
	return a.Go(a.Page("/", html, headers...))
}

// Click clicks an element.
func (a *Agent) Click(selector string, args ...Args) Reply {
	a.t.Helper()
	return a.Do("click", append(args, On(selector))...)
}

// Fill fills a field.
func (a *Agent) Fill(selector, value string, args ...Args) Reply {
	a.t.Helper()
	return a.Do("fill", append(args, On(selector), Args{"value": value})...)
}

// Press sends keys or chords, one after another.
func (a *Agent) Press(keys ...string) {
	a.t.Helper()
	for _, key := range keys {
		a.Do("send_keys", Args{"keys": key})
	}
}

// Get reads a property of an element.
func (a *Agent) Get(selector, property string) Reply {
	a.t.Helper()
	return a.Do("get", On(selector), Args{"property": property}).At("value")
}

// Snapshot returns the first page of the snapshot.
func (a *Agent) Snapshot(args ...Args) Text {
	a.t.Helper()
	return a.Do("snapshot", args...).Text("snapshot")
}

// Pages follows nextOffset to the end, and returns one field of every page.
func (a *Agent) Pages(action, field string, args ...Args) (pages []string) {
	a.t.Helper()
	for offset := 0; ; {
		page := a.Do(action, append(args, Args{"offset": offset})...)
		pages = append(pages, page.Text(field).String())
		if page.Int("nextOffset") == 0 {
			return pages
		}
		if page.Int("nextOffset") <= offset {
			a.t.Fatalf("%s does not advance from offset %d", action, offset)
		}
		offset = page.Int("nextOffset")
	}
}

// Eval returns the value of JavaScript in the page.
func (a *Agent) Eval(code string) Reply {
	a.t.Helper()
	return a.Do("evaluate", Args{"code": code}).At("value")
}

// Saw checks all that the page has passed to note since the last check.
func (a *Agent) Saw(want ...string) {
	a.t.Helper()
	a.Eval("seen.splice(0)").Equals(append([]string{}, want...))
}

func encode(value any) string {
	encoded, err := protocol.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(encoded)
}
