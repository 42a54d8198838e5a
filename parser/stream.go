// Package parser turns PTX text into the types of package model.
//
// It reads in two steps. [Modules] streams an outline of each module: its
// functions and variables, the mnemonics they use, and every syntax error. The
// statements of a function are parsed when [model.Module.Body] asks for them.
//
// A syntax error is a diagnostic of its module, and what follows it is still
// read. Unknown opcodes, modifiers, types and targets are no syntax errors. The
// text may hold many modules, the framing that cuobjdump puts between them, or
// statements with no module around them. Package input finds such text in
// binaries, folders and compressed files.
package parser

import (
	"cmp"
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"time"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/parser/internal/notptx"
)

// Errors for an input that holds no module.
var (
	ErrEmpty = errors.New("it is empty")
	ErrNoPTX = notptx.Err // wrapped with a quotation of the input
)

// Options say how [Modules] reads. By default each module holds its own text in
// memory, for as long as the module is in use.
type Options struct {
	Origin     model.Origin
	FirstIndex int // the Index of the first module

	// OutlineOnly keeps no text, so the modules have no bodies.
	OutlineOnly bool
	// Spool, when set, holds the text in place of memory.
	Spool *Spool
	// Partial also yields snapshots of a module while it arrives. Each is replaced
	// by the next module that is yielded with the same Index.
	Partial bool
	// Memory, when set, is the bytes that the program may use. It lowers the limits
	// on the size of one function or module to what fits.
	Memory int64
}

// Parse reads all the modules in r. With an error it still returns those that
// came before it.
func Parse(name string, r io.Reader) ([]*model.Module, error) {
	var modules []*model.Module
	for module, err := range Modules(context.Background(), r, Options{Origin: model.Origin{Input: name}}) {
		if err != nil {
			return modules, err
		}
		modules = append(modules, module)
	}
	return modules, nil
}

// idleInterval is how long a slow pipe's text may wait before it is outlined.
const idleInterval = 40 * time.Millisecond

// Modules yields the modules in r as each ends, and outlines them on all cores.
// An error is the last thing yielded: one from r or ctx, [ErrEmpty], [ErrNoPTX]
// or a [*LimitError]. If the caller stops early, one Read may still be under way.
func Modules(ctx context.Context, r io.Reader, options Options) iter.Seq2[*model.Module, error] {
	return modulesFrom(ctx, newChunker(r, firstChunkSize, chunkSize, limitsFor(options.Memory)), options)
}

func modulesFrom(ctx context.Context, source *chunker, options Options) iter.Seq2[*model.Module, error] {
	return func(yield func(*model.Module, error) bool) {
		s := stream{assembler: newAssembler(options, yield), source: source, pending: source.rest}
		var err error
		pool := ordered.Pool[chunk, guess]{
			Work:         func(c chunk) guess { return guess{c, outlineOf(c, source.limits)} },
			AheadPerCore: 1,
			IdleAfter:    idleInterval,
			Idle: func() bool {
				err = s.catchUp()
				return err == nil && !s.stopped
			},
		}
		firstTaken, goAhead := context.WithCancel(ctx)
		defer goAhead()
		if !options.Partial {
			goAhead() // Working ahead would only take the cores from a first screen.
		}
		for g := range pool.Map(ctx, source.chunks(firstTaken.Done())) {
			err = s.receive(g)
			goAhead()
			if err != nil || s.stopped {
				break
			}
		}
		if ctx.Err() != nil && !s.stopped {
			yield(nil, ctx.Err())
			return
		}
		s.close(err)
	}
}

// guess is a chunk, outlined as if it started between items.
type guess struct {
	chunk
	outline outline
}

// stream takes chunks in order, and outlines again those that did not start
// between items.
type stream struct {
	*assembler
	source   *chunker
	pending  chunk    // text that has come and is in no finished item yet
	later    []string // more of it, joined only when it is outlined again
	received int64
	lastHeld *chunk // what the source held when it was last idle
}

func (s *stream) receive(g guess) error {
	var err error
	if g.offset == s.received && s.pending.offset == s.received {
		s.received = g.end()
		err = s.take(g.chunk, g.outline)
	} else {
		err = s.extend(g.chunk)
	}
	return cmp.Or(g.err, err)
}

// catchUp outlines the whole lines that a slow pipe has given so far.
func (s *stream) catchUp() error {
	latest := s.source.held.Load()
	stalled := latest == s.lastHeld
	s.lastHeld = latest
	// A large function that is still pouring in is worth reading twice only to show it.
	if latest == nil || !s.options.Partial && !stalled && len(latest.text) >= chunkSize {
		return nil
	}
	held := *latest
	held.text = held.text[:strings.LastIndexByte(held.text, '\n')+1]
	if held.offset > s.received || held.end() <= s.received {
		return nil
	}
	return s.extend(held)
}

func (s *stream) extend(c chunk) error {
	if c.end() > s.received {
		s.later = append(s.later, c.text[s.received-c.offset:])
		s.received = c.end()
	}
	// Waiting until a large open item has doubled keeps the total work linear.
	waiting := int(s.received - s.pending.offset)
	switch {
	case waiting > s.source.limits.itemBytes:
		return s.source.limits.itemTooLarge(s.pending.line)
	case !c.final && len(s.pending.text) > chunkSize && waiting < 2*len(s.pending.text):
		return nil
	}
	joined := s.pending
	joined.text, joined.final = strings.Join(append([]string{joined.text}, s.later...), ""), c.final
	s.later = nil
	return s.take(joined, outlineOf(joined, s.source.limits))
}

func (s *stream) take(c chunk, o outline) error {
	if o.open == nil {
		s.pending = chunk{offset: c.end(), line: c.line, column: c.column}
		// Only the position of the end is needed, and the last item is near it.
		tail := c
		if n := len(o.pieces); n > 0 {
			last := o.pieces[n-1].Extent
			tail = chunk{text: c.text[last.Offset-c.offset:], offset: last.Offset, line: last.Line, column: last.Column}
		}
		tail = tail.from(len(tail.text))
		s.pending.line, s.pending.column = tail.line, tail.column
	} else {
		s.pending = chunk{text: c.text[o.used:], offset: o.open.Offset, line: o.open.Line, column: o.open.Column}
	}
	c.text = c.text[:o.used]
	s.crLineEnds = s.source.r.areCR.Load()
	err := s.add(segment{offset: c.offset, size: o.used, text: c.text}, o.pieces)
	if !s.hasHeader {
		s.witness.see(c)
	}
	if err != nil {
		return err
	}
	if !c.final {
		s.snapshot(o.open, s.pending)
	}
	return o.err
}
