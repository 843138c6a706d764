package launcher

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/coder/websocket"

	"github.com/omw-dev/omw/protocol/home"
)

func (b *Browser) startFirefox(ctx context.Context) error {
	options := b.options
	var err error
	if b.ExtensionID, b.ExtensionURL, err = writeFirefoxProfile(options); err != nil {
		return err
	}
	portFile := filepath.Join(options.profileDir(), "WebDriverBiDiServer.json")
	if err := os.Remove(portFile); err != nil && !os.IsNotExist(err) {
		return err
	}
	width, height := strconv.Itoa(windowWidth), strconv.Itoa(windowHeight)
	args := []string{"--no-remote", "--profile", options.profileDir(), "--remote-debugging-port", "0", "--width", width, "--height", height}
	if options.Headless {
		args = append(args, "--headless")
	}
	// Without the last variable, a release build ignores the preference that stops its Remote Settings traffic.
	cmd := b.command(args, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_DISABLE_AUTO_SAFE_MODE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	if err := b.spawn(cmd); err != nil {
		return err
	}
	address, err := b.awaitBiDi(ctx, portFile)
	if err != nil {
		return err
	}
	socket, _, err := websocket.Dial(ctx, "ws://"+address+"/session", nil)
	if err != nil {
		return err
	}
	socket.SetReadLimit(-1)
	b.Remote, b.quit = newRemote(bidiSocket{socket}), "browser.close"
	// BiDi asks for no credential and allows one session, so holding it keeps other processes out.
	// Dialogs stay open, as they would for a person.
	prompts := map[string]string{"default": "ignore", "beforeUnload": "ignore"}
	capabilities := map[string]any{"alwaysMatch": map[string]any{"unhandledPromptBehavior": prompts}}
	if err := b.Remote.Call(ctx, "session.new", map[string]any{"capabilities": capabilities}, nil); err != nil {
		return err
	}
	source := map[string]string{"type": "path", "path": options.extensionDir()}
	return b.Remote.Call(ctx, "webExtension.install", map[string]any{"extensionData": source}, nil)
}

// awaitBiDi waits for the file in which Firefox names the port it chose.
func (b *Browser) awaitBiDi(ctx context.Context, portFile string) (string, error) {
	ticker := time.NewTicker(20 * time.Millisecond)
	defer ticker.Stop()
	for {
		var server struct {
			Host string `json:"ws_host"`
			Port int    `json:"ws_port"`
		}
		if home.ReadJSON(portFile, &server) == nil {
			return net.JoinHostPort(server.Host, strconv.Itoa(server.Port)), nil
		}
		select {
		case <-ticker.C:
		case <-b.exited:
			return "", errors.New("the browser has exited")
		case <-ctx.Done():
			return "", fmt.Errorf("waiting for Firefox: %w", context.Cause(ctx))
		}
	}
}

type bidiSocket struct{ socket *websocket.Conn }

// send outlives its caller's context, because a write that is cut short would end the session.
func (s bidiSocket) send(ctx context.Context, message []byte) error {
	return s.socket.Write(context.WithoutCancel(ctx), websocket.MessageText, message)
}

func (s bidiSocket) receive() ([]byte, error) {
	_, message, err := s.socket.Read(context.Background())
	return message, err
}

func (s bidiSocket) close() { s.socket.CloseNow() }
