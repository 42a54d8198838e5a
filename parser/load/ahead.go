package load

import (
	"context"
	"iter"
	"slices"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/parser/input"
)

// textPerCore is the bytes of text that may be in hand for each core. The parser keeps all
// the cores busy with a text that is larger. Smaller ones are parsed side by side.
const textPerCore = 4 << 20

// parsed is a module with the text that it is from, or else an error.
type parsed struct {
	module *model.Module
	text   *input.Text
	err    error
}

// A step is one thing that the inputs gave. It has its turn on the caller's goroutine.
type step struct {
	results iter.Seq[parsed]
	// size is that of a text whose results are worked out before their turn, and otherwise 0.
	size int64
}

// parsed yields all that the inputs hold, in order.
func (r *reading) parsed(ctx context.Context) iter.Seq[parsed] {
	return func(yield func(parsed) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		pool := ordered.Pool[step, step]{
			Work: func(s step) step {
				if s.size > 0 {
					s.results = slices.Values(slices.Collect(s.results))
				}
				return s
			},
			AheadPerCore: 8,
			Weight:       func(s step) int64 { return s.size },
			Budget:       textPerCore * int64(ordered.Cores()),
			Stop:         stop,
		}
		for s := range pool.Map(ctx, r.steps(ctx)) {
			for result := range s.results {
				if !yield(result) {
					return
				}
			}
		}
	}
}

// steps reads the inputs. It runs on another goroutine.
func (r *reading) steps(ctx context.Context) iter.Seq[step] {
	return func(yield func(step) bool) {
		going := true
		queue := func(s step) { going = going && yield(s) }
		inTurn := func(note func()) { queue(step{results: func(func(parsed) bool) { note() }}) }
		for text, err := range input.Texts(ctx, r.Paths, deferred(r.options, inTurn)) {
			if err != nil {
				queue(step{results: slices.Values([]parsed{{err: err}})})
			} else {
				r.queueText(ctx, text, queue)
			}
			if !going {
				return
			}
		}
	}
}

// deferred returns options whose listeners hear of each thing in its turn.
func deferred(options input.Options, inTurn func(func())) input.Options {
	later := options
	later.Skipped = func(origin model.Origin, target string) { inTurn(func() { options.Skipped(origin, target) }) }
	later.Survey = func(code input.MachineCode) { inTurn(func() { options.Survey(code) }) }
	return later
}

// queueText returns when the inputs may move on from a text.
func (r *reading) queueText(ctx context.Context, text *input.Text, queue func(step)) {
	var size int64
	// A first screen needs the cores for itself, and a limit on memory has room for one text.
	if !r.Parse.Partial && r.Parse.Memory == 0 {
		size = text.Keep(textPerCore)
	}
	own := *text
	modules := make(chan int, 1)
	queue(step{size: size, results: func(yield func(parsed) bool) {
		for m, err := range parse(ctx, &own, r.Parse) {
			if !yield(parsed{m, &own, err}) {
				return
			}
		}
		modules <- own.Modules
	}})
	if size == 0 {
		select {
		case text.Modules = <-modules:
		case <-ctx.Done():
		}
	}
}
