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
	parts *[plainParts]model.Operand
	count int // of parts read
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
	free := p.arena[len(p.arena):][:plainOperands+plainParts]
	operands := (*[plainOperands]model.Operand)(free)
	line := plainLine{src: p.src[:end], parts: (*[plainParts]model.Operand)(free[plainOperands:])}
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
	used := n
	if line.count > 0 {
		used = plainOperands + line.count
	}
	p.arena, p.nodes = p.arena[:len(p.arena)+used], p.nodes+n+line.count
	p.statements = p.statements[:len(p.statements)+1]
	s := &p.statements[len(p.statements)-1]
	*s = model.Statement{}
	s.Kind, s.Depth, s.Span, s.Line = model.Instruction, uint16(p.depth), span(start, end), p.line
	s.Name, s.Op, s.Operands = name, entry.op, operands[:n:n]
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
	l.count = 1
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
	case c == '0' && (l.src[start+1] == 'x' || l.src[start+1] == 'f' || l.src[start+1] == 'd'):
		return l.hexadecimal(o, start)
	}
	value, end := l.integer(start)
	fill(o, model.Immediate, start, end)
	o.Value = value
	return end
}

// fill writes an operand in place, which is much quicker than copying a literal.
func fill(o *model.Operand, kind model.OperandKind, start, end int) {
	*o = model.Operand{}
	o.Kind, o.Span = kind, span(start, end)
}

func (l *plainLine) hexadecimal(o *model.Operand, start int) int {
	end := l.wordEnd(start)
	value, err := literal(l.src[start:end], false)
	if err != nil {
		return -1
	}
	fill(o, model.Immediate, start, end)
	o.Number, o.Value = value.format, value.bits
	return end
}

func (l *plainLine) wordEnd(start int) int {
	src, end := l.src, start+1
	for is(src[end], namePart) {
		end++
	}
	return end
}

// compound reads names, each perhaps with an offset, between brackets.
func (l *plainLine) compound(o *model.Operand, kind model.OperandKind, start int, closer byte) int {
	first := l.count
	for i := start; l.count < plainParts; {
		part := &l.parts[l.count]
		l.count++
		if i = l.name(part, l.skipBlanks(i+1)); i >= 0 && l.src[i] == '+' {
			part.Value, i = l.integer(i + 1)
			part.HasOffset, part.Span.End = true, int32(i)
		}
		if i >= 0 && l.src[i] == closer {
			fill(o, kind, start, i+1)
			o.Parts = l.parts[first:l.count:l.count]
			return i + 1
		}
		if i < 0 || l.src[i] != ',' {
			break
		}
	}
	return -1
}

func (l *plainLine) name(o *model.Operand, start int) int {
	if !is(l.src[start], nameStart) {
		return -1
	}
	end := l.wordEnd(start)
	name := l.src[start:end]
	if name == warpSize {
		return -1
	}
	fill(o, model.Register, start, end)
	o.Name = name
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
