package pane

import (
	"strconv"
	"strings"

	"ptxview/views/internal/paint"
)

// AskLine asks for the number of a line.
func AskLine(host Footer, placeholder string, accepted func(line int)) {
	p := host.Ask("Line", placeholder)
	p.Accepted = func(text string) {
		line, err := strconv.Atoi(strings.ReplaceAll(strings.TrimSpace(text), ",", ""))
		if err != nil || line < 1 {
			p.Note = paint.Text(paint.Error, "a line is a number from 1")
			return
		}
		p.Close()
		accepted(line)
	}
}
