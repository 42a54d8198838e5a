package run

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

var u32 = integer.Format{Bits: 32}

// collective computes what lanes do together.
func (f *frame) collective(in *program.Instruction, guard *value.Test) value.Value {
	x := &f.m.Algebra
	a, b := f.register(in.From[0]), f.register(in.From[1])
	mode := isa.Mode(in.Kind)
	if in.Op == program.OpShuffle || in.Op == program.OpShuffleValid {
		moved, valid := shuffle(x, mode, a, b, f.register(in.From[2]))
		if in.Op == program.OpShuffle {
			return moved
		}
		return value.Value(valid)
	}

	// The others turn on which lanes are there.
	t := team{x: x, present: x.Active, members: b}
	if v := f.guarded(program.None, guard); v.Presence > IfRun {
		t.doubt = v.Test
	}
	switch in.Op {
	case program.OpVote:
		return t.vote(mode, (*value.Test)(a))
	case program.OpMatch:
		return t.match(mode, in.In, a)
	case program.OpReduce:
		return t.reduce(in.Func, a)
	case program.OpElect:
		return t.each(true, func(_ int, members value.Mask) uint64 { return uint64(members.First()) })
	}
	all := value.Number(uint64(value.AllLanes))
	t.members = &all
	return t.each(true, func(_ int, members value.Mask) uint64 { return uint64(members) })
}

// shuffle returns the result of shfl, and its predicate.
func shuffle(x *value.Algebra, mode isa.Mode, a, b, c *value.Value) (value.Value, value.Test) {
	why := value.Because(value.Opaque, x.Line)
	if b.Known(u32)&c.Known(u32)&x.Active != x.Active {
		return shuffleBlindly(x, mode, a, b, c), value.Doubt(why, value.PerLane|value.OnData)
	}
	var source [value.Size]uint8
	var valid, absent value.Mask
	oneSource := true
	for lane := range value.Size {
		from, isValid := sourceLane(mode, lane, int(b.At(lane)&31), int(c.At(lane)&0x1f1f))
		source[lane] = uint8(from)
		if isValid {
			valid |= 1 << lane
		}
		if x.Active.Has(lane) {
			absent |= ^x.Active >> from & 1 << lane
			oneSource = oneSource && source[lane] == source[x.Active.First()]
		}
	}
	test := value.Holds(valid)
	test.Rests = b.Rests | c.Rests
	moved := x.Move(a, &source)
	switch {
	case oneSource && absent == 0 && moved.Lost&x.Active != 0:
		// Whatever that lane holds, all now hold the same.
		moved = x.Unknown(value.Unknown{Data: a.Why})
		moved.Place = a.Place
	case absent != 0:
		moved.Lost, moved.Why = moved.Lost|absent, why
	}
	moved.Rests |= test.Rests
	if a.Rests&value.Thread != 0 {
		// It now rests on threads that a smaller block would lack.
		moved.Rests |= value.BlockShape
	}
	return moved, test
}

func sourceLane(mode isa.Mode, lane, by, limits int) (from int, valid bool) {
	segment := limits >> 8
	limit := lane&segment | limits&31&^segment
	switch mode {
	case isa.ModeUp:
		from = lane - by
		valid = from >= limit
	case isa.ModeDown:
		from = lane + by
		valid = from <= limit
	case isa.ModeButterfly:
		from = lane ^ by
		valid = from <= limit
	default:
		from = lane&segment | by&^segment
		valid = from <= limit
	}
	if !valid {
		return lane, false
	}
	return from, true
}

// shuffleBlindly is for a shuffle whose source lanes are not known.
func shuffleBlindly(x *value.Algebra, mode isa.Mode, a, b, c *value.Value) value.Value {
	why := b.Blame()
	if why == 0 {
		why = value.Because(value.Opaque, x.Line)
	}
	limits, isNumber := c.Number()
	switch {
	case a.Uniform(x.Active, u32):
		return *a
	case mode == isa.ModeIndex && isNumber && limits&0x1f1f == 31 && b.Uniform(x.Active, u32) && b.Rests&value.Assumed == 0:
		return x.Unknown(value.Unknown{Data: why})
	}
	return value.Lose(why)
}

// team is the lanes that take part in a vote or the like.
type team struct {
	x       *value.Algebra
	present value.Mask
	members *value.Value
	// doubt is set if some of the lanes may be missing.
	doubt *value.Test
}

// each computes a number in each lane from its fellow members. If the inputs are not
// known, or the members are not, all that is left is whether the lanes get the same.
func (t *team) each(known bool, compute func(lane int, members value.Mask) uint64) value.Value {
	x := t.x
	if !known || t.members.Known(u32)&t.present != t.present {
		return x.Obscure(value.Because(value.Opaque, x.Line), u32, t.members)
	}
	if t.doubt != nil && t.doubt.Openness()&value.OnData != 0 {
		return x.Obscure(t.doubt.Why, u32, t.members)
	}
	v := value.Value{Rests: t.members.Rests}
	v.Row = x.Row(func(lane int) uint64 { return compute(lane, value.Mask(t.members.At(lane))&t.present) })
	if t.doubt != nil {
		return x.Unsettle(&v, t.doubt)
	}
	return v
}

// restingOn notes that a result comes from the values of other lanes.
func restingOn(v value.Value, source value.Basis) value.Value {
	v.Rests |= source & (value.Launch | value.Layout)
	if source&value.Thread != 0 {
		v.Rests |= value.BlockShape
	}
	return v
}

func (t *team) vote(mode isa.Mode, test *value.Test) value.Value {
	x := t.x
	if test.Open()&t.present != 0 && t.doubt == nil || test.Open()&t.present != 0 && test.Openness()&value.OnData != 0 {
		t.doubt = test
	}
	yes := test.Likely()
	result := t.each(true, func(_ int, members value.Mask) uint64 {
		switch all, none := members&^yes == 0, members&yes == 0; {
		case mode == isa.ModeBallot:
			return uint64(members & yes)
		case mode == isa.ModeAll && all, mode == isa.ModeAny && !none, mode == isa.ModeUniform && (all || none):
			return 1
		}
		return 0
	})
	result = restingOn(result, test.Rests)
	if mode == isa.ModeBallot {
		return result
	}
	outcome := x.Nonzero(&result)
	if t.members.Uniform(t.present, u32) {
		outcome.Place &^= value.Place(value.PerLane)
	}
	return value.Value(outcome)
}

func (t *team) match(mode isa.Mode, f integer.Format, a *value.Value) value.Value {
	known := a.Lost&t.present == 0 && a.Rests&value.Assumed == 0 && a.TermsUniform(t.present, f)
	if mode == isa.ModeAny && (!known || t.doubt != nil) {
		return value.Lose(max(a.Blame(), value.Because(value.Opaque, t.x.Line)))
	}
	return restingOn(t.each(known, func(lane int, members value.Mask) uint64 {
		var same value.Mask
		for other := range members.All() {
			if (a.At(other)-a.At(lane))&f.Mask() == 0 {
				same |= 1 << other
			}
		}
		if mode == isa.ModeAll && same != members {
			return 0
		}
		return uint64(same)
	}), a.Rests)
}

func (t *team) reduce(combine integer.Func, a *value.Value) value.Value {
	known := combine != nil && a.Known(u32)&t.present == t.present
	return restingOn(t.each(known, func(_ int, members value.Mask) uint64 {
		total := a.At(members.First())
		for other := range (members & (members - 1)).All() {
			total = combine(total, a.At(other), 0, 0)
		}
		return total
	}), a.Rests)
}
