package run

import (
	"slices"

	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// Prober is told of the probes of a program from [program.LowerPipeline].
type Prober interface {
	Probe(*Probe)
	// LoadShared returns what a warp reads from one address of shared memory, if that can be told.
	LoadShared(warp int, address, bytes int64) (value.Value, bool)
}

// Probe is a warp's arrival at a probe, whose index is the Site.
type Probe struct {
	Visit
	Values [4]*value.Value
	// Repeats says that the event stands for any number of turns of a loop that is cut short.
	Repeats bool
}

func (f *frame) probe(in *program.Instruction, guard *value.Test) {
	event := Probe{Visit: f.guarded(in.Index, guard)}
	for i, reg := range in.From {
		event.Values[i] = f.register(reg)
	}
	for _, caller := range f.m.callStack {
		event.Repeats = event.Repeats || slices.ContainsFunc(caller.loops.open, func(v visit) bool { return v.cutting })
	}
	f.m.budget.spent += 2
	f.m.Prober.Probe(&event)
}

const (
	// sampledTurns is enough to go round a ring of stages, also in a loop that takes every other one.
	sampledTurns = 20
	// sampledVisits is how often a warp gives a loop that many. Later visits get one.
	sampledVisits = 2
)

// isSampled reports whether a sampling run has seen enough of the innermost loop. It has not
// while only known tests could have ended the loop, since nothing after it would be reached.
func (ls *loops) isSampled(arrived []*path) bool {
	v := ls.top()
	if !v.doubtful || !slices.ContainsFunc(arrived, func(p *path) bool { return p.doubt != nil }) {
		return false
	}
	key := sampledLoop{ls.code, v.index, ls.m.warp}
	if ls.m.sampled == nil {
		ls.m.sampled = map[sampledLoop]int{}
	}
	ls.m.sampled[key]++
	return v.turns >= sampledTurns || ls.m.sampled[key] > sampledTurns*sampledVisits || ls.onlyWaits(v.index)
}

type sampledLoop struct {
	code  *program.Program
	index int32
	warp  int
}

// onlyWaits reports whether a loop is that of one wait.
func (ls *loops) onlyWaits(index int32) bool {
	loop := &ls.code.Loops[index]
	for _, step := range ls.code.Steps[loop.Head:loop.Latch] {
		for i := range step.Code {
			if in := &step.Code[i]; in.Op == program.OpProbe && ls.code.Probes[in.Index].Blocks && step.Loop == index {
				return true
			}
		}
	}
	return false
}

// decided returns a test as the stand-ins would settle it.
func decided(t value.Test) value.Test {
	t.Lost = 0
	return t
}

func (f *frame) loadProbed(address *value.Value, bytes int64) (value.Value, bool) {
	offset, isOneAddress := offsetIn(&f.m.Algebra, address)
	if !isOneAddress {
		return value.Value{}, false
	}
	return f.m.Prober.LoadShared(f.m.warp, offset, bytes)
}
