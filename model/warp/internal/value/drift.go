package value

import "ptxview/model/warp/internal/integer"

// Drift is how a register changes from one turn of a loop to another. Once a
// register is loosened by all its drift, one more turn stands for all that are left.
// The zero Drift is no change.
type Drift struct {
	// Scattered says that the lanes change in different ways, so that no one unknown can stand for it.
	Scattered bool

	moves  bool  // all lanes move by one amount
	zeros  uint8 // low bits of that amount that are 0
	origin Origin
	// other has what else the register comes to rest on, its lost lanes and its place.
	other Value
}

// Drift compares a register at the start of two turns.
func (x *Algebra) Drift(before, after *Value, f integer.Format) Drift {
	var d Drift
	if before.Rests&unset != 0 || after.Rests&unset != 0 {
		// Compilers leave a register unwritten only where its value does not matter.
		d.Scattered = after.Rests&unset == 0
		return d
	}
	d.other.Rests = after.Rests &^ before.Rests
	if place := before.Place.or(after.Place); place != before.Place {
		d.other.Place = place
	}
	d.other.Lost = after.Lost &^ before.Lost & x.Active
	if d.other.Lost != 0 || d.other.Rests&Assumed != 0 {
		d.other.Why, d.other.Params = after.Why, after.Params
	}
	lanes := x.Active &^ (before.Lost | after.Lost)
	if lanes == 0 {
		return d
	}
	step := x.Subtract(after, before)
	zeros := step.allZeros(lanes)
	switch {
	case zeros >= int(f.Bits):
	case step.Uniform(lanes, f):
		d.moves, d.zeros = true, uint8(zeros)
		d.origin.addAll(&step)
	default:
		d.Scattered = true
	}
	return d
}

// DriftTest is [Algebra.Drift] for a predicate.
func (x *Algebra) DriftTest(before, after *Test) Drift {
	choice := Doubt(Because(Loop, x.Line), 0)
	either := x.SelectTest(&choice, before, after)
	var d Drift
	switch {
	case before.Rests&unset != 0:
		d.Scattered = after.Rests&unset == 0
	case either.Lost&^before.Lost != 0 || either.Lost != 0 && either.Place&^before.Place != 0:
		d.other = Value(either)
		d.other.Row = Row{}
		d.other.Lost = AllLanes
		if either.Lost != x.Active {
			d.other.Place |= Place(PerLane)
		}
	}
	return d
}

// Lose makes the drift one that leaves nothing known.
func (d *Drift) Lose(why Reason, isTest bool) {
	d.Scattered = false
	d.other.Lost, d.other.Why = AllLanes, why
	if isTest {
		d.other.Place = Place(PerLane | OnData)
	}
}

// Learn takes in another drift of the same register, and reports whether that was news.
func (d *Drift) Learn(other *Drift, isTest bool) bool {
	old := *d
	if other.moves && (!d.moves || other.zeros < d.zeros) {
		d.moves, d.zeros = true, other.zeros
	}
	d.origin.Join(other.origin)
	d.other.inherit(&other.other)
	if isTest {
		d.other.Place |= other.other.Place
	} else {
		d.other.Place = d.other.Place.or(other.other.Place)
	}
	// Which parameters and lines are to blame changes no verdict.
	return d.moves != old.moves || d.zeros != old.zeros || (d.origin.Data == 0) != (old.origin.Data == 0) ||
		d.other.Lost != old.other.Lost || d.other.Rests != old.other.Rests || d.other.Place != old.other.Place
}

// Loosen makes a register stand for all that it can drift to, in the loop at [Algebra.Line].
func (x *Algebra) Loosen(v *Value, d *Drift, isTest bool) {
	if v.Rests&unset != 0 {
		return
	}
	if isTest {
		(*Test)(v).open(d.other.Lost, (*Test)(&d.other))
		return
	}
	v.inherit(&d.other)
	v.Place = v.Place.or(d.other.Place)
	if d.moves && v.Lost != AllLanes {
		origin := d.origin
		origin.Loop = Because(Loop, x.Line)
		x.gather(v, origin, int(d.zeros))
	}
}
