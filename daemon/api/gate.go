// Package api is the daemon's HTTP surface: one route table behind one gate.
package api

import (
	"crypto/subtle"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/omw-dev/omw/daemon/dispatch"
	"github.com/omw-dev/omw/protocol"
)

const (
	// bodyTimeout frees the connection of a client that stalls while sending or receiving.
	bodyTimeout = 30 * time.Second
	// maxDrainBytes of an oversized body are read, since many clients see no reply until they have sent it all.
	maxDrainBytes = 64 << 20
)

var (
	extensionPaths = []string{"/ping", "/pair", "/extension"}
	tokenlessPaths = []string{"/ping", "/pair"}
)

// gate checks Host against DNS rebinding, Origin against web pages, and then the token.
func (s *Server) gate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			// Set here, since the server also waits for the body of a request that is refused.
			http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout))
		}
		// Any port, since a forwarded one can have another number.
		if host, _, _ := net.SplitHostPort(strings.ToLower(r.Host)); host != "127.0.0.1" && host != "localhost" {
			fail(w, protocol.Errorf(protocol.ErrForbidden, "Host must be 127.0.0.1 or localhost, with a port"))
			return
		}
		if origins := r.Header.Values("Origin"); len(origins) > 0 {
			if len(origins) > 1 || !isExtension(origins[0]) || !slices.Contains(extensionPaths, r.URL.Path) {
				fail(w, protocol.Errorf(protocol.ErrForbidden, "requests from this Origin are refused"))
				return
			}
			w.Header().Set("Access-Control-Allow-Origin", origins[0])
			if r.Method == http.MethodOptions {
				w.Header().Set("Access-Control-Allow-Methods", "GET, POST")
				w.Header().Set("Access-Control-Allow-Headers", "Authorization, Content-Type")
				w.Header().Set("Access-Control-Allow-Private-Network", "true")
				w.WriteHeader(http.StatusNoContent)
				return
			}
		}
		if !slices.Contains(tokenlessPaths, r.URL.Path) && subtle.ConstantTimeCompare([]byte(tokenOf(r)), []byte(s.Token)) != 1 {
			w.Header().Set("WWW-Authenticate", "Bearer")
			fail(w, protocol.Errorf(protocol.ErrUnauthorized, "the token is missing or wrong").WithHint("omw connection prints it"))
			return
		}
		next.ServeHTTP(w, r)
	})
}

func isExtension(origin string) bool {
	scheme, id, _ := strings.Cut(origin, "://")
	return (scheme == "chrome-extension" || scheme == "moz-extension") && id != ""
}

func tokenOf(r *http.Request) string {
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	if r.URL.Path == "/extension" {
		for offered := range strings.SplitSeq(strings.Join(r.Header.Values("Sec-WebSocket-Protocol"), ","), ",") {
			if token, ok := strings.CutPrefix(strings.TrimSpace(offered), protocol.TokenSubprotocol); ok {
				return token
			}
		}
	}
	return ""
}

func decode[T any](w http.ResponseWriter, r *http.Request) (decoded T, err error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, protocol.MaxRequestBytes+1))
	if err != nil {
		return decoded, protocol.Errorf(protocol.ErrInvalidRequest, "cannot read the request: %v", err)
	}
	if len(body) > protocol.MaxRequestBytes {
		io.CopyN(io.Discard, r.Body, maxDrainBytes)
		return decoded, protocol.Errorf(protocol.ErrRequestTooLarge, "the request is larger than %d MiB", protocol.MaxRequestBytes>>20)
	}
	http.NewResponseController(w).SetReadDeadline(time.Time{})
	return protocol.Decode[T](body)
}

func reply(w http.ResponseWriter, status int, body any) {
	http.NewResponseController(w).SetWriteDeadline(time.Now().Add(bodyTimeout))
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.Encode(body)
}

func fail(w http.ResponseWriter, err error) { failWith(w, protocol.AsError(err).Code.Status(), err) }

func failWith(w http.ResponseWriter, status int, err error) {
	reply(w, status, protocol.Response{ID: dispatch.NewID(), Error: protocol.AsError(err)})
}
