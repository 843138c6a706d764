package endurance

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/omw-dev/omw/daemon"
	. "github.com/omw-dev/omw/e2e/harness"
	"github.com/omw-dev/omw/protocol"
)

var soakCommands = flag.Int("soak", 0, "run TestSoak with this many commands")

const soakRounds = 5

// gauge is something that must not grow by more than its slack.
type gauge struct {
	name         string
	value, slack int
}

// TestSoak has sessions come and go beside one that stays, and measures after each round. The first round warms up.
func TestSoak(t *testing.T) {
	if *soakCommands == 0 {
		t.Skip("make soak runs it")
	}
	WithoutDaemon(t, func() {
		defer serveInProcess(t)()
		s := newSoak(t)
		var first []gauge
		for round := 1; round <= soakRounds; round++ {
			s.work(*soakCommands * round / soakRounds)
			gauges, line := s.measure(), ""
			if first == nil {
				first = gauges
			}
			for i, now := range gauges {
				line += fmt.Sprintf(", %s %d", now.name, now.value)
				if round == soakRounds && now.value > first[i].value+now.slack {
					t.Errorf("%s grew from %d to %d", now.name, first[i].value, now.value)
				}
			}
			t.Logf("%d commands%s", s.sent.Load(), line)
		}
		if s.orders.Load() != s.clicks.Load() {
			t.Errorf("the server saw %d orders for %d clicks", s.orders.Load(), s.clicks.Load())
		}
	})
}

// serveInProcess runs the daemon where its goroutines and heap can be read.
func serveInProcess(t *testing.T) (stop func()) {
	listener, err := net.Listen("tcp", protocol.Address)
	Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- daemon.Serve(ctx, listener, daemon.Options{Home: Home}) }()
	return func() {
		cancel()
		Must(t, <-ended)
	}
}

type soak struct {
	t        *testing.T
	person   *Person
	resident *Agent
	// origin is a server that, unlike a Site, remembers no request.
	origin               string
	sent, clicks, orders atomic.Int64
}

const soakPage = `<!doctype html><link rel="icon" href="data:,"><script>const $ = (css) => document.querySelector(css)</script>` + shop +
	`<select><option>S<option>M</select><iframe src="/frame"></iframe>`

func newSoak(t *testing.T) *soak {
	s := &soak{t: t, person: newPerson(t)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasPrefix(r.URL.Path, "/order/"):
			s.orders.Add(1)
		case r.URL.Path == "/frame":
			io.WriteString(w, "<!doctype html><h1>Frame</h1>")
		default:
			io.WriteString(w, soakPage)
		}
	}))
	t.Cleanup(server.Close)
	s.origin, s.resident = server.URL, s.person.Agent()
	s.do(s.resident, "navigate", Args{"url": s.ownPage("resident")})
	s.person.OpenTab(s.ownPage("lent"))
	s.person.InBackground(countListeners)
	return s
}

// ownPage is the address of a page that stays, in a process of its own.
func (s *soak) ownPage(name string) string {
	return strings.Replace(s.origin, "127.0.0.1", name+".localhost", 1) + "/"
}

func (s *soak) do(a *Agent, action string, args ...Args) Reply {
	s.sent.Add(1)
	return a.Do(action, args...)
}

// work keeps three lines of work going until so many commands have been sent in all.
func (s *soak) work(until int) {
	lines := []func(turn int){s.visit, s.borrow, func(int) { s.use(s.resident) }}
	together(len(lines), func(i int) {
		for turn := 0; s.sent.Load() < int64(until) && !s.t.Failed(); turn++ {
			lines[i](turn)
		}
	})
}

func (s *soak) use(a *Agent) {
	item := fmt.Sprint("item", s.clicks.Add(1))
	button := s.do(a, "snapshot").Text("snapshot").Ref(`button "Order"`)
	s.do(a, "fill", On("input"), Args{"value": item})
	s.do(a, "click", On(button))
	s.do(a, "wait", Args{"text": "Ordered " + item})
	s.do(a, "get", On("p"), Args{"property": "text"}).Is("value", "Ordered "+item)
	s.do(a, "send_keys", On("input"), Args{"keys": "End"})
	s.do(a, "select_option", On("select"), Args{"value": "M"})
	s.do(a, "evaluate", script(`console.log($("input").value), $("input").value`)).Is("value", item)
	s.do(a, "read_page").Text("text").Has(item)
	s.do(a, "find", Args{"query": "Order"})
	s.sent.Add(1)
	a.Try("click", On("#absent"), Args{"waitMs": 0}).Refused("element_missing")
}

func (s *soak) visit(turn int) {
	a := s.resident.Another()
	s.do(a, "navigate", Args{"url": s.origin, "preset": []string{"none", "none", "none", "zen"}[turn%4]})
	s.do(a, "console", Cmd("start"))
	s.do(a, "network", Cmd("start"))
	s.do(a, "emulate", Args{"data": Args{"X-Turn": fmt.Sprint(turn)}})
	s.use(a)
	s.do(a, "network", Cmd("list")).JSON().Has("/order/")
	s.do(a, "frame", On("iframe"))
	s.do(a, "history", Cmd("reload"))
	Must(s.t, os.Remove(s.do(a, "screenshot").Text("path").String()))
	s.do(a, "close_session")
}

func (s *soak) borrow(int) {
	a := s.resident.Another()
	s.do(a, "borrow_tab", Args{"url": s.ownPage("lent")})
	s.use(a)
	s.do(a, "close_session")
}

// countListeners keeps count of the extension API listeners that the background adds and does not remove.
const countListeners = `(background) => {
	background.listeners = new Set();
	for (const api of Object.values(background.browser ?? background.chrome)) {
		for (const event of Object.keys(api ?? {}).filter((name) => /^on[A-Z]/.test(name)).map((name) => api[name])) {
			if (!event?.addListener) continue;
			const {addListener, removeListener} = event;
			event.addListener = (...given) => (background.listeners.add(given[0]), addListener.apply(event, given));
			event.removeListener = (listener) => (background.listeners.delete(listener), removeListener.call(event, listener));
		}
	}
	return "";
}`

const storedKeys = `new Promise((resolve) => {
	indexedDB.open("omw").onsuccess = ({target: {result}}) => {
		result.transaction("values").objectStore("values").getAllKeys().onsuccess = ({target}) => resolve(target.result);
		result.close();
	};
})`

// recordLimit is how many entries the extension's record keeps. It has one for each command until then.
const recordLimit = 5000

func (s *soak) measure() []gauge {
	const kibibyte = 1 << 10
	p := s.person
	count := func(code string) int { return As[int](p.Setup.Eval(code)) }
	// Firefox's early scripts are removed a moment after their request.
	p.Setup.Await(`chrome.scripting.getRegisteredContentScripts().then(({length}) => length === 0)`)
	var listeners int
	fmt.Sscan(p.InBackground(`(background) => String(background.listeners.size)`), &listeners)
	background, resident, lent := p.BackgroundUsage(), p.Usage(s.ownPage("resident")), p.Usage(s.ownPage("lent"))
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // The second empties the pools.
	runtime.ReadMemStats(&memory)
	return []gauge{
		// Idle connections come and go, each with its goroutines.
		{"goroutines", runtime.NumGoroutine(), 12},
		// The history for omw export fills up to its bound.
		{"daemon KiB", int(memory.HeapAlloc) / kibibyte, 6 * kibibyte},
		{"background KiB", background.Bytes / kibibyte, kibibyte},
		{"background listeners", listeners + background.Listeners, 0},
		{"page KiB", resident.Bytes / kibibyte, kibibyte},
		{"page listeners", resident.Listeners, 2},
		{"lent page KiB", lent.Bytes / kibibyte, kibibyte},
		{"lent page listeners", lent.Listeners, 2},
		{"stored keys", count(storedKeys + `.then((keys) => keys.filter((key) => key[0] !== "deed").length)`), 0},
		{"record entries past the limit", max(0, count(storedKeys+`.then((keys) => keys.filter((key) => key[0] === "deed").length)`)-recordLimit), 0},
		{"stored sessions", count(`chrome.storage.session.get().then(({sessions}) => sessions.length)`), 0},
		{"rules", count(`chrome.declarativeNetRequest.getSessionRules().then(({length}) => length)`), 0},
		{"tabs", len(p.Tabs()), 0},
		{"groups", count(`chrome.tabGroups.query({}).then(({length}) => length)`), 0},
	}
}
