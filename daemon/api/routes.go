package api

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"strconv"

	"github.com/coder/websocket"

	"github.com/omw-dev/omw/daemon/cdp"
	"github.com/omw-dev/omw/daemon/dispatch"
	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/daemon/managed"
	"github.com/omw-dev/omw/daemon/pairing"
	"github.com/omw-dev/omw/daemon/sessions"
	"github.com/omw-dev/omw/protocol"
)

// Server holds what the routes work on.
type Server struct {
	Token      string
	Dispatcher *dispatch.Dispatcher
	Hub        *link.Hub
	Bindings   *sessions.Bindings
	Attendance *sessions.Attendance
	Person     *pairing.Record
	Browsers   *managed.Browsers
	CDP        *cdp.Service
	// Shutdown returns once another daemon could start.
	Shutdown func()

	codes pairing.Codes
}

// Handler returns every route, behind the gate.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /ping", route(s.ping))
	mux.Handle("POST /pair", route(s.pair))
	mux.HandleFunc("GET /extension", s.extension)
	mux.HandleFunc("POST /command", s.command)
	mux.Handle("POST /files", route(s.receiveFile))
	mux.HandleFunc("GET /files/{id}", s.handOverFile)
	mux.Handle("GET /status", route(s.status))
	mux.Handle("GET /diagnosis", route(s.diagnosis))
	mux.Handle("GET /sessions", route(s.listSessions))
	mux.Handle("GET /activity", route(s.activity))
	mux.Handle("GET /history", route(s.history))
	mux.HandleFunc("GET /attend", s.attend)
	mux.Handle("POST /shutdown", route(s.shutdown))
	mux.Handle("POST /pairing", route(s.issueCode))
	mux.Handle("GET /pairing/{id}", route(s.codeStatus))
	mux.Handle("GET /browsers", route(s.listBrowsers))
	mux.Handle("POST /browsers", route(s.startBrowser))
	mux.Handle("DELETE /browsers", route(s.stopBrowsers))
	for _, slash := range []string{"", "/{$}"} { // Playwright adds one.
		mux.Handle("GET /json"+slash, route(s.cdpList))
		mux.Handle("GET /json/list"+slash, route(s.cdpList))
		mux.Handle("GET /json/version"+slash, route(s.cdpVersion))
		mux.HandleFunc("GET /devtools/browser"+slash, s.cdpBrowser)
	}
	mux.HandleFunc("GET /devtools/page/{tabId}", s.cdpPage)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		failWith(w, http.StatusNotFound, protocol.Errorf(protocol.ErrInvalidRequest, "no route for %.10s %.80q", r.Method, r.URL.Path))
	})
	return s.gate(mux)
}

// route answers with a JSON value or an error.
type route func(http.ResponseWriter, *http.Request) (any, error)

func (answer route) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if body, err := answer(w, r); err != nil {
		fail(w, err)
	} else {
		reply(w, http.StatusOK, body)
	}
}

func (s *Server) ping(_ http.ResponseWriter, r *http.Request) (any, error) {
	ping := protocol.Ping{Name: protocol.Name, Version: protocol.Version, Protocol: protocol.Number}
	if nonce := r.URL.Query().Get("nonce"); nonce != "" {
		ping.Proof = protocol.Proof(s.Token, nonce)
	}
	return ping, nil
}

func (s *Server) pair(w http.ResponseWriter, r *http.Request) (any, error) {
	request, err := decode[protocol.PairRequest](w, r)
	if err != nil {
		return nil, err
	}
	if err := s.codes.Redeem(request.Code, request.Browser); err != nil {
		return nil, err
	}
	s.Person.Mark()
	return protocol.PairResponse{Token: s.Token}, nil
}

func (s *Server) extension(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	if query.Has("tunnel") {
		if err := s.CDP.AcceptTunnel(w, r, query.Get("tunnel")); err != nil {
			fail(w, err)
		}
		return
	}
	name, err := protocol.NewBrowserName(protocol.Family(query.Get("browser")), query.Get("profile"))
	if err != nil {
		s.Hub.Diagnosis.Refused(err)
		fail(w, err)
		return
	}
	if query.Has("paused") {
		s.Person.Mark()
		s.Hub.NotePaused(name)
		w.WriteHeader(http.StatusNoContent)
		return
	}
	info := link.Info{Name: name, Version: query.Get("version"), Managed: query.Get("managed") == "1"}
	if spoken, _ := strconv.Atoi(query.Get("protocol")); spoken != protocol.Number {
		if !info.Managed {
			s.Person.Mark() // Or an action would start an empty browser in place of this one.
		}
		version := fmt.Sprintf("%.40s", cmp.Or(query.Get("extension"), "of an unknown version"))
		fail(w, s.Hub.TurnAway(protocol.Mismatch{Name: name, Version: version, Protocol: spoken}))
		return
	}
	free := s.Hub.Serve(r.Context(), info, func() (*websocket.Conn, error) {
		// The gate has checked Origin.
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol.Subprotocol}, InsecureSkipVerify: true})
		if err == nil && !info.Managed {
			s.Person.Mark()
		}
		// The person has renamed the browser, and its sessions go with it.
		if former, nameErr := protocol.NewBrowserName(name.Family(), query.Get("formerly")); err == nil && nameErr == nil && query.Has("formerly") && s.Hub.IsFree(r.Context(), former) {
			s.Bindings.Move(former, name)
		}
		return socket, err
	})
	if !free {
		failWith(w, http.StatusConflict, protocol.Errorf(protocol.ErrBusy, "another browser is connected as %s", name).
			WithHint("give this one a profile name in the extension's settings"))
	}
}

func (s *Server) command(w http.ResponseWriter, r *http.Request) {
	request, err := decode[protocol.Request](w, r)
	if err != nil {
		fail(w, err)
		return
	}
	response, status := s.Dispatcher.Run(r.Context(), request, protocol.SenderOf(r.URL.Query())), http.StatusOK
	if response.Error != nil {
		status = response.Error.Code.Status()
	}
	reply(w, status, response)
}

func (s *Server) status(http.ResponseWriter, *http.Request) (any, error) {
	status := protocol.Status{
		Version: protocol.Version, Protocol: protocol.Number, PID: os.Getpid(),
		Browsers: []protocol.BrowserStatus{}, Paired: s.Person.Paired(), Mismatched: s.Hub.Mismatches(), Paused: s.Hub.Paused(),
	}
	for _, conn := range s.Hub.List() {
		status.Browsers = append(status.Browsers, protocol.BrowserStatus{
			Name: string(conn.Name), Browser: conn.Name.Family(), Version: conn.Version,
			Sessions: s.Bindings.Sessions(conn.Name), Managed: conn.Managed,
		})
	}
	return status, nil
}

func (s *Server) diagnosis(http.ResponseWriter, *http.Request) (any, error) {
	return s.Hub.Diagnosis.Report(), nil
}

func (s *Server) shutdown(http.ResponseWriter, *http.Request) (any, error) {
	s.Shutdown()
	return map[string]bool{"stopping": true}, nil
}

func (s *Server) issueCode(http.ResponseWriter, *http.Request) (any, error) { return s.codes.Issue() }

func (s *Server) codeStatus(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.codes.Status(r.PathValue("id")), nil
}

func (s *Server) listBrowsers(http.ResponseWriter, *http.Request) (any, error) {
	return s.Browsers.List(), nil
}

func (s *Server) startBrowser(w http.ResponseWriter, r *http.Request) (any, error) {
	request, err := decode[protocol.StartBrowser](w, r)
	if err != nil {
		return nil, err
	}
	return s.Browsers.Start(r.Context(), request)
}

func (s *Server) stopBrowsers(_ http.ResponseWriter, r *http.Request) (any, error) {
	return s.Browsers.Stop(r.URL.Query().Get("name"))
}
