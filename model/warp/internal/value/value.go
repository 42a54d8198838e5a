// Package value holds what a register has in the 32 lanes of a warp, and computes with it.
//
// In each lane a value is a number plus multiples of a few unknowns, which are the
// same in all lanes:
//
//	lane 0:  P + 0·n +   0        P is a pointer, and n a parameter that was not given
//	lane 1:  P + 4·n +   0
//	lane 2:  P + 8·n + 128
//
// Sums and products keep that form. Other arithmetic on a value that is the same in
// all lanes makes a new unknown. What is left over is either computed from the
// unknowns' stand-ins and marked [Assumed], or, if memory has a part in it, lost.
//
// A value counts modulo the width of its register: whoever reads it says how wide it
// is. Arithmetic with an unknown in it is taken not to overflow, and what is divided
// not to be negative. Values never change, so they share their storage.
package value

import (
	"iter"
	"math/bits"

	"ptxview/model/warp/internal/integer"
)

// Size is the number of lanes in a warp.
const Size = 32

// Mask is a set of lanes.
type Mask uint32

// AllLanes is the whole warp.
const AllLanes = ^Mask(0)

// Has reports whether a lane is in the set.
func (m Mask) Has(lane int) bool { return m>>lane&1 != 0 }

// Count returns the number of lanes.
func (m Mask) Count() int { return bits.OnesCount32(uint32(m)) }

// First returns the lowest lane, or 0 if there is none.
func (m Mask) First() int { return bits.TrailingZeros32(uint32(m)) & (Size - 1) }

// All yields the lanes, lowest first.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := m; rest != 0 && yield(rest.First()); rest &= rest - 1 {
		}
	}
}

// Lanes is a number for each lane.
type Lanes [Size]uint64

// Row is a number for each lane, kept so that adding to all of them is one step.
type Row struct {
	Base  uint64
	Extra *Offsets // added to Base; nil when all lanes are alike
}

// Offsets is the part of a row that differs by lane.
type Offsets struct {
	Lanes
	// differ has the bits in which some lane differs from the first.
	differ uint64
}

// At returns the number in a lane.
func (r Row) At(lane int) uint64 {
	if r.Extra == nil {
		return r.Base
	}
	return r.Base + r.Extra.Lanes[lane&(Size-1)]
}

// Unknown is a number that is the same in all lanes.
type Unknown struct {
	// StandIn is what it would be if the parameters were large and round, memory held
	// zeros and every loop were in its first turn.
	StandIn uint64
	Params  Params // the parameters that it hangs on
	// Data is set if it hangs on something that no flag can give, such as a load.
	Data Reason
	// Loop is set if it stands for how far a loop has come.
	Loop Reason
	// IsParam says that it is a parameter itself, and Field which one.
	IsParam bool
	Field   int32
	// Bits is the parameter's width, and MayPoint says that it is that of an address.
	Bits     uint8
	MayPoint bool

	zeros uint8 // low bits that are known to be 0
	id    uint32
}

// Params is a set of parameters, or of fields in them, by the order in which they were first read.
type Params uint32

// PointerZeros is the low bits of a pointer parameter that are taken to be 0, as cudaMalloc leaves them.
const PointerZeros = 8

// Term is a multiple of an unknown.
type Term struct {
	*Unknown
	Times Row
}

// sum is a list of terms, by rising id.
type sum struct{ terms []Term }

// Value is what a register holds. The zero Value is 0 in every lane.
type Value struct {
	Row
	sum *sum

	Lost Mask   // lanes of which nothing is known
	Why  Reason // what made them so, or else where the value became [Assumed]
	// Params are those whose stand-ins went into an [Assumed] value.
	Params Params
	Place  Place
	Rests  Basis
}

// Basis is a set of things that a value rests on, beside the code.
type Basis uint8

// The things that a value can rest on.
const (
	OtherBlocks Basis = 1 << iota // the block's index, where the grid may have more blocks
	Thread                        // the thread's index in a block that was guessed
	BlockShape                    // the size of a block that was guessed
	GridShape                     // the size of a grid that was not given
	// Spread says that one of the above sets how the lanes differ, and not only where they start.
	Spread
	Assumed // a stand-in
	Layout  // where a variable lies
	unset   // no instruction has written the register

	// Launch is all that could be otherwise in another block or launch.
	Launch = OtherBlocks | Thread | BlockShape | GridShape
)

// Number returns the value that is n in every lane.
func Number(n uint64) Value { return Value{Row: Row{Base: n}} }

// Lose returns a value of which nothing is known.
func Lose(why Reason) Value { return Value{Lost: AllLanes, Why: why} }

// Unset is what a register holds before it is written.
var Unset = Value{Lost: AllLanes, Why: Because(Unwritten, 0), Rests: unset}

// Terms returns the multiples of unknowns in the value.
func (v *Value) Terms() []Term {
	if v.sum == nil {
		return nil
	}
	return v.sum.terms
}

// Number returns the value's one number, if it is known and plainly the same in all lanes.
func (v *Value) Number() (n uint64, ok bool) {
	return v.Base, v.Extra == nil && v.sum == nil && v.Lost == 0
}

// Known returns the lanes whose number is known, and rests on no stand-in.
func (v *Value) Known(f integer.Format) Mask {
	if v.Rests&Assumed != 0 {
		return 0
	}
	known := ^v.Lost
	for _, term := range v.Terms() {
		known &^= term.Times.nonzero(f)
	}
	return known
}

// Uniform reports whether the value is the same in the given lanes.
func (v *Value) Uniform(lanes Mask, f integer.Format) bool {
	return v.Lost&lanes == 0 && v.uniform(lanes, f) && v.TermsUniform(lanes, f)
}

// TermsUniform reports whether the given lanes have the same multiples of unknowns.
func (v *Value) TermsUniform(lanes Mask, f integer.Format) bool {
	for _, term := range v.Terms() {
		if !term.Times.uniform(lanes, f) {
			return false
		}
	}
	return true
}

// StandIn returns what a lane holds if each unknown is its stand-in.
func (v *Value) StandIn(lane int) uint64 {
	n := v.At(lane)
	for _, term := range v.Terms() {
		n += term.Times.At(lane) * term.StandIn
	}
	return n
}

// Zeros returns how many low bits the unknowns leave alone, in the given lanes.
func (v *Value) Zeros(lanes Mask) int {
	zeros := 64
	for _, term := range v.Terms() {
		zeros = min(zeros, term.Zeros(lanes))
	}
	return zeros
}

// Zeros returns how many low bits of the term are 0 in all the given lanes.
func (t Term) Zeros(lanes Mask) int { return t.Times.Zeros(lanes) + int(t.zeros) }

// Blame returns what keeps a value from being known that no flag could give, or 0.
func (v *Value) Blame() Reason {
	if v.Lost != 0 {
		return v.Why
	}
	var origin Origin
	origin.addAll(v)
	return origin.Data
}

// Origin is what some unknowns hang on.
type Origin struct {
	Params     Params
	Data, Loop Reason
}

// Add takes in an unknown.
func (o *Origin) Add(u *Unknown) { o.Join(Origin{u.Params, u.Data, u.Loop}) }

// Join takes in another origin.
func (o *Origin) Join(other Origin) {
	o.Params |= other.Params
	if o.Data == 0 {
		o.Data = other.Data
	}
	if o.Loop == 0 {
		o.Loop = other.Loop
	}
}

func (o *Origin) addAll(v *Value) {
	for _, term := range v.Terms() {
		o.Add(term.Unknown)
	}
}

// inherit makes v rest on all that a source does. It leaves the place alone.
func (v *Value) inherit(source *Value) {
	if v.Why == 0 || v.Lost == 0 && source.Lost != 0 {
		v.Why = source.Why
	}
	v.Lost |= source.Lost
	v.Params |= source.Params
	v.Rests |= source.Rests &^ unset
}

// from returns the value 0, resting on two sources.
func from(a, b *Value) Value {
	v := Value{Lost: a.Lost, Why: a.Why, Params: a.Params, Rests: a.Rests &^ unset}
	v.inherit(b)
	return v
}
