package main

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/omw-dev/omw/tools/notices"
)

// sources is the extensions folder and where its npm imports are found. Both paths are absolute, as esbuild requires.
type sources struct {
	dir       string
	nodePaths []string
}

func newSources(dir, nodeModules string) (sources, error) {
	dir, err := filepath.Abs(dir)
	if err != nil || nodeModules == "" {
		return sources{dir: dir}, err
	}
	nodeModules, err = filepath.Abs(nodeModules)
	return sources{dir: dir, nodePaths: []string{nodeModules}}, err
}

// browserScript bundles an entry point as a classic script: content scripts cannot be modules.
func (s sources) browserScript(entry string, credits notices.Notices) ([]byte, error) {
	script, metafile, err := s.bundle(entry, api.BuildOptions{
		Platform: api.PlatformBrowser, Format: api.FormatIIFE, Metafile: true,
		// pdf.js has decoders for pictures, which it finds by its own address. Text needs none of them.
		External: []string{"#pdfjs-decoders"}, Define: map[string]string{"import.meta.url": `""`},
	})
	if err != nil {
		return nil, err
	}
	// A bundle names its sources. Naming npm's as a plain checkout does lets a reviewer rebuild it without Bazel.
	for _, folder := range s.nodePaths {
		relative, err := filepath.Rel(s.dir, folder)
		if err != nil {
			return nil, err
		}
		script = bytes.ReplaceAll(script, []byte(filepath.ToSlash(relative)+"/"), []byte("../node_modules/"))
	}
	return script, s.credit(credits, metafile)
}

// nodeScript bundles a unit test or a build step, with a source map so that failures point at the TypeScript.
func (s sources) nodeScript(entry string) ([]byte, error) {
	script, _, err := s.bundle(entry, api.BuildOptions{
		Platform:  api.PlatformNode,
		Format:    api.FormatESModule,
		Sourcemap: api.SourceMapInline,
		Engines:   []api.Engine{{Name: api.EngineNode, Version: "20"}},
	})
	return script, err
}

func (s sources) bundle(entry string, options api.BuildOptions) (script []byte, metafile string, err error) {
	options.EntryPoints = []string{"./" + entry}
	options.AbsWorkingDir = s.dir
	options.NodePaths = s.nodePaths
	options.Bundle = true
	// Bazel's sandbox is made of links: following them would reach files that are not declared inputs.
	options.PreserveSymlinks = true
	result := api.Build(options)
	// A warning is a likely bug, such as an import that is always undefined, and nobody reads a passing build's log.
	if problems := append(result.Errors, result.Warnings...); len(problems) > 0 {
		lines := api.FormatMessages(problems, api.FormatMessagesOptions{Kind: api.ErrorMessage})
		return nil, "", errors.New(strings.TrimSpace(strings.Join(lines, "")))
	}
	return result.OutputFiles[0].Contents, result.Metafile, nil
}
