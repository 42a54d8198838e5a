package run

import (
	"slices"

	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// way is some lanes that go to one step.
type way struct {
	to int32
	// known go there for certain, and open perhaps. likely is the open ones that the stand-ins send there.
	known, open, likely value.Mask
}

// branch sends the running path on from the end of its step.
func (f *frame) branch(step *program.Step) {
	p := f.path
	if p.lanes == 0 || step.Site == program.None {
		f.loops.pass(p, step.Taken, false)
		f.send(p, step.Taken)
		return
	}
	f.m.Active, f.m.Line = p.lanes, f.code.Sites[step.Site].Line
	choice, event := &f.m.choice, &f.m.branch
	*choice = value.Holds(value.AllLanes)
	if step.Guard != 0 {
		*choice = f.guard(step.Guard, step.Unless)
	}
	open := choice.Open() & p.lanes
	taken := way{step.Taken, choice.True() & p.lanes, open, choice.Likely() & open}
	fallen := way{step.Next, choice.False() & p.lanes, open, open &^ choice.Likely()}
	*event = Branch{Visit: f.visit(step.Site, p.lanes), Taken: taken.known, Fallen: fallen.known, Open: open, Choice: choice}

	var room [2]way
	ways := room[:0]
	if step.Table == nil {
		ways = addWay(ways, taken)
	} else {
		ways = f.tableWays(step, taken, choice)
		event.Open = choice.Open() & p.lanes
	}
	ways = addWay(ways, fallen)
	for _, w := range ways {
		event.Ways += min(int(w.known), 1)
	}
	for _, o := range f.m.observers {
		o.Branch(event)
	}
	f.part(step, ways, choice)
}

func addWay(ways []way, w way) []way {
	if w.known|w.open == 0 {
		return ways
	}
	for i := range ways {
		if same := &ways[i]; same.to == w.to {
			same.known, same.open, same.likely = same.known|w.known, same.open|w.open, same.likely|w.likely
			return ways
		}
	}
	return append(ways, w)
}

// tableWays spreads the lanes that take a brx.idx. It makes choice open where the index is.
func (f *frame) tableWays(step *program.Step, taken way, choice *value.Test) (ways []way) {
	u32 := integer.Format{Bits: 32}
	index := f.register(step.Index)
	lanes := taken.known | taken.open
	known := index.Known(u32) & lanes
	for lane := range known.All() {
		if n := uint32(index.At(lane)); int64(n) < int64(len(step.Table)) {
			one := value.Mask(1) << lane
			ways = addWay(ways, way{step.Table[n], taken.known & one, taken.open & one, taken.likely & one})
		}
	}
	choice.Rests |= index.Rests
	if known == lanes {
		return ways
	}
	*choice = f.m.Undecided(choice, index, u32)
	targets := slices.Compact(slices.Sorted(slices.Values(step.Table)))
	f.m.budget.spent += len(step.Table)
	if len(ways) == 0 {
		for _, to := range targets {
			ways = append(ways, way{to: to, open: lanes})
		}
		return ways
	}
	for _, to := range targets[:min(len(targets), maxWaiting+1)] {
		ways = addWay(ways, way{to: to, open: lanes &^ known})
	}
	return ways
}

// part sends the running path's lanes their ways.
func (f *frame) part(step *program.Step, ways []way, choice *value.Test) {
	p := f.path
	p.way |= choice.Rests
	isOpen := len(ways) > 1 && slices.ContainsFunc(ways, func(w way) bool { return w.open != 0 })
	if !isOpen {
		f.loops.decide(step)
	}
	if len(ways) == 0 {
		f.m.paths.release(p)
	}
	all, endsTurn := p.lanes, f.leadsToLatch(step)
	for i, w := range ways[:min(len(ways), maxWaiting+2)] {
		going := p
		if i < len(ways)-1 {
			if w.to == program.None {
				continue
			}
			going = f.m.paths.copy(p, f.code.Steps[w.to].Live)
			f.m.budget.spent += len(f.code.Steps[w.to].Live) / 4
		}
		going.lanes = w.known | w.open
		switch {
		case isOpen:
			f.m.outcome.Forked = true
			f.doubt(going, step, w, choice, all)
		case len(ways) > 1 && step.Rejoin != f.code.Out():
			going.group = &group{outer: going.group, until: step.Rejoin, others: all &^ going.lanes}
		}
		f.loops.pass(going, w.to, endsTurn)
		f.send(going, w.to)
	}
}

// doubt notes that a path goes one of the ways of an open test.
func (f *frame) doubt(p *path, step *program.Step, w way, choice *value.Test, all value.Mask) {
	d := doubt{test: *choice, line: f.m.Line, until: step.Rejoin, born: f.m.now(), likely: w.likely != 0}
	if all.Count() == 1 {
		d.test.Place &^= value.Place(value.PerLane)
	}
	d.presence = presence(w, &d.test)
	outer := p.doubt
	if outer != nil && outer.line == d.line && outer.until == d.until && outer.presence <= d.presence &&
		outer.test.Openness() == d.test.Openness() {
		// The same test in an earlier turn of a loop adds nothing.
		outer = outer.outer
	}
	p.doubt = f.m.paths.inside(outer, &d)
}

// presence says how sure it is that the lanes of one way of a test all go there.
func presence(w way, test *value.Test) Presence {
	switch how := test.Openness(); {
	case w.open == 0 || w.known == 0 && how&value.PerLane == 0:
		return IfRun
	case how&value.OnData == 0 && w.likely == w.open:
		return InBounds
	}
	return Partial
}

// leadsToLatch reports whether a step ends a turn of its loop, perhaps by way of one more jump.
func (f *frame) leadsToLatch(step *program.Step) bool {
	if step.Loop == program.None {
		return false
	}
	latch := f.code.Loops[step.Loop].Latch
	return slices.ContainsFunc([]int32{step.Taken, step.Next}, func(to int32) bool {
		return to == latch || to != program.None && f.code.Steps[to].Statements == 1 && f.code.Steps[to].Taken == latch
	})
}
