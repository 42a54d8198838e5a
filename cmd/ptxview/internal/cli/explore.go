package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
)

func (a *app) exploreCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ptxview [INPUT...]", Args: cobra.ArbitraryArgs}
	s := summary{app: a, read: a.newReader(cmd), json: jsonFlag(cmd)}
	cmd.RunE = func(cmd *cobra.Command, args []string) error { return s.run(cmd.Context(), args) }
	return cmd
}

// exploreDiff opens the explorer on the changes from one input to another.
func (a *app) exploreDiff(ctx context.Context, read *reader, assembler *assemblerFlags, oldPath, newPath string) error {
	return errors.New("the explorer is not built yet")
}
