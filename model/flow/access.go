package flow

import (
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Access says what one use of a name does to it. A register in an address is
// read, and a variable there is read or written as the memory is.
func Access(names *scope.Names, ref scope.Ref) isa.Access {
	s := &names.Body.Statements[ref.Statement]
	if s.Kind != model.Instruction || ref.Operand == scope.Guard {
		return isa.Read
	}
	operand := &s.Operands[ref.Operand]
	inAddress := operand.Kind == model.Address || operand.Kind == model.Element && ref.Span != operand.Span
	switch {
	case inAddress && names.Symbols[ref.Symbol].IsRegister():
		return isa.Read
	case s.Op.Effects&isa.Call != 0 && ref.Operand == 0 && operand.Kind == model.List:
		return isa.Write
	}
	return s.Op.Access(int(ref.Operand), len(s.Operands))
}

// Statements returns those that use a symbol in any of the given ways, in order:
// its writes for [isa.Write], and its reads for [isa.Read].
func Statements(names *scope.Names, symbol scope.ID, ways isa.Access) []int {
	var found []int
	for _, ref := range names.Uses(symbol) {
		if at := int(ref.Statement); Access(names, ref)&ways != 0 && (len(found) == 0 || found[len(found)-1] != at) {
			found = append(found, at)
		}
	}
	return found
}

// components is a set of a vector register's x, y, z and w. A scalar has only x.
type components uint8

// componentsOf returns the part of a register that one use names.
func componentsOf(names *scope.Names, ref scope.Ref) components {
	v := names.Symbols[ref.Symbol].Variable
	if v == nil || v.Vector == 0 {
		return 1
	}
	if _, selector, _ := strings.Cut(ref.Span.In(names.Body.Text), "."); len(selector) == 1 {
		if i := strings.Index("xyzwrgba", selector); i >= 0 {
			return 1 << (i % 4)
		}
	}
	return 1<<min(v.Vector, 4) - 1
}

// write is an instruction that sets a register.
type write struct {
	statement int32
	parts     components
}

// indexWrites returns the writes of each register, in text order.
func (g *Graph) indexWrites() [][]write {
	writes := make([][]write, len(g.names.Symbols))
	for _, ref := range g.names.Refs {
		if g.names.Symbols[ref.Symbol].IsRegister() && Access(g.names, ref)&isa.Write != 0 {
			writes[ref.Symbol] = append(writes[ref.Symbol], write{ref.Statement, componentsOf(g.names, ref)})
		}
	}
	return writes
}
