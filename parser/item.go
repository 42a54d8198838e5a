package parser

import (
	"strings"

	"ptxview/model"
)

// item reads the next top-level item, and returns nil at the end of the text.
// Afterwards p.starved says whether more text could have changed it.
//
//	Item = comment | padding | framing | Function | Section | Directive .
func (p *parser) item() *model.Item {
	c := p.skipSpace()
	if p.atEnd() {
		return nil
	}
	start := p.pos
	item := new(model.Item)
	item.Offset = p.extent.Offset + int64(start)
	item.Line, item.Column = p.position(start)
	p.starved, p.itemDiagnostics, p.end = false, len(p.diagnostics), start
	if p.outlining {
		p.origin = start
	}

	switch p.comments(); {
	case p.end > start:
		item.Kind, p.starved = model.CommentItem, false
	case p.paddingEnd() > start:
		item.Kind = model.PaddingItem
		p.token(model.Comment, p.paddingEnd())
	case p.framingAt(start):
		item.Kind = model.ForeignItem
		p.framing(item)
	case p.misspeltFunction() != "":
		item.Kind, item.Function = model.FunctionItem, p.readFunction()
	case p.startsFragment():
		item.Kind, item.Function = model.FunctionItem, p.fragment()
	case c == '.' && p.peekWord() != "":
		p.dottedItem(item)
	default:
		item.Kind = model.InvalidItem
		p.strayText()
	}
	p.moveTo(p.end)
	item.Size, item.EndLine = p.end-start, p.line
	if item.Function != nil {
		item.Function.Extent = item.Extent
	}
	return item
}

// takeOddSpace returns the warning for such a space up to the end of the last item, or nil.
func (p *parser) takeOddSpace() *model.Diagnostic {
	at := p.oddEnd - 1
	p.oddEnd = 0
	if at < 0 || at >= p.end {
		return nil
	}
	there := scanner{src: p.src, pos: at}
	line, column := p.position(at)
	return &model.Diagnostic{Line: line, Column: column, Severity: model.Warning,
		Message: there.describe(p.src[at]) + " stands for a space, here and perhaps below: ptxview skips it, but ptxas would not"}
}

func (p *parser) dottedItem(item *model.Item) {
	switch word := p.keywordAhead(); {
	case keywordOf(word) == functionWord:
		item.Kind, item.Function = model.FunctionItem, p.readFunction()
		return
	case p.peekWord() == ".section":
		item.Kind, item.Name = model.SectionItem, p.section()
		return
	}
	s := p.recovering((*parser).directive)
	switch variables := s.Variables(); {
	case len(variables) > 0:
		item.Kind = model.VariableItem
		for i := range variables {
			item.Variables = append(item.Variables, &variables[i])
		}
	case s.Kind == model.Directive:
		item.Kind, item.Name = model.DirectiveItem, p.keep(s.Name)
		item.Args = p.arguments(s)
	default:
		item.Kind = model.InvalidItem
	}
}

// arguments returns a directive's operands as they are written.
func (p *parser) arguments(s *model.Statement) (args []string) {
	for _, o := range s.Operands {
		args = append(args, p.keep(o.Span.In(p.src)))
	}
	return args
}

// startsFragment reports whether statements with no function around them come
// next. Words alone are not enough: a compiler's warning may start with "or".
func (p *parser) startsFragment() bool {
	if word := p.peekWord(); word != "" {
		return keywordOf(word) == bodyWord
	}
	ahead := p.scanner
	defer func() { p.starved = p.starved || ahead.starved }()
	for range 8 {
		if word := ahead.peekWord(); word != "" {
			class := keywordOf(word)
			return class == spaceWord || class == bodyWord || word == ".pragma"
		}
		if ahead.accept('{') {
			continue
		}
		if ahead.accept('@') {
			ahead.accept('!')
			ahead.name()
		}
		name := ahead.name()
		if name == "" || !ahead.accept(':') {
			rest := ahead.lineAhead(ahead.end)
			ended := strings.Contains(rest, ";") && !strings.Contains(rest, "=")
			if ahead.wordEnd(ahead.end) > ahead.end {
				return isOpcode(name) || name != "" && ended && strings.Contains(rest, " %")
			}
			return isOpcode(name) && ended && rest[0] != '('
		}
	}
	return false
}

func (p *parser) fragment() *model.Function {
	f := &model.Function{Name: "(fragment)", Kind: model.Fragment, Defined: true, Line: p.line}
	p.enter(f)
	defer p.leave()
	p.block(-1)
	return f
}

// strayText reads a run of lines that are not PTX, with one diagnostic.
func (p *parser) strayText() {
	start := p.pos
	switch p.src[start] {
	case '}':
		p.complain(start, "this `}` closes nothing")
	case ';':
		p.complain(start, "this `;` ends nothing")
	default:
		p.expected("a directive such as `.version`, `.entry` or `.global`")
		p.report()
	}
	for {
		end := p.pos + 1
		if c := p.src[p.pos]; c != '}' && c != ';' || p.at(p.run(end, blank)) != '.' {
			end = max(end, p.lineEnd(p.pos))
		}
		p.token(model.Invalid, end).Broken = true
		c := p.skipSpace()
		if p.atEnd() || p.hasPrefix("//") || c == '.' && keywordOf(p.peekWord()) != unknownWord || p.leavesFunction(c) || p.startsFragment() {
			return
		}
	}
}

// paddingEnd returns the end of the NUL bytes at the scanner.
func (p *parser) paddingEnd() int {
	return len(p.src) - len(strings.TrimLeft(p.src[p.pos:], "\x00"))
}

// framingAt reports whether the line at i is one that cuobjdump puts above a module.
func (p *parser) framingAt(i int) bool {
	rest := p.src[i:]
	if !strings.HasPrefix(rest, "Fatbin ") && !strings.HasPrefix(rest, "member ") {
		return false
	}
	return strings.HasSuffix(p.lineAhead(i), ":")
}

// optionsSetting is the one setting of a dump that is kept, as its item's Name and Args.
const optionsSetting = "ptxasOptions"

// framing reads cuobjdump's headings, each with the settings under it.
func (p *parser) framing(item *model.Item) {
	for {
		options, found := strings.CutPrefix(p.src[p.pos:p.lineEnd(p.pos)], optionsSetting+" =")
		if found {
			item.Name = optionsSetting
			item.Args = strings.Fields(p.keep(options))
		}
		p.token(model.Comment, p.lineEnd(p.pos))
		heading := p.line
		c := p.skipSpace()
		setting := p.line == heading+1 && (c == '=' || is(c, nameStart))
		if p.atEnd() || !setting && !p.framingAt(p.pos) {
			return
		}
	}
}
