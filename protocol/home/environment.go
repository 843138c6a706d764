package home

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/omw-dev/omw/protocol"
)

// GivenToken is OMW_TOKEN. A client that has it takes the daemon to be on another machine.
func GivenToken() string { return strings.TrimSpace(os.Getenv("OMW_TOKEN")) }

// MovedPort is OMW_PORT, or 0 if that is not set.
func MovedPort() (int, error) {
	given := strings.TrimSpace(os.Getenv("OMW_PORT"))
	if given == "" {
		return 0, nil
	}
	port, err := strconv.ParseUint(given, 10, 16)
	if err != nil || port == 0 {
		return 0, fmt.Errorf("OMW_PORT must be a number from 1 to 65535, not %.40q", given)
	}
	return int(port), nil
}

// Address is where the daemon listens, and where its clients look for it.
func Address() (string, error) {
	port, err := MovedPort()
	if port == 0 {
		return protocol.Address, err
	}
	return "127.0.0.1:" + strconv.Itoa(port), nil
}
