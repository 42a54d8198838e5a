package parser

import (
	"strings"

	"ptxview/model"
)

// directive reads a statement that starts with a dotted word: a directive, or a
// declaration.
//
//	Directive = word arguments | Declaration | prototype .
//	Pragma    = ".pragma" string { "," string } ";" .
func (p *parser) directive(s *model.Statement) bool {
	word := p.peekWord()
	if class := keywordOf(word); class != bodyWord {
		switch {
		case keywordOf(p.keywordAhead()) == functionWord:
			return p.localPrototype(s)
		case class == spaceWord || class == linkageWord || word == ".align" || word == ".attribute":
			return p.declaration(s)
		}
	}
	s.Kind, s.Name = model.Directive, p.word()
	switch word {
	case ".loc":
		return p.location()
	case ".loc_intermediate":
		return p.sourcePosition()
	case ".version":
		return p.version()
	case ".target":
		return p.list(func() bool { return p.identifier("a target such as `sm_80`") })
	case ".address_size":
		return p.countOperand("the address size, 32 or 64")
	case ".file":
		return p.file()
	case ".pragma":
		return p.list(p.stringOperand) && p.semicolon()
	case ".alias", ".calltargets":
		return p.list(func() bool { return p.identifier("a function's name") }) && p.semicolon()
	case ".branchtargets":
		return p.list(p.branchTarget) && p.semicolon()
	case ".callprototype":
		return p.callPrototype(s) && p.semicolon()
	}
	p.unknownArguments()
	return true
}

func (p *parser) semicolon() bool {
	return p.bare && p.peek() == 0 && p.atEnd() || p.expect(';', "at the end of the statement")
}

// list reads one or more elements with commas between them.
func (p *parser) list(element func() bool) bool {
	for element() {
		if !p.accept(',') {
			return true
		}
	}
	return false
}

func (p *parser) countOperand(what string) bool {
	p.peek()
	start := p.pos
	value, ok := p.count(what)
	if ok {
		o := p.push(model.Immediate)
		o.Value, o.Span = value, span(start, p.end)
	}
	return ok
}

func (p *parser) stringOperand() bool {
	p.peek()
	start := p.pos
	text, ok := p.quoted()
	if ok {
		o := p.push(model.String)
		o.Name, o.Span = text, span(start, p.end)
	}
	return ok
}

// version keeps "8.10" as a symbol, since as a number it would be 8.1.
func (p *parser) version() bool {
	p.peek()
	dot := p.run(p.pos, digit)
	if dot == p.pos || p.at(dot) != '.' || !is(p.at(dot+1), digit) {
		return p.expected("a version such as `8.7`")
	}
	o := p.push(model.Symbol)
	o.Name = p.take(p.run(dot+1, digit))
	o.Span.End = int32(p.end)
	return true
}

// file reads what follows .file.
//
//	File = number string [ string ] { "," number } .
func (p *parser) file() bool {
	if !p.countOperand("the file's index") || !p.stringOperand() {
		return false
	}
	// Clang may write the folder and the name as two strings.
	if p.peek() == '"' && !p.stringOperand() {
		return false
	}
	return !p.accept(',') || p.list(func() bool { return p.countOperand("the file's time or size") })
}

// location reads what follows .loc.
//
//	Location = Position [ "," "function_name" name [ "+" number ] "," "inlined_at" Position ] .
//	Position = number number number .
func (p *parser) location() bool {
	if p.function != nil {
		p.function.HasLineInfo = true
	}
	if !p.sourcePosition() {
		return false
	}
	if !p.accept(',') {
		return true
	}
	return p.keywordArgument("function_name") && p.functionName() &&
		p.expect(',', "and `inlined_at`") && p.keywordArgument("inlined_at") && p.sourcePosition()
}

func (p *parser) sourcePosition() bool {
	return p.countOperand("a file's index") && p.countOperand("a line") && p.countOperand("a column")
}

func (p *parser) keywordArgument(word string) bool {
	if p.peek(); !p.hasPrefix(word) {
		return p.expected("`" + word + "`")
	}
	p.name()
	return true
}

// functionName reads the label, or the section and offset, that holds a name.
func (p *parser) functionName() bool {
	if !p.sectionSymbol() {
		return false
	}
	if !p.accept('+') {
		return true
	}
	o := &p.stack[len(p.stack)-1]
	offset, ok := p.count("an offset")
	o.Value, o.HasOffset, o.Span.End = offset, true, int32(p.end)
	return ok
}

// branchTarget reads one label of .branchtargets, or a range of them.
//
//	BranchTarget = name [ "<" number ">" ] .
func (p *parser) branchTarget() bool {
	if !p.identifier("a label") {
		return false
	}
	if !p.accept('<') {
		return true
	}
	o := &p.stack[len(p.stack)-1]
	count, ok := p.count("the number of labels")
	ok = ok && p.expect('>', "to close the range")
	o.Kind, o.Value, o.Span.End = model.NameRange, count, int32(p.end)
	return ok
}

// skipEmbeddedSource passes over the text of another language, which may hold anything.
func (p *parser) skipEmbeddedSource() {
	const closer = ".source_end"
	end := len(p.src)
	if n := strings.Index(p.src[p.pos:], closer); n >= 0 {
		end = p.pos + n + len(closer)
	} else {
		p.starved = true
		p.complain(p.pos, "this `.source_begin` has no `.source_end`")
	}
	p.moveTo(end)
	p.end = end
}

// language reads one name or number of a .language directive.
func (p *parser) language() bool {
	if p.peek() == '"' {
		return p.stringOperand()
	}
	return p.countOperand("a language's quoted name or number")
}

// unknownArguments passes over what follows a directive from a later version: up
// to a ";", or to the end of a line that leaves no brace open.
func (p *parser) unknownArguments() {
	for open := 0; ; {
		before := p.line
		c := p.peek()
		switch {
		case p.atEnd(), open == 0 && (c == '}' || p.line > before):
			return
		case open > 0 && c == '.' && keywordOf(p.keywordAhead()) == functionWord:
			return
		case open > 0 && p.hasPrefix(".source_begin"):
			p.skipEmbeddedSource()
			continue
		case c == '{':
			open++
		case c == '}':
			open--
		case c == '"':
			if n := strings.IndexAny(p.src[p.pos+1:], "\"\n"); n >= 0 && p.src[p.pos+1+n] == '"' {
				p.pos += n + 1
			}
		}
		if p.take(p.pos + 1); c == ';' && open == 0 {
			return
		}
	}
}
