package analysis

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/model/scope"
)

// storage is what a visit parses and resolves into. A function takes about fifteen
// times its text, so going through a library without reusing it would mostly
// clear memory.
type storage struct {
	body  model.Body
	names scope.Names
}

var spareStorage = sync.Pool{New: func() any { return new(storage) }}

// Visit calls visit with a function, which is valid only until visit returns: its
// statements, names and graph are then overwritten. A panic comes back as an error.
func (m *Module) Visit(f *model.Function, visit func(*Function)) (err error) {
	s, _ := spareStorage.Get().(*storage)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error in the function on line %d: %v", f.Line, cause)
			return
		}
		spareStorage.Put(s)
	}()
	if err := m.Load(f.Extent, &s.body); err != nil {
		return err
	}
	visit(&Function{Module: m, Outline: f, Body: &s.body, spareNames: &s.names})
	return nil
}

// Map visits each function on all cores, and yields what work returns, in order. A
// failure comes in its function's place, and the rest still follow unless ctx has ended.
func Map[T any](ctx context.Context, m *Module, functions []*model.Function, work func(*Function) T) iter.Seq2[T, error] {
	// Working ahead evens out functions of very different sizes.
	return mapAhead(ctx, m, functions, work, 8)
}

func mapAhead[T any](
	ctx context.Context, m *Module, functions []*model.Function, work func(*Function) T, aheadPerCore int,
) iter.Seq2[T, error] {
	type result struct {
		value T
		err   error
	}
	pool := ordered.Pool[*model.Function, result]{
		AheadPerCore: aheadPerCore,
		Work: func(outline *model.Function) (r result) {
			r.err = m.Visit(outline, func(f *Function) { r.value = work(f) })
			return r
		},
	}
	return func(yield func(T, error) bool) {
		if len(functions) == 0 {
			return
		}
		left := len(functions)
		for r := range pool.Map(ctx, slices.Values(functions)) {
			left--
			if !yield(r.value, r.err) {
				return
			}
		}
		if left > 0 {
			yield(*new(T), ctx.Err())
		}
	}
}

// Collect returns what [Map] yields for the functions that could be read, and the first error.
func Collect[T any](ctx context.Context, m *Module, functions []*model.Function, work func(*Function) T) ([]T, error) {
	var values []T
	var failure error
	// All the results are kept anyway, so no core need wait for a slow function.
	for value, err := range mapAhead(ctx, m, functions, work, len(functions)/ordered.Cores()+1) {
		if err == nil {
			values = append(values, value)
		}
		failure = cmp.Or(failure, err)
	}
	return values, failure
}
