package isa

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// operandPattern is one operand of a form, "role:shape flag... if CONDITION".
type operandPattern struct {
	role        string
	access      Access // of the register, or of the memory behind an address
	shape       string
	flags       operandFlags
	values      []int64 // the constants allowed, if they are listed
	low, high   int64   // their range, if high is not 0
	step        int64   // they are multiples of this, if it is not 0
	symbolSpace Space   // where its variables must be, if not in the instruction's own space
	selector    string  // the key of its video selectors
	extraNeeds  []kindNeeds
	when        []condition
}

// kindNeeds is what it takes to use an argument of one kind. ArgName stands for every kind.
type kindNeeds struct {
	kind ArgKind
	Needs
}

type operandFlags uint32

const (
	isOptional    operandFlags = 1 << iota
	onlyConstant               // no register
	onlyRegister               // no integer constant
	onlyUntyped                // only a .b register
	allowsWider                // a register with more bits than the type
	allowsSink                 // _
	allowsSpecial              // %tid.x
	allowsSymbol               // a variable, for its address
	allowsMinus                // -a
	allowsBraces               // {a} for a
	allowsUnified              // [a].unified
	isPacked                   // {a, b} or {a, b, c, d} that together have the bits of the type
	isLoose                    // the width is not enforced: a single value, or a longer vector of 2 or 4
	isLayered                  // the first coordinate picks a layer
	isSize                     // the number of bytes moved
	isFraction                 // a constant is above 0 and at most 1
	isPowerOfTwo               // a constant is a power of two
)

var flagNames = map[string]operandFlags{
	"optional": isOptional, "const": onlyConstant, "reg": onlyRegister, "untyped": onlyUntyped, "wide": allowsWider, "sink": allowsSink,
	"special": allowsSpecial, "symbol": allowsSymbol, "minus": allowsMinus, "braces": allowsBraces,
	"unified": allowsUnified, "packed": isPacked, "loose": isLoose, "layered": isLayered,
	"bytes": isSize, "fraction": isFraction, "pow2": isPowerOfTwo,
}

var kindNames = map[string]ArgKind{
	"": ArgName, "register": ArgRegister, "pair": ArgPair, "sink": ArgSink, "kernel": ArgKernel, "function": ArgFunction, "variable": ArgVariable,
}

var shortRoles = map[string]string{
	"d": ">destination", "s": "source", "a": "first source", "b": "second source", "c": "third source",
}

func parseOperands(text string) []operandPattern {
	if text == "" {
		return nil
	}
	var patterns []operandPattern
	for _, one := range cells(text, ",") {
		patterns = append(patterns, parseOperand(one))
	}
	return patterns
}

func parseOperand(text string) operandPattern {
	text, when, _ := strings.Cut(text, " if ")
	role, rest, typed := strings.Cut(text, ":")
	if !typed {
		rest = "T"
	}
	if long, ok := shortRoles[role]; ok {
		role = long
	}
	fields := strings.Fields(rest)
	p := operandPattern{role: strings.TrimLeft(role, "<>"), access: Read, shape: fields[0], when: parseConditions(strings.Fields(when))}
	if strings.HasPrefix(role, ">") {
		p.access = Write
	} else if strings.HasPrefix(role, "<>") {
		p.access = ReadWrite
	}
	for _, field := range fields[1:] {
		p.addFlag(field)
	}
	return p
}

func (p *operandPattern) addFlag(field string) {
	low, high, isRange := strings.Cut(field, "..")
	kind, needs, hasNeeds := strings.Cut(field, "@")
	switch {
	case flagNames[field] != 0:
		p.flags |= flagNames[field]
	case selectors[field] != nil:
		p.selector = field
	case ParseSpace(field) != 0:
		p.symbolSpace = ParseSpace(field)
	case hasNeeds:
		p.extraNeeds = append(p.extraNeeds, kindNeeds{kindNames[kind], parseNeeds(strings.ReplaceAll(needs, "+", " "))})
	case field[0] == '%':
		p.step = int64(number(field[1:]))
	case isRange && high == "":
		p.low, p.high = int64(number(low)), math.MaxInt64
	case isRange:
		p.low, p.high = int64(number(low)), int64(number(high))
	default:
		for _, value := range alternatives(field) {
			p.values = append(p.values, int64(number(value)))
		}
	}
}

// expect is an operand pattern made concrete for one mnemonic.
type expect struct {
	Operand
	*operandPattern
	kind      ArgKind // ArgRegister for any single value
	memory    Access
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
		e.kind, e.memory, e.Access = ArgAddress, p.access, Read
		inner := strings.Split(shape[1:len(shape)-1], "&")
		e.Space = m.space(inner[0])
		part := &operandPattern{role: p.role, access: Read, flags: p.flags}
		for _, shape := range inner[1:] {
			e.parts = append(e.parts, m.expectation(part, shape))
		}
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
			e.symbolSpace = cmp.Or(p.symbolSpace, m.space(""))
		}
		_, fixed := LookupType(name)
		e.registers = registersFor(e.Type, p.flags&allowsWider != 0 && !m.hasAlternateType(), fixed)
		if p.flags&onlyUntyped != 0 {
			e.registers &= e.Type.register() | new(Type).register()
		}
	}
	return e
}

// hasAlternateType reports whether the mnemonic has a type that no register can
// be declared with. Its registers must then have just the right size.
func (m *match) hasAlternateType() bool {
	return slices.ContainsFunc(m.words, func(word string) bool {
		t, ok := LookupType(word)
		return ok && !t.Fundamental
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
	if t, ok := LookupType(name); ok {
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

// signature is one list of operands that a mnemonic takes, with what it needs.
type signature struct {
	operands     []Operand
	expects      []expect
	needs        Needs
	requirements []Requirement
	bans         []ban
}

// signatures returns one signature for each choice of the optional operands, the shortest first.
func (m *match) signatures() []signature {
	all := []signature{m.needsOf()}
	for i := range m.operands {
		p := &m.operands[i]
		if !m.holdsAll(p.when) {
			continue
		}
		e := m.expectation(p, p.shape)
		var longer []signature
		for _, s := range all {
			s.operands, s.expects = append(slices.Clip(s.operands), e.Operand), append(slices.Clip(s.expects), e)
			longer = append(longer, s)
		}
		if p.flags&isOptional == 0 {
			all = nil
		}
		all = append(all, longer...)
	}
	return all
}

func (m *match) needsOf() signature {
	s := signature{needs: anywhere}
	add := func(needs Needs, cause string) {
		if needs != anywhere {
			s.needs = s.needs.And(needs)
			s.requirements = append(s.requirements, Requirement{needs, strings.ReplaceAll(cause, "`", "")})
		}
	}
	for _, r := range m.activeRules() {
		cause, _ := m.cause(r.when)
		add(r.needs, cause)
		if r.ban.targets != 0 {
			s.bans = append(s.bans, ban{r.ban.since, r.ban.before, r.ban.targets, cause})
		}
	}
	add(m.needs, m.distinction())
	for _, word := range m.words[1:] {
		if t, ok := m.terms.find(word); ok {
			add(t.needs, "."+word)
		}
	}
	return s
}

// distinction names a form by its stem and the modifiers that it cannot do without.
func (m *match) distinction() string {
	parts := slices.Clone(m.stem)
	for i, s := range m.slots {
		if word := m.word(i); !s.optional && word != "" {
			parts = append(parts, word)
		}
	}
	return strings.Join(parts, ".")
}
