package parser

import (
	"strings"

	"ptxview/model"
)

// Most of a body is instructions such as "ld.shared.b8 %rs3, [%r2+8];". They are
// read here in one loop, straight into the body's storage. Whatever this does not
// know goes to the grammar, which gives the same result for what it does.

const maxPlainOperands = 5

// plainInstructions reads such instructions for as long as they come.
func (p *parser) plainInstructions() {
	// The first free place is for the part of an address.
	for cap(p.arena)-len(p.arena) > maxPlainOperands && len(p.statements) < cap(p.statements) && p.plainInstruction() {
	}
}

func (p *parser) plainInstruction() bool {
	if c := p.skipSpace(); c-'a' > 'z'-'a' {
		return false
	}
	start := p.pos
	n := strings.IndexByte(p.src[start:min(start+longestSkimmed, len(p.src))], ';')
	if n < 0 {
		return false
	}
	// The ";" at its end stops every loop below.
	src, i := p.src[:start+n+1], start+1
	for src[i] > ' ' && src[i] != ';' {
		i++
	}
	name := src[start:i]
	entry := p.mnemonics.known(name)
	if entry == nil {
		return false
	}
	free := p.arena[len(p.arena) : len(p.arena)+maxPlainOperands+1]
	operands, addresses := 0, 0
	for src[i] != ';' {
		if operands == maxPlainOperands || operands > 0 && src[i] != ',' || operands == 0 && src[i] != ' ' && src[i] != '\t' {
			return false
		}
		for i++; src[i] == ' ' || src[i] == '\t'; i++ {
		}
		o := &free[1+operands]
		operands++
		switch c := src[i]; {
		case c == '%':
			i = plainRegister(o, src, i)
		case c == '[' && addresses == 0 && src[i+1] == '%':
			addresses++
			i = plainAddress(o, free[:1:1], src, i)
		default:
			*o = model.Operand{Kind: model.Immediate, Span: span(i, i)}
			o.Value, i = plainInteger(src, i)
			o.Span.End = int32(i)
		}
		if i < 0 {
			return false
		}
	}
	p.pos, p.end = i+1, i+1
	p.arena, p.nodes = p.arena[:len(p.arena)+1+operands], p.nodes+operands+addresses
	p.statements = p.statements[:len(p.statements)+1]
	s := &p.statements[len(p.statements)-1]
	*s = model.Statement{Kind: model.Instruction, Depth: uint16(p.depth), Span: span(start, i+1), Line: p.line, Name: name, Op: entry.op}
	if operands > 0 {
		s.Operands = free[1 : 1+operands : 1+operands]
	}
	return true
}

// These return the end of what they read, or -1.

func plainRegister(o *model.Operand, src string, start int) int {
	end := start + 1
	for is(src[end], namePart) {
		end++
	}
	name := src[start:end]
	if mayBeSpecial(name) {
		return -1
	}
	*o = model.Operand{Kind: model.Register, Span: span(start, end), Name: name}
	return end
}

func plainAddress(o *model.Operand, parts []model.Operand, src string, start int) int {
	base := &parts[0]
	i := plainRegister(base, src, start+1)
	if i >= 0 && src[i] == '+' {
		base.Value, i = plainInteger(src, i+1)
		base.HasOffset, base.Span.End = true, int32(i)
	}
	if i < 0 || src[i] != ']' {
		return -1
	}
	*o = model.Operand{Kind: model.Address, Span: span(start, i+1), Parts: parts}
	return i + 1
}

func plainInteger(src string, i int) (value int64, end int) {
	negative := src[i] == '-'
	if negative {
		i++
	}
	for end = i; src[end]-'0' <= 9; end++ {
		value = value*10 + int64(src[end]-'0')
	}
	// A leading zero makes it octal.
	if digits := end - i; digits == 0 || digits > 18 || digits > 1 && src[i] == '0' {
		return 0, -1
	}
	if negative {
		value = -value
	}
	return value, end
}
