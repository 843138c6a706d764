package launcher

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
)

var snapCommand = protocol.Pattern(`/snap/bin/([a-z0-9-]+)`)

// snapName names the snap that an executable runs, or is "". Ubuntu's /usr/bin/firefox is a script that hands over to one.
func snapName(executable string) string {
	path := executable
	for range 8 {
		if match := snapCommand().FindStringSubmatch(path); match != nil {
			return match[1]
		}
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	file, err := os.Open(executable)
	if err != nil {
		return ""
	}
	defer file.Close()
	script, _ := io.ReadAll(io.LimitReader(file, 16<<10))
	if match := snapCommand().FindSubmatch(script); match != nil && bytes.HasPrefix(script, []byte("#!")) {
		return string(match[1])
	}
	return ""
}

// Reachable is the configuration directory, or its counterpart in a snap's own folder: a snap cannot read hidden folders.
func Reachable(dir home.Dir, executable string) home.Dir {
	name := snapName(executable)
	userHome, err := os.UserHomeDir()
	if name == "" || err != nil {
		return dir
	}
	hash := sha256.Sum256([]byte(dir))
	return home.Dir(filepath.Join(userHome, "snap", name, "common", fmt.Sprintf("%s-%x", protocol.Name, hash[:4])))
}
