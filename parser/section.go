package parser

import "ptxview/model"

// section reads a .section with its data, and returns its name.
func (p *parser) section() string {
	head := p.recovering((*parser).sectionHead)
	var name string
	if len(head.Operands) > 0 {
		name = p.keep(head.Operands[0].Name)
	}
	if after := p.end; p.peek() != '{' {
		// Before PTX 2.0 the data followed as @@DWARF lines.
		p.moveTo(after)
		p.end = after
		return name
	}
	p.moveTo(p.end)
	p.comments()
	p.token(model.Open, p.pos+1)
	p.depth, p.inSection = 1, true
	defer func() { p.inSection = false }()
	for {
		switch c := p.comments(); {
		case c == '}':
			p.depth--
			p.token(model.Close, p.pos+1)
			return name
		case p.atEnd() || p.leavesFunction(c):
			p.unclosedBrace("the section `" + name + "`")
			return name
		}
		p.recovering((*parser).sectionData)
	}
}

func (p *parser) sectionHead(s *model.Statement) bool {
	s.Kind, s.Name = model.Directive, p.word()
	if !p.sectionSymbol() {
		return false
	}
	if p.peek() == ',' {
		p.unknownArguments()
	}
	return true
}

// sectionSymbol reads a label, or a section's name with its dot.
func (p *parser) sectionSymbol() bool {
	if p.peekWord() == "" {
		return p.identifier("a label or a section's name")
	}
	o := p.push(model.Symbol)
	o.Name = p.take(p.dottedEnd(p.pos))
	o.Span.End = int32(p.end)
	return true
}

func (p *parser) sectionData(s *model.Statement) bool {
	if end := p.run(p.pos+1, namePart); is(p.src[p.pos], nameStart) && p.at(p.run(end, blank)) == ':' {
		p.label(s, end, p.run(end, blank))
		return true
	}
	if p.peekWord() == "" {
		return p.expected("a label, or data such as `.b8 1`")
	}
	s.Kind, s.Name = model.Directive, p.word()
	return p.list(p.sectionValue)
}

// sectionValue reads a number, label+offset, or label-label as a pair.
func (p *parser) sectionValue() bool {
	if !is(p.peek(), nameStart) && p.peekWord() == "" {
		return p.immediate()
	}
	first := len(p.stack)
	if !p.functionName() {
		return false
	}
	if !p.accept('-') {
		return true
	}
	if !p.sectionSymbol() {
		return false
	}
	parts := p.pop(first)
	*p.push(model.Pair) = model.Operand{Kind: model.Pair, Span: span(int(parts[0].Span.Start), p.end), Parts: parts}
	return true
}
