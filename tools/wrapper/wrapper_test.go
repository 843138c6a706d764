//go:build unix

// Package wrapper tests tools/bazel, with a script in Bazel's place.
package wrapper

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestOnlyARepositoryThatListedALostFolderIsFetchedAgain(t *testing.T) {
	script, err := os.ReadFile("../bazel")
	if err != nil {
		t.Fatal(err)
	}
	root := filepath.Join(t.TempDir(), "a clone")
	for name, text := range map[string]string{
		"tools/bazel":                        string(script),
		".bazelversion":                      "1.2.3",
		"real":                               "#!/bin/sh\necho bazel 1.2.3\n",
		"cache/output/external/@kept.marker": "DIRENTS:@@// 0a\nDIRENTS:@@//tools 1b\nFILE:@@//lost/file 2c\n",
		"cache/output/external/@lost.marker": "DIRENTS:@@//tools 1b\nDIRENTS:@@//tools/lost 2c\n",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	bazel := exec.Command(filepath.Join(root, "tools/bazel"), "build")
	bazel.Env = append(os.Environ(), "BAZEL_REAL="+filepath.Join(root, "real"), "OMW_BUILD_CACHE="+filepath.Join(root, "cache"))
	if output, err := bazel.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	left, _ := filepath.Glob(filepath.Join(root, "cache/output/external/*"))
	if len(left) != 1 || filepath.Base(left[0]) != "@kept.marker" {
		t.Errorf("the markers left are %q", left)
	}
}
