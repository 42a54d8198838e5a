package isa

import (
	"math"
	"strings"
)

// operandPattern is one operand of a form, "role:shape flag... if CONDITION".
type operandPattern struct {
	role       string
	access     Access // of the register, or of the memory behind an address
	shape      string
	flags      operandFlags
	values     []int64     // the constants allowed, if they are listed
	low, high  int64       // their range, if high is not 0
	step       int64       // they are multiples of this, if it is not 0
	onlySpace  Space       // where its variables must be, if not in the instruction's own space
	alsoIn     registerSet // registers that may hold it besides those of its type
	bound      int         // the operand, counted from 1, whose constant this one's may not exceed
	selector   string      // the key of its video selectors
	extraNeeds []kindNeeds
	when       []condition
	bits       string // how to work out the bits that a thread moves, if the registers hold more or fewer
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
	onlyNamed                  // an address is a variable, never a register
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
	isSignal                   // an address that only reports completion, and is no part of the data moved
	isSize                     // the number of bytes moved
	isFraction                 // a constant is above 0 and at most 1
	isPowerOfTwo               // a constant is a power of two
	isTensorMap                // an address of a tensor map, and not of the data
	isDescriptor               // a value that locates a matrix in shared memory
	isUntouched                // an address whose memory is neither read nor written
	allowsHoles                // _ in a vector that is read
)

var flagNames = map[string]operandFlags{
	"optional": isOptional, "const": onlyConstant, "reg": onlyRegister, "untyped": onlyUntyped, "named": onlyNamed,
	"wide": allowsWider, "sink": allowsSink, "special": allowsSpecial, "symbol": allowsSymbol, "minus": allowsMinus,
	"braces": allowsBraces, "unified": allowsUnified, "packed": isPacked, "loose": isLoose, "layered": isLayered,
	"signal": isSignal, "bytes": isSize, "fraction": isFraction, "pow2": isPowerOfTwo,
	"map": isTensorMap, "descriptor": isDescriptor, "untouched": isUntouched, "holes": allowsHoles,
}

var kindNames = map[string]ArgKind{
	"": ArgName, "pair": ArgPair, "sink": ArgSink, "vector": ArgVector,
	"kernel": ArgKernel, "function": ArgFunction, "variable": ArgVariable,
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
		p.onlySpace = ParseSpace(field)
	case typeRows()[field] != nil:
		p.alsoIn = registersFor(typeRows()[field].Type, false, true)
	case strings.HasPrefix(field, "bits="):
		p.bits = field[len("bits="):]
	case hasNeeds:
		p.extraNeeds = append(p.extraNeeds, kindNeeds{kindNames[kind], parseNeeds(strings.ReplaceAll(needs, "+", " "))})
	case field[0] == '<':
		p.bound = number(field[len("<="):])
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
