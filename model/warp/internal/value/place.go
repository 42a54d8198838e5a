package value

import (
	"math/bits"

	"ptxview/model/isa"
)

// Place says what a value is the address of. It is kept even when the address is lost.
//
//	bit 15 … 5        4         3 … 0
//	   variable    generic    state space, or one of the constants below
type Place uint16

// The places that name no state space. In a sum, a higher place wins.
const (
	Nowhere  Place = iota // a plain number
	Argument              // from a kernel's parameter, so global memory if it is an address at all
	Anywhere              // may be an address in any space

	spaceMask   = 1<<4 - 1
	genericBit  = 1 << 4
	variableLow = 5

	// MaxVariable is the highest number that a variable can have.
	MaxVariable = 1<<(16-variableLow) - 1
)

// In returns a place in a state space. Variables are numbered from 1, and 0 is none in particular.
func In(space isa.Space, variable int) Place {
	return Anywhere + Place(bits.TrailingZeros16(uint16(space))) | Place(variable)<<variableLow
}

// Space returns the state space, or 0 if that is not certain.
func (p Place) Space() isa.Space {
	if p&spaceMask <= Anywhere {
		return 0
	}
	return 1 << (p&spaceMask - Anywhere)
}

// Variable returns the number of the variable, or 0.
func (p Place) Variable() int { return int(p >> variableLow) }

// IsGeneric reports whether the address went through cvta.
func (p Place) IsGeneric() bool { return p&genericBit != 0 }

// Generic returns the place as cvta leaves it.
func (p Place) Generic() Place { return p | genericBit }

// Specific returns the place as cvta.to leaves it.
func (p Place) Specific() Place { return p &^ genericBit }

// plus returns the place of a sum.
func (p Place) plus(q Place) Place {
	if p > Anywhere && q > Anywhere {
		return Anywhere
	}
	return max(p, q)
}

// or returns the place of a value that is one of two. A plain number is then a null pointer.
func (p Place) or(q Place) Place {
	low, high := min(p, q), max(p, q)
	const kind = spaceMask | genericBit
	switch {
	case low == high, low == Nowhere:
		return high
	case low == Argument && high.Space() == isa.Global:
		return Argument
	case low&kind == high&kind:
		return low & kind
	case low.Space() == isa.Global && high.Space() == isa.Global:
		return In(isa.Global, 0)
	}
	return Anywhere
}
