package api

import (
	"maps"
	"net/http"
	"slices"
	"sync"

	"github.com/omw-dev/omw/protocol"
)

// attend holds the request open for as long as the client lives. The system ends it even for a killed one.
func (s *Server) attend(w http.ResponseWriter, r *http.Request) {
	session := r.URL.Query().Get("session")
	if err := protocol.CheckSession(session); err != nil {
		fail(w, err)
		return
	}
	leave, err := s.Attendance.Attend(session)
	if err != nil {
		fail(w, err)
		return
	}
	defer leave()
	http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

func (s *Server) listSessions(_ http.ResponseWriter, r *http.Request) (any, error) {
	bound := s.Bindings.All()
	listed := make([]protocol.SessionStatus, len(bound))
	var asking sync.WaitGroup
	for i, name := range slices.Sorted(maps.Keys(bound)) {
		status, conn := &listed[i], s.Hub.Get(bound[name])
		processes, attended := s.Attendance.Processes(name)
		*status = protocol.SessionStatus{
			Name: name, Browser: string(bound[name]), Connected: conn != nil,
			Processes: processes, Orphaned: attended && processes == 0,
		}
		if conn == nil {
			continue
		}
		asking.Go(func() {
			var err error
			if status.Tabs, err = s.Dispatcher.Tabs(r.Context(), conn, name); err != nil {
				status.Error = protocol.AsError(err)
			}
		})
	}
	asking.Wait()
	return listed, nil
}

func (s *Server) activity(_ http.ResponseWriter, r *http.Request) (any, error) {
	conns := s.Hub.List()
	records := make([]protocol.Activity, len(conns))
	var asking sync.WaitGroup
	for i, conn := range conns {
		asking.Go(func() { records[i] = s.Dispatcher.Activity(r.Context(), conn) })
	}
	asking.Wait()
	return records, nil
}
