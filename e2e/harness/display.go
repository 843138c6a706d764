package harness

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// startDisplay starts an X server with a window manager, without which no window is ever active.
func startDisplay() (stop func(), err error) {
	// With only an abstract socket, suites in separate network namespaces cannot take each other's display.
	number, stopServer, err := startUntilLine("Xvfb", "-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp", "-nolisten", "unix")
	if err != nil {
		return nil, err
	}
	os.Setenv("DISPLAY", ":"+number)
	_, stopManager, err := startUntilLine("openbox", "--sm-disable", "--startup", "echo ready")
	if err != nil {
		stopServer()
		return nil, err
	}
	return func() { stopManager(); stopServer() }, nil
}

// startUntilLine starts a program that prints one line when it is ready.
func startUntilLine(program string, args ...string) (line string, stop func(), err error) {
	cmd := exec.Command(program, args...)
	output, err := cmd.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := cmd.Start(); err != nil {
		return "", nil, fmt.Errorf("%w; on Debian, run: sudo apt-get install xvfb openbox", err)
	}
	stop = func() { cmd.Process.Signal(os.Interrupt); cmd.Wait() }
	if line, err = bufio.NewReader(output).ReadString('\n'); err != nil {
		stop()
		return "", nil, fmt.Errorf("%s did not start: %w", program, err)
	}
	return strings.TrimSpace(line), stop, nil
}

// TypeOnKeyboard sends keys through the X server, so that they go to whatever has the focus. It returns at once.
func TypeOnKeyboard(t *testing.T, text string) (done <-chan error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "xdotool", "type", "--delay", "30", text)
	Must(t, cmd.Start())
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	return ended
}
