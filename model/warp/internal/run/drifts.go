package run

import (
	"slices"

	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// drifts is how a loop changes its registers and the stack, as far as that has been seen.
type drifts struct {
	cut bool // the loop has been cut short before
	all []drift
	// index finds a drift in all, by what it is of.
	index map[holder]int
	// version goes up whenever something is learnt.
	version int
}

// holder is a carried register or, if end is not 0, a cell of the stack.
type holder struct {
	start, end int64
	isTest     bool
}

type drift struct {
	value.Drift
	of holder
}

// start is the state in which a turn began, loosened by one version of the drifts.
type start struct {
	path    *path
	version int
}

// longestCycle is the most turns after which lanes that change each in their own way,
// as under a swizzle, are expected to be back where they were.
const longestCycle = 4

// learn compares a path with the starts of earlier turns, and reports whether one of them stands for it.
func (ds *drifts) learn(x *value.Algebra, code *program.Program, starts []start, p *path) bool {
	var latest []drift
	var scattered []holder // once for each start that it differs from
	for _, s := range slices.Backward(starts[max(len(starts)-longestCycle, 0):]) {
		changes, whole := compare(x, code, s.path, p)
		before := len(scattered)
		for i := range changes {
			if changes[i].Scattered {
				scattered = append(scattered, changes[i].of)
			}
		}
		if len(scattered) == before {
			ds.add(changes)
			return whole && s.version == ds.version && s.path.lanes == p.lanes
		}
		if latest == nil {
			latest = changes
		}
	}
	// A register that comes back to an earlier state gets more time than one that never does.
	times := map[holder]int{}
	for _, of := range scattered {
		times[of]++
	}
	for i := range latest {
		if d := &latest[i]; d.Scattered && (times[d.of] == longestCycle || len(starts) > 3*longestCycle) {
			d.Lose(value.Because(value.Loop, x.Line), d.of.isTest)
		}
	}
	ds.add(latest)
	return false
}

// compare lists what has changed between two starts. whole is false if the stack has lost a cell.
func compare(x *value.Algebra, code *program.Program, before, after *path) (changes []drift, whole bool) {
	for _, reg := range code.Steps[after.at].Live {
		old, now := &before.carried[reg], &after.carried[reg]
		if *old == *now {
			continue
		}
		bits := code.Carried[reg].Bits
		change := drift{of: holder{start: int64(reg), isTest: bits == 1}}
		if bits == 1 {
			change.Drift = x.DriftTest((*value.Test)(old), (*value.Test)(now))
		} else {
			change.Drift = x.Drift(old, now, integer.Format{Bits: bits})
		}
		if change.Drift != (value.Drift{}) {
			changes = append(changes, change)
		}
	}
	whole = true
	for i := range before.stack.cells {
		old := &before.stack.cells[i]
		switch now := after.stack.find(old); {
		case now == nil:
			whole = false
		case now.value != old.value:
			changes = append(changes, drift{x.Drift(&old.value, &now.value, old.format()), holder{start: old.start, end: old.end}})
		}
	}
	return changes, whole
}

func (ds *drifts) add(changes []drift) {
	for i := range changes {
		change := &changes[i]
		at, known := ds.index[change.of]
		if !known {
			if ds.index == nil {
				ds.index = map[holder]int{}
			}
			at, ds.index[change.of] = len(ds.all), len(ds.all)
			ds.all = append(ds.all, drift{of: change.of})
		}
		if ds.all[at].Learn(&change.Drift, change.of.isTest) {
			ds.version++
		}
	}
}

// loosen makes a path stand for all the turns that the drifts lead to.
func (ds *drifts) loosen(x *value.Algebra, p *path) {
	for i := range ds.all {
		d := &ds.all[i]
		if d.of.end == 0 {
			x.Loosen(&p.carried[d.of.start], &d.Drift, d.of.isTest)
			continue
		}
		p.stack.own()
		if c := p.stack.find(&cell{start: d.of.start, end: d.of.end}); c != nil {
			x.Loosen(&c.value, &d.Drift, false)
		}
	}
}
