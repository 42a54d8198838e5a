// Package blame finds the text that the decoder's problems are about.
package blame

import (
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// Offset returns where in the body the operand or modifier at fault starts, or
// else the mnemonic.
func Offset(body *model.Body, s *model.Statement, problem isa.Problem) int32 {
	if problem.Operand >= 0 && problem.Operand < len(s.Operands) {
		return s.Operands[problem.Operand].Span.Start
	}
	start := s.Span.Start
	if s.Guard != nil {
		start = s.Guard.Span.End
	}
	gap := strings.Index(body.Text[start:s.Span.End], s.Name)
	if gap < 0 { // The mnemonic has spaces in it.
		return s.Span.Start
	}
	if problem.Modifier >= 0 {
		gap += s.Op.Modifiers[problem.Modifier].Offset
	}
	return start + int32(gap)
}
