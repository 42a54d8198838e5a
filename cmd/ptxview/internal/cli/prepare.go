package cli

import (
	"context"
	"iter"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/parser/load"
)

// moduleWork is the slow part of what a command does with a module and its selected functions.
// It runs on any goroutine, so it prints nothing and changes nothing of the command's.
type moduleWork[T any] func(context.Context, *model.Module, []*model.Function) T

// preparation is a module with its selected functions, and what was worked out for them.
type preparation[T any] struct {
	module    *model.Module
	functions []*model.Function
	result    T
	err       error // in the place of all those
}

// prepared is [reader.modules] with the result of some work for each, if that is not nil.
func prepared[T any](ctx context.Context, r *reader, paths []string, work moduleWork[T]) iter.Seq[preparation[T]] {
	return func(yield func(preparation[T]) bool) {
		paths, err := r.inputs(paths)
		if err != nil {
			r.app.fail("ptxview", err)
			return
		}
		request := r.requestFor(paths)
		defer r.app.progress.follow(request.Progress)()
		for p := range prepare(ctx, request, work) {
			if p.err != nil {
				r.report(p.err)
				continue
			}
			r.yielded++
			if !yield(p) || r.app.out.Flush() != nil {
				return
			}
		}
	}
}

// modulesPerCore is the bytes of modules that may be worked on at once, for each core.
const modulesPerCore = 4 << 20

// prepare reads on while it works, and works on small modules side by side. Otherwise
// all the cores but one would wait at the start and the end of each module.
func prepare[T any](ctx context.Context, request load.Request, work moduleWork[T]) iter.Seq[preparation[T]] {
	return func(yield func(preparation[T]) bool) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		read := func(yield func(preparation[T]) bool) {
			request.Modules(ctx)(func(m *model.Module, err error) bool { return yield(preparation[T]{module: m, err: err}) })
		}
		pool := ordered.Pool[preparation[T], preparation[T]]{
			Work: func(p preparation[T]) preparation[T] {
				if p.err == nil {
					p.functions = request.Selection.Functions(p.module)
				}
				if p.err == nil && work != nil {
					p.result = work(ctx, p.module, p.functions)
				}
				return p
			},
			AheadPerCore: 16,
			Weight:       preparation[T].size,
			Budget:       modulesPerCore * int64(ordered.Cores()),
			Stop:         stop,
		}
		// A limit on memory has room for one module.
		if work == nil || memoryBudget > 0 {
			read(func(p preparation[T]) bool { return yield(pool.Work(p)) })
			return
		}
		pool.Map(ctx, read)(yield)
	}
}

func (p preparation[T]) size() int64 {
	if p.err != nil {
		return 0
	}
	return int64(p.module.Extent().Size)
}
