package flow

import (
	"iter"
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

// Components is a set of a vector register's x, y, z and w. A scalar has only x.
type Components uint8

// componentsOf returns the part of a register that one use names.
func componentsOf(names *scope.Names, ref scope.Ref) Components {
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
	parts     Components
}

// Carry is the [Touch.Register] of the carry flag, which no operand names.
const Carry scope.ID = -2

// Touch is one definition or use of a register.
type Touch struct {
	Register scope.ID
	Parts    Components
	Access   isa.Access
	// Guarded says that the statement may not run, so that a write may leave the old value.
	Guarded bool
}

// Touches yields the registers that a statement reads and writes: its guard, its
// operands in order, and then the carry.
func (g *Graph) Touches(statement int) iter.Seq[Touch] {
	return func(yield func(Touch) bool) {
		guarded := g.names.Body.Statements[statement].Guard != nil
		for _, ref := range g.names.In(statement) {
			if !g.names.Symbols[ref.Symbol].IsRegister() {
				continue
			}
			if !yield(Touch{ref.Symbol, componentsOf(g.names, ref), Access(g.names, ref), guarded}) {
				return
			}
		}
		var carry isa.Access
		if g.effectsAt(statement)&isa.ReadsCarry != 0 {
			carry |= isa.Read
		}
		if g.effectsAt(statement)&isa.WritesCarry != 0 {
			carry |= isa.Write
		}
		if carry != 0 {
			yield(Touch{Carry, 1, carry, guarded})
		}
	}
}

// indexWrites returns the writes of each register, in text order.
func (g *Graph) indexWrites() [][]write {
	writes := make([][]write, len(g.names.Symbols))
	for statement := range g.names.Body.Statements {
		for touch := range g.Touches(statement) {
			if touch.Register != Carry && touch.Access&isa.Write != 0 {
				writes[touch.Register] = append(writes[touch.Register], write{int32(statement), touch.Parts})
			}
		}
	}
	return writes
}
