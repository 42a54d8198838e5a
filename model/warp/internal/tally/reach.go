package tally

import (
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// OtherWays says, for each site, which parts of the launch closed a way that leads to it.
// A site that no lane reached, and that has none, is one that no block of the launch can reach.
func (f *Function) OtherWays() []value.Basis {
	steps := f.Program.Steps
	basis := make([]value.Basis, len(steps))
	var work []int32
	reach := func(step int32, by value.Basis) {
		if step != program.None && by&^basis[step] != 0 {
			basis[step] |= by
			work = append(work, step)
		}
	}
	seenTables := map[*int32]value.Basis{}
	reachTable := func(table []int32, by value.Basis) {
		if len(table) == 0 || by&^seenTables[&table[0]] == 0 {
			return
		}
		seenTables[&table[0]] |= by
		for _, to := range table {
			reach(to, by)
		}
	}
	for i := range steps {
		step := &steps[i]
		if step.Site == program.None || f.Sites[step.Site].Runs == 0 {
			continue
		}
		site := &f.Sites[step.Site]
		by := site.Rests & value.Launch
		reachTable(step.Table, by)
		if !site.Jumped {
			reach(step.Taken, by)
		}
		if !site.Fell {
			reach(step.Next, by)
		}
	}
	// All that follows counts, since the way not taken may also set what a later branch tests.
	for len(work) > 0 {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		reachTable(steps[at].Table, basis[at])
		reach(steps[at].Taken, basis[at])
		reach(steps[at].Next, basis[at])
	}

	closed := make([]value.Basis, len(f.Sites))
	for i := range f.Sites {
		closed[i] = basis[f.Program.Sites[i].Step]
		if f.Sites[i].Runs == 0 {
			closed[i] |= f.Sites[i].Guard & value.Launch
		}
	}
	return closed
}
