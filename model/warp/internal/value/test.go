package value

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
)

// Test is what a predicate holds. It is stored as a [Value] is, so that one kind of
// register serves both: Base has the lanes where it is true, and Lost those where it
// is open. In an open lane, Base has what the stand-ins make of it.
type Test Value

// Openness says what is still known of the lanes in which a test is open.
type Openness uint8

// The kinds of openness. The two bits are independent.
const (
	// PerLane says that the open lanes may differ from one another.
	PerLane Openness = 1 << iota
	// OnData says that no flag could settle it.
	OnData
)

// Holds returns the test that is true in just the given lanes.
func Holds(lanes Mask) Test { return Test{Row: Row{Base: uint64(lanes)}} }

// Doubt returns a test that is open in all lanes.
func Doubt(why Reason, how Openness) Test {
	return Test{Row: Row{Base: uint64(AllLanes)}, Lost: AllLanes, Why: why, Place: Place(how)}
}

// Likely returns the lanes where the test is true, or would be with the stand-ins.
func (t *Test) Likely() Mask { return Mask(t.Base) }

// True returns the lanes where the test is known to be true.
func (t *Test) True() Mask { return t.Likely() &^ t.Lost }

// False returns the lanes where the test is known to be false.
func (t *Test) False() Mask { return ^t.Likely() &^ t.Lost }

// Open returns the lanes where it is not known.
func (t *Test) Open() Mask { return t.Lost }

// Openness says how it is open.
func (t *Test) Openness() Openness {
	if t.Rests&unset != 0 {
		return PerLane | OnData
	}
	return Openness(t.Place)
}

// Not returns the opposite test.
func (t *Test) Not() Test {
	opposite := *t
	opposite.Base = uint64(^t.Likely())
	return opposite
}

// open marks lanes as open for the reason that another test has.
func (t *Test) open(lanes Mask, source *Test) {
	if lanes == 0 {
		return
	}
	how := source.Openness()
	if t.Lost == 0 || how&^t.Openness()&OnData != 0 {
		t.Why = source.Why
	}
	if t.Lost != 0 && t.Lost != lanes {
		how |= PerLane
	}
	t.Lost |= lanes
	t.Place |= Place(how)
	t.Params |= source.Params
}

// Combine computes and, or or xor of two tests.
func (x *Algebra) Combine(op isa.Operation, a, b *Test) Test {
	t := Holds(Mask(bitwise(op)(a.Base, b.Base, 0, 0)))
	t.Rests = (a.Rests | b.Rests) &^ unset
	matter := x.Active
	switch op {
	case isa.OpAnd:
		matter &^= a.False() | b.False()
	case isa.OpOr:
		matter &^= a.True() | b.True()
	}
	t.open(a.Lost&matter, a)
	t.open(b.Lost&matter, b)
	if flipped := (a.True() | b.True()) & t.Lost; op == isa.OpXor && flipped != 0 && flipped != t.Lost {
		t.Place |= Place(PerLane)
	}
	return t
}

// Compare tests whether a stands to b in one of the given ways.
func (x *Algebra) Compare(want isa.Comparison, f integer.Format, a, b *Value) Test {
	sources := from(a, b)
	if x.hopeless(&sources) {
		return Doubt(sources.Why, PerLane|OnData)
	}
	var t Test
	if a.sum == nil && b.sum == nil {
		t = Holds(compareRows(want, f, a.Row, b.Row))
	} else {
		t = x.compareUnknown(want, f, a, b)
	}
	t.Rests = sources.Rests
	if t.Rests&Launch != 0 && (a.Extra != nil || b.Extra != nil) {
		t.Rests |= Spread
	}
	if sources.Rests&Assumed != 0 {
		t.open(x.Active, &Test{Why: sources.Why, Params: sources.Params, Place: Place(PerLane)})
	}
	t.open(sources.Lost&x.Active, &Test{Why: sources.Why, Place: Place(PerLane | OnData)})
	return t
}

func compareRows(want isa.Comparison, f integer.Format, a, b Row) (holds Mask) {
	if a.Extra == nil && b.Extra == nil {
		return -Mask(min(f.Compare(a.Base, b.Base)&want, 1))
	}
	// At the top of 64 bits and with the sign flipped, all formats compare as unsigned.
	spare := (64 - f.Bits) & 63
	var flip uint64
	if f.Signed {
		flip = 1 << 63
	}
	var less, equal Mask
	left, right := a.extra(), b.extra()
	for lane := range Size {
		l, r := (a.Base+left[lane])<<spare^flip, (b.Base+right[lane])<<spare^flip
		less |= bit(l < r) << lane
		equal |= bit(l == r) << lane
	}
	return less&-bit(want&isa.Less != 0) | equal&-bit(want&isa.Equal != 0) | ^(less|equal)&-bit(want&isa.Greater != 0)
}

func bit(set bool) Mask {
	if set {
		return 1
	}
	return 0
}

func (x *Algebra) compareUnknown(want isa.Comparison, f integer.Format, a, b *Value) Test {
	difference := x.Subtract(a, b)
	// Only the unknowns make a lane open here: the caller sees to the rest.
	difference.Lost, difference.Rests = 0, 0
	plain := a.Known(f) & b.Known(f)
	open := x.Active &^ difference.Known(f)
	isEquality := want&(isa.Less|isa.Greater) == 0 || want&(isa.Less|isa.Greater) == isa.Less|isa.Greater
	if zeros := difference.Zeros(x.Active); isEquality && zeros > 0 {
		// The low bits may already differ.
		open &^= difference.nonzero(integer.Format{Bits: uint8(min(zeros, int(f.Bits)))})
	}
	if !isEquality && f.Bits < 32 {
		open = x.Active &^ plain
	}

	holds := compareRows(want, signed(f), x.standIns(&difference), Row{})
	if plain&x.Active != 0 {
		holds = holds&^plain | compareRows(want, f, a.Row, b.Row)&plain
	}
	if open == 0 {
		return Holds(holds)
	}
	var origin Origin
	origin.addAll(&difference)
	doubt := Test{Why: Because(Parameter, x.Line), Params: origin.Params}
	if origin.Data != 0 {
		doubt.Why, doubt.Place = origin.Data, Place(OnData)
	} else if origin.Params == 0 && origin.Loop != 0 {
		doubt.Why = origin.Loop
	}
	if !difference.Uniform(open, f) {
		doubt.Place |= Place(PerLane)
		if !isEquality {
			holds = holds&^open | x.withinBounds(want, f, a, b, holds)&open
		}
	}
	t := Holds(holds)
	t.open(open, &doubt)
	return t
}

// withinBounds returns the lanes in which a test holds if the size in it is larger than
// any index. The size is the side that all lanes share. Failing one, it returns otherwise.
func (x *Algebra) withinBounds(want isa.Comparison, f integer.Format, a, b *Value, otherwise Mask) Mask {
	isSize := func(v *Value) bool {
		return v.sum != nil && v.Uniform(x.Active, f) && int64(v.StandIn(x.Active.First())-v.At(x.Active.First())) > 0
	}
	switch {
	case isSize(b):
		return -bit(want&isa.Less != 0)
	case isSize(a):
		return -bit(want&isa.Greater != 0)
	}
	return otherwise
}

// Nonzero tests a value that is not computed, such as the outcome of comparing floats.
func (x *Algebra) Nonzero(v *Value) Test {
	return x.Compare(isa.Less|isa.Greater, u64, v, &Value{})
}

// SelectTest returns a where choice holds, and b elsewhere.
func (x *Algebra) SelectTest(choice, a, b *Test) Test {
	open := choice.Lost & x.Active
	switch {
	case open != 0 && a.Rests&unset != 0:
		a = b
	case open != 0 && b.Rests&unset != 0:
		b = a
	}
	t := Holds(choice.Likely()&a.Likely() | ^choice.Likely()&b.Likely())
	t.Rests = (a.Rests | b.Rests | choice.Rests) &^ unset
	t.open(a.Lost&x.Active&^choice.False(), a)
	t.open(b.Lost&x.Active&^choice.True(), b)
	agree := a.True()&b.True() | a.False()&b.False()
	t.open(open&^agree, choice)
	// The open lanes agree only if each side treats them alike.
	for _, side := range []Mask{a.True(), b.True(), choice.True()} {
		if side&t.Lost != 0 && side&t.Lost != t.Lost {
			t.Place |= Place(PerLane)
		}
	}
	return t
}

// Undecided returns a test made open wherever a value is not known.
func (x *Algebra) Undecided(t *Test, v *Value, f integer.Format) Test {
	var origin Origin
	origin.addAll(v)
	doubt := Test{Why: Because(Parameter, x.Line), Params: origin.Params | v.Params}
	if origin.Data != 0 || v.Lost&x.Active != 0 {
		doubt.Why, doubt.Place = v.Blame(), Place(OnData)
	}
	if !v.Uniform(x.Active, f) || v.Rests&Assumed != 0 {
		doubt.Place |= Place(PerLane)
	}
	result := *t
	result.open(x.Active&^t.False()&^v.Known(f), &doubt)
	return result
}
