// Command demo has the omw binary named by its argument do a short task on a page of its own,
// and prints each command with what an agent would read back.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"strings"
	"syscall"

	"github.com/omw-dev/omw/protocol/home"
)

//go:embed page.html
var page []byte

const (
	// name keeps the demo's browser and session apart from any that a running daemon has.
	name = "omw-demo"
	item = "Oat milk"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: demo PATH_TO_OMW")
		os.Exit(1)
	}
	if err := run(cli{binary: os.Args[1]}); err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(omw cli) (err error) {
	// An interrupt ends the task but not the deferred commands, which leave nothing running.
	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer cancel()
	finish := func(args ...string) { err = errors.Join(err, omw.do(context.Background(), args...)) }

	if daemonIsRunning() {
		fmt.Printf("Using the daemon that is already running. It stays up, and keeps a browser profile named %s.\n", name)
	} else {
		dir, err := os.MkdirTemp("", name)
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		omw.env = append(omw.env, "OMW_HOME="+dir)
		if err := omw.do(ctx, "start"); err != nil {
			return err
		}
		defer finish("stop")
	}

	start := []string{"browser", "start", "chrome", "--name", name}
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		start = append(start, "--headless")
	}
	if err := omw.do(ctx, start...); err != nil {
		return err
	}
	defer finish("browser", "stop", "chrome:"+name)

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.Write(page) }))
	defer server.Close()
	omw.env = append(omw.env, "OMW_SESSION="+name)
	snapshot, err := omw.read(ctx, "open", server.URL, "--browser", "chrome:"+name)
	if err != nil {
		return err
	}
	defer finish("close_session")
	return addItem(ctx, omw, snapshot)
}

func daemonIsRunning() bool {
	address, _ := home.Address() // omw itself says what is wrong with OMW_PORT.
	conn, err := net.Dial("tcp", address)
	if err == nil {
		conn.Close()
	}
	return err == nil
}

// addItem works as an agent does: it takes refs from the snapshot, acts on them, and reads the result.
func addItem(ctx context.Context, omw cli, snapshot string) error {
	refs := regexp.MustCompile(`(?s)textbox "Item" (@e\d+).*button "Add" (@e\d+)`).FindStringSubmatch(snapshot)
	if refs == nil {
		return errors.New("the snapshot does not show the form")
	}
	if err := omw.do(ctx, "fill", refs[1], item); err != nil {
		return err
	}
	if err := omw.do(ctx, "click", refs[2]); err != nil {
		return err
	}
	snapshot, err := omw.read(ctx, "snapshot")
	if err != nil {
		return err
	}
	// Adding an item empties the field, so its text can only come from the list.
	if strings.Contains(snapshot, "value=") || !strings.Contains(snapshot, item) {
		return errors.New("the item did not reach the list")
	}
	return nil
}
