package link

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/omw-dev/omw/daemon/diagnosis"
	"github.com/omw-dev/omw/protocol"
)

const probeTimeout = time.Second

// Hub keeps at most one connection under each name. It is safe for concurrent use.
type Hub struct {
	Diagnosis diagnosis.Log

	// admission is held from the check of a name until its connection is listed.
	admission sync.Mutex

	mu         sync.Mutex
	conns      map[protocol.BrowserName]*Conn
	dropped    map[protocol.BrowserName]time.Time
	mismatched map[protocol.BrowserName]sighting
	paused     map[protocol.BrowserName]time.Time
	changed    chan struct{}
}

// NewHub returns a hub with no connections.
func NewHub() *Hub {
	return &Hub{
		conns:      map[protocol.BrowserName]*Conn{},
		dropped:    map[protocol.BrowserName]time.Time{},
		mismatched: map[protocol.BrowserName]sighting{},
		paused:     map[protocol.BrowserName]time.Time{},
		changed:    make(chan struct{}),
	}
}

// Serve upgrades a request by calling accept, and serves the socket until it drops or ctx ends.
// It returns false, without calling accept, if a live connection has the name.
func (h *Hub) Serve(ctx context.Context, info Info, accept func() (*websocket.Conn, error)) bool {
	conn, free := h.admit(ctx, info, accept)
	if conn == nil {
		return free
	}
	h.Diagnosis.Connected(info.Name, info.Version)
	h.Diagnosis.Disconnected(info.Name, conn.run(ctx))
	h.update(func() {
		delete(h.conns, info.Name)
		h.dropped[info.Name] = time.Now()
	})
	close(conn.closed)
	return true
}

func (h *Hub) admit(ctx context.Context, info Info, accept func() (*websocket.Conn, error)) (conn *Conn, free bool) {
	h.admission.Lock()
	defer h.admission.Unlock()
	if !h.IsFree(ctx, info.Name) {
		return nil, false
	}
	socket, err := accept()
	if err != nil {
		return nil, true
	}
	conn = newConn(info, socket, &h.Diagnosis)
	h.update(func() {
		h.conns[info.Name] = conn
		delete(h.dropped, info.Name)
		delete(h.mismatched, info.Name)
		delete(h.paused, info.Name)
	})
	return conn, true
}

// IsFree says whether no live connection has the name. It ends a dead one.
func (h *Hub) IsFree(ctx context.Context, name protocol.BrowserName) bool {
	old := h.Get(name)
	if old == nil {
		return true
	}
	// A background that was killed may leave its socket open for a while.
	// The probe outlives ctx, since a newcomer that hangs up is no evidence against the old connection.
	probing, done := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer done()
	if old.socket.Ping(probing) == nil {
		return false
	}
	old.socket.CloseNow()
	<-old.closed
	return true
}

func (h *Hub) update(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	change()
	close(h.changed)
	h.changed = make(chan struct{})
}

// Changed is closed at the next change of connections. Take it before looking at them.
func (h *Hub) Changed() <-chan struct{} {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.changed
}

// Get returns the connection with exactly this name, or nil.
func (h *Hub) Get(name protocol.BrowserName) *Conn {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.conns[name]
}

// List returns the connections, sorted by name.
func (h *Hub) List() []*Conn {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Values(h.conns), func(a, b *Conn) int { return strings.Compare(string(a.Name), string(b.Name)) })
}

// DroppedAt is when a browser that may come back lost its connection, or the zero time.
func (h *Hub) DroppedAt(name protocol.BrowserName) time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.dropped[name]
}

// Retire ends the connection of a managed browser whose process is gone, so that nothing waits for its return.
func (h *Hub) Retire(name protocol.BrowserName) {
	if conn := h.Get(name); conn != nil && conn.Managed {
		conn.socket.CloseNow()
		<-conn.closed
	}
	h.update(func() { delete(h.dropped, name) })
}
