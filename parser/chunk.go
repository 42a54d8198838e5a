package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"unsafe"

	"ptxview/model"
)

// The first chunk is small so that the first screen is not kept waiting.
const (
	firstChunkSize = 32 << 10
	chunkSize      = 1 << 20
)

// chunk is a run of an input's text.
type chunk struct {
	text         string
	offset       int64
	line, column int
	final        bool  // nothing follows
	err          error // what ended the input, if not its end
}

func (c chunk) end() int64 { return c.offset + int64(len(c.text)) }

// from returns the part of the chunk after its first n bytes.
func (c chunk) from(n int) chunk {
	skipped := c.text[:n]
	c.text, c.offset, c.column = c.text[n:], c.offset+int64(n), c.column+n
	if last := strings.LastIndexByte(skipped, '\n'); last >= 0 {
		c.line, c.column = c.line+strings.Count(skipped, "\n"), n-last
	}
	return c
}

// chunker cuts a stream where a function is likely to start, so that chunks can
// be outlined side by side. A bad guess costs time and nothing else.
type chunker struct {
	r             io.Reader
	size, largest int // of the next chunk, and of any that can be cut
	rest          chunk
	// held is the text that has been read and not yet cut off, for showing a slow
	// pipe's progress.
	held atomic.Pointer[chunk]
}

func (c *chunker) next() chunk {
	buffer := append(make([]byte, 0, max(c.size, 2*len(c.rest.text))), c.rest.text...)
	c.size = min(4*c.size, c.largest)
	for {
		n, err := c.r.Read(buffer[len(buffer):cap(buffer)])
		buffer = buffer[:len(buffer)+n]
		read := c.rest
		read.text = frozen(buffer) // later reads only append
		if err != nil {
			if read.final = true; !errors.Is(err, io.EOF) {
				read.err = err
			}
			return read
		}
		c.held.Store(&read)
		if len(buffer) < cap(buffer) {
			continue
		}
		if cut := lastItemStart(buffer); cut > 0 {
			c.rest = read.from(cut)
			whole := read
			whole.text = read.text[:cut]
			return whole
		}
		if len(buffer) >= maxItemBytes {
			return chunk{offset: read.offset, line: read.line, column: read.column, final: true, err: itemTooLarge(read.line)}
		}
		buffer = append(make([]byte, 0, min(2*len(buffer), maxItemBytes)), buffer...)
	}
}

// frozen returns bytes that will never change as a string, without a copy.
func frozen(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

func itemTooLarge(line int) error {
	return &LimitError{Line: line, Reason: fmt.Sprintf("the text from here runs for more than %d MB before another function starts", maxItemBytes>>20)}
}

// lastItemStart returns the start of the last line that looks like the start of
// a function, a section or a module, or 0.
func lastItemStart(text []byte) int {
	for end := len(text); ; {
		start := bytes.LastIndexByte(text[:end], '\n') + 1
		if start == 0 {
			return 0
		}
		line := bytes.TrimLeft(text[start:end], " \t")
		if len(line) > 0 && line[0] == '.' {
			for _, word := range [...]string{".visible", ".entry", ".func", ".weak", ".section", ".version"} {
				if bytes.HasPrefix(line, []byte(word)) {
					return start
				}
			}
		}
		end = start - 1
	}
}

// piece is an item with its syntax errors.
type piece struct {
	*model.Item
	diagnostics []model.Diagnostic
}

// outline is what one chunk holds.
type outline struct {
	pieces []piece
	open   *model.Item // the item that the chunk ends inside, as far as it goes
	used   int         // bytes before that item
	err    error
}

func outlineOf(c chunk) (o outline) {
	o.used = len(c.text)
	o.err = withParser(c.text, model.Extent{Offset: c.offset, Line: c.line, Column: c.column}, true, func(p *parser) {
		for item := p.item(); item != nil; item = p.item() {
			if p.starved && !c.final {
				o.open, o.used = item, int(item.Offset-c.offset)
				return
			}
			o.pieces = append(o.pieces, piece{item, p.diagnostics[p.itemDiagnostics:]})
			p.atMost(len(o.pieces), maxItems, "items in a module")
		}
	})
	return o
}
