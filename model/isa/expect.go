package isa

import (
	"cmp"
	"slices"
	"strings"
)

// expect is an operand pattern made concrete for one mnemonic.
type expect struct {
	Operand
	*operandPattern
	kind      ArgKind // ArgRegister for any single value
	registers registerSet
	// symbolSpace is where a variable must be whose address is taken as a value.
	symbolSpace Space
	// parts are the halves of a pair, or the handle and the coordinates in an address.
	parts []expect
}

var shapeKinds = map[string]ArgKind{"label": ArgLabel, "function": ArgFunction, "targets": ArgTargets, "list": ArgList, "_": ArgSink}

func (m *match) expectation(p *operandPattern, shape string) expect {
	e := expect{Operand: Operand{Role: p.role, Access: p.access}, operandPattern: p, kind: ArgRegister}
	first, second, isPair := strings.Cut(shape, "|")
	switch {
	case shapeKinds[shape] != 0:
		e.kind = shapeKinds[shape]
	case shape[0] == '[':
		e.kind, e.Access, e.TensorMap = ArgAddress, Read, p.flags&isTensorMap != 0
		if p.flags&isUntouched == 0 {
			e.Memory = p.access
		}
		inner := strings.Split(shape[1:len(shape)-1], "&")
		e.Space, e.parts = m.space(inner[0]), m.addressParts(p, inner[1:])
	case isPair:
		e = m.expectation(p, first)
		second, optional := strings.CutSuffix(second, "?")
		predicate := &operandPattern{role: p.role, access: p.access, flags: allowsSink}
		if optional {
			predicate.flags |= isOptional
		}
		e.kind, e.parts = ArgPair, []expect{e, m.expectation(predicate, second)}
	default:
		name, count, _ := strings.Cut(strings.Trim(shape, "{}"), "*")
		if count != "" {
			e.Vector = m.evaluate(count)
		}
		if shape[0] == '{' || e.Vector > 1 {
			e.kind = ArgVector
		} else {
			e.Vector = 0
		}
		e.Type = m.operandType(name)
		if p.flags&allowsSymbol != 0 {
			e.symbolSpace = cmp.Or(p.onlySpace, m.space(""))
		}
		if p.flags&isDescriptor != 0 {
			e.Memory = Read
		}
		e.registers = m.registers(&e, name)
	}
	return e
}

// addressParts returns what follows the base in an address. Each shape may end in
// "^type" for another type that fits, and then in "?condition".
func (m *match) addressParts(p *operandPattern, shapes []string) (parts []expect) {
	for _, shape := range shapes {
		shape, when, _ := strings.Cut(shape, "?")
		shape, other, hasOther := strings.Cut(shape, "^")
		part := &operandPattern{role: p.role, access: Read, flags: p.flags}
		if hasOther {
			part.addFlag(other)
		}
		if m.holdsAll(parseConditions(strings.Fields(when))) {
			parts = append(parts, m.expectation(part, shape))
		}
	}
	return parts
}

// registers returns what may hold a value, or each element of a vector, whose type the table gives as name.
func (m *match) registers(e *expect, name string) registerSet {
	if e.flags&onlyUntyped != 0 {
		return registerOf(ClassBits, e.Type.Bits) | undeclared
	}
	_, literal := LookupType(name)
	isFragment := name[0] == '~'
	set := registersFor(e.Type, e.flags&allowsWider != 0 && !m.hasAlternateType(), literal || isFragment) | e.alsoIn
	switch {
	case e.kind != ArgVector:
	case e.Type.Class == ClassFloat && e.Type.Fundamental && e.Type.Lanes == 1 && !isFragment:
		// In a vector the assembler lets integer registers stand for floats.
		set |= registerOf(ClassUnsigned, e.Type.Bits) | registerOf(ClassSigned, e.Type.Bits)
	case e.Type.Name == "b32" && (literal || isFragment):
		set |= registerOf(ClassPredicate, 1) // and it counts a predicate as 32 bits
	}
	return set
}

// hasAlternateType reports whether the mnemonic has a float type that no register
// can be declared with. Its registers must then have just the right size.
func (m *match) hasAlternateType() bool {
	return slices.ContainsFunc(m.words, func(word string) bool {
		t, ok := LookupType(word)
		return ok && !t.Fundamental && t.Class == ClassFloat
	})
}

// space returns the state space that a name or a label stands for; "" is the instruction's own.
func (m *match) space(name string) Space {
	if space := ParseSpace(name); space != 0 {
		return space
	}
	if name == "" {
		name = "T"
	}
	return max(ParseSpace(m.labelled(name, RoleSpace)), Generic)
}

// operandType reads the name of a type, a label, "2T" for twice the bits, or
// "~A" for the register that holds elements of that type.
func (m *match) operandType(name string) Type {
	if t, ok := LookupType(strings.TrimPrefix(name, "~")); ok {
		return t
	}
	t, _ := LookupType(m.labelled(strings.TrimLeft(name, "2~"), roleType))
	switch {
	case name[0] == '2' && t.Name != "":
		t, _ = LookupType(t.Name[:1] + map[int]string{16: "32", 32: "64"}[t.Bits])
	case name[0] == '~' && t.Name == "f16":
		t, _ = LookupType("f16x2")
	case name[0] == '~' && t.Name == "bf16":
		t, _ = LookupType("bf16x2")
	case name[0] == '~' && t.Bits < 32:
		t, _ = LookupType("b32")
	}
	return t
}
