package parser

import (
	"strings"

	"ptxview/parser/internal/notptx"
)

// A witness keeps what can be said of a text for as long as no header has come. Recovery
// finds a few instructions in anything, in random bytes or in a log that quotes PTX, so
// the instructions alone do not show that a text is PTX.
type witness struct {
	start   string // its first bytes
	wrapped error  // for its first .version, which was then no directive
	suspect bool   // it has such a .version outside a comment, or bytes that no text has
}

func (w *witness) see(c chunk) {
	if c.offset == 0 {
		w.start = strings.Clone(c.text[:min(len(c.text), notptx.StartBytes+1)])
	}
	isControl := func(r rune) bool { return r < '\t' }
	w.suspect = w.suspect || strings.ContainsFunc(strings.TrimRight(c.text, "\x00\r\n"), isControl)

	before, _, found := strings.Cut(c.text, ".version")
	if !found || w.wrapped != nil {
		return
	}
	lineStart := strings.LastIndexByte(before, '\n') + 1
	line, _, _ := strings.Cut(c.text[lineStart:], "\n")
	number := c.line + strings.Count(before, "\n")
	w.wrapped = notptx.InLine(number, strings.TrimSuffix(line, "\r"), len(before)-lineStart)
	w.suspect = w.suspect || !strings.HasPrefix(strings.TrimSpace(line), "//")
}

// refusal returns the error for a text that is no PTX.
func (w *witness) refusal() error {
	if w.wrapped != nil {
		return w.wrapped
	}
	return notptx.StartsWith(w.start)
}
