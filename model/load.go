package model

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"sync"
)

// Loader reads a module's text again. It is safe for concurrent use.
type Loader interface {
	// Text returns the text of an extent.
	Text(Extent) (string, error)
	// Load parses an item, or a run of items, into body and reuses its storage.
	Load(extent Extent, body *Body) error
}

var errNotKept = errors.New("the module's text was not kept")

// Body parses an item, or a run of items, of the module.
func (m *Module) Body(extent Extent) (*Body, error) {
	body := new(Body)
	return body, m.load(extent, body)
}

func (m *Module) load(extent Extent, body *Body) error {
	if m.Loader == nil {
		return errNotKept
	}
	return m.Loader.Load(extent, body)
}

var scratchBodies = sync.Pool{New: func() any { return new(Body) }}

// Visit calls visit with the function's body, which is valid only until visit
// returns. A panic in visit comes back as an error.
func (m *Module) Visit(f *Function, visit func(*Body)) (err error) {
	body, _ := scratchBodies.Get().(*Body)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in the function on line %d: %v", f.Line, cause)
			return
		}
		scratchBodies.Put(body)
	}()
	if err := m.load(f.Extent, body); err != nil {
		return err
	}
	visit(body)
	return nil
}

// Map runs work on the body of each function, on all cores, and yields the
// results in order. A body is valid only until work returns. A failure comes in
// its function's place, and the rest still follow unless ctx has ended.
func Map[T any](ctx context.Context, m *Module, functions []*Function, work func(*Function, *Body) T) iter.Seq2[T, error] {
	type result struct {
		value T
		err   error
	}
	type job struct {
		function *Function
		done     chan result
	}
	return func(yield func(T, error) bool) {
		workers := min(runtime.GOMAXPROCS(0), runtime.NumCPU(), len(functions))
		// Working ahead evens out functions of very different sizes.
		ahead := 8 * workers
		jobs := make(chan job, ahead)
		var running sync.WaitGroup
		defer running.Wait()
		defer close(jobs)
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		for range workers {
			running.Go(func() {
				for j := range jobs {
					var r result
					if r.err = ctx.Err(); r.err == nil {
						r.err = m.Visit(j.function, func(body *Body) { r.value = work(j.function, body) })
					}
					j.done <- r
				}
			})
		}
		var queue []chan result
		for len(functions)+len(queue) > 0 {
			for len(functions) > 0 && len(queue) < ahead {
				done := make(chan result, 1)
				jobs <- job{functions[0], done}
				functions, queue = functions[1:], append(queue, done)
			}
			r := <-queue[0]
			queue = queue[1:]
			if !yield(r.value, r.err) || r.err != nil && ctx.Err() != nil {
				return
			}
		}
	}
}
