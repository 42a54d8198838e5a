package value

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
)

// Blend takes the given lanes from a, and the others from b.
func (x *Algebra) Blend(lanes Mask, a, b *Value) Value {
	switch {
	case x.Active&^lanes == 0 || *a == *b:
		return *a
	case x.Active&lanes == 0:
		return *b
	}
	left, right := *a, *b
	left.Lost &= lanes
	right.Lost &^= lanes
	v := from(&left, &right)
	v.Place = a.Place.or(b.Place)
	switch {
	case x.hopeless(&v):
	case b.Lost == AllLanes:
		v.Row, v.sum = a.Row, a.sum
	case a.Lost == AllLanes:
		v.Row, v.sum = b.Row, b.sum
	default:
		v.Row, v.sum = x.blend(lanes, a.Row, b.Row), a.sum
		if a.sum != b.sum {
			x.combineTerms(&v, a.Terms(), b.Terms(), func(a, b Row) Row { return x.blend(lanes, a, b) })
		}
	}
	return v
}

// Select returns a where choice holds, and b elsewhere.
func (x *Algebra) Select(choice *Test, f integer.Format, a, b *Value) Value {
	active, open := x.Active, choice.Open()&x.Active
	v := x.Blend(choice.Likely(), a, b)
	if open != 0 && *a != *b {
		x.Active = open
		either := x.either(choice, f, a, b)
		x.Active = active
		v = x.Blend(open, &either, &v)
	}
	v.Rests |= choice.Rests &^ (unset | Spread | Assumed)
	// Another block, or a thread that this one lacks, may choose the other value, whose lanes lie otherwise.
	if open == 0 && choice.Rests&Launch != 0 && x.differInSpread(choice.Likely(), a, b, f) {
		v.Rests |= Spread
	}
	if choice.Rests&Launch != 0 && a.Place.Space() != b.Place.Space() {
		// Another block may choose the other space.
		v.Place = a.Place.or(b.Place)
	}
	return v
}

// differInSpread reports whether choosing otherwise could move the active lanes further apart. takeA have chosen a.
func (x *Algebra) differInSpread(takeA Mask, a, b *Value, f integer.Format) bool {
	if (a.Rests|b.Rests)&unset != 0 || a.Lost&b.Lost == AllLanes {
		return false
	}
	// A clamp only gathers lanes at one place.
	if takeA&x.Active != 0 && b.Uniform(x.Active, f) || x.Active&^takeA != 0 && a.Uniform(x.Active, f) {
		return false
	}
	step := x.Subtract(a, b)
	return !step.Uniform(x.Active, f)
}

// either is [Algebra.Select] for lanes in which the choice is open.
func (x *Algebra) either(choice *Test, f integer.Format, a, b *Value) Value {
	switch {
	case a.Rests&unset != 0:
		return *b
	case b.Rests&unset != 0:
		return *a
	}
	v := x.Blend(choice.Likely(), a, b)
	v.inherit(a)
	v.inherit(b)
	v.Place = a.Place.or(b.Place)
	if x.hopeless(&v) {
		return v
	}
	step := x.Subtract(a, b)
	uniform := step.Uniform(x.Active&^v.Lost, f)
	zeros := step.allZeros(x.Active &^ v.Lost)
	origin := choice.origin()
	switch {
	case zeros >= int(f.Bits):
	case uniform && choice.Openness()&PerLane == 0:
		origin.addAll(&step)
		// The stand-in has to be the same in all lanes, whatever the choice's is.
		v.Row, v.sum = b.Row, b.sum
		if choice.Likely().Has(x.Active.First()) {
			v.Row, v.sum = a.Row, a.sum
		}
		x.gather(&v, origin, zeros)
	default:
		x.assume(&v, origin)
	}
	return v
}

// allZeros returns how many low bits of the whole value are 0.
func (v *Value) allZeros(lanes Mask) int { return min(v.Zeros(lanes), v.Row.Zeros(lanes)) }

func (t *Test) origin() Origin {
	switch {
	case t.Openness()&OnData != 0:
		return Origin{Data: t.Why}
	case t.Why.Cause() == Loop:
		return Origin{Params: t.Params, Loop: t.Why}
	}
	return Origin{Params: t.Params}
}

// Unsettle returns a value that each lane took at a moment that an open test chose.
func (x *Algebra) Unsettle(a *Value, by *Test) Value {
	v := *a
	x.assume(&v, by.origin())
	return v
}

// UnsettleTest is [Algebra.Unsettle] for a test.
func (x *Algebra) UnsettleTest(a, by *Test) Test {
	t := *a
	t.open(AllLanes, by)
	t.Place |= Place(PerLane)
	return t
}

// Extreme returns the lesser of two values for [isa.Less], and the greater for [isa.Greater].
func (x *Algebra) Extreme(wins isa.Comparison, f integer.Format, a, b *Value) Value {
	first := x.Compare(wins, f, a, b)
	if first.Lost != 0 && a.sum == nil && b.sum == nil && (a.Lost|b.Lost)&x.Active == 0 {
		// Only an assumption leaves it open, and the result rests on that anyway.
		first.Lost = 0
	}
	v := x.Select(&first, f, a, b)
	v.inherit(a)
	v.inherit(b)
	return v
}
