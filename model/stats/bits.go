package stats

import (
	"ptxview/model"
	"ptxview/model/isa"
)

// SizedByOperand reports whether [Bits] needs more of an instruction than its mnemonic.
func SizedByOperand(op *isa.Mnemonic) bool { return op.Bits == 0 && op.SizeOperand >= 0 }

// Bits returns what one thread moves to or from memory in an instruction, or 0
// if it moves nothing or the amount is known only at run time.
func Bits(s *model.Statement) int {
	const maxBytes = 1 << 27 // more than any copy, and safe to multiply
	if !SizedByOperand(s.Op) || s.Op.SizeOperand >= len(s.Operands) {
		return s.Op.Bits
	}
	if size := &s.Operands[s.Op.SizeOperand]; size.Kind == model.Immediate && size.Number <= model.Unsigned {
		return 8 * int(min(max(size.Value, 0), maxBytes))
	}
	return 0
}
