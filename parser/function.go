package parser

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
)

// readFunction reads an .entry or .func, with its body if it has one.
//
//	Function = Head [ Parameters ] { Tuning } ( ";" | Block ) .
func (p *parser) readFunction() *model.Function {
	f := &model.Function{Line: p.line}
	p.enter(f)
	defer p.leave()
	if s := p.begin(model.Head); p.head(s, f) {
		p.finish(s)
	} else {
		p.abandon(s, "({;")
	}
	if p.comments() == '(' {
		p.parameters(f)
	}
	for p.tuningAhead() {
		s := p.recovering((*parser).tuning)
		tuning := model.Tuning{Name: p.keep(s.Name), Line: s.Line}
		for _, o := range s.Operands {
			if o.Kind == model.Immediate {
				tuning.Values = append(tuning.Values, o.Value)
			}
		}
		f.Tuning = append(f.Tuning, tuning)
		p.atMost(len(f.Tuning), maxNesting, "directives in a function's header")
	}
	p.body(f)
	return f
}

func (p *parser) enter(f *model.Function) {
	p.function, p.labels = f, p.labels[:0]
	p.declaredOutside, p.declared = p.declared, 0
}

func (p *parser) leave() {
	f := p.function
	p.function, p.depth, p.declared = nil, 0, p.declaredOutside
	f.Mnemonics, f.InstructionCount = p.mnemonics.drain()
	if len(p.labels) == 0 {
		return
	}
	// One allocation holds all the names.
	var names strings.Builder
	size := 0
	for _, label := range p.labels {
		size += len(label.Name)
	}
	names.Grow(size)
	f.Labels = slices.Clone(p.labels)
	for i, label := range f.Labels {
		names.WriteString(label.Name)
		f.Labels[i].Name = names.String()[names.Len()-len(label.Name):]
	}
	clear(p.labels)
}

// head reads a function's header up to its name.
//
//	Head = [ linkage ] ( ".entry" | ".func" ) [ Attributes ] [ Parameters ] name .
func (p *parser) head(s *model.Statement, f *model.Function) bool {
	if meant := p.misspeltFunction(); meant != "" {
		return p.misspeltHead(s, f, meant)
	}
	if keywordOf(p.peekWord()) != functionWord {
		f.Linkage = p.bareWord()
	}
	if p.word() == ".func" {
		f.Kind = model.Func
	}
	after := p.pos
	if keywordOf(p.peekWord()) == functionWord {
		return p.doubledHead(s, f)
	}
	p.moveTo(after)
	return p.headAfterKeyword(s, f)
}

func (p *parser) headAfterKeyword(s *model.Statement, f *model.Function) bool {
	f.Line = p.line
	if p.peekWord() == ".attribute" && !p.attributes(new([]string)) {
		return false
	}
	if f.Kind == model.Func && p.peek() == '(' {
		ok := p.variableList(&f.Returns)
		s.Declares = &model.Declared{Variables: f.Returns}
		if !ok {
			return false
		}
	}
	name, ok := p.newName("the function's name", " \t\r\n({;/")
	s.Name = name
	f.Name = p.keep(name)
	return ok
}

// abandon ends a broken part of a header before the next of the bytes in stops,
// or at the end of its line.
func (p *parser) abandon(s *model.Statement, stops string) {
	s.Broken, p.stack, p.nesting = true, p.stack[:0], 0
	p.moveTo(p.end)
	rest := p.src[p.pos:]
	if n := strings.IndexAny(rest, stops+"\n"); n >= 0 {
		rest = rest[:n]
	} else {
		p.starved = true
	}
	rest, _, _ = strings.Cut(rest, "//")
	p.end = max(p.pos+len(strings.TrimRight(rest, " \t\r")), min(int(s.Span.Start)+1, len(p.src)))
	p.finish(s)
	p.problemPos = min(p.problemPos, p.end)
	p.report()
}

// variableList reads the parameters or results of a prototype, within one statement.
func (p *parser) variableList(into *[]model.Variable) bool {
	p.accept('(')
	return p.accept(')') || p.list(func() bool {
		var v model.Variable
		ok := p.variable(&v)
		if v.Name != "" {
			*into = append(*into, v)
		}
		return ok
	}) && (p.accept(')') || p.expected("`,` or `)`"))
}

// parameters reads a function's parameters, each as a statement.
//
//	Parameters = "(" [ Variable { "," Variable } ] ")" .
func (p *parser) parameters(f *model.Function) {
	p.accept('(')
	params := p.params[:0]
	defer func() {
		f.Params = append([]model.Variable(nil), params...)
		p.params = params
	}()
	for damaged := false; ; {
		before := p.end
		c := p.comments()
		if c == ')' {
			if len(params) > 0 && !damaged {
				p.complain(before-1, "no parameter follows this `,`")
			}
			p.accept(')')
			return
		}
		if c == '{' || c == ';' || p.atEnd() || p.leavesFunction(c) {
			if !damaged {
				p.complain(before, "expected `)` to close the parameters")
			}
			return
		}
		s := p.begin(model.Parameter)
		var v model.Variable
		ok := p.variable(&v)
		if v.Name != "" {
			params = append(params, v)
			if s.Name = v.Name; !p.outlining {
				s.Declares = &model.Declared{Variables: []model.Variable{v}}
			}
		}
		if next := p.peek(); ok && next != ',' && next != ')' {
			ok = p.expected("`,` or `)` after the parameter")
		}
		if damaged = !ok; damaged {
			p.abandon(s, ",){;")
		} else {
			p.finish(s)
		}
		if p.comments(); p.accept(')') || !p.accept(',') && !p.parametersResume() {
			return
		}
	}
}

// tuningAhead reports whether a directive of the function's header comes next.
// The comments before it are read only then, since a prototype may end here.
func (p *parser) tuningAhead() bool {
	after := p.pos
	word := p.peekWord()
	ahead := word == ".pragma" && p.function.Linkage != "extern" ||
		word != "" && word != ".align" && keywordOf(word) == unknownWord && keywordOf(p.keywordAhead()) != functionWord
	if p.moveTo(after); ahead {
		p.comments()
	}
	return ahead
}

// tuning reads a directive of a function's header.
//
//	Tuning = Pragma | ".language" ( string | number ) { "," ( string | number ) } | word [ number { "," number } ] .
func (p *parser) tuning(s *model.Statement) bool {
	if p.peekWord() == ".pragma" {
		return p.directive(s)
	}
	s.Kind, s.Name = model.Directive, p.word()
	if s.Name == ".language" {
		return p.list(p.language)
	}
	if p.at(p.pos) == '(' {
		return p.expected("its numbers with no parentheses")
	}
	return !is(p.peek(), digit) || p.list(func() bool { return p.countOperand("a number") })
}

// body reads what follows a function's header.
func (p *parser) body(f *model.Function) {
	after := p.pos
	c := p.peek()
	opens := c == '{'
	switch {
	case c == ';':
		p.moveTo(after)
		p.comments()
		p.accept(';')
		if !p.braceAhead() {
			return
		}
		if len(p.diagnostics) == p.itemDiagnostics {
			p.complain(p.end-1, "a header that a body follows has no `;`")
		}
		after, opens = p.pos, true
	case !opens && !p.startsBody(c):
		// ptxas takes a prototype with no ";".
		if p.atEnd() && f.Kind == model.Entry && f.Linkage != "extern" && len(p.diagnostics) == p.itemDiagnostics {
			p.complain(p.end, "expected `{` to open the body of `"+shorten(f.Name)+"`")
		}
		p.moveTo(after)
		return
	}
	p.moveTo(after)
	f.Defined = true
	if headerEnd := p.end; !opens && !p.restOfHeader(f) {
		if len(p.diagnostics) == p.itemDiagnostics {
			p.complain(headerEnd, "expected `{` to open the body of `"+shorten(f.Name)+"`")
		}
		p.depth++
	}
	if !p.block(0) {
		p.unclosedBrace(fmt.Sprintf("`%s`, which starts on line %d,", shorten(f.Name), f.Line))
	}
}

// startsBody reports whether the statement at the scanner belongs in a body.
func (p *parser) startsBody(c byte) bool {
	if word := p.peekWord(); word != "" {
		return word == ".reg" || word == ".local" || word == ".param" || keywordOf(word) == bodyWord
	}
	return !p.atEnd() && c != '#' && !p.hasPrefix("@@") && !p.leavesFunction(c)
}

func (p *parser) unclosedBrace(what string) {
	// A statement that was cut short has said so already.
	if n := len(p.diagnostics); n > p.itemDiagnostics && p.atEnd() && p.diagnostics[n-1].Line == p.lineAt(p.end) {
		p.diagnostics[n-1].Message += ": the text ends here, inside " + strings.TrimSuffix(what, ",")
	} else {
		p.complain(p.end, what+" has no closing `}`")
	}
	p.depth = 0
}

func shorten(name string) string {
	const longest = 60
	if len(name) > longest {
		return name[:longest] + "…"
	}
	return name
}

// callPrototype reads what follows .callprototype.
//
//	CallPrototype = [ Parameters ] "_" [ Parameters ] { word [ number ] } .
func (p *parser) callPrototype(s *model.Statement) bool {
	signature := new(model.Signature)
	s.Declares = &model.Declared{Prototype: signature}
	if p.peek() == '(' && !p.variableList(&signature.Returns) {
		return false
	}
	if !p.accept('_') {
		return p.expected("`_` in place of a function's name")
	}
	return p.prototypeTail(signature)
}

// localPrototype reads a .func that is declared inside a body, as a directive
// whose one operand is the function's name.
func (p *parser) localPrototype(s *model.Statement) bool {
	f := new(model.Function)
	if !p.head(s, f) {
		return false
	}
	*p.push(model.Symbol) = model.Operand{Kind: model.Symbol, Name: s.Name, Span: span(p.end-len(s.Name), p.end)}
	s.Kind, s.Name, s.Declares = model.Directive, ".func", &model.Declared{Prototype: &f.Signature}
	return p.prototypeTail(&f.Signature) && p.semicolon()
}

func (p *parser) prototypeTail(signature *model.Signature) bool {
	if p.peek() == '(' && !p.variableList(&signature.Params) {
		return false
	}
	for word := p.peekWord(); word != "" && keywordOf(word) == unknownWord; word = p.peekWord() {
		tuning := model.Tuning{Name: p.word(), Line: p.line}
		if is(p.peek(), digit) {
			value, ok := p.count("a number")
			if !ok {
				return false
			}
			tuning.Values = []int64{value}
		}
		signature.Tuning = append(signature.Tuning, tuning)
		p.atMost(len(signature.Tuning), maxNesting, "directives in a prototype")
	}
	return true
}
