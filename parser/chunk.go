package parser

import (
	"bytes"
	"errors"
	"io"
	"iter"
	"strings"
	"sync/atomic"
	"unsafe"

	"ptxview/model"
)

// The first chunk is small so that the first screen is not kept waiting.
const (
	firstChunkSize = 16 << 10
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
	r             *lineEnds
	limits        limits
	size, largest int // of the next chunk, and of any that can be cut
	rest          chunk
	// held is the text that has been read and not yet cut off, for showing a slow
	// pipe's progress.
	held atomic.Pointer[chunk]

	buffer []byte // that rest is at the start of
}

func newChunker(r io.Reader, first, largest int, limits limits) *chunker {
	return &chunker{r: &lineEnds{Reader: r}, limits: limits, size: first, largest: largest, rest: chunk{line: 1, column: 1}}
}

// bufferFor returns a copy of text with room to read more.
func (c *chunker) bufferFor(text string) []byte {
	size := min(max(c.size, 2*len(text)), c.limits.itemBytes)
	return append(make([]byte, 0, size), text...)
}

// chunks yields the whole stream. After the first chunk it waits for goAhead.
func (c *chunker) chunks(goAhead <-chan struct{}) iter.Seq[chunk] {
	return func(yield func(chunk) bool) {
		for {
			next := c.next()
			if !yield(next) || next.final {
				return
			}
			<-goAhead
		}
	}
}

func (c *chunker) next() chunk {
	buffer := c.buffer
	if buffer == nil {
		buffer = c.bufferFor("")
	}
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
			if len(buffer) < cap(buffer)/2 {
				read.text = strings.Clone(read.text) // A small file must not hold on to its whole buffer.
			}
			return read
		}
		c.held.Store(&read)
		if len(buffer) < cap(buffer) {
			continue
		}
		if cut := lastItemStart(buffer); cut > 0 {
			rest := read.from(cut)
			c.buffer = c.bufferFor(rest.text)
			rest.text = frozen(c.buffer)
			c.rest = rest
			c.held.Store(&rest)
			whole := read
			whole.text = read.text[:cut]
			return whole
		}
		if len(buffer) >= c.limits.itemBytes {
			return chunk{offset: read.offset, line: read.line, column: read.column, final: true, err: c.limits.itemTooLarge(read.line)}
		}
		buffer = c.bufferFor(read.text)
	}
}

// frozen returns bytes as a string, without a copy. Invariant: no byte of a buffer is
// written twice, so the string never changes.
func frozen(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// lastItemStart returns the start of the last line that looks like the start of
// a function, a variable, a section or a module's target, or 0. Only searching forwards is vectorised,
// so it tries ever longer stretches from the end.
func lastItemStart(text []byte) int {
	for end, stretch := len(text), 16<<10; end > 0; end, stretch = end-stretch, min(2*stretch, 128<<10) {
		last := 0
		for start := max(end-stretch, 0); start < end; {
			n := bytes.IndexByte(text[start:end], '\n')
			if n < 0 {
				break
			}
			if start += n + 1; startsItem(text[start:]) {
				last = start
			}
		}
		if last > 0 {
			return last
		}
	}
	return 0
}

func startsItem(line []byte) bool {
	for len(line) > 0 && is(line[0], blank) {
		line = line[1:]
	}
	if len(line) == 0 || line[0] != '.' {
		return false
	}
	for _, word := range [...]string{".visible", ".entry", ".func", ".weak", ".section", ".target", ".global"} {
		if bytes.HasPrefix(line, []byte(word)) {
			return true
		}
	}
	return false
}

// piece is an item with its syntax errors.
type piece struct {
	*model.Item
	diagnostics []model.Diagnostic
	oddSpace    *model.Diagnostic // for the first in or before the item
}

// outline is what one chunk holds.
type outline struct {
	pieces []piece
	open   *model.Item // the item that the chunk ends inside, as far as it goes
	used   int         // bytes before that item
	err    error
}

func outlineOf(c chunk, l limits) (o outline) {
	o.used = len(c.text)
	o.err = l.withParser(c.text, model.Extent{Offset: c.offset, Line: c.line, Column: c.column}, true, func(p *parser) {
		for item := p.item(); item != nil; item = p.item() {
			if p.starved && !c.final {
				o.open, o.used = item, int(item.Offset-c.offset)
				return
			}
			o.pieces = append(o.pieces, piece{item, p.diagnostics[p.itemDiagnostics:], p.takeOddSpace()})
			p.atMost(len(o.pieces), l.entries, "items in a module")
		}
	})
	return o
}
