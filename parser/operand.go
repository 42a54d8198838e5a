package parser

import (
	"ptxview/model"
	"ptxview/model/isa"
)

// Each function here pushes one operand, or fails and may leave anything pushed.

// operand reads an instruction's operand. Parentheses make a list in a call, and
// an expression anywhere else.
//
//	Operand = Address | List | ( Vector | Simple ) [ "|" Simple ] .
//	List    = "(" [ Simple { "," Simple } ] ")" .
func (p *parser) operand(inCall bool) bool {
	first := len(p.stack)
	var ok bool
	switch c := p.peek(); {
	case c == '[':
		return p.address()
	case c == '(' && inCall:
		return p.compound(model.List, ')', p.simple)
	case c == '{':
		ok = p.vector()
	default:
		ok = p.simple()
	}
	if !ok || p.peek() != '|' {
		return ok
	}
	p.accept('|')
	if !p.simple() {
		return false
	}
	parts := p.pop(first)
	*p.push(model.Pair) = model.Operand{Kind: model.Pair, Span: span(int(parts[0].Span.Start), p.end), Parts: parts}
	return true
}

// simple reads a name, perhaps negated, or a constant.
//
//	Simple = [ "!" | "-" ] Reference | Expression .
func (p *parser) simple() bool {
	c := p.peek()
	switch {
	case is(c, nameStart):
		return p.reference()
	case c == '!' || c == '-':
		return p.negated(c)
	case is(c, digit) || c == '(' || c == '~' || c == '+' || c == '.' && is(p.at(p.pos+1), digit):
		return p.immediate()
	}
	return p.expected("an operand")
}

func (p *parser) negated(sign byte) bool {
	start := p.pos
	p.accept(sign)
	if !is(p.peek(), nameStart) || p.hasPrefix(warpSize) {
		p.moveTo(start)
		return p.immediate()
	}
	if !p.reference() {
		return false
	}
	o := &p.stack[len(p.stack)-1]
	o.Span.Start, o.Not, o.Minus = int32(start), sign == '!', sign == '-'
	return true
}

func (p *parser) immediate() bool {
	o := p.push(model.Immediate)
	value, ok := p.expression()
	o.Number, o.Value, o.Span.End = value.format, value.bits, int32(p.end)
	if !ok {
		p.stack = p.stack[:len(p.stack)-1]
	}
	return ok
}

// identifier pushes the name at the scanner, with nothing after it.
func (p *parser) identifier(what string) bool {
	if !is(p.peek(), nameStart) {
		return p.expected(what)
	}
	o := p.push(model.Symbol)
	o.Name = p.take(p.run(p.pos+1, namePart))
	o.Kind, o.Span.End = kindOfName(o.Name), int32(p.end)
	return true
}

func kindOfName(name string) model.OperandKind {
	switch {
	case mayBeSpecial(name) && isSpecial(name):
		return model.Special
	case name[0] == '%':
		return model.Register
	case name == "_":
		return model.Sink
	}
	return model.Symbol
}

// mayBeSpecial spares ordinary registers, such as %r1 and %rd2, the look-up.
func mayBeSpecial(name string) bool {
	if name[0] != '%' {
		return name == warpSize
	}
	return len(name) > 3 && (!is(name[3], digit) || name[1:3] == "pm")
}

func isSpecial(name string) bool {
	_, ok := isa.LookupSpecial(name)
	return ok
}

// reference reads a name with its selector, offset or index.
//
//	Reference = name [ selector ] [ "+" Expression | "[" Simple "]" ] .
func (p *parser) reference() bool {
	if !p.identifier("a name") {
		return false
	}
	index := len(p.stack) - 1
	o := &p.stack[index]
	if c := p.peek(); c == ',' || c == ';' {
		return true
	}
	if o.Name == warpSize {
		if _, precedence := p.peekOperator(); precedence > 0 || p.peek() == '?' {
			p.moveTo(int(o.Span.Start))
			p.stack = p.stack[:index]
			return p.immediate()
		}
	}
	p.selector(o)
	ok := true
	switch p.peek() {
	case '+':
		p.accept('+')
		o.HasOffset = true
		o.Value, ok = p.integer("a constant offset")
	case '-':
		ok = p.fail(p.pos, "a negative offset is written `+-`, as in `[a+-4]`")
	case '[':
		p.accept('[')
		p.nest()
		ok = p.simple() && p.expect(']', "to close the index")
		p.unnest()
		if ok {
			o = &p.stack[index]
			o.Kind, o.Parts = model.Element, p.pop(index+1)
		}
	}
	p.stack[index].Span.End = int32(p.end)
	return ok
}

// selector reads the ".x" or ".b0123" after an operand.
func (p *parser) selector(o *model.Operand) {
	if p.peekWord() != "" {
		o.Selector = p.take(p.dottedEnd(p.pos))
		o.Span.End = int32(p.end)
	}
}

// vector reads the registers or constants in braces.
//
//	Vector = "{" Simple { "," Simple } "}" .
func (p *parser) vector() bool { return p.compound(model.Vector, '}', p.simple) }

// address reads one of memory, or a handle with its coordinates.
//
//	Address = "[" Simple { "," ( Reference | Vector ) } "]" [ selector ] .
func (p *parser) address() bool {
	index := len(p.stack)
	part := func() bool {
		switch c := p.peek(); {
		case len(p.stack) == index+1 || is(c, nameStart):
			at := p.pos
			return p.simple() && (p.stack[len(p.stack)-1].Kind != model.Element || p.fail(at, "an address takes a byte offset, as in `[a+4]`, and no index"))
		case c == '{':
			return p.vector()
		}
		return p.expected("a register or a vector")
	}
	if !p.compound(model.Address, ']', part) {
		return false
	}
	p.selector(&p.stack[index])
	return true
}

// compound reads the parts between the bracket at the scanner and closer.
func (p *parser) compound(kind model.OperandKind, closer byte, part func() bool) bool {
	index := len(p.stack)
	p.push(kind)
	p.take(p.pos + 1)
	for more := kind != model.List || p.peek() != closer; more; more = p.accept(',') {
		if !part() {
			return false
		}
	}
	if !p.accept(closer) {
		return p.expected("`,` or `" + string(closer) + "`")
	}
	parts := p.pop(index + 1)
	p.stack[index].Parts, p.stack[index].Span.End = parts, int32(p.end)
	return true
}
