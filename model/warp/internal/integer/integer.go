// Package integer computes PTX's integer instructions on plain numbers, for one lane.
package integer

import (
	"math/bits"

	"ptxview/model/isa"
)

// Func computes a result from an instruction's sources, in the order in which they
// are written. A carry comes after them. It ignores the bits above each source's
// type, and those above the result's type mean nothing.
type Func func(a, b, c, d uint64) uint64

// Format is how a number is read: its width, and whether its top bit is a sign.
type Format struct {
	Bits   uint8
	Signed bool
}

// FormatOf returns the format of a type. Anything wider than 64 bits is cut to that.
func FormatOf(t isa.Type) Format {
	return Format{uint8(min(t.Bits, 64)), t.Class == isa.ClassSigned}
}

// Mask has a one in each bit of the format.
func (f Format) Mask() uint64 { return ones(uint64(f.Bits)) }

// Extend reads a number in the format, and widens it to 64 bits.
func (f Format) Extend(n uint64) uint64 {
	spare := (64 - f.Bits) & 63
	if f.Signed {
		return uint64(int64(n<<spare) >> spare)
	}
	return n << spare >> spare
}

// Compare says how a stands to b.
func (f Format) Compare(a, b uint64) isa.Comparison {
	a, b = f.Extend(a), f.Extend(b)
	switch {
	case a == b:
		return isa.Equal
	case f.Signed && int64(a) < int64(b), !f.Signed && a < b:
		return isa.Less
	}
	return isa.Greater
}

// clamp returns the number in the format that is nearest to n, which is in another.
func (f Format) clamp(n uint64, from Format) uint64 {
	n = from.Extend(n)
	largest := f.Mask()
	if f.Signed {
		largest >>= 1
	}
	switch {
	case !from.Signed || int64(n) >= 0:
		return min(n, largest)
	case f.Signed:
		return uint64(max(int64(n), ^int64(largest)))
	}
	return 0
}

func ones(count uint64) uint64 { return 1<<count - 1 }

var (
	s32 = Format{32, true}
	s64 = Format{64, true}
)

// Of returns what an instruction computes, or nil if that is no function of
// integers in one lane.
func Of(op *isa.Mnemonic) Func {
	s := &op.Semantics
	if !IsInteger(s.Source) || !IsInteger(s.Type) && s.Op != isa.OpSlct {
		return nil
	}
	if s.Type.Lanes == 2 {
		return inHalves(arithmetic(s, Format{16, s.Type.Class == isa.ClassSigned}))
	}
	if s.Type.Lanes > 2 {
		return nil
	}
	if op.Effects&(isa.ReadsCarry|isa.WritesCarry) != 0 {
		sum, _ := withCarry(op)
		return sum
	}
	f := FormatOf(s.Type)
	for _, find := range []func(*isa.Semantics, Format) Func{arithmetic, product, logic, bitField, conversion} {
		if found := find(s, f); found != nil {
			return found
		}
	}
	return nil
}

// IsInteger reports whether a type is one of bits or whole numbers that fits in 64 bits.
func IsInteger(t isa.Type) bool {
	return t.Bits <= 64 && (t.Class == isa.ClassBits || t.Class == isa.ClassUnsigned || t.Class == isa.ClassSigned)
}

// Carry returns the carry that an instruction such as add.cc sets.
func Carry(op *isa.Mnemonic) Func {
	_, carry := withCarry(op)
	return carry
}

func inHalves(half Func) Func {
	if half == nil {
		return nil
	}
	return func(a, b, _, _ uint64) uint64 { return half(a, b, 0, 0)&0xffff | half(a>>16, b>>16, 0, 0)<<16 }
}

// withCarry returns the result and the new carry of add, sub and mad in a chain.
// An instruction that reads no carry is given 0 for it.
func withCarry(op *isa.Mnemonic) (result, carry Func) {
	s := &op.Semantics
	f := FormatOf(s.Type)
	spare := 64 - f.Bits
	both := func(a, b, c, d uint64) (sum, out uint64) {
		if s.Op == isa.OpMad {
			a, b, c = multiply(f, s.Part, a, b), c, d
		}
		// With the numbers at the top of 64 bits, the carry out is that of the machine's own sum.
		a, b, c = a<<spare, b<<spare, c&1
		if s.Op == isa.OpSub {
			sum, out = bits.Sub64(a, b, c)
		} else {
			sum, out = bits.Add64(a|ones(uint64(spare)), b, c)
		}
		return sum >> spare, out
	}
	result = func(a, b, c, d uint64) uint64 {
		sum, _ := both(a, b, c, d)
		return sum
	}
	carry = func(a, b, c, d uint64) uint64 {
		_, out := both(a, b, c, d)
		return out
	}
	return result, carry
}
