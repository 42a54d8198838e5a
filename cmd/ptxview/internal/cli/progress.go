package cli

import (
	"bytes"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"ptxview/parser/input"
)

// progressLine is one line on standard error that gives way to other output.
type progressLine struct {
	mutex   sync.Mutex
	shown   bool
	midLine bool // the terminal's cursor is inside a line of results
}

const (
	progressDelay    = 500 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

// around runs a write of text. A write that blocks also holds the line back, so
// it never draws over a pager.
func (p *progressLine) around(toTerminal bool, text []byte, write func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.erase()
	write()
	if toTerminal {
		p.midLine = !bytes.HasSuffix(text, []byte("\n"))
	}
}

func (p *progressLine) erase() {
	if p.shown {
		_, _ = os.Stderr.WriteString("\r" + ansi.EraseLineRight)
	}
	p.shown = false
}

// follow shows how far the reading has come, when standard error is a terminal
// and it takes long, until the returned function is called.
func (p *progressLine) follow(progress *input.Progress) (stop func()) {
	if !term.IsTerminal(os.Stderr.Fd()) || isDumb() {
		return func() {}
	}
	done := make(chan struct{})
	var running sync.WaitGroup
	running.Go(func() {
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-done:
				p.around(false, nil, func() {})
				return
			case <-time.After(wait):
				p.draw(progress.Bytes())
			}
		}
	})
	return func() {
		close(done)
		running.Wait()
	}
}

func (p *progressLine) draw(done, total int64) {
	text := fmt.Sprintf("ptxview: %d MB read", done/1e6)
	if total > 0 {
		text = fmt.Sprintf("ptxview: %d%% of %.1f MB", min(100*done/total, 100), float64(total)/1e6)
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if !p.midLine && done > 0 {
		_, _ = os.Stderr.WriteString("\r" + text + ansi.EraseLineRight)
		p.shown = true
	}
}
