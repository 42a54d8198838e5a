package integer

import (
	"math/bits"

	"ptxview/model/isa"
)

func arithmetic(s *isa.Semantics, f Format) Func {
	switch s.Op {
	case isa.OpAdd:
		return saturating(s, f, func(a, b, _, _ uint64) uint64 { return f.Extend(a) + f.Extend(b) })
	case isa.OpSub:
		return saturating(s, f, func(a, b, _, _ uint64) uint64 { return f.Extend(a) - f.Extend(b) })
	case isa.OpNeg:
		return func(a, _, _, _ uint64) uint64 { return -a }
	case isa.OpAbs:
		return func(a, _, _, _ uint64) uint64 { return distance(f, a, 0) }
	case isa.OpSad:
		return func(a, b, c, _ uint64) uint64 { return distance(f, a, b) + c }
	case isa.OpMin:
		return extreme(s, f, isa.Less)
	case isa.OpMax:
		return extreme(s, f, isa.Greater)
	case isa.OpDiv:
		return func(a, b, _, _ uint64) uint64 { return Divide(f, a, b) }
	case isa.OpRem:
		return func(a, b, _, _ uint64) uint64 { return a - Divide(f, a, b)*b }
	}
	return nil
}

// saturating applies .sat, if it is written, to a function whose result is exact in 64 bits.
func saturating(s *isa.Semantics, f Format, exact Func) Func {
	if !s.Is(isa.Saturate) {
		return exact
	}
	return func(a, b, c, d uint64) uint64 { return f.clamp(exact(a, b, c, d), s64) }
}

func distance(f Format, a, b uint64) uint64 {
	if f.Compare(a, b) == isa.Less {
		return b - a
	}
	return a - b
}

func extreme(s *isa.Semantics, f Format, wins isa.Comparison) Func {
	return func(a, b, _, _ uint64) uint64 {
		if f.Compare(a, b) != wins {
			a = b
		}
		if s.Is(isa.Relu) && f.Compare(a, 0) == isa.Less {
			return 0
		}
		return a
	}
}

// Divide rounds toward zero. PTX leaves a division by zero open; it gives all ones here.
func Divide(f Format, a, b uint64) uint64 {
	a, b = f.Extend(a), f.Extend(b)
	switch {
	case b == 0:
		return ^uint64(0)
	case f.Signed:
		return uint64(int64(a) / int64(b))
	}
	return a / b
}

func product(s *isa.Semantics, f Format) Func {
	switch s.Op {
	case isa.OpMul:
		return func(a, b, _, _ uint64) uint64 { return multiply(f, s.Part, a, b) }
	case isa.OpMad:
		return plus(s, func(a, b uint64) uint64 { return multiply(f, s.Part, a, b) })
	case isa.OpMul24:
		return func(a, b, _, _ uint64) uint64 { return multiply24(f, s.Part, a, b) }
	case isa.OpMad24:
		return plus(s, func(a, b uint64) uint64 { return multiply24(f, s.Part, a, b) })
	case isa.OpDp4a:
		return dotProduct(s, 8)
	case isa.OpDp2a:
		return dotProduct(s, 16)
	}
	return nil
}

func plus(s *isa.Semantics, times func(a, b uint64) uint64) Func {
	if s.Is(isa.Saturate) {
		return func(a, b, c, _ uint64) uint64 { return s32.clamp(s32.Extend(times(a, b))+s32.Extend(c), s64) }
	}
	return func(a, b, c, _ uint64) uint64 { return times(a, b) + c }
}

func multiply(f Format, part isa.Part, a, b uint64) uint64 {
	a, b = f.Extend(a), f.Extend(b)
	switch {
	case part != isa.High:
		return a * b
	case f.Bits < 64:
		return a * b >> f.Bits
	}
	high, _ := bits.Mul64(a, b)
	if f.Signed {
		// A negative factor was read as 2⁶⁴ too large, which added the other factor once.
		high -= a>>63*b + b>>63*a
	}
	return high
}

func multiply24(f Format, part isa.Part, a, b uint64) uint64 {
	f.Bits = 24
	whole := f.Extend(a) * f.Extend(b)
	if part == isa.High {
		return whole >> 16
	}
	return whole
}

// dotProduct multiplies the pieces of a, of the given width, with bytes of b.
func dotProduct(s *isa.Semantics, width uint8) Func {
	left := Format{width, s.Type.Class == isa.ClassSigned}
	right := Format{8, s.Source.Class == isa.ClassSigned}
	return func(a, b, sum, _ uint64) uint64 {
		if s.Part == isa.High {
			b >>= 16
		}
		for i := range 32 / width {
			sum += left.Extend(a>>(i*width)) * right.Extend(b>>(i*8))
		}
		return sum
	}
}

func conversion(s *isa.Semantics, to Format) Func {
	from := FormatOf(s.Source)
	switch {
	case s.Op == isa.OpCvt && s.Is(isa.Saturate):
		return func(a, _, _, _ uint64) uint64 { return to.clamp(a, from) }
	case s.Op == isa.OpCvt:
		return func(a, _, _, _ uint64) uint64 { return to.Extend(from.Extend(a)) }
	case s.Op == isa.OpCvtPack:
		return func(a, b, c, _ uint64) uint64 {
			return c<<(2*to.Bits) | to.clamp(a, from)&to.Mask()<<to.Bits | to.clamp(b, from)&to.Mask()
		}
	}
	return nil
}
