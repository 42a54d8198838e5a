package query

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// Impossible returns an error if no instruction of the ISA can match the query, or
// one of its terms. Finding nothing would then say nothing about the code.
func (q *Query) Impossible() error {
	for _, t := range slices.Concat(q.clauses...) {
		t.negated = false
		isCompound := t.bits != nil || len(t.modifiers) > 1 || t.instruction != "" && len(t.modifiers) > 0
		if isCompound && !(&Query{clauses: [][]term{{t}}}).canMatch() {
			return fmt.Errorf("no instruction can match `%s`", t.text)
		}
	}
	if len(q.clauses) == 1 || q.canMatch() {
		return nil
	}
	either := strings.ReplaceAll(q.text, " ", "|")
	return fmt.Errorf("no instruction can match all of `%s` at once; for any one of them, write `%s`", q.text, either)
}

// anyFunction leaves open every term that a function's outline could settle.
var anyFunction = &model.Function{HasLineInfo: true, Labels: make([]model.Label, 1)}

func (q *Query) canMatch() bool {
	terms := slices.Concat(q.clauses...)
	for op := range isa.Samples(q.allowsName, modifiersOf(terms), q.has(func(t term) bool { return t.bits != nil })) {
		if slices.ContainsFunc(append(q.sizesOf(op), op), q.canMatchMnemonic) {
			return true
		}
	}
	return false
}

// allowsName reports whether an instruction whose name starts so can match.
func (q *Query) allowsName(name string) bool {
	return q.combine(func(t *term) verdict {
		related := startsWith(name, t.instruction, ".") || startsWith(t.instruction, name, ".")
		return possible(t.instruction == "" || t.negated || related)
	}) != no
}

// modifiersOf tells the modifiers that can change the verdict of some terms.
func modifiersOf(terms []term) func(string) bool {
	return func(word string) bool {
		return slices.ContainsFunc(terms, func(t term) bool {
			asksSpace := t.trait != 0 || t.text == "generic" || strings.HasPrefix(t.text, "from:") || strings.HasPrefix(t.text, "to:")
			return asksSpace && isa.ParseSpace(word) != 0 ||
				t.text == "is:f64" && word == "f64" ||
				t.text == "is:division" && (word == "s32" || word == "f32") ||
				slices.ContainsFunc(t.modifiers, func(wanted string) bool { return startsWith(word, wanted, "::") })
		})
	}
}

// canMatchMnemonic tries each way that the terms which need a statement could come out.
func (q *Query) canMatchMnemonic(op *isa.Mnemonic) bool {
	const mostTried = 8
	if v := q.judge(op, anyFunction, nil, 0); v != maybe {
		return v == yes
	}
	var open []string
	for _, t := range slices.Concat(q.clauses...) {
		// A size that is only known at run time matches no bits term, and sizesOf has the others.
		if t.bits == nil && t.outline(op, anyFunction) == maybe && !slices.Contains(open, t.text) {
			open = append(open, t.text)
		}
	}
	if len(open) > mostTried {
		return true
	}
	for holding := range 1 << len(open) {
		v := q.combine(func(t *term) verdict {
			if v := t.judge(op, anyFunction, nil, 0); v != maybe {
				return v
			}
			i := slices.Index(open, t.text)
			holds := i >= 0 && holding&(1<<i) != 0
			return decided(holds != t.negated)
		})
		if v == yes {
			return true
		}
	}
	return false
}

// sizesOf returns a copy whose size is an operand in each size that the query can tell apart.
func (q *Query) sizesOf(op *isa.Mnemonic) (sized []*isa.Mnemonic) {
	const bulkStep = 128 // a bulk copy moves a multiple of 16 bytes
	if !op.SizedByOperand() {
		return nil
	}
	sizes := []int{32, 64, 128}
	if op.Name != "cp.async" {
		sizes = []int{bulkStep}
		for _, t := range slices.Concat(q.clauses...) {
			for _, limit := range t.bits {
				below := limit / bulkStep * bulkStep
				sizes = append(sizes, max(below, bulkStep), below+bulkStep)
			}
		}
	}
	for _, bits := range sizes {
		copied := *op
		copied.Bits = bits
		sized = append(sized, &copied)
	}
	return sized
}
