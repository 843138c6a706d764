package mcp

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/omw-dev/omw/cli/paths"
)

const rootsTimeout = 3 * time.Second

// confine keeps a call's paths within the roots. The client is asked for its own at the first path, so they are never stale.
func (s *server) confine(ctx context.Context, request *mcp.CallToolRequest) func(string) (string, error) {
	roots := sync.OnceValue(func() *paths.Roots { return s.Roots.WithWorkspace(workspace(ctx, request)) })
	return func(path string) (string, error) { return roots().Confine(path) }
}

//lint:file-ignore SA1019 The protocol has deprecated roots, but Cursor has no other way to name the workspace.

func workspace(ctx context.Context, request *mcp.CallToolRequest) (folders []string) {
	if offers := request.ClientCapabilities(); offers == nil || offers.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	listed, err := request.Session.ListRoots(ctx, nil)
	if err != nil {
		return nil
	}
	for _, root := range listed.Roots {
		if address, err := url.Parse(root.URI); err == nil && address.Scheme == "file" && (address.Host == "" || address.Host == "localhost") {
			folders = append(folders, localPath(address.Path))
		}
	}
	return folders
}

// localPath drops the slash that a file URL has before a drive's letter.
func localPath(path string) string {
	if rest := strings.TrimPrefix(path, "/"); filepath.IsAbs(rest) {
		return filepath.FromSlash(rest)
	}
	return path
}
