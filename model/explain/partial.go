package explain

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// isBare reports whether an instruction is a mnemonic alone, with not even a ";".
func isBare(body *model.Body, s *model.Statement) bool {
	return len(s.Operands) == 0 && !strings.HasSuffix(s.Span.In(body.Text), ";")
}

// partial explains the start of a mnemonic, such as "ld.global" or "mbarrier", as
// one would look it up in a manual. It returns nil when something is wrong rather
// than missing, and once a type is written, since that ends a mnemonic.
func partial(op *isa.Mnemonic) *Explanation {
	if len(op.Problems) == 0 || len(op.Types) > 0 {
		return nil
	}
	family := Section{Title: "Instructions that start so"}
	isName := false
	for _, name := range isa.InstructionNames() {
		isName = isName || name == op.Text
		if strings.HasPrefix(name, op.Text+".") {
			family.add(name, "%s", isa.Lookup(name).Summary)
		}
	}
	atFault := func(p isa.Problem) bool { return p.Modifier >= 0 || p.Unknown }
	if !isName && len(family.Facts) == 0 && slices.ContainsFunc(op.Problems, atFault) {
		return nil
	}
	e := &Explanation{Title: op.Text, Summary: op.Summary, Modifiers: op.Modifiers}
	if !op.Known {
		e.Summary, e.Modifiers = "The start of several instructions' names", nil
	}
	lacks := Section{Title: "Still to write"}
	if op.Known || len(family.Facts) == 0 {
		for _, p := range op.Problems {
			lacks.add("•", "%s", p.Message)
		}
	}
	e.Details = withContent([]Section{lacks, family})
	return e
}
