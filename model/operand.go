package model

import "math"

// OperandKind is an operand's form as written. Only its declaration tells a
// register named without "%" from a variable or a label: see package scope.
type OperandKind uint8

// The kinds of operand.
const (
	Register  OperandKind = iota // a name that starts with "%"
	Special                      // %tid.x, WARP_SZ
	Symbol                       // any other name
	Immediate                    // a literal or a constant expression, folded
	Address                      // [base+offset], [texture, sampler, {x, y}]
	Vector                       // {a, b}
	Pair                         // a|b
	List                         // (a, b) in a call
	Sink                         // _
	Element                      // name[index], with the index in Parts
	Apply                        // generic(name), or a byte mask 0xFF(name), in an initialiser
	Field                        // name = value, in a sampler's initialiser
	String                       // a directive's "text", unquoted in Name
	NameRange                    // name<N> in .branchtargets, with N in Value
)

// Number is the format of an [Immediate].
type Number uint8

// The formats of a number.
const (
	Signed   Number = iota
	Unsigned        // written with U, or too large to be signed
	Float32         // 0f3F800000: Value holds the 32 bits
	Float64         // 0d… or decimal: Value holds the 64 bits
)

// Operand is one operand, or one part of a compound operand.
type Operand struct {
	Kind   OperandKind
	Number Number
	Not    bool // !%p1
	Minus  bool // -%r1
	// HasOffset tells name+0 from name.
	HasOffset bool
	Span      Span

	Name     string // the identifier alone: "%tid" in %tid.x
	Selector string // what follows it, with the dot: ".x", ".b0123", ".unified"
	// Value is an immediate's value, the offset in name+offset, or a byte mask.
	// In [%rd1+8] the offset belongs to the address's one part.
	Value int64
	Parts []Operand
}

// IsName reports whether the operand is an identifier that needs a declaration.
func (o *Operand) IsName() bool {
	return o.Kind == Register || o.Kind == Symbol || o.Kind == Element
}

// Float returns the value of a floating-point immediate.
func (o *Operand) Float() (value float64, ok bool) {
	switch {
	case o.Kind != Immediate:
		return 0, false
	case o.Number == Float32:
		return float64(math.Float32frombits(uint32(o.Value))), true
	case o.Number == Float64:
		return math.Float64frombits(uint64(o.Value)), true
	}
	return 0, false
}

// Walk calls visit for the operand and then for each of its parts, in order.
func (o *Operand) Walk(visit func(*Operand)) {
	visit(o)
	for i := range o.Parts {
		o.Parts[i].Walk(visit)
	}
}
