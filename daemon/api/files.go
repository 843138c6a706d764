package api

import (
	"io"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/omw-dev/omw/protocol"
)

func (s *Server) receiveFile(w http.ResponseWriter, r *http.Request) (any, error) {
	// A tunnel can be slow.
	http.NewResponseController(w).SetReadDeadline(time.Now().Add(protocol.MaxTimeout))
	id, err := s.Dispatcher.Parcels.Receive(r.URL.Query().Get("name"), r.Body)
	io.CopyN(io.Discard, r.Body, maxDrainBytes)
	return protocol.Parcel{ID: id}, err
}

// handOverFile serves a parcel once.
func (s *Server) handOverFile(w http.ResponseWriter, r *http.Request) {
	parcels, id := s.Dispatcher.Parcels, r.PathValue("id")
	defer parcels.Drop(id)
	file, err := os.Open(parcels.Path(id))
	if err != nil {
		failWith(w, http.StatusNotFound, protocol.Errorf(protocol.ErrInvalidRequest, "no file waits under that id"))
		return
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil {
		w.Header().Set("Content-Length", strconv.FormatInt(info.Size(), 10))
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	io.Copy(w, file)
}
