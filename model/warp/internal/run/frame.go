package run

import (
	"slices"

	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// frame is one call of a function by one warp.
type frame struct {
	m    *machine
	code *program.Program
	// common holds the registers that all paths share.
	common []value.Value
	// stackStart is where the function's local variables begin, and passed the addresses of its .param values.
	stackStart int64
	passed     []value.Value
	// addresses holds those of the function's symbols, once they have been asked for.
	addresses []value.Value
	// outer is the worst doubt on the way to the call, and outerWaiting the lanes that wait outside it.
	outer        *doubt
	outerWaiting value.Mask

	// waiting holds the paths that are not running, the furthest ahead first.
	waiting []*path
	loops   loops
	// path is the one that is running, and guardTest the guard of its instruction.
	path      *path
	guardTest value.Test
	// crowd is the lanes of other paths that have just run the same step.
	crowd value.Mask
}

// maxWaiting bounds the memory of a frame.
const maxWaiting = 1 << 11

func (m *machine) enter(code *program.Program) *frame {
	var f *frame
	if spare := m.spareFrame[code]; len(spare) > 0 {
		f, m.spareFrame[code] = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		f = &frame{m: m, code: code, common: slices.Clone(code.Common), addresses: make([]value.Value, len(code.Symbols))}
		m.budget.spent += len(code.Common)
	}
	if m.drifts[code] == nil {
		m.drifts[code] = make([]drifts, len(code.Loops))
	}
	f.loops = loops{m: m, code: code, known: m.drifts[code], open: f.loops.open[:0]}
	f.outer, f.outerWaiting = nil, 0
	if len(m.callStack) > 0 {
		caller := m.callStack[len(m.callStack)-1]
		if start := caller.stackStart + caller.code.StackBytes; start != f.stackStart {
			f.stackStart = start
			clear(f.addresses)
		}
	}
	m.callStack = append(m.callStack, f)
	return f
}

func (m *machine) leave(f *frame) {
	m.callStack = m.callStack[:len(m.callStack)-1]
	f.waiting = f.waiting[:0]
	m.spareFrame[f.code] = append(m.spareFrame[f.code], f)
}

// run takes a path from the start of the function to its way out. It returns nil if no lane gets there.
func (f *frame) run(start *path) *path {
	f.waiting = append(f.waiting, start)
	last, lastLanes := int32(program.None), value.Mask(0)
	for len(f.waiting) > 0 {
		p := f.next()
		step := &f.code.Steps[p.at]
		f.m.budget.spent += 1 + len(step.Code)
		if f.m.budget.over() || len(f.waiting) > maxWaiting {
			f.stop(step)
			return nil
		}
		p.settle()
		if p.at != last {
			last, lastLanes = p.at, 0
		}
		f.path, f.crowd = p, lastLanes
		lastLanes |= p.lanes
		f.loops.reach(p, f.alone())
		switch {
		case p.at == f.code.Out():
			return p
		case step.Loop != program.None && f.code.Loops[step.Loop].Latch == p.at:
			f.turn(p)
		default:
			f.m.outcome.Instructions += int64(step.Statements)
			f.execute(step.Code)
			f.branch(step)
		}
	}
	f.loops.closeAll()
	return nil
}

func (f *frame) next() *path {
	p := f.waiting[len(f.waiting)-1]
	f.waiting = f.waiting[:len(f.waiting)-1]
	return p
}

// alone reports whether no other path waits at the running one's step.
func (f *frame) alone() bool {
	return len(f.waiting) == 0 || f.waiting[len(f.waiting)-1].at != f.path.at
}

func (f *frame) stop(step *program.Step) {
	if f.m.outcome.StoppedAt != 0 {
		return
	}
	f.m.outcome.StoppedAt = max(f.m.Line, f.code.Function.Line)
	if len(step.Code) > 0 {
		f.m.outcome.StoppedAt = int(step.Code[0].Line)
	}
}

// send lets a path wait at a step, where it may merge with others.
func (f *frame) send(p *path, to int32) {
	if to == program.None || p.lanes == 0 {
		f.m.paths.release(p)
		return
	}
	p.arrive(to)
	at := len(f.waiting)
	for ; at > 0 && f.waiting[at-1].at <= to; at-- {
		other := f.waiting[at-1]
		// Paths that share a lane must merge, since they share the common registers too.
		if other.at == to && (other.group == p.group || other.lanes&p.lanes != 0) {
			f.waiting = slices.Delete(f.waiting, at-1, at)
			f.merge(other, p)
			f.send(other, to)
			return
		}
	}
	f.m.budget.spent += (len(f.waiting) - at) / 4
	f.waiting = slices.Insert(f.waiting, at, p)
}

func (f *frame) merge(into, other *path) {
	f.m.budget.spent += (len(f.code.Steps[into.at].Live) + len(into.stack.cells)) / 2
	f.m.paths.merge(&f.m.Algebra, f.code, into, other)
	f.m.paths.release(other)
}

// turn takes the paths at a latch back to the head of their loop, unless they would learn nothing there.
func (f *frame) turn(p *path) {
	var room [4]*path
	arrived := append(room[:0], p)
	for !f.alone() {
		other := f.next()
		other.settle()
		arrived = append(arrived, other)
	}
	if f.m.Sampling && f.loops.isSampled(arrived) {
		for _, ending := range arrived {
			f.m.paths.release(ending)
		}
		return
	}
	head := f.code.Steps[p.at].Taken
	if f.loops.turn(arrived) {
		for _, other := range arrived[1:] {
			f.merge(p, other)
		}
		arrived = arrived[:1]
		if f.loops.covers(p) {
			f.m.paths.release(p)
			return
		}
	}
	for _, going := range arrived {
		f.send(going, head)
	}
}

// visit describes the running path's arrival at a site.
func (f *frame) visit(site int32, lanes value.Mask) Visit {
	v := Visit{Program: f.code, Site: site, Warp: f.m.warp, Lanes: lanes, Way: f.path.way}
	if d := f.worstDoubt(); d != nil {
		v.Presence, v.Test, v.Line = d.presence, &d.test, d.line
	}
	return v
}

func (f *frame) worstDoubt() *doubt {
	if d := f.path.doubt; d != nil && (f.outer == nil || d.worst.presence > f.outer.presence) {
		return d.worst
	}
	return f.outer
}

// rejoining returns the lanes that have parted from the running path and will meet it again.
func (f *frame) rejoining() value.Mask {
	var apart, alive value.Mask
	for g := f.path.group; g != nil; g = g.outer {
		apart |= g.others
	}
	for _, other := range f.waiting {
		if other.at != f.path.at {
			alive |= other.lanes
		}
	}
	return (apart&alive | f.outerWaiting) &^ f.path.lanes
}
