package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/saved"
)

// routing holds the flags that omw call and every action share.
type routing struct {
	flags     *pflag.FlagSet
	browser   string
	timeoutMs int
}

func addRouting(flags *pflag.FlagSet) *routing {
	r := &routing{flags: flags}
	flags.StringVar(&r.browser, "browser", "", "The `browser`: chrome, firefox, or a full name such as chrome:work.")
	flags.SetAnnotation("browser", choicesKey, families())
	flags.IntVar(&r.timeoutMs, "timeout-ms", 0, "The deadline, 1 to 120000 `ms`. Default: 30000.")
	return r
}

func (r *routing) check() error {
	if most := int(protocol.MaxTimeout.Milliseconds()); r.flags.Changed("timeout-ms") && (r.timeoutMs < 1 || r.timeoutMs > most) {
		return fmt.Errorf("--timeout-ms must be 1 to %d", most)
	}
	return nil
}

func (app App) call(flags *pflag.FlagSet) runner {
	flags.SetInterspersed(false)
	route := addRouting(flags)
	return func(ctx context.Context, args []string) error {
		if len(args) == 2 {
			args = append(args, "{}")
		}
		if len(args) != 3 {
			return errUsage
		}
		if err := route.check(); err != nil {
			return err
		}
		arguments, err := readJSON(args[2], "the arguments")
		if err != nil {
			return err
		}
		client, _, err := app.client()
		if err != nil {
			return err
		}
		return adviseStart(printReply(client.Command(ctx, sender(args[0]), protocol.Request{
			Session: args[0], Action: args[1], Args: arguments, Browser: route.browser, TimeoutMs: route.timeoutMs,
		})))
	}
}

// readJSON takes JSON from an argument, or from stdin if the argument is "-".
func readJSON(argument, what string) (json.RawMessage, error) {
	data := []byte(argument)
	if argument == "-" {
		var err error
		if data, err = io.ReadAll(io.LimitReader(os.Stdin, protocol.MaxRequestBytes+1)); err != nil {
			return nil, err
		}
		if len(data) > protocol.MaxRequestBytes {
			return nil, protocol.Errorf(protocol.ErrRequestTooLarge, "stdin holds more than %d MiB", protocol.MaxRequestBytes>>20)
		}
	}
	var value json.RawMessage
	data, err := saved.JSON(data)
	if err == nil {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		return nil, fmt.Errorf("%s must be JSON: %w", what, err)
	}
	return value, nil
}
