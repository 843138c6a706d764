package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"

	"github.com/omw-dev/omw/protocol"
	"github.com/omw-dev/omw/protocol/home"
	"github.com/omw-dev/omw/sdk"
)

func (app App) status(ctx context.Context) error {
	client, _, err := app.client()
	if err != nil {
		return err
	}
	_, err = printStatus(ctx, client)
	return adviseStart(err)
}

func printStatus(ctx context.Context, client *sdk.Client) (status protocol.Status, err error) {
	reply, err := client.Do(ctx, http.MethodGet, "/status", nil)
	if err := printReply(reply, err); err != nil {
		return status, err
	}
	if err := json.Unmarshal(reply, &status); err != nil {
		return status, err
	}
	for _, family := range families() {
		listed := false
		for _, browser := range status.Browsers {
			if string(browser.Browser) == family {
				listed = true
				fmt.Fprintf(os.Stderr, "%s: connected (%s)\n", browser.Name, printable(browser.Version))
			}
		}
		for _, name := range status.Paused {
			if string(name.Family()) == family {
				listed = true
				fmt.Fprintf(os.Stderr, "%s: paused\n", name)
			}
		}
		if !listed {
			fmt.Fprintf(os.Stderr, "%s: not connected\n", family)
		}
	}
	for _, mismatch := range status.Mismatched {
		cause, remedy := mismatch.Explain(status.Version, status.Protocol)
		fmt.Fprintln(os.Stderr, printable(cause+"; "+remedy))
	}
	warnOfSkew(status)
	return status, nil
}

func warnOfSkew(status protocol.Status) {
	if skew := status.Skew(); skew != "" {
		fmt.Fprintln(os.Stderr, printable(skew))
	}
}

func (app App) connection(context.Context) error {
	dir, err := home.Find()
	if err != nil {
		return err
	}
	config, err := dir.Load()
	if err != nil {
		return err
	}
	address, err := home.Address()
	if err != nil {
		return err
	}
	text, err := json.MarshalIndent(struct {
		Endpoint string `json:"endpoint"`
		Token    string `json:"token"`
		Protocol int    `json:"protocol"`
	}{"ws://" + address + "/extension", config.Token, protocol.Number}, "", "  ")
	if err != nil {
		return err
	}
	return say(string(text))
}
