package value

import (
	"math/bits"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
)

// Apply computes any function of up to four values, which are read in the format in.
func (x *Algebra) Apply(f integer.Func, in, out integer.Format, sources ...*Value) Value {
	var v Value
	var origin Origin
	symbolic, uniform := false, true
	for _, source := range sources {
		v.inherit(source)
		symbolic = symbolic || source.sum != nil && source.Known(in)&x.Active != x.Active
		v.Rests |= spread(sources[0], source)
	}
	if x.hopeless(&v) {
		return v
	}
	var rows [4]Row
	for i, source := range sources {
		rows[i] = source.Row
		if symbolic {
			origin.addAll(source)
			uniform = uniform && source.Uniform(x.Active, in)
		}
	}
	if symbolic && uniform {
		var n [4]uint64
		for i, source := range sources {
			n[i] = source.StandIn(x.Active.First())
		}
		standIn := out.Extend(f(n[0], n[1], n[2], n[3]))
		v.sum = x.keepTerms([]Term{{x.derive(origin, standIn), Row{Base: 1}}})
		return v
	}
	if symbolic {
		x.assume(&v, origin)
		if x.hopeless(&v) {
			return v
		}
		for i, source := range sources {
			rows[i] = x.standIns(source)
		}
	}
	v.Row = x.apply(f, &rows)
	return v
}

func (x *Algebra) apply(f integer.Func, r *[4]Row) Row {
	if r[0].Extra == nil && r[1].Extra == nil && r[2].Extra == nil && r[3].Extra == nil {
		return Row{Base: f(r[0].Base, r[1].Base, r[2].Base, r[3].Base)}
	}
	a, b, c, d := r[0].extra(), r[1].extra(), r[2].extra(), r[3].extra()
	draft := x.draft()
	for lane := range draft {
		draft[lane] = f(r[0].Base+a[lane], r[1].Base+b[lane], r[2].Base+c[lane], r[3].Base+d[lane])
	}
	return x.keep(0)
}

func (x *Algebra) standIns(v *Value) Row {
	row := v.Row
	for _, term := range v.Terms() {
		row = x.add(row, x.multiply(term.Times, Row{Base: term.StandIn}))
	}
	return row
}

// assume marks a value that goes on from stand-ins. Memory has none worth going on from.
func (x *Algebra) assume(v *Value, origin Origin) {
	switch {
	case origin.Data != 0:
		v.inherit(&Value{Lost: AllLanes, Why: origin.Data})
	case origin.Params == 0 && origin.Loop != 0:
		v.inherit(&Value{Rests: Assumed, Why: origin.Loop})
	default:
		v.inherit(&Value{Rests: Assumed, Why: Because(Parameter, x.Line), Params: origin.Params})
	}
}

// settle puts in the stand-ins of all the unknowns in a value.
func (x *Algebra) settle(a *Value) Value {
	var origin Origin
	origin.addAll(a)
	v := *a
	v.Row, v.sum = x.standIns(a), nil
	x.assume(&v, origin)
	return v
}

// Obscure returns a result that is not computed, such as a float's. It is still
// known to be the same in all lanes if the sources are.
func (x *Algebra) Obscure(why Reason, f integer.Format, sources ...*Value) Value {
	var v Value
	uniform := true
	for _, source := range sources {
		v.inherit(source)
		uniform = uniform && source.Uniform(x.Active, f)
	}
	if v.Lost&x.Active != 0 && why.Cause() != Load {
		return Lose(v.Why)
	}
	if !uniform {
		return Lose(why)
	}
	v.Lost = 0
	v.sum = x.keepTerms([]Term{{x.derive(Origin{Data: why}, 0), Row{Base: 1}}})
	return v
}

// split cuts a value in two: its lowest bits, which no unknown touches, and the rest.
func (x *Algebra) split(v *Value, lowBits int) (low, high Value) {
	low, high = *v, *v
	low.Row, low.sum = x.bitwise(isa.OpAnd, v.Row, Row{Base: 1<<lowBits - 1}), nil
	high.Row = x.subtract(v.Row, low.Row)
	return low, high
}

func bitwise(op isa.Operation) integer.Func {
	switch op {
	case isa.OpAnd:
		return func(a, b, _, _ uint64) uint64 { return a & b }
	case isa.OpOr:
		return func(a, b, _, _ uint64) uint64 { return a | b }
	}
	return func(a, b, _, _ uint64) uint64 { return a ^ b }
}

func (s *rows) bitwise(op isa.Operation, a, b Row) Row {
	if a.Extra == nil && b.Extra == nil {
		return Row{Base: bitwise(op)(a.Base, b.Base, 0, 0)}
	}
	draft, left, right := s.draft(), a.extra(), b.extra()
	switch op {
	case isa.OpAnd:
		for lane := range draft {
			draft[lane] = (a.Base + left[lane]) & (b.Base + right[lane])
		}
	case isa.OpOr:
		for lane := range draft {
			draft[lane] = (a.Base + left[lane]) | (b.Base + right[lane])
		}
	default:
		for lane := range draft {
			draft[lane] = (a.Base + left[lane]) ^ (b.Base + right[lane])
		}
	}
	return s.keep(0)
}

// Bitwise computes and, or or xor.
func (x *Algebra) Bitwise(op isa.Operation, f integer.Format, a, b *Value) Value {
	if a.sum == nil && (b.sum != nil || a.Place < b.Place) {
		a, b = b, a
	}
	v := from(a, b)
	switch {
	case x.hopeless(&v):
	case a.sum == nil:
		v.Row = x.bitwise(op, a.Row, b.Row)
	default:
		v = x.bitwiseUnknown(op, f, a, b)
	}
	// A mask that keeps only low bits leaves a number, and any other an address.
	const addressBit = 1 << 20
	v.Place = a.Place.plus(b.Place)
	if op == isa.OpAnd && b.sum == nil && b.At(x.Active.First())&addressBit == 0 {
		v.Place = Nowhere
	}
	return v
}

// bitwiseUnknown is for an a that holds an unknown. The bits below the unknowns are
// plain numbers. Those above are often left alone or cleared, or the same in all lanes.
func (x *Algebra) bitwiseUnknown(op isa.Operation, f integer.Format, a, b *Value) Value {
	lowBits := min(a.Zeros(x.Active), b.Zeros(x.Active), int(f.Bits))
	if b.sum == nil && op == isa.OpAnd && b.Extra == nil {
		// Where the mask keeps everything from some bit up, nothing above that bit matters.
		lowBits = min(lowBits, bits.Len64(^b.Base&f.Mask()))
	}
	aLow, aHigh := x.split(a, lowBits)
	bLow, bHigh := x.split(b, lowBits)
	high := from(a, b)
	mask := bHigh.At(x.Active.First()) & f.Mask()
	isMask := b.sum == nil && bHigh.Uniform(x.Active, f)
	switch {
	case isMask && mask == 0 && op == isa.OpAnd:
	case isMask && mask == 0, isMask && op == isa.OpAnd && mask == f.Mask()>>lowBits<<lowBits:
		high.Row, high.sum = aHigh.Row, aHigh.sum
	case aHigh.Uniform(x.Active, f) && bHigh.Uniform(x.Active, f):
		high = x.Apply(bitwise(op), f, signed(f), &aHigh, &bHigh)
		if isMask && op == isa.OpAnd {
			lowBits = bits.TrailingZeros64(mask)
		}
		x.knowZeros(&high, lowBits)
	default:
		return x.Apply(bitwise(op), f, f, a, b)
	}
	high.Row = x.add(high.Row, x.bitwise(op, aLow.Row, bLow.Row))
	return high
}

func signed(f integer.Format) integer.Format { return integer.Format{Bits: f.Bits, Signed: true} }

// knowZeros rewrites a new unknown, which ends in some zeros, as a multiple of a smaller one.
func (x *Algebra) knowZeros(v *Value, zeros int) {
	if v.sum != nil {
		term := &v.sum.terms[0]
		term.StandIn = uint64(int64(term.StandIn) >> zeros)
		term.Times.Base <<= zeros
	}
}

// ShiftLeft computes shl.
func (x *Algebra) ShiftLeft(a, by *Value) Value {
	u32 := integer.Format{Bits: 32}
	factor := *by
	if n, ok := by.Number(); ok {
		factor.Base = 1 << uint32(n)
	} else {
		factor = x.Apply(func(n, _, _, _ uint64) uint64 { return 1 << uint32(n) }, u32, u64, by)
	}
	return x.Multiply(a, &factor)
}

// ShiftRight computes shr.
func (x *Algebra) ShiftRight(f integer.Format, a, by *Value) Value {
	shift := func(a, by, _, _ uint64) uint64 { return integer.ShiftRight(f, a, by) }
	n, isNumber := by.Number()
	count := int(min(uint32(n), 64))
	if !isNumber || a.sum == nil || a.Lost&x.Active != 0 || count >= int(f.Bits)-1 || f.Bits < 32 {
		return x.Apply(shift, integer.Format{Bits: max(f.Bits, 32)}, f, a, by)
	}
	wide := x.Extend(a, f)
	wide.Place = Nowhere
	wide.inherit(by)
	if x.divides(&wide, 1<<count) {
		return x.divideEach(&wide, func(n uint64) uint64 { return uint64(int64(n) >> count) })
	}
	if wide.isUpperHalf(count) && !f.Signed {
		wide.Base, wide.sum = wide.Base>>count, nil
		return wide
	}
	// The bits below the unknowns carry nothing into those above.
	_, high := x.split(&wide, min(wide.Zeros(x.Active), count))
	return x.Apply(shift, f, f, &high, by)
}

// isUpperHalf reports whether a value is a number above some bits, and one parameter in them.
// So are two fields that are loaded as one, if only the second is given.
func (v *Value) isUpperHalf(lowBits int) bool {
	terms := v.Terms()
	isField := len(terms) == 1 && terms[0].IsParam && int(terms[0].Bits) == lowBits && terms[0].Times == Row{Base: 1}
	return isField && v.Extra == nil && v.Base&(1<<lowBits-1) == 0
}

// divides reports whether each term is a multiple of a positive number, in the active lanes.
func (x *Algebra) divides(v *Value, divisor uint64) bool {
	for _, term := range v.Terms() {
		for lane := range x.Active.All() {
			if int64(term.Times.At(lane))%int64(divisor) != 0 {
				return false
			}
			if term.Times.Extra == nil {
				break
			}
		}
	}
	return true
}

func (x *Algebra) divideEach(a *Value, divide func(uint64) uint64) Value {
	each := func(r Row) Row {
		return x.apply(func(n, _, _, _ uint64) uint64 { return divide(n) }, &[4]Row{r})
	}
	v := *a
	v.Row = each(a.Row)
	x.mapTerms(&v, a, each)
	return v
}

// Divide computes div, or rem if remainder is set.
func (x *Algebra) Divide(f integer.Format, a, b *Value, remainder bool) Value {
	compute := func(a, b, _, _ uint64) uint64 {
		if remainder {
			return a - integer.Divide(f, a, b)*b
		}
		return integer.Divide(f, a, b)
	}
	divisor, isNumber := b.Number()
	divisor = f.Extend(divisor)
	if isNumber && int64(divisor) > 0 && a.sum != nil && f.Bits >= 32 && a.Lost&x.Active == 0 {
		wide := x.Extend(a, f)
		wide.Place = Nowhere
		wide.inherit(b)
		wide.Rests |= spread(a, b)
		if x.divides(&wide, divisor) && int64(wide.Union(x.Active)) >= 0 {
			return x.divideEach(&wide, func(n uint64) uint64 { return signedQuotient(n, divisor, remainder) })
		}
	}
	v := x.Apply(compute, f, f, a, b)
	if byZero := b.Known(f) &^ b.nonzero(f); byZero&x.Active != 0 {
		v.inherit(&Value{Lost: byZero, Why: Because(Opaque, x.Line)})
	}
	return v
}

func signedQuotient(n, divisor uint64, remainder bool) uint64 {
	if remainder {
		return uint64(int64(n) % int64(divisor))
	}
	return uint64(int64(n) / int64(divisor))
}
