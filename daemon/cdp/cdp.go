// Package cdp connects clients of the Chrome DevTools Protocol to Chrome. The extension, which holds the tabs
// and the person's settings, plays the browser; the daemon finds it and carries the messages.
package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"sync"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/target"

	"github.com/omw-dev/omw/daemon/dispatch"
	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/protocol"
)

// defaultSession is the session of a client that names none, as on the command line.
const defaultSession = "default"

// Service answers the CDP routes. It is safe for concurrent use.
type Service struct {
	Dispatcher *dispatch.Dispatcher
	// Endpoint, if set, is the WebSocket address of a Chrome with remote debugging, which stands in for the extension's browser.
	Endpoint string

	// awaited holds a chan *websocket.Conn for each tunnel that an extension is yet to dial.
	awaited sync.Map
}

// Query is what a request says of whom it is for.
type Query struct {
	// Host is the daemon's address, as the client knows it.
	Host             string
	Session, Browser string
}

func (q Query) socketURL(path, session, browser string) string {
	values := url.Values{}
	for name, value := range map[string]string{"session": session, "browser": browser} {
		if value != "" {
			values.Set(name, value)
		}
	}
	return (&url.URL{Scheme: "ws", Host: q.Host, Path: path, RawQuery: values.Encode()}).String()
}

// Page is an entry of /json/list.
type Page struct {
	ID        string    `json:"id"`
	TargetID  target.ID `json:"targetId"`
	Type      string    `json:"type"`
	Title     string    `json:"title"`
	URL       string    `json:"url"`
	Session   string    `json:"session"`
	SocketURL string    `json:"webSocketDebuggerUrl"`
}

// Version is the answer of /json/version.
type Version struct {
	Browser   string `json:"Browser"`
	Protocol  string `json:"Protocol-Version"`
	UserAgent string `json:"User-Agent,omitempty"`
	SocketURL string `json:"webSocketDebuggerUrl"`
}

// inventory is one browser's answer to a "list" message.
type inventory struct {
	conn    *link.Conn
	Version browser.GetVersionResult `json:"version"`
	Tabs    []struct {
		TabID   int         `json:"tabId"`
		Session string      `json:"session"`
		Info    target.Info `json:"targetInfo"`
	} `json:"tabs"`
}

// List returns the tabs that sessions hold, and never the person's others.
func (s *Service) List(ctx context.Context, query Query) ([]Page, error) {
	inventories, err := s.survey(ctx, query)
	pages := []Page{}
	for _, held := range inventories {
		for _, tab := range held.Tabs {
			id := strconv.Itoa(tab.TabID)
			pages = append(pages, Page{
				ID: id, TargetID: tab.Info.TargetID, Type: tab.Info.Type, Title: tab.Info.Title, URL: tab.Info.URL,
				Session: tab.Session, SocketURL: query.socketURL("/devtools/page/"+id, tab.Session, ""),
			})
		}
	}
	return pages, err
}

// Version describes the browser, and says where to connect to it.
func (s *Service) Version(ctx context.Context, query Query) (Version, error) {
	version := Version{Browser: protocol.Name + "/" + protocol.Version, Protocol: "1.3", SocketURL: query.socketURL("/devtools/browser", query.Session, query.Browser)}
	if s.Endpoint != "" {
		return version, nil
	}
	inventories, err := s.survey(ctx, query)
	if err != nil {
		return Version{}, err
	}
	version.Browser, version.UserAgent = inventories[0].Version.Product, inventories[0].Version.UserAgent
	return version, nil
}

// survey asks each Chrome that the query could mean. It fails unless one allows raw CDP.
func (s *Service) survey(ctx context.Context, query Query) (inventories []inventory, err error) {
	conns, err := s.chromes(query)
	for _, conn := range conns {
		held := inventory{conn: conn}
		result, refusal := ask(ctx, conn, protocol.CDPMessage{ID: dispatch.NewID(), Want: "list", Session: query.Session})
		if refusal == nil {
			refusal = json.Unmarshal(result, &held)
		}
		if err = cmp.Or(err, refusal); refusal == nil {
			inventories = append(inventories, held)
		}
	}
	if len(inventories) > 0 {
		return inventories, nil
	}
	return nil, err
}

func (s *Service) chromes(query Query) ([]*link.Conn, error) {
	var wanted protocol.BrowserName
	if query.Session != "" {
		if err := protocol.CheckSession(query.Session); err != nil {
			return nil, err
		}
		wanted = s.Dispatcher.Bindings.Browser(query.Session)
	}
	if wanted == "" && query.Browser != "" {
		var err error
		if wanted, err = protocol.ParseBrowserName(query.Browser); err != nil {
			return nil, err
		}
	}
	conns := slices.DeleteFunc(s.Dispatcher.Hub.List(), func(c *link.Conn) bool {
		return wanted != "" && c.Name != wanted && protocol.BrowserName(c.Name.Family()) != wanted
	})
	if len(conns) == 0 {
		return nil, protocol.Errorf(protocol.ErrBrowserOffline, "%s is not connected", cmp.Or(wanted, "Chrome")).WithHint("open or resume it")
	}
	if conns = slices.DeleteFunc(conns, func(c *link.Conn) bool { return c.Name.Family() != protocol.Chrome }); len(conns) == 0 {
		return nil, protocol.Errorf(protocol.ErrUnsupported, "CDP works only in Chrome: Firefox has no CDP").WithHint("use a session in Chrome")
	}
	return conns, nil
}

// holderOf finds the browser and the session that have a tab.
func (s *Service) holderOf(ctx context.Context, query Query, tabID int) (conn *link.Conn, session string, err error) {
	inventories, err := s.survey(ctx, query)
	if err != nil {
		return nil, "", err
	}
	for _, held := range inventories {
		for _, tab := range held.Tabs {
			if tab.TabID != tabID {
				continue
			}
			if conn != nil {
				return nil, "", protocol.Errorf(protocol.ErrAmbiguousTab, "two browsers have a tab %d", tabID).WithHint("add ?session=NAME")
			}
			conn, session = held.conn, tab.Session
		}
	}
	if conn == nil {
		return nil, "", protocol.Errorf(protocol.ErrTabMissing, "no session holds a tab %d", tabID).WithHint("/json lists the tabs; borrow_tab adds one of the person's")
	}
	return conn, session, nil
}

// browserOf routes and binds a session as its first command would, behind the commands that it has waiting.
func (s *Service) browserOf(ctx context.Context, query Query) (*link.Conn, error) {
	// Before routing, which would bind the session to Firefox. An absent browser is given its time to return.
	if _, err := s.chromes(query); err != nil && !errors.Is(err, protocol.ErrBrowserOffline) {
		return nil, err
	}
	request := protocol.Request{Session: query.Session, Browser: query.Browser, Action: "list_tabs"}
	if s.Dispatcher.Bindings.Browser(query.Session) == "" {
		request.Browser = cmp.Or(query.Browser, string(protocol.Chrome))
	}
	response := s.Dispatcher.Run(ctx, request, protocol.Sender{Client: "CDP client"})
	if response.Error != nil {
		return nil, response.Error
	}
	if conn := s.Dispatcher.Hub.Get(protocol.BrowserName(response.Browser)); conn != nil {
		return conn, nil
	}
	return nil, protocol.Errorf(protocol.ErrBrowserOffline, "%s disconnected", response.Browser)
}

func ask(ctx context.Context, conn *link.Conn, message protocol.CDPMessage) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, protocol.DefaultTimeout)
	defer cancel()
	return conn.AskCDP(ctx, message)
}
