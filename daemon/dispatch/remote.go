package dispatch

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// A remote client's paths name files on its own machine. Here they are only the names of parcels.

// uploadPaths returns where the daemon has the files of an upload.
func (j *job) uploadPaths(paths []string) ([]string, error) {
	if j.request.Remote == nil {
		return paths, nil
	}
	for i, path := range paths {
		id := j.request.Remote.Uploads[path]
		if made := slices.IndexFunc(j.parcels, func(parcel protocol.Parcel) bool { return parcel.Path == path }); made >= 0 {
			id = j.parcels[made].ID
		}
		if paths[i] = j.Parcels.Path(id); paths[i] == "" {
			return nil, protocol.Errorf(protocol.ErrInvalidArgs, "cannot use %q: no such file", path)
		}
	}
	return paths, nil
}

func (j *job) dropUploads() {
	if j.request.Remote != nil {
		for _, id := range j.request.Remote.Uploads {
			j.Parcels.Drop(id)
		}
	}
}

// destination is where the daemon writes a file, and how the result names it. Without a path, it makes one up.
func (j *job) destination(path, extension string) (local string, reported protocol.Parcel) {
	local = path
	if path == "" {
		local = j.Files.NewPath(extension)
	}
	if j.request.Remote == nil {
		return local, reported
	}
	name := local[strings.LastIndexAny(local, `/\`)+1:]
	if reported.Path = path; path == "" {
		reported.Path = j.inClientFolder(name)
	}
	if !filepath.IsLocal(name) {
		name = "file"
	}
	reported.ID, local = j.Parcels.Reserve(name)
	return local, reported
}

func (j *job) inClientFolder(names ...string) string {
	folder, separator := j.request.Remote.Folder, "/"
	if !strings.HasPrefix(folder, "/") {
		separator = `\`
	}
	return folder + separator + strings.Join(names, separator)
}

// offerDownload has a remote client fetch the file that the browser saved, and names the client's copy in the result.
func (j *job) offerDownload(call protocol.Call, result json.RawMessage) json.RawMessage {
	if j.request.Remote == nil {
		return result
	}
	var found struct{ Download protocol.Download }
	if call.Action.Name == "download" {
		json.Unmarshal(result, &found.Download)
	} else if _, reports := call.Action.Result().Field("download"); reports {
		json.Unmarshal(result, &found)
	}
	saved := found.Download
	if saved.Path == "" || saved.Complete != nil && !*saved.Complete {
		return result
	}
	id := j.Parcels.Offer(saved.Path)
	// A folder of its own keeps the file's name.
	copied := j.inClientFolder("downloads", strings.ToLower(id[:8]), filepath.Base(saved.Path))
	j.parcels = append(j.parcels, protocol.Parcel{ID: id, Path: copied})
	var fields map[string]json.RawMessage
	json.Unmarshal(result, &fields)
	if call.Action.Name == "download" {
		fields["path"], _ = protocol.Marshal(copied)
	} else {
		fields["download"], _ = protocol.Marshal(protocol.Download{Path: copied})
	}
	result, _ = protocol.Marshal(fields)
	return result
}
