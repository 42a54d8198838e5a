// Package scope resolves the names in PTX to their declarations, as ptxas does.
//
// A [Table] holds the symbols at a module's top level and needs only the
// outline. [Names] holds what each name in one body stands for.
//
// A name means the nearest declaration before it. If that is a label, or there is
// none, it means the label of the innermost block that has one, above or below.
// A function's parameters and its outermost block are one scope.
package scope

import (
	"sync"

	"ptxview/model"
	"ptxview/model/isa"
)

// Kind says what a symbol is.
type Kind uint8

// The kinds of symbol.
const (
	Undeclared    Kind = iota // a name with no declaration in scope
	Register                  // declared .reg in a body
	Special                   // %tid, WARP_SZ
	Parameter                 // a parameter or return value in the function's header, .reg ones too
	Variable                  // in any other state space, the .param variables of a call included
	Function                  // a kernel or a device function
	Label                     // a place to branch to
	Prototype                 // the label of a .callprototype
	CallTargets               // the label of a .calltargets
	BranchTargets             // the label of a .branchtargets
)

func (k Kind) String() string {
	return [...]string{
		"undeclared name", "register", "special register", "parameter", "variable", "function",
		"label", "call prototype", "list of call targets", "list of branch targets",
	}[k]
}

// Symbol is what a name stands for. Each register of a range such as %r<100> is
// a symbol of its own, and they share their Variable.
type Symbol struct {
	Name string
	Kind Kind
	// Statement is the index of the declaring statement in the body, or -1. For
	// the three kinds of labelled directive it is the directive's.
	Statement int32
	Line      int // of the declaration, or 0

	Variable *model.Variable // for a Register, Parameter or Variable
	Type     *isa.Type       // the Variable's, or nil when it is unknown
	// Item declares a symbol of the module. Of several declarations it is the
	// definition, or else the first.
	Item *model.Item
}

// IsRegister reports whether the symbol holds a value that instructions read and
// write directly. An undeclared %name counts, so that fragments can be analysed.
func (s *Symbol) IsRegister() bool {
	if s.Variable != nil {
		return s.Variable.Space == "reg"
	}
	return s.Kind == Undeclared && len(s.Name) > 0 && s.Name[0] == '%'
}

// Function returns the outline of a function of the module. It is nil for any
// other symbol, a prototype that is declared inside a body included.
func (s *Symbol) Function() *model.Function {
	if s.Item == nil {
		return nil
	}
	return s.Item.Function
}

var types = sync.OnceValue(func() map[string]*isa.Type {
	all := map[string]*isa.Type{}
	for _, name := range isa.TypeNames() {
		t, _ := isa.LookupType(name)
		all[name] = &t
	}
	return all
})

func variableSymbol(v *model.Variable, statement int) Symbol {
	s := Symbol{Name: v.Name, Kind: Variable, Statement: int32(statement), Line: v.Line, Variable: v, Type: types()[v.Type]}
	if v.Space == "reg" {
		s.Kind = Register
	}
	return s
}

// unnumbered is the number of a name that cannot belong to a range.
const unnumbered = 1<<63 - 1

// split cuts all the digits off the end of a name. So does ptxas: %r03 is %r3,
// and a range %r1<10> declares nothing that can be named.
func split(name string) (stem string, number int64) {
	const maxDigits = 18
	end, scale := len(name), int64(1)
	for ; end > 0 && name[end-1]-'0' <= 9; end-- {
		number += scale * int64(name[end-1]-'0')
		scale *= 10
	}
	if digits := len(name) - end; digits == 0 || digits > maxDigits {
		return name, unnumbered
	}
	return name[:end], number
}
