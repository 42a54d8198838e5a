package pipeline

import (
	"maps"
	"slices"

	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
)

// NamedBarrier is one of the block's sixteen, as it is used with one count of threads.
type NamedBarrier struct {
	Number int
	// Threads is how many it waits for, or 0 if that is not known.
	Threads int
	// Arrivals go on without waiting.
	Arrivals, Waits []*Operation
	Warps           []int

	warps trace.Warps
}

func (r *reading) findNamedBarriers() {
	for _, op := range r.Operations {
		numbers := op.site.Of(program.BarrierNumber).Numbers
		for _, number := range slices.Sorted(maps.Keys(numbers)) {
			threads, isKnown := op.number(program.Amount)
			if !isKnown {
				threads = 0
			} else if threads == 0 {
				threads = int64(r.threads())
			}
			barrier := r.namedBarrier(int(number), int(threads))
			barrier.warps |= numbers[number]
			barrier.Warps = slices.Collect(barrier.warps.All())
			if op.Kind == Wait {
				barrier.Waits = append(barrier.Waits, op)
			} else {
				barrier.Arrivals = append(barrier.Arrivals, op)
			}
			op.Named = append(op.Named, barrier)
		}
	}
	slices.SortStableFunc(r.NamedBarriers, func(a, b *NamedBarrier) int { return a.Number - b.Number })
}

func (r *reading) namedBarrier(number, threads int) *NamedBarrier {
	i := slices.IndexFunc(r.NamedBarriers, func(b *NamedBarrier) bool { return b.Number == number && b.Threads == threads })
	if i >= 0 {
		return r.NamedBarriers[i]
	}
	barrier := &NamedBarrier{Number: number, Threads: threads}
	r.NamedBarriers = append(r.NamedBarriers, barrier)
	return barrier
}
