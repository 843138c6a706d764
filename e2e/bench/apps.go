package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// The account that each application's script makes.
const user, password = "agent", "bench-password-1"

// app is a real application with new data, started by its script in the apps folder.
type app struct {
	url, folder string
	stop        func()
}

var readyPaths = map[string]string{"django": "/data", "gitea": "/api/v1/repos/agent/ready", "code-server": "/healthz"}

func (b *bench) startApp(name string) (*app, error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	free.Close()
	// Not in the scratch folder, which the user that Gitea may run as cannot enter.
	folder, err := os.MkdirTemp("", "omw-"+name)
	if err != nil {
		return nil, err
	}
	command := exec.Command(filepath.Join(b.apps, name), folder, fmt.Sprint(free.Addr().(*net.TCPAddr).Port))
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return nil, err
	}
	started := &app{"http://" + free.Addr().String(), folder, func() {
		syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		command.Wait()
		os.RemoveAll(folder)
	}}
	for end := time.Now().Add(2 * time.Minute); time.Now().Before(end) && b.ctx.Err() == nil; time.Sleep(200 * time.Millisecond) {
		if started.get(readyPaths[name]) != "" {
			return started, nil
		}
	}
	started.stop()
	return nil, fmt.Errorf("%s did not start; run %s by hand to see why", name, command.Path)
}

// get returns nothing unless the application answers 200.
func (a *app) get(path string) string {
	request, _ := http.NewRequest(http.MethodGet, a.url+path, nil)
	request.SetBasicAuth(user, password)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return ""
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		return ""
	}
	return string(body)
}

func (a *app) file(path string) string {
	content, _ := os.ReadFile(filepath.Join(a.folder, "project", path))
	return string(content)
}
