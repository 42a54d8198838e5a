package ordered_test

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ptxview/internal/ordered"
)

func TestResultsKeepTheirOrderWithinTheBudget(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		const budget = 100
		weights := rapid.SliceOfN(rapid.Int64Range(0, 2*budget), 0, 100).Draw(rt, "weights")
		var held, most atomic.Int64
		pool := ordered.Pool[int64, int64]{
			AheadPerCore: 4,
			Budget:       budget,
			Weight:       func(weight int64) int64 { return weight },
			Work: func(weight int64) int64 {
				most.Store(max(most.Load(), held.Add(min(weight, budget))))
				for range weight {
					runtime.Gosched()
				}
				return weight
			},
		}
		var got []int64
		for weight := range pool.Map(t.Context(), slices.Values(weights)) {
			got = append(got, weight)
			held.Add(-min(weight, budget))
		}
		if !slices.Equal(got, weights) || most.Load() > budget {
			rt.Fatalf("got %v with %d held at once", got, most.Load())
		}
	})
}

func TestAnInputThatNeverComesDoesNotHoldTheCaller(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	idles := 0
	pool := ordered.Pool[int, int]{Work: func(n int) int { return n }, IdleAfter: time.Millisecond}
	pool.Idle = func() bool {
		idles++
		stop()
		return true
	}
	for range pool.Map(ctx, func(func(int) bool) { <-t.Context().Done() }) {
		t.Error("a result came from no input")
	}
	if idles != 1 {
		t.Errorf("idle %d times", idles)
	}
}

func TestStopEndsTheInputsBeforeMapReturns(t *testing.T) {
	drawing, stop := context.WithCancel(t.Context())
	ended := false
	inputs := func(yield func(int) bool) {
		yield(1)
		<-drawing.Done()
		ended = true
	}
	pool := ordered.Pool[int, int]{Work: func(n int) int { return n }, Stop: stop}
	for range pool.Map(t.Context(), inputs) {
		break
	}
	if !ended {
		t.Error("the inputs are still being drawn")
	}
}

func TestNestedPoolsShareTheCores(t *testing.T) {
	var running atomic.Int64
	inner := ordered.Pool[int, int64]{AheadPerCore: 4, Work: func(int) int64 {
		defer running.Add(-1)
		atOnce := running.Add(1)
		time.Sleep(100 * time.Microsecond)
		return atOnce
	}}
	inputs := slices.Values(make([]int, 20))
	outer := ordered.Pool[int, int64]{AheadPerCore: 4, Work: func(int) int64 {
		return slices.Max(slices.Collect(inner.Map(t.Context(), inputs)))
	}}
	if most := slices.Max(slices.Collect(outer.Map(t.Context(), inputs))); most > int64(ordered.Cores()) {
		t.Errorf("%d jobs ran at once on %d cores", most, ordered.Cores())
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	for name, inputs := range map[string]func(func(int) bool){
		"in the work":   slices.Values([]int{0}),
		"in the inputs": func(func(int) bool) { panic("no input") },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			pool := ordered.Pool[int, int]{Work: func(n int) int { return 1 / n }}
			_ = slices.Collect(pool.Map(t.Context(), inputs))
		})
	}
}
