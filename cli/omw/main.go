// Command omw is the oh-my-webbridge daemon and its command line client.
package main

import (
	"os"

	"github.com/omw-dev/omw/cli"
	"github.com/omw-dev/omw/extensions"
)

func main() {
	os.Exit(cli.App{Extension: extensions.Files}.Main(os.Args[1:]))
}
