package run

import (
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// path is some lanes at one step, with their own registers.
type path struct {
	at      int32
	lanes   value.Mask
	carried []value.Value
	stack   stack
	doubt   *doubt
	group   *group
	// way is what the branches that led here rest on.
	way value.Basis
}

// group is one side of a split. Its lanes stay apart from the other side's until a step.
type group struct {
	outer *group
	until int32
	// others is the lanes of the other sides.
	others value.Mask
}

// doubt is an open test that a path has passed, and whose two ways have not met again.
type doubt struct {
	outer *doubt
	test  value.Test
	line  int
	// until is the step where the ways meet.
	until int32
	born  int
	// likely says that the stand-ins lead this way.
	likely   bool
	presence Presence
	// worst is the least sure of this doubt and the outer ones.
	worst *doubt
}

// inside adds a doubt to those of a path.
func (ps *paths) inside(outer *doubt, inner *doubt) *doubt {
	if len(ps.spareDoubts) == 0 {
		ps.spareDoubts = make([]doubt, 32)
	}
	d := &ps.spareDoubts[0]
	*d, ps.spareDoubts = *inner, ps.spareDoubts[1:]
	d.outer, d.worst = outer, d
	if outer != nil && outer.worst.presence >= d.presence {
		d.worst = outer.worst
	}
	return d
}

// since sums up the doubts that were born after a time.
type since struct {
	doubt
	found bool
}

func (s *since) add(d *doubt) {
	how := s.test.Openness() | d.test.Openness()
	if !s.found || d.test.Openness() > s.test.Openness() {
		s.test.Why = d.test.Why
	}
	if !s.found || d.presence > s.presence {
		s.presence, s.line = d.presence, d.line
	}
	s.test.Place = value.Place(how)
	s.test.Lost = value.AllLanes
	s.test.Params |= d.test.Params
	s.test.Rests |= d.test.Rests
	s.likely = d.likely && (s.likely || !s.found)
	s.until, s.born, s.found = max(s.until, d.until), max(s.born, d.born), true
}

// doubtsSince returns the doubts of a path that were born after a time.
func (p *path) doubtsSince(time int) (sum since) {
	for d := p.doubt; d != nil && d.born > time; d = d.outer {
		sum.add(d)
	}
	return sum
}

// arrive moves a path to a step.
func (p *path) arrive(step int32) {
	p.at = step
	for p.group != nil && p.group.until <= step {
		p.group = p.group.outer
	}
}

// settle drops the doubts that end at the path's step. All paths that meet there must have merged.
func (p *path) settle() {
	for p.doubt != nil && p.doubt.until <= p.at {
		p.doubt = p.doubt.outer
	}
}

// paths makes paths, and uses their storage again.
type paths struct {
	spare       []*path
	spareDoubts []doubt
	// sampling says that a merge keeps the registers of the likelier path.
	sampling bool
}

func (ps *paths) get(registers int) *path {
	if len(ps.spare) == 0 {
		ps.spare = append(ps.spare, new(path))
	}
	p := ps.spare[len(ps.spare)-1]
	ps.spare = ps.spare[:len(ps.spare)-1]
	if cap(p.carried) < registers {
		p.carried = make([]value.Value, registers)
	}
	*p = path{carried: p.carried[:registers]}
	return p
}

// start returns a path at the start of a function.
func (ps *paths) start(code *program.Program, lanes value.Mask) *path {
	p := ps.get(len(code.Carried))
	p.lanes = lanes
	for _, reg := range code.Steps[0].Live {
		p.carried[reg] = value.Unset
	}
	return p
}

// copy returns a path like another, with only the given registers.
func (ps *paths) copy(p *path, live []int32) *path {
	twin := ps.get(len(p.carried))
	carried := twin.carried
	*twin = *p
	twin.carried, twin.stack = carried, p.stack.share()
	for _, reg := range live {
		carried[reg] = p.carried[reg]
	}
	return twin
}

func (ps *paths) release(p *path) {
	if p != nil {
		ps.spare = append(ps.spare, p)
	}
}

// merge makes a the path of both a and b, which are at the same step.
func (ps *paths) merge(x *value.Algebra, code *program.Program, a, b *path) {
	choice := ps.mergeDoubts(a, b)
	if ps.sampling {
		choice = decided(choice)
	}
	x.Active = a.lanes | b.lanes
	for _, reg := range code.Steps[a.at].Live {
		ours, theirs := &a.carried[reg], &b.carried[reg]
		if *ours != *theirs {
			*ours = selectAny(x, &choice, code.Carried[reg].Bits, ours, theirs)
		}
	}
	a.stack.merge(x, &choice, &b.stack)
	if a.group != b.group {
		a.group = commonGroup(a.group, b.group)
	}
	a.lanes |= b.lanes
	a.way |= b.way
}

// selectAny selects between two registers of the given width, which may be predicates.
func selectAny(x *value.Algebra, choice *value.Test, bits uint8, a, b *value.Value) value.Value {
	if bits == 1 {
		return value.Value(x.SelectTest(choice, (*value.Test)(a), (*value.Test)(b)))
	}
	return x.Select(choice, integer.Format{Bits: bits}, a, b)
}

func commonGroup(a, b *group) *group {
	for ; a != nil; a = a.outer {
		for other := b; other != nil; other = other.outer {
			if other == a {
				return a
			}
		}
	}
	return nil
}

// mergeDoubts gives a the doubts of both paths. It returns the test that holds where a lane came by way of a.
func (ps *paths) mergeDoubts(a, b *path) value.Test {
	// apart is the doubts that the paths do not share, and sides those of each that go on past here.
	var apart, ours, lasting since
	var sides [2]Presence
	chains := [2]*doubt{a.doubt, b.doubt}
	for chains[0] != chains[1] {
		side := 0
		if chains[0] == nil || chains[1] != nil && chains[1].born > chains[0].born {
			side = 1
		}
		d := chains[side]
		chains[side] = d.outer
		apart.add(d)
		if side == 0 {
			ours.add(d)
		}
		if d.until > a.at {
			lasting.add(d)
			sides[side] = max(sides[side], d.presence)
		}
	}
	a.doubt = chains[0]
	if lasting.found {
		lasting.presence = mergedPresence(&lasting, sides, a.lanes, b.lanes)
		lasting.likely = true
		a.doubt = ps.inside(a.doubt, &lasting.doubt)
	}

	both := a.lanes & b.lanes
	if both == 0 {
		return value.Holds(a.lanes)
	}
	choice := apart.test
	if !apart.found {
		choice = value.Doubt(value.Because(value.Opaque, 0), value.PerLane|value.OnData)
	}
	choice.Lost, choice.Base = both, uint64(a.lanes)
	if ours.found && !ours.likely {
		choice.Base = uint64(a.lanes &^ both)
	}
	return choice
}

func mergedPresence(lasting *since, sides [2]Presence, a, b value.Mask) Presence {
	how := lasting.test.Openness()
	oneHasAll := b&^a == 0 && sides[0] <= InBounds || a&^b == 0 && sides[1] <= InBounds
	switch {
	case a == b && lasting.presence <= IfRun, a == b && min(sides[0], sides[1]) == Certain:
		return IfRun
	case how&value.OnData == 0 && (oneHasAll || lasting.presence <= InBounds):
		return InBounds
	}
	return Partial
}
