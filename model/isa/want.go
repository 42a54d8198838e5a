package isa

import "slices"

// Want says what to write in one place of a statement.
type Want struct {
	Operand
	Kind     ArgKind // ArgRegister for any single value
	Optional bool
	Wording  string // "a `.u32` register or an integer"

	Constant bool  // no register will do
	Example  int64 // a constant that fits, if Constant
	Named    bool  // an address that must be a variable's name
	// Bits is the size of the narrowest register of 16 bits or more that fits, or
	// else the type's own: 8, or 1 for a predicate.
	Bits int
	// Parts are the halves of a pair, or what follows the base in an address.
	Parts []Want
}

// Wants returns the operands of each form that the mnemonic can be today, the
// optional ones included. It is empty for a mnemonic with problems.
func (m *Mnemonic) Wants() [][]Want {
	var forms [][]Want
	for i := range m.signatures {
		s := &m.signatures[i]
		binding := Binding{Needs: s.needs, signature: s}
		if m.Problems == nil && s.longest && binding.Targets()&TargetsFrom(oldestSupported) != 0 {
			forms = append(forms, wantsOf(s.expects))
		}
	}
	return forms
}

func wantsOf(expects []expect) []Want {
	wants := make([]Want, len(expects))
	for i := range expects {
		e := &expects[i]
		w := Want{Operand: e.Operand, Kind: e.kind, Wording: e.wording(), Bits: e.Type.Bits, Parts: wantsOf(e.parts)}
		// The assembler lets an mbarrier be left out, but nothing could then wait.
		w.Optional = e.flags&isOptional != 0 && e.flags&isSignal == 0
		w.Constant, w.Named = e.flags&onlyConstant != 0, e.flags&onlyNamed != 0
		if w.Constant {
			w.Example = e.example()
		}
		if values := e.valueWording(); values != "" {
			w.Wording += " (" + values + ")"
		}
		if w.Bits == 8 && e.registers&registerOf(ClassBits, 16) != 0 {
			w.Bits = 16
		}
		wants[i] = w
	}
	return wants
}

// example returns a constant that fits, and that changes least where there is a choice.
func (e *expect) example() int64 {
	candidates := slices.Concat([]int64{0, 1, 16, e.low}, e.values)
	at := slices.IndexFunc(candidates, func(value int64) bool {
		return e.checkConstant(&Arg{Kind: ArgInteger, Value: value}) == fits
	})
	return candidates[max(at, 0)]
}
