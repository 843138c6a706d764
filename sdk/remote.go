package sdk

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/omw-dev/omw/protocol"
)

// commandRemotely sends an action's uploads ahead of it, and fetches the files that it made.
func (c *Client) commandRemotely(ctx context.Context, path string, request protocol.Request) ([]byte, error) {
	request.Remote = &protocol.Remote{Folder: c.inbox, Uploads: map[string]string{}}
	// What is wrong with a call is the daemon's to say.
	if call, err := protocol.NewCall(request.Action, request.Args); err == nil {
		if err := c.sendFiles(ctx, call, request.Remote.Uploads); err != nil {
			return nil, err
		}
	}
	reply, err := c.Do(ctx, http.MethodPost, path, request)
	var response protocol.Response
	if json.Unmarshal(reply, &response) != nil || len(response.Files) == 0 {
		return reply, err
	}
	for _, parcel := range response.Files {
		if err := c.fetchFile(ctx, parcel); err != nil {
			return nil, protocol.Errorf(protocol.ErrOutcomeUnknown, "the action ran, but its file did not reach %q: %v", parcel.Path, err)
		}
	}
	response.Files = nil
	reply, _ = protocol.Marshal(response)
	return append(reply, '\n'), err
}

func (c *Client) sendFiles(ctx context.Context, call protocol.Call, sent map[string]string) (err error) {
	for i, step := range call.Steps {
		if err := c.sendFiles(ctx, step, sent); err != nil {
			return protocol.AtStep(err, i, step.Action.Name)
		}
	}
	target := call.Args.String("path")
	if _, err := os.Lstat(target); err == nil {
		return protocol.FileExists(target)
	}
	for _, path := range call.Args.Strings("files") {
		info, statErr := os.Stat(path)
		switch {
		case sent[path] != "", errors.Is(statErr, fs.ErrNotExist): // An earlier step may make it.
		case statErr != nil || !info.Mode().IsRegular():
			return protocol.Errorf(protocol.ErrInvalidArgs, "cannot use %q: %v", path, cmp.Or(statErr, errors.New("not a regular file")))
		case info.Size() > protocol.MaxUploadBytes:
			return protocol.UploadTooLarge()
		default:
			if sent[path], err = c.sendFile(ctx, path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Client) sendFile(ctx context.Context, path string) (id string, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", protocol.Errorf(protocol.ErrInvalidArgs, "%v", err)
	}
	request, err := http.NewRequest(http.MethodPost, "http://"+c.address+"/files?name="+url.QueryEscape(filepath.Base(path)), bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	reply, err := c.send(ctx, request)
	if errors.Is(err, protocol.ErrOutcomeUnknown) {
		return "", protocol.Errorf(protocol.ErrCommandNotSent, "the connection broke while %q was sent", path)
	} else if err != nil {
		return "", err
	}
	var parcel protocol.Parcel
	err = json.Unmarshal(reply, &parcel)
	return parcel.ID, err
}

// fetchFile streams, since a download can be of any size. It replaces no file, and leaves no half of one.
func (c *Client) fetchFile(ctx context.Context, parcel protocol.Parcel) error {
	request, err := c.newRequest(http.MethodGet, "/files/"+url.PathEscape(parcel.ID), nil)
	if err != nil {
		return err
	}
	conn, hangUp, err := c.open(ctx, request)
	if err != nil {
		return err
	}
	defer hangUp()
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(conn), request)
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		reply, _ := io.ReadAll(response.Body)
		return refusal(response.StatusCode, reply)
	}
	if err := os.MkdirAll(filepath.Dir(parcel.Path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(parcel.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, response.Body)
	if err = errors.Join(err, file.Close()); err != nil {
		os.Remove(parcel.Path)
	}
	return err
}
