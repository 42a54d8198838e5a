// Package ordered runs work on all cores and hands the results back in order.
package ordered

import (
	"context"
	"iter"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// Pool says what to do with each input, and how far to run ahead of the caller.
type Pool[In, Out any] struct {
	Work func(In) Out
	// AheadPerCore is how many results may wait for their turn, for each core.
	AheadPerCore int

	// Weight, when set, also keeps the inputs that are in hand within Budget.
	// One that is heavier than the whole budget runs alone.
	Weight func(In) int64
	Budget int64

	// Idle, when set, is called whenever no input has come for IdleAfter. It runs
	// on the caller's goroutine, and ends the run by returning false.
	Idle      func() bool
	IdleAfter time.Duration

	// Stop, when set, is called as the run ends. It must bring the inputs to an end,
	// since Map then waits for that too.
	Stop func()
}

// job is one input on its way. Its result may be read once done is closed.
type job[In, Out any] struct {
	input    In
	weight   int64
	output   Out
	panicked any
	done     chan struct{}
}

// Cores returns how many goroutines can really run at once.
func Cores() int { return min(runtime.GOMAXPROCS(0), runtime.NumCPU()) }

// Map yields the result for each input, in order, until the inputs or ctx end.
//
// The inputs are drawn on another goroutine, since drawing one may block. That draw
// can still be under way when Map returns, unless Stop is set, but no Work is. A panic
// on any of the pool's goroutines is raised again on the caller's.
func (p Pool[In, Out]) Map(ctx context.Context, inputs iter.Seq[In]) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()

		room := semaphore.NewWeighted(p.Budget)
		inOrder := make(chan *job[In, Out], p.AheadPerCore*Cores())
		toDo := make(chan *job[In, Out], cap(inOrder)+Cores())
		feed := func() { p.feed(ctx, inputs, room, inOrder, toDo) }
		if p.Stop == nil {
			go feed()
		} else {
			running.Go(feed)
			defer p.Stop()
		}
		workers := crew[*job[In, Out]]{jobs: toDo, do: p.run, running: &running, ownCore: make(chan struct{}, 1)}
		workers.start(ctx, Cores())

		for {
			j := p.next(ctx, inOrder)
			if j == nil {
				return
			}
			if j.panicked != nil {
				panic(j.panicked)
			}
			if !yield(j.output) {
				return
			}
			room.Release(j.weight)
		}
	}
}

// feed queues each input twice: for its turn, and for a worker.
func (p Pool[In, Out]) feed(
	ctx context.Context, inputs iter.Seq[In], room *semaphore.Weighted, inOrder, toDo chan<- *job[In, Out],
) {
	defer close(inOrder)
	defer func() {
		failed := &job[In, Out]{panicked: recover(), done: make(chan struct{})}
		if failed.panicked != nil {
			close(failed.done)
			send(ctx, inOrder, failed)
		}
	}()
	for input := range inputs {
		j := &job[In, Out]{input: input, done: make(chan struct{})}
		if p.Weight != nil {
			j.weight = min(p.Weight(input), p.Budget)
		}
		if room.Acquire(ctx, j.weight) != nil || !send(ctx, toDo, j) || !send(ctx, inOrder, j) {
			return
		}
	}
}

func send[T any](ctx context.Context, to chan<- T, value T) bool {
	select {
	case to <- value:
		return true
	case <-ctx.Done():
		return false
	}
}

func (p Pool[In, Out]) run(j *job[In, Out]) {
	defer close(j.done)
	defer func() { j.panicked = recover() }()
	j.output = p.Work(j.input)
}

// next waits until the oldest job is done. It returns nil when the run is over.
func (p Pool[In, Out]) next(ctx context.Context, inOrder <-chan *job[In, Out]) *job[In, Out] {
	for ctx.Err() == nil {
		var idle <-chan time.Time
		if p.Idle != nil {
			idle = time.After(p.IdleAfter)
		}
		select {
		case j, more := <-inOrder:
			if !more {
				return nil
			}
			select {
			case <-j.done:
				return j
			case <-ctx.Done():
			}
		case <-idle:
			if !p.Idle() {
				return nil
			}
		case <-ctx.Done():
		}
	}
	return nil
}
