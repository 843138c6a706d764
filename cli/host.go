package cli

import (
	"context"
	"errors"
	"os"

	"github.com/omw-dev/omw/cli/native"
	"github.com/omw-dev/omw/daemon/launcher"
	"github.com/omw-dev/omw/protocol/home"
)

// nativeHost answers the browser that ran omw. Stdout belongs to the browser, and stderr goes to its log.
func (app App) nativeHost(ctx context.Context, args []string) error {
	if os.Getenv(launcher.NoHostVariable) != "" {
		return errors.New("a browser that omw started is paired only by omw pair")
	}
	return native.Answer(app.Extension, args, os.Stdin, os.Stdout, func() (pairing native.Pairing, err error) {
		client, dir, err := app.client()
		if err != nil {
			return pairing, err
		}
		config, configErr := dir.Load()
		port, portErr := home.MovedPort()
		if err := errors.Join(configErr, portErr); err != nil {
			return pairing, err
		}
		_, err = ensureDaemon(ctx, client, dir)
		return native.Pairing{Token: config.Token, Port: port}, err
	})
}
