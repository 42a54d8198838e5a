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
	"context"
	"errors"
	"io"
	"iter"
	"strings"
	"sync"
	"time"

	"ptxview/model"
)

// Errors for an input that holds no module.
var (
	ErrEmpty = errors.New("it is empty")
	ErrNoPTX = errors.New("it holds no PTX: there is no .version line, function, variable or instruction in it")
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
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		s := stream{assembler: newAssembler(options, yield), source: source, pending: source.rest}
		// Working ahead of the first chunk would take the cores from the first screen.
		firstTaken := make(chan struct{})
		jobs, goAhead := outlineAhead(ctx, source, firstTaken), sync.OnceFunc(func() { close(firstTaken) })
		idle := time.NewTicker(idleInterval)
		defer idle.Stop()
		var lastHeld *chunk
		var err error
		for final := false; !final && err == nil && !s.stopped; {
			select {
			case <-ctx.Done():
				yield(nil, ctx.Err())
				return
			case j := <-jobs:
				final, err = j.final, s.receive(j.chunk, j.result)
				goAhead()
				idle.Reset(idleInterval)
			case <-idle.C:
				// A large function that is still pouring in is worth reading twice only to show it.
				held := source.held.Load()
				if held != nil && (options.Partial || held == lastHeld || len(held.text) < chunkSize) {
					err = s.catchUp(*held)
				}
				lastHeld = held
			}
		}
		s.close(err)
	}
}

type job struct {
	chunk
	result chan outline
}

// outlineAhead reads chunks, and outlines each as if it started between items.
func outlineAhead(ctx context.Context, source *chunker, firstTaken <-chan struct{}) <-chan job {
	jobs := make(chan job, chunksAhead())
	go func() {
		for final := false; !final; {
			j := job{source.next(), make(chan outline, 1)}
			go func() { j.result <- outlineOf(j.chunk, source.limits) }()
			select {
			case jobs <- j:
				final = j.final
			case <-ctx.Done():
				return
			}
			select {
			case <-firstTaken:
			case <-ctx.Done():
				return
			}
		}
	}()
	return jobs
}

// stream takes chunks in order, and outlines again those that did not start
// between items.
type stream struct {
	*assembler
	source   *chunker
	pending  chunk    // text that has come and is in no finished item yet
	later    []string // more of it, joined only when it is outlined again
	received int64
}

func (s *stream) receive(c chunk, guess <-chan outline) error {
	var err error
	if c.offset == s.received && s.pending.offset == s.received {
		s.received = c.end()
		o := <-guess
		if err = s.take(c, o); o.open == nil && !s.holdsLast {
			s.source.recycle(c)
		}
	} else {
		err = s.extend(c)
	}
	if c.err != nil {
		return c.err
	}
	return err
}

// catchUp outlines the whole lines that a slow pipe has given so far.
func (s *stream) catchUp(held chunk) error {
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
	if err := s.add(segment{offset: c.offset, size: o.used, text: c.text[:o.used]}, o.pieces); err != nil {
		return err
	}
	if !c.final {
		s.snapshot(o.open, s.pending)
	}
	return o.err
}
