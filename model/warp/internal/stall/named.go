package stall

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/trace"
	"ptxview/model/warp/internal/value"
)

// named is one of a block's sixteen barriers. It counts whole warps, and here a warp arrives with its first lane.
type named struct {
	// rounds has the round that each event joined. A warp's threads share its events.
	rounds map[*trace.Event]*round
	// open has the round that is filling, by its count of threads, which is 0 for the whole block.
	open map[int64]*round
	free bool
}

type round struct {
	arrived int64
	warps   trace.Warps
	ended   bool
}

// arriveAtNamed reports whether the arrival is news.
func (b *block) arriveAtNamed(th *thread, e *trace.Event) bool {
	if e.Barrier == trace.Unknown {
		b.allNamedFree = true
		return false
	}
	n := b.named[e.Barrier]
	if n == nil {
		n = &named{rounds: map[*trace.Event]*round{}, open: map[int64]*round{}}
		b.named[e.Barrier] = n
	}
	if n.rounds[e] != nil {
		return false
	}
	// A warp that comes in parts may count once or several times.
	n.free = n.free || !e.Sure || e.Amount == trace.Unknown || e.Lanes != value.AllLanes
	r := n.open[e.Amount]
	if r == nil || r.ended {
		r = new(round)
		n.open[e.Amount] = r
	}
	// Which round a warp's second arrival joins would hang on the schedule.
	n.free = n.free || r.warps.Has(th.warp)
	r.arrived, r.warps = r.arrived+value.Size, r.warps|1<<th.warp
	r.ended = e.Amount > 0 && r.arrived >= e.Amount
	n.rounds[e] = r
	return true
}

func (b *block) passesNamed(e *trace.Event) bool {
	if b.allNamedFree || e.Op.Semantics.Op == isa.OpBarrierArrive || b.named[e.Barrier].free {
		return true
	}
	r := b.named[e.Barrier].rounds[e]
	// A barrier of the whole block stops waiting for the warps that exit.
	if !r.ended && (e.Amount == 0 || e.Amount == b.wholeBlock()) {
		r.ended = b.living()&^r.warps == 0
	}
	return r.ended
}

func (b *block) wholeBlock() int64 { return int64(b.Threads+value.Size-1) / value.Size * value.Size }

// living returns the warps whose first thread has not come to its end.
func (b *block) living() (warps trace.Warps) {
	for i := 0; i < len(b.threads); i += value.Size {
		if len(b.threads[i].events) > 0 {
			warps |= 1 << b.threads[i].warp
		}
	}
	return warps
}

func (b *block) describeNamed(s *Stall) {
	s.Arrived, s.Needed = b.named[s.Barrier].open[s.Amount].arrived, s.Amount
	if s.Needed == 0 {
		s.Needed = b.wholeBlock()
	}
}
