package value

import (
	"slices"

	"ptxview/model/warp/internal/integer"
)

// maxTerms bounds the work on one value.
const maxTerms = 6

// Algebra computes with values. The zero Algebra is ready for use, by one goroutine.
type Algebra struct {
	// Active is the lanes whose results matter. What the others get means nothing.
	Active Mask
	// Line is that of the statement that is being computed, for the reasons.
	Line int

	rows
	unknowns uint32
	products map[[2]*Unknown]*Unknown

	// Small things are allocated many at a time.
	spareUnknown []Unknown
	spareSum     []sum
	spare        []Term
}

// Unknown returns a new unknown, as a value.
func (x *Algebra) Unknown(u Unknown) Value {
	return Value{sum: x.keepTerms([]Term{{x.number(u), Row{Base: 1}}})}
}

func (x *Algebra) number(u Unknown) *Unknown {
	if len(x.spareUnknown) == 0 {
		x.spareUnknown = make([]Unknown, 32)
	}
	x.unknowns++
	u.id = x.unknowns
	kept := &x.spareUnknown[0]
	*kept, x.spareUnknown = u, x.spareUnknown[1:]
	return kept
}

func (x *Algebra) derive(o Origin, standIn uint64) *Unknown {
	return x.number(Unknown{StandIn: standIn, Params: o.Params, Data: o.Data, Loop: o.Loop})
}

// Pointer returns an unknown that is aligned to 1<<zeros bytes, and hangs on nothing.
func (x *Algebra) Pointer(zeros int) Value {
	return x.Unknown(Unknown{zeros: uint8(zeros), StandIn: 1 << 20})
}

// LearnPointer is told that a value is an address in global memory. If just one
// parameter can be the pointer in it, that one is from now on taken to be aligned.
func (v *Value) LearnPointer() {
	var found *Unknown
	for _, term := range v.Terms() {
		switch {
		case term.Times != Row{Base: 1}, term.IsParam && !term.MayPoint:
		case term.zeros > 0 || !term.IsParam || found != nil:
			return
		default:
			found = term.Unknown
		}
	}
	if found != nil && v.Place == Argument {
		found.zeros, found.Params = PointerZeros, 0
	}
}

// keepTerms copies terms into storage that lasts.
func (x *Algebra) keepTerms(terms []Term) *sum {
	if len(terms) == 0 {
		return nil
	}
	if len(x.spare) < len(terms) {
		x.spare = make([]Term, 64+len(terms))
	}
	if len(x.spareSum) == 0 {
		x.spareSum = make([]sum, 32)
	}
	kept := &x.spareSum[0]
	kept.terms = x.spare[:len(terms):len(terms)]
	copy(kept.terms, terms)
	x.spare, x.spareSum = x.spare[len(terms):], x.spareSum[1:]
	return kept
}

// setTerms gives a value its terms, of which those that are 0 are left out.
func (x *Algebra) setTerms(v *Value, terms []Term) {
	kept := terms[:0]
	for _, term := range terms {
		if term.Times != (Row{}) {
			kept = append(kept, term)
		}
	}
	v.sum = x.keepTerms(kept)
	if len(kept) > maxTerms {
		x.gather(v, Origin{}, 64)
	}
	if len(v.Terms()) > maxTerms {
		*v = x.settle(v)
	}
}

// gather replaces the terms that all lanes share by one new unknown. That also takes
// in any multiple of 1<<zeros, which hangs on origin and whose stand-in is 0.
func (x *Algebra) gather(v *Value, origin Origin, zeros int) {
	var room [maxTerms + 1]Term
	kept := room[:0]
	var standIn uint64
	for _, term := range v.Terms() {
		if term.Times.Extra != nil {
			kept = append(kept, term)
			continue
		}
		origin.Add(term.Unknown)
		standIn += term.Times.Base * term.StandIn
		zeros = min(zeros, term.Zeros(AllLanes))
	}
	if zeros < 64 {
		kept = append(kept, Term{x.derive(origin, uint64(int64(standIn)>>zeros)), Row{Base: 1 << zeros}})
	}
	v.sum = x.keepTerms(kept)
}

// combineTerms gives v the terms of a and b, with those of one unknown joined. A missing term is 0.
func (x *Algebra) combineTerms(v *Value, a, b []Term, join func(a, b Row) Row) {
	var room [2 * maxTerms]Term
	terms := room[:0]
	for len(a) > 0 || len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && a[0].id < b[0].id:
			terms = append(terms, Term{a[0].Unknown, join(a[0].Times, Row{})})
			a = a[1:]
		case len(a) == 0 || b[0].id < a[0].id:
			terms = append(terms, Term{b[0].Unknown, join(Row{}, b[0].Times)})
			b = b[1:]
		default:
			terms = append(terms, Term{a[0].Unknown, join(a[0].Times, b[0].Times)})
			a, b = a[1:], b[1:]
		}
	}
	x.setTerms(v, terms)
}

// mapTerms gives v the terms of a, each with its factor changed.
func (x *Algebra) mapTerms(v, a *Value, change func(Row) Row) {
	var room [maxTerms]Term
	terms, changed := room[:0], false
	for _, term := range a.Terms() {
		times := change(term.Times)
		changed = changed || times != term.Times
		terms = append(terms, Term{term.Unknown, times})
	}
	v.sum = a.sum
	if changed {
		x.setTerms(v, terms)
	}
}

// hopeless reports whether no active lane of a result can be known. It then marks all lanes as lost.
func (x *Algebra) hopeless(v *Value) bool {
	if x.Active&^v.Lost != 0 {
		return false
	}
	v.Lost = AllLanes
	return true
}

// Add returns a + b.
func (x *Algebra) Add(a, b *Value) Value {
	v := from(a, b)
	v.Place = a.Place.plus(b.Place)
	if x.hopeless(&v) {
		return v
	}
	v.Row = x.add(a.Row, b.Row)
	switch {
	case b.sum == nil:
		v.sum = a.sum
	case a.sum == nil:
		v.sum = b.sum
	default:
		x.combineTerms(&v, a.Terms(), b.Terms(), x.add)
	}
	return v
}

// Subtract returns a - b.
func (x *Algebra) Subtract(a, b *Value) Value {
	v := from(a, b)
	if b.Place <= Anywhere {
		v.Place = a.Place
	}
	if x.hopeless(&v) {
		return v
	}
	v.Row = x.subtract(a.Row, b.Row)
	switch b.sum {
	case a.sum:
	case nil:
		v.sum = a.sum
	default:
		x.combineTerms(&v, a.Terms(), b.Terms(), x.subtract)
	}
	return v
}

// Multiply returns the low bits of a · b.
func (x *Algebra) Multiply(a, b *Value) Value {
	if a.sum == nil && (b.sum != nil || a.Extra == nil) {
		a, b = b, a
	}
	v := from(a, b)
	if x.hopeless(&v) {
		return v
	}
	v.Rests |= spread(a, b) | spread(b, a)
	v.Row = x.multiply(a.Row, b.Row)
	if a.sum != nil {
		x.mapTerms(&v, a, func(times Row) Row { return x.multiply(times, b.Row) })
	}
	// What is left is each term of b times the whole of a.
	for _, right := range b.Terms() {
		var room [maxTerms + 1]Term
		terms := append(room[:0], Term{right.Unknown, x.multiply(a.Row, right.Times)})
		for _, left := range a.Terms() {
			terms = append(terms, Term{x.product(left.Unknown, right.Unknown), x.multiply(left.Times, right.Times)})
		}
		slices.SortFunc(terms, func(a, b Term) int { return int(a.id) - int(b.id) })
		x.combineTerms(&v, v.Terms(), terms, x.add)
	}
	return v
}

// spread says whether a factor or a divisor, by which lanes are moved apart, hangs on the launch.
func spread(lanes, by *Value) Basis {
	if lanes.Extra != nil && by.Extra == nil && by.Rests&(Launch&^Thread) != 0 {
		return Spread
	}
	return 0
}

// product returns the one unknown that stands for a · b.
func (x *Algebra) product(a, b *Unknown) *Unknown {
	if a.id > b.id {
		a, b = b, a
	}
	key := [2]*Unknown{a, b}
	if known := x.products[key]; known != nil {
		return known
	}
	const remembered = 1 << 12 // forgetting one only hides that two products are equal
	if x.products == nil || len(x.products) > remembered {
		x.products = map[[2]*Unknown]*Unknown{}
	}
	var origin Origin
	origin.Add(a)
	origin.Add(b)
	u := x.derive(origin, a.StandIn*b.StandIn)
	u.zeros = min(a.zeros+b.zeros, 64)
	x.products[key] = u
	return u
}

// Extend reads a value in a format, and widens it to 64 bits.
func (x *Algebra) Extend(a *Value, f integer.Format) Value {
	v := *a
	v.Rests &^= unset
	switch {
	case f.Bits == 64 || x.hopeless(&v):
	case a.sum == nil:
		v.Row = x.extend(a.Row, f)
	case f.Bits < 32:
		// Code that narrows this far means to wrap around.
		return x.Apply(func(n, _, _, _ uint64) uint64 { return f.Extend(n) }, f, u64, a)
	default:
		// The sum does not overflow, but a part of it may be negative.
		signed := integer.Format{Bits: f.Bits, Signed: true}
		v.Row = x.extend(a.Row, signed)
		x.mapTerms(&v, a, func(times Row) Row { return x.extend(times, signed) })
		if v.sum != nil && v.Known(f)&x.Active != 0 || v.sum == nil {
			v.Row = x.blend(v.Known(f), x.extend(a.Row, f), v.Row)
		}
	}
	if f.Bits < 64 && v.Place <= Anywhere {
		v.Place = Nowhere
	}
	return v
}

// Move gives each lane the value of the lane that source names.
func (x *Algebra) Move(a *Value, source *[Size]uint8) Value {
	move := func(r Row) Row {
		if r.Extra == nil {
			return r
		}
		return x.Row(func(lane int) uint64 { return r.At(int(source[lane])) })
	}
	v := *a
	v.Lost = 0
	for lane, other := range source {
		v.Lost |= a.Lost >> other & 1 << lane
	}
	if x.hopeless(&v) {
		return v
	}
	v.Row = move(a.Row)
	x.mapTerms(&v, a, move)
	return v
}
