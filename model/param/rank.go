package param

import (
	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// PTX has no pointer type: an address is a sum, and both a pointer and an index lead
// to it. Of the terms of a sum, the one with the highest rank is taken for the base.

type rank uint8

const (
	offsetRank  rank = iota // a constant, a product, a special register, or a number widened
	unknownRank             // loaded from memory
	baseRank                // a variable's address, or what cvta or a declaration shows to be a pointer
)

// passes reports whether an instruction hands an operand on much as it is: moved,
// chosen, added to or masked.
func passes(op *isa.Mnemonic, operand int32) bool {
	switch s := &op.Semantics; s.Op {
	case isa.OpMov, isa.OpSelp, isa.OpAdd, isa.OpAnd, isa.OpOr, isa.OpXor, isa.OpMin, isa.OpMax,
		isa.OpToGeneric, isa.OpFromGeneric, isa.OpCvt:
		return true
	case isa.OpSub, isa.OpMapa:
		return operand == 1
	case isa.OpMad:
		return operand == 3
	case isa.OpSlct:
		return operand < 3
	case isa.OpShuffle:
		return operand == 1
	}
	return false
}

// isOffset reports whether a register is added to a term of higher rank.
func (v *values) isOffset(use scope.Ref) bool {
	s := &v.statements[use.Statement]
	if op := s.Op.Semantics.Op; op != isa.OpAdd && op != isa.OpSub && op != isa.OpMad {
		return false
	}
	if v.ranks == nil {
		v.findRanks()
	}
	own := offsetRank
	if passes(s.Op, use.Operand) {
		own = v.ranks[use.Symbol]
	}
	for _, other := range v.names.In(int(use.Statement)) {
		if other.Operand > 0 && passes(s.Op, other.Operand) && v.ranks[other.Symbol] > own {
			return true
		}
	}
	return false
}

// findRanks gives each register the highest rank that any statement may put in it.
func (v *values) findRanks() {
	v.ranks = make([]rank, len(v.names.Symbols))
	var raised []scope.ID
	raise := func(id scope.ID, r rank) {
		if r > v.ranks[id] {
			v.ranks[id] = r
			raised = append(raised, id)
		}
	}
	for id := range scope.ID(len(v.ranks)) {
		if i, isParameter := v.parameterOf[id]; isParameter && v.names.Symbols[id].IsRegister() {
			raise(id, v.kinds[i].rank())
		} else if symbol := &v.names.Symbols[id]; symbol.Variable != nil && !symbol.IsRegister() {
			raise(id, baseRank)
		}
	}
	for i := range int32(len(v.statements)) {
		if r := v.ownRank(i); r > offsetRank {
			for id := range v.results(i) {
				raise(id, r)
			}
		}
	}
	for len(raised) > 0 {
		from := raised[len(raised)-1]
		raised = raised[:len(raised)-1]
		for _, use := range v.readersOf(from) {
			s := &v.statements[use.Statement]
			if s.Kind != model.Instruction || !passes(s.Op, use.Operand) || widens(s.Op) && v.ranks[from] < baseRank {
				continue
			}
			for id := range v.results(use.Statement) {
				raise(id, v.ranks[from])
			}
		}
	}
}

func widens(op *isa.Mnemonic) bool {
	s := &op.Semantics
	return s.Op == isa.OpCvt && s.Type.Bits > s.Source.Bits
}

func (k kind) rank() rank {
	switch k {
	case number:
		return offsetRank
	case pointer:
		return baseRank
	}
	return unknownRank
}

// ownRank returns the rank that a statement gives its result, whatever its operands hold.
func (v *values) ownRank(statement int32) rank {
	s := &v.statements[statement]
	if s.Kind != model.Instruction {
		return offsetRank
	}
	switch op := s.Op.Semantics.Op; {
	case op == isa.OpToGeneric || op == isa.OpFromGeneric || op == isa.OpAlloca:
		return baseRank
	case s.Op.Reads == 0:
		return offsetRank
	case s.Op.Reads == isa.Param:
		for _, ref := range v.names.In(int(statement)) {
			if i, isParameter := v.parameterOf[ref.Symbol]; isParameter {
				return v.kinds[i].rank()
			}
		}
	}
	return unknownRank
}
