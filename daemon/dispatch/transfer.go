package dispatch

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/omw-dev/omw/daemon/files"
	"github.com/omw-dev/omw/daemon/link"
	"github.com/omw-dev/omw/protocol"
)

// checkPaths refuses beforehand what it can. The files of an upload
// need not exist yet, since an earlier command may make them.
func (j *job) checkPaths(call protocol.Call) error {
	if j.request.Remote != nil {
		return nil
	}
	if path := call.Args.String("path"); path != "" {
		return j.Files.CheckNew(path)
	}
	for _, path := range call.Args.Strings("files") {
		if _, err := j.Files.Resolve(path); err != nil {
			return err
		}
	}
	for i, step := range call.Steps {
		if err := j.checkPaths(step); err != nil {
			return protocol.AtStep(err, i, step.Action.Name)
		}
	}
	return nil
}

var textFormats = map[string]string{".csv": "csv", ".md": "markdown"}

// transfer sends one action, with the files that it takes or makes.
func (j *job) transfer(ctx context.Context, conn *link.Conn, call protocol.Call, command link.Command) (json.RawMessage, error) {
	switch call.Action.Name {
	case "upload":
		paths, err := j.uploadPaths(call.Args.Strings("files"))
		if err != nil {
			return nil, err
		}
		uploads, release, err := j.Files.PrepareUploads(paths)
		if err != nil {
			return nil, err
		}
		defer release()
		command.Uploads = uploads
	case "download":
		return j.download(ctx, conn, call, command)
	case "screenshot":
		return j.save(ctx, conn, call, command, settleFormat(call.Args))
	case "read_page":
		if path := call.Args.String("path"); path != "" {
			if implied := textFormats[strings.ToLower(filepath.Ext(path))]; implied != "" && call.Args["format"] == nil {
				call.Args["format"] = implied
			}
			return j.save(ctx, conn, call, command, "")
		}
	case "record":
		return j.record(ctx, conn, call, command)
	case "close_session":
		j.filmPaths.Delete(j.request.Session)
	case "save_as_pdf":
		return j.save(ctx, conn, call, command, "pdf")
	}
	return j.send(ctx, conn, call, command)
}

// download gives the file the name that its server suggests, which Firefox's download API ignores.
func (j *job) download(ctx context.Context, conn *link.Conn, call protocol.Call, command link.Command) (json.RawMessage, error) {
	result, err := j.send(ctx, conn, call, command)
	var saved protocol.DownloadResult
	if err != nil || json.Unmarshal(result, &saved) != nil || saved.Disposition == "" {
		return result, err
	}
	saved.Path, saved.Disposition = files.NameAsSuggested(saved.Path, saved.Disposition), ""
	return protocol.Marshal(saved)
}

// record saves the film at its end, under the path that either end named.
func (j *job) record(ctx context.Context, conn *link.Conn, call protocol.Call, command link.Command) (json.RawMessage, error) {
	if call.Args["cmd"] == "start" {
		result, err := j.send(ctx, conn, call, command)
		if err == nil {
			j.filmPaths.Store(j.request.Session, call.Args.String("path"))
		}
		return result, err
	}
	if path, _ := j.filmPaths.Load(j.request.Session); path != nil && call.Args["path"] == nil {
		call.Args = maps.Clone(call.Args)
		call.Args["path"] = path
	}
	result, err := j.save(ctx, conn, call, command, "gif")
	if err == nil {
		j.filmPaths.Delete(j.request.Session)
	}
	return result, err
}

// settleFormat lets a screenshot's path imply its format, and returns the format's file extension.
func settleFormat(args protocol.Args) string {
	if args["format"] == nil {
		switch strings.ToLower(filepath.Ext(args.String("path"))) {
		case ".jpg", ".jpeg":
			args["format"] = "jpeg"
		case ".png":
			args["format"] = "png"
		}
	}
	if args["format"] == "jpeg" {
		return "jpg"
	}
	return "png"
}

func (j *job) save(ctx context.Context, conn *link.Conn, call protocol.Call, command link.Command, extension string) (json.RawMessage, error) {
	path, parcel := j.destination(call.Args.String("path"), extension)
	artifact, err := j.Files.Create(path)
	if err != nil {
		return nil, err
	}
	defer artifact.Close()
	command.Sink = artifact
	result, err := j.send(ctx, conn, call, command)
	if err != nil {
		return nil, err
	}
	saved, err := artifact.Keep()
	if err != nil {
		return nil, err
	}
	if parcel.ID != "" {
		saved.Path, j.parcels = parcel.Path, append(j.parcels, parcel)
	}
	added, err := protocol.Marshal(saved)
	if err != nil {
		return nil, err
	}
	return joinObjects(added, result), nil
}

// joinObjects merges two JSON objects as text, which keeps the order of their fields. The first must not be empty.
func joinObjects(first, second json.RawMessage) json.RawMessage {
	rest := bytes.TrimSpace(second[1:])
	if rest[0] == '}' {
		return first
	}
	return slices.Concat(first[:len(first)-1], []byte(","), rest)
}
