package isa

import "sync"

// TypeClass says how the bits of a type are read.
type TypeClass uint8

// The classes of types.
const (
	ClassBits      TypeClass = iota + 1 // untyped bits
	ClassUnsigned                       // unsigned integer
	ClassSigned                         // signed integer
	ClassFloat                          // floating point, packed and alternate formats included
	ClassPredicate                      // true or false
	ClassOpaque                         // texture, sampler or surface reference
)

// Type is a PTX data type. The zero Type stands for "not known".
type Type struct {
	Name  string // without the dot
	Bits  int    // of the whole value, all lanes together; 0 for an opaque type
	Class TypeClass
	// Lanes is the number of values packed into it, 1 for a plain scalar.
	Lanes uint8
	// Fundamental says that a variable may be declared with the type. The
	// others appear only as modifiers of instructions.
	Fundamental bool
	// Extension marks the types of GPGPU-Sim, which ptxas does not know.
	Extension bool
}

// LookupType returns the type with the given name, which has no leading dot.
func LookupType(name string) (Type, bool) {
	row, ok := typeRows()[name]
	if !ok {
		return Type{}, false
	}
	return row.Type, true
}

// TypeNames lists the name of every type, sorted.
func TypeNames() []string { return sortedKeys(typeRows()) }

type typeRow struct {
	Type
	meaning string
}

var typeRows = sync.OnceValue(func() map[string]*typeRow {
	classes := map[string]TypeClass{
		"bits": ClassBits, "unsigned": ClassUnsigned, "signed": ClassSigned,
		"float": ClassFloat, "predicate": ClassPredicate, "opaque": ClassOpaque,
	}
	types := map[string]*typeRow{}
	for cells := range rows(typeTable) {
		lanes := uint8(number(cells[3]))
		types[cells[0]] = &typeRow{Type{
			Name: cells[0], Class: classes[cells[1]], Bits: number(cells[2]), Lanes: lanes,
			Fundamental: cells[4] == "variable", Extension: cells[4] == "extension",
		}, cells[5]}
	}
	return types
})
