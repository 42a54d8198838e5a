package isa

import "math/bits"

// registerSet is a set of the types that a register can be declared with.
type registerSet uint64

// undeclared holds the zero Type, which fits everywhere.
const undeclared registerSet = 1

// registerOf returns the set of one type: each class is a byte, and each size a bit in it.
func registerOf(class TypeClass, size int) registerSet {
	return 1 << ((uint(class)*8 + uint(bits.TrailingZeros(uint(size)))%8) % 64)
}

func (t *Type) register() registerSet {
	if t.Lanes > 1 {
		return registerOf(ClassOpaque+1, t.Bits) // .f16x2, the only packed type that can be declared
	}
	return registerOf(t.Class, t.Bits)
}

// anyOfSize returns the registers of every class that have the given size.
func anyOfSize(size int) registerSet {
	const everyClass = 0x0101010101010101
	return everyClass * registerOf(0, size)
}

func (t *Type) isInteger() bool {
	return (t.Class == ClassUnsigned || t.Class == ClassSigned) && t.Lanes == 1
}

// registersFor returns the registers that can hold an operand of type want. A
// fixed type is one that the instruction's modifiers have no say in.
func registersFor(want Type, wider, fixed bool) registerSet {
	if want.Name == "" {
		return ^registerSet(0)
	}
	set := undeclared
	for _, row := range typeRows() {
		if t := &row.Type; t.Fundamental && holds(t, &want, wider, fixed) {
			set |= t.register()
		}
	}
	return set
}

func holds(register, want *Type, wider, fixed bool) bool {
	switch {
	case register.Name == want.Name:
		return true
	case register.Class >= ClassPredicate || want.Class >= ClassPredicate:
		return false
	case register.Bits < want.Bits, register.Bits > want.Bits && !wider:
		return false
	case register.Class == ClassBits || want.Class == ClassBits:
		return true
	case register.Lanes > 1:
		// The assembler takes .f16x2 for an integer.
		return want.Class != ClassFloat && !fixed
	}
	return register.isInteger() && want.isInteger()
}

// takesConstant reports whether a constant of the given kind can be of type t.
func (t *Type) takesConstant(kind ArgKind) bool {
	switch {
	case t.Name == "":
		return true
	case kind == ArgInteger:
		return t.isInteger() || t.Class == ClassBits || t.Class == ClassPredicate
	case t.Class == ClassBits:
		return kind == ArgFloat32 && t.Bits == 32 || kind == ArgFloat64 && t.Bits == 64
	}
	return t.Name == "f32" || t.Name == "f64"
}
