package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"
)

const (
	textFormat     = "text"
	markdownFormat = "markdown"
)

// markdownFlag adds --format to a command that has --json. The result is set before the command runs.
func markdownFlag(cmd *cobra.Command) *bool {
	format := cmd.Flags().String("format", textFormat, "print `FORMAT`: text, or markdown for a pull request")
	completeWith(cmd, "format", textFormat, markdownFormat)
	chosen := new(bool)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		*chosen = *format == markdownFormat
		json, _ := cmd.Flags().GetBool("json")
		switch {
		case !*chosen && *format != textFormat:
			return usageError(cmd, fmt.Errorf("--format takes text or markdown, not %q", *format))
		case *chosen && json:
			return usageError(cmd, errors.New("--format markdown and --json exclude each other"))
		}
		return nil
	}
	return chosen
}

// isForPeople reports whether a command's results go to a terminal, or into Markdown.
func (a *app) isForPeople(cmd *cobra.Command) bool {
	format, _ := cmd.Flags().GetString("format")
	return a.terminal || format == markdownFormat
}
