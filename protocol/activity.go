package protocol

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// maxAncestors is deeper than any chain of shells and wrappers.
const maxAncestors = 32

// Sender says who sends a command. It travels in the query of POST /command.
type Sender struct {
	Client    string `json:"client,omitempty" doc:"The program's name, as the person should see it."`
	Ancestors []int  `json:"ancestors,omitempty" doc:"The ids of the sender's parent processes, oldest first. They tell apart agents that fell back to one session."`
}

// Query encodes the sender.
func (s Sender) Query() url.Values {
	query := url.Values{}
	if s.Client != "" {
		query.Set("client", s.Client)
	}
	for _, pid := range s.Ancestors {
		query.Add("ancestor", strconv.Itoa(pid))
	}
	return query
}

// SenderOf decodes a sender, and cuts it to size.
func SenderOf(query url.Values) Sender {
	sender := Sender{Client: fmt.Sprintf("%.40s", strings.Join(strings.Fields(query.Get("client")), " "))}
	for _, text := range query["ancestor"] {
		if pid, err := strconv.Atoi(text); err == nil && len(sender.Ancestors) < maxAncestors {
			sender.Ancestors = append(sender.Ancestors, pid)
		}
	}
	return sender
}

// Activity is one browser's record of what sessions did.
type Activity struct {
	// Browser is its full name.
	Browser  string            `json:"browser,omitempty" omw:"daemon"`
	Sessions []SessionActivity `json:"sessions" doc:"The one that acted last comes first."`
	// Error says why the browser did not give its record.
	Error *Error `json:"error,omitempty" omw:"daemon"`
}

// SessionActivity is one session's part of the record.
type SessionActivity struct {
	Session string `json:"session"`
	Label   string `json:"label" doc:"What the person sees the session called."`
	TabID   int    `json:"tabId,omitempty" doc:"Its current tab, while it has one."`
	Title   string `json:"title,omitempty" doc:"That tab's title. It is not stored."`
	Deeds   []Deed `json:"deeds" doc:"Oldest first."`
}

// Deed is one action in the record. It holds no arguments and no page text.
type Deed struct {
	AtMs    int64  `json:"atMs" doc:"When it began, in milliseconds since 1970."`
	Action  string `json:"action" ts:"ActionName"`
	Place   string `json:"place,omitempty" doc:"The host and the path of the page."`
	Outcome string `json:"outcome" doc:"ok, or an error code."`
}
