package parser

import (
	"bytes"
	"io"
	"sync/atomic"
)

// lineEnds reads a text whose lines end in CR alone as if they ended in LF. The first
// line decides: in any other text a lone CR is white space, as it is to ptxas.
type lineEnds struct {
	io.Reader
	decided bool
	afterCR bool // the last byte read was one
	// areCR is set before the second line is handed on.
	areCR atomic.Bool
	held  []byte // read, and not yet handed on
	err   error  // what follows held
}

func (l *lineEnds) Read(p []byte) (int, error) {
	if len(l.held) == 0 && l.err == nil && l.decided && !l.areCR.Load() {
		return l.Reader.Read(p)
	}
	for l.err == nil && len(p) > 0 && (len(l.held) == 0 || l.waitsAtCR()) {
		var n int
		n, l.err = l.Reader.Read(p)
		l.take(p[:n])
	}
	n := copy(p, l.held)
	l.held = l.held[n:]
	if len(l.held) > 0 {
		return n, nil
	}
	return n, l.err
}

// waitsAtCR reports whether only the byte after a CR can decide.
func (l *lineEnds) waitsAtCR() bool { return !l.decided && l.afterCR }

func (l *lineEnds) take(read []byte) {
	if l.decided {
		l.held = l.appendAsLF(l.held, read)
		return
	}
	text := append(l.held, read...) //nolint:gocritic // held is set below
	l.held = text
	// Converting line ends twice leaves CR CR LF.
	end := bytes.IndexAny(text, "\r\n")
	after := bytes.TrimLeft(text[max(end, 0):], "\r")
	const longestRun = 1 << 10
	l.decided = end >= 0 && (len(after) > 0 || len(text)-end > longestRun)
	l.afterCR = end >= 0 && !l.decided
	if l.decided && !bytes.HasPrefix(after, []byte("\n")) {
		l.areCR.Store(true)
		l.held = l.appendAsLF(nil, text)
	}
}

func (l *lineEnds) appendAsLF(text, read []byte) []byte {
	for _, c := range read {
		switch {
		case c == '\r':
			text = append(text, '\n')
		case c != '\n' || !l.afterCR:
			text = append(text, c)
		}
		l.afterCR = c == '\r'
	}
	return text
}
