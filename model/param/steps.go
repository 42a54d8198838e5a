package param

import (
	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// These say what one instruction does with one of its operands.

func (v *values) statementOf(use scope.Ref) *model.Statement { return &v.statements[use.Statement] }

func isDecoded(op *isa.Mnemonic) bool { return op.Semantics.Op != 0 && len(op.Problems) == 0 }

// isBase reports whether a name is what an address starts from, and no coordinate or index.
func isBase(s *model.Statement, use scope.Ref) bool {
	operand := &s.Operands[use.Operand]
	if operand.Kind == model.Element {
		return s.Op.Reads|s.Op.Writes != 0 && use.Span == operand.Span
	}
	return operand.Kind == model.Address && operand.Parts[0].Span.Start == use.Span.Start
}

const inUnknown = "used by an instruction that cannot be decoded"

// takesAway says how an instruction puts a value out of sight, or returns "".
func takesAway(s *model.Statement, use scope.Ref) string {
	switch op := s.Op; {
	case !isDecoded(op):
		return inUnknown
	case s.Operands[use.Operand].Kind == model.Address:
		return ""
	case op.Effects&isa.Call != 0:
		return "passed to a call"
	case op.Writes == isa.Param:
		return "passed to a call, or returned"
	case op.Effects&isa.Tensor != 0 && op.Reads != 0:
		return "part of a matrix descriptor"
	case op.Writes != 0:
		return "stored in memory"
	}
	return ""
}

// onward returns the form in which an instruction's results hold a value, if they do.
func (v *values) onward(use scope.Ref, f form) (form, bool) {
	s := v.statementOf(use)
	switch {
	case s.Op.Reads|s.Op.Writes != 0 || s.Operands[use.Operand].Kind == model.Address:
		return f, false // What is loaded is another value.
	case computesInFloat(s.Op) || keepsOnlyAlignment(s):
		return f, false
	case passes(s.Op, use.Operand):
		return f, true
	}
	return mixed, true
}

func computesInFloat(op *isa.Mnemonic) bool {
	switch s := &op.Semantics; s.Op {
	case isa.OpMov, isa.OpSelp, isa.OpSlct:
		return false
	default:
		return s.Type.Class == isa.ClassFloat
	}
}

// keepsOnlyAlignment reports whether an instruction keeps less than a byte, as a test of
// alignment does. No address can be put together again from that.
func keepsOnlyAlignment(s *model.Statement) bool {
	if op := s.Op.Semantics.Op; op != isa.OpAnd && op != isa.OpRem || len(s.Operands) != 3 {
		return false
	}
	mask := &s.Operands[2]
	return mask.Kind == model.Immediate && 0 <= mask.Value && mask.Value < 0xFF
}

func narrows(op *isa.Mnemonic) bool {
	s := &op.Semantics
	return s.Op == isa.OpCvt && s.Type.Bits < s.Source.Bits
}
