package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"strings"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/tools/archive"
)

type npmManifest struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	OS          []string          `json:"os,omitempty"`
	CPU         []string          `json:"cpu,omitempty"`
	Bin         map[string]string `json:"bin,omitempty"`
	Binaries    map[string]string `json:"optionalDependencies,omitempty"`
}

// npmPlatform spells GOOS-GOARCH as Node does.
func npmPlatform(platform string) string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(platform)
}

// packForNpm packs one platform's binary. npm installs only the package whose os and cpu fit.
func packForNpm(files archive.Files) error {
	system, cpu, _ := strings.Cut(npmPlatform(*platform), "-")
	return writeNpm("npm-"+*platform+".tgz", files, npmManifest{
		Name: protocol.Name + "-" + system + "-" + cpu, Description: "The omw binary for " + system + " on " + cpu + ".", OS: []string{system}, CPU: []string{cpu},
	})
}

// packCommand packs the omw command, which takes its binary from one of the platforms' packages.
func packCommand(platforms []string) error {
	manifest := npmManifest{
		Name: protocol.Name, Description: "Lets an AI agent work in the Chrome or Firefox that you are signed in to.",
		Bin: map[string]string{"omw": "omw.mjs"}, Binaries: map[string]string{},
	}
	for _, platform := range platforms {
		manifest.Binaries[protocol.Name+"-"+npmPlatform(platform)] = protocol.Version
	}
	script, err := os.ReadFile(*binary)
	files := archive.Files{"omw.mjs": {Data: script, Executable: true}}
	return cmp.Or(errors.Join(err, add(files, "LICENSE", *license), add(files, "README.md", *readme)), writeNpm("npm.tgz", files, manifest))
}

func writeNpm(suffix string, files archive.Files, manifest npmManifest) error {
	manifest.Version, manifest.License = protocol.Version, "Apache-2.0"
	text, err := json.MarshalIndent(manifest, "", "  ")
	files = maps.Clone(files)
	files["package.json"] = archive.File{Data: text}
	return errors.Join(err, write(suffix, files.Under("package").WriteTarGz))
}
