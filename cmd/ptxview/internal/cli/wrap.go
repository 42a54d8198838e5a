package cli

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ptxview/views/style"
)

// wrapped fits text that starts at a column between there and the terminal's edge.
func (o *output) wrapped(text string, column int) string {
	return wrap(style.Printable(text), column, o.width())
}

func wrap(text string, column, width int) string {
	const narrowest = 20
	if room := width - column; room >= narrowest {
		return strings.ReplaceAll(ansi.Wrap(text, room, ""), "\n", "\n"+strings.Repeat(" ", column))
	}
	return text
}
