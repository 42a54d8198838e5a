// Ptxview is a terminal explorer for NVIDIA PTX. Run ptxview --help for its commands.
package main

import (
	"os"

	"ptxview/cmd/ptxview/internal/cli"
	"ptxview/cmd/ptxview/internal/earlyterm"
)

func main() {
	earlyterm.Restore()
	os.Exit(cli.Run(os.Args[1:]))
}
