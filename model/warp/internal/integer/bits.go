package integer

import (
	"math/bits"

	"ptxview/model/isa"
)

func logic(s *isa.Semantics, f Format) Func {
	switch s.Op {
	case isa.OpAnd:
		return func(a, b, _, _ uint64) uint64 { return a & b }
	case isa.OpOr:
		return func(a, b, _, _ uint64) uint64 { return a | b }
	case isa.OpXor:
		return func(a, b, _, _ uint64) uint64 { return a ^ b }
	case isa.OpNot:
		return func(a, _, _, _ uint64) uint64 { return ^a }
	case isa.OpCnot:
		return func(a, _, _, _ uint64) uint64 { return 1 - min(a&f.Mask(), 1) }
	case isa.OpLop3:
		return lookUp
	case isa.OpShl:
		return func(a, b, _, _ uint64) uint64 { return a << uint32(b) }
	case isa.OpShr:
		return func(a, b, _, _ uint64) uint64 { return ShiftRight(f, a, b) }
	case isa.OpFunnelLeft:
		return func(a, b, c, _ uint64) uint64 { return pair(a, b) << amount(s, c) >> 32 }
	case isa.OpFunnelRight:
		return func(a, b, c, _ uint64) uint64 { return pair(a, b) >> amount(s, c) }
	}
	return nil
}

// ShiftRight computes shr.
func ShiftRight(f Format, a, by uint64) uint64 {
	if f.Signed {
		return uint64(int64(f.Extend(a)) >> uint32(by))
	}
	return f.Extend(a) >> uint32(by)
}

func pair(low, high uint64) uint64 { return high<<32 | uint64(uint32(low)) }

// amount reads a count of bits under .clamp or .wrap.
func amount(s *isa.Semantics, n uint64) uint64 {
	if s.Mode == isa.ModeClamp {
		return uint64(min(uint32(n), 32))
	}
	return n & 31
}

// lookUp computes lop3: each bit of the table is the result for one combination of a, b and c.
func lookUp(a, b, c, table uint64) (result uint64) {
	for row := range uint64(8) {
		// A source is inverted where the row has a 0 for it.
		matches := (a ^ (row>>2&1 - 1)) & (b ^ (row>>1&1 - 1)) & (c ^ (row&1 - 1))
		result |= matches & -(table >> row & 1)
	}
	return result
}

func bitField(s *isa.Semantics, f Format) Func {
	switch s.Op {
	case isa.OpPopc:
		return func(a, _, _, _ uint64) uint64 { return uint64(bits.OnesCount64(a & f.Mask())) }
	case isa.OpClz:
		return func(a, _, _, _ uint64) uint64 { return uint64(int(f.Bits) - bits.Len64(a&f.Mask())) }
	case isa.OpBrev:
		return func(a, _, _, _ uint64) uint64 { return bits.Reverse64(a) >> (64 - f.Bits) }
	case isa.OpBfind:
		return func(a, _, _, _ uint64) uint64 { return topBit(f, a, s.Is(isa.ShiftAmount)) }
	case isa.OpFns:
		return nthSetBit
	case isa.OpBfe:
		return func(a, start, length, _ uint64) uint64 { return extract(f, a, start&0xff, length&0xff) }
	case isa.OpBfi:
		return func(a, b, start, length uint64) uint64 {
			field := ones(length&0xff) << (start & 0xff)
			return b&^field | a<<(start&0xff)&field
		}
	case isa.OpSzext:
		return func(a, length, _, _ uint64) uint64 { return extract(f, a, 0, amount(s, length)) }
	case isa.OpBmsk:
		return func(start, length, _, _ uint64) uint64 { return ones(amount(s, length)) << amount(s, start) }
	case isa.OpPrmt:
		return func(a, b, c, _ uint64) uint64 { return permute(pair(a, b), selectors(s.Mode, c)) }
	}
	return nil
}

// topBit finds the highest bit that differs from the sign.
func topBit(f Format, a uint64, fromTop bool) uint64 {
	a = f.Extend(a)
	if f.Signed && int64(a) < 0 {
		a = ^a
	}
	if fromTop && a != 0 {
		return uint64(int(f.Bits) - bits.Len64(a))
	}
	return uint64(bits.Len64(a) - 1)
}

func nthSetBit(mask, base, offset, _ uint64) uint64 {
	const none = 0xffffffff
	left, step := int64(int32(offset)), 1
	switch {
	case left == 0 && mask>>(base&31)&1 != 0:
		return base & 31
	case left == 0:
		return none
	case left < 0:
		left, step = -left, -1
	}
	for at := int(base & 31); 0 <= at && at < 32; at += step {
		left -= int64(mask >> at & 1)
		if left == 0 {
			return uint64(at)
		}
	}
	return none
}

func extract(f Format, a, start, length uint64) uint64 {
	if length == 0 {
		return 0
	}
	return Format{uint8(min(length, 64)), f.Signed}.Extend(ShiftRight(f, a, start))
}

// selectors turns the last operand of any prmt into the four selectors of the plain one.
func selectors(mode isa.Mode, c uint64) uint64 {
	if mode == 0 {
		return c
	}
	return modeSelectors[mode][c&3]
}

var modeSelectors = [...][4]uint64{
	isa.ModeForward4:   {0x3210, 0x4321, 0x5432, 0x6543},
	isa.ModeBackward4:  {0x5670, 0x6701, 0x7012, 0x0123},
	isa.ModeRepeat8:    {0x0000, 0x1111, 0x2222, 0x3333},
	isa.ModeRepeat16:   {0x1010, 0x3232, 0x1010, 0x3232},
	isa.ModeClampLeft:  {0x3210, 0x3211, 0x3222, 0x3333},
	isa.ModeClampRight: {0x0000, 0x1110, 0x2210, 0x3210},
}

func permute(bytes, selectors uint64) (result uint64) {
	const spreadSign = 8
	for i := range 4 {
		selector := selectors >> (4 * i)
		picked := uint8(bytes >> (8 * (selector & 7)))
		if selector&spreadSign != 0 {
			picked = uint8(int8(picked) >> 7)
		}
		result |= uint64(picked) << (8 * i)
	}
	return result
}
