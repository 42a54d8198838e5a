package parser

import (
	"ptxview/model"
)

// Most of a body is instructions such as "ld.shared.b8 %rs3, [%r2+8];". They are
// read here in one loop, straight into the body's storage. Whatever this does not
// know goes to the grammar, which gives the same result for what it does.

// The most operands in a plain instruction, and the most parts in all of them and its guard.
const (
	plainOperands = 6
	plainParts    = 10
)

// plainInstructions reads such instructions for as long as they come.
func (p *parser) plainInstructions() {
	for cap(p.arena)-len(p.arena) >= plainOperands+plainParts && len(p.statements) < cap(p.statements) && p.plainInstruction() {
	}
}

// plainLine reads operands. Its text ends in the statement's ";", which stops
// every loop. Its methods return the end of what they read, or -1.
type plainLine struct {
	src   string
	parts []model.Operand // those read so far, in storage that is free
}

func (p *parser) plainInstruction() bool {
	c := p.skipSpace()
	if c-'a' > 'z'-'a' && c != '@' {
		return false
	}
	start, end := p.pos, p.plainEnd(p.pos)
	if end < 0 {
		return false
	}
	line := plainLine{p.src[:end], p.arena[len(p.arena) : len(p.arena) : len(p.arena)+plainParts]}
	i := start
	if c == '@' {
		if i = line.guard(i); i < 0 {
			return false
		}
	}
	entry := p.mnemonics.leading(p.src[i:])
	if entry == nil {
		return false
	}
	name := p.src[i : i+entry.size]
	// Parts are stored before their operands, so those wait on the stack.
	var operands [plainOperands]model.Operand
	n := 0
	for i += entry.size; ; i++ {
		if i = line.operand(&operands[n], line.skipBlanks(i)); i < 0 {
			return false
		}
		if n++; line.src[i] == ';' {
			break
		}
		if line.src[i] != ',' || n == plainOperands {
			return false
		}
	}
	first := len(p.arena) + len(line.parts)
	p.arena, p.nodes = p.arena[:first+n], p.nodes+len(line.parts)+n
	copy(p.arena[first:], operands[:n])
	p.statements = p.statements[:len(p.statements)+1]
	s := &p.statements[len(p.statements)-1]
	*s = model.Statement{Kind: model.Instruction, Depth: uint16(p.depth), Span: span(start, end), Line: p.line}
	s.Name, s.Op, s.Operands = name, entry.op, p.arena[first:first+n:first+n]
	if c == '@' {
		s.Guard = &line.parts[0]
	}
	p.pos, p.end = end, end
	return true
}

func (l *plainLine) skipBlanks(i int) int {
	for l.src[i] == ' ' || l.src[i] == '\t' {
		i++
	}
	return i
}

func (l *plainLine) guard(at int) int {
	l.parts = l.parts[:1]
	guard, not := &l.parts[0], l.src[at+1] == '!'
	start := at + 1
	if not {
		start++
	}
	end := l.name(guard, start)
	if end < 0 {
		return -1
	}
	guard.Not, guard.Span.Start = not, int32(at+1)
	return l.skipBlanks(end)
}

func (l *plainLine) operand(o *model.Operand, start int) int {
	switch c := l.src[start]; {
	case is(c, nameStart):
		return l.name(o, start)
	case c == '[':
		return l.compound(o, model.Address, start, ']')
	case c == '{':
		return l.compound(o, model.Vector, start, '}')
	}
	value, end := l.integer(start)
	*o = model.Operand{Kind: model.Immediate, Span: span(start, end), Value: value}
	return end
}

// compound reads names, each perhaps with an offset, between brackets.
func (l *plainLine) compound(o *model.Operand, kind model.OperandKind, start int, closer byte) int {
	first := len(l.parts)
	for i := start; len(l.parts) < plainParts; {
		l.parts = l.parts[:len(l.parts)+1]
		part := &l.parts[len(l.parts)-1]
		if i = l.name(part, l.skipBlanks(i+1)); i >= 0 && l.src[i] == '+' {
			part.Value, i = l.integer(i + 1)
			part.HasOffset, part.Span.End = true, int32(i)
		}
		if i >= 0 && l.src[i] == closer {
			*o = model.Operand{Kind: kind, Span: span(start, i+1), Parts: l.parts[first:len(l.parts):len(l.parts)]}
			return i + 1
		}
		if i < 0 || l.src[i] != ',' {
			break
		}
	}
	return -1
}

func (l *plainLine) name(o *model.Operand, start int) int {
	src, end := l.src, start+1
	if !is(src[start], nameStart) {
		return -1
	}
	for is(src[end], namePart) {
		end++
	}
	name := src[start:end]
	if name == warpSize {
		return -1
	}
	*o = model.Operand{Kind: model.Register, Span: span(start, end), Name: name}
	if name[0] != '%' || mayBeSpecial(name) {
		o.Kind = kindOfName(name)
	}
	return end
}

func (l *plainLine) integer(i int) (value int64, end int) {
	src := l.src
	negative := src[i] == '-'
	if negative {
		i++
	}
	for end = i; src[end]-'0' <= 9; end++ {
		value = value*10 + int64(src[end]-'0')
	}
	// A leading zero makes it octal.
	if n := end - i; n == 0 || n > decimalDigits || n > 1 && src[i] == '0' {
		return 0, -1
	}
	if negative {
		value = -value
	}
	return value, end
}
