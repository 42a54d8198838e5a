package parser

import (
	"fmt"
	"strings"

	"ptxview/model"
)

// comments reads the comments that come next as statements of their own, and
// returns the byte after them.
func (p *parser) comments() byte {
	for {
		c := p.skipSpace()
		end := p.pos
		switch {
		case c == '/':
			end = p.commentEnd(p.pos)
		case c == '#' || c == '@' && p.hasPrefix("@@DWARF"):
			end = p.lineEnd(p.pos)
		}
		if end == p.pos {
			return c
		}
		p.token(model.Comment, end)
	}
}

// block reads statements until the braces are back at depth, and reports whether
// they got there before the text or the function ran out.
//
//	Block = "{" { Statement | Block } "}" .
func (p *parser) block(depth int) bool {
	for {
		if p.outlining {
			p.skim(depth + 1)
		} else if !p.bare {
			p.plainInstructions()
		}
		switch c := p.comments(); {
		case c == '{':
			p.token(model.Open, p.pos+1)
			if p.depth++; p.depth > maxNesting {
				p.exceed(fmt.Sprintf("braces nest more than %d deep", maxNesting))
			}
		case c == '}':
			p.depth = max(p.depth-1, 0)
			p.token(model.Close, p.pos+1)
			if p.depth == depth {
				return true
			}
		case p.atEnd() || p.leavesFunction(c):
			return false
		default:
			s := p.recovering((*parser).statement)
			p.noteVariables(s)
			p.noteFile(s)
		}
	}
}

func (p *parser) noteVariables(s *model.Statement) {
	if !p.outlining || s.Kind != model.Declaration {
		return
	}
	for _, v := range s.Variables() {
		if v.Space != "reg" && v.Space != "param" {
			p.function.Variables = append(p.function.Variables, v)
		}
	}
}

func (p *parser) noteFile(s *model.Statement) {
	if p.outlining && s.Kind == model.Directive && s.Name == ".file" && len(s.Operands) > 1 {
		p.function.Files = append(p.function.Files, sourceFile(p.arguments(s), s.Line))
		p.atMost(len(p.function.Files), p.limits.entries, "`.file` directives in one function")
	}
}

// statement reads one statement of a function's body into s.
//
//	Statement = name ":" | Directive | [ Guard ] Instruction .
func (p *parser) statement(s *model.Statement) bool {
	switch c := p.src[p.pos]; {
	case c == '@':
		s.Kind = model.Instruction
		if !p.guard(s) || !is(p.peek(), nameStart) && !p.expected("an instruction after the guard") {
			s.Kind = model.Invalid
			return false
		}
		return p.instruction(s, p.run(p.pos+1, namePart))
	case c == '.' && p.peekWord() != "":
		return p.directive(s)
	case !is(c, nameStart):
		return p.expected("a statement")
	}
	end := p.run(p.pos+1, namePart)
	if colon := p.run(end, blank); p.at(colon) == ':' && p.at(colon+1) != ':' {
		p.label(s, end, colon)
		return true
	}
	return p.instruction(s, end)
}

func (p *parser) label(s *model.Statement, end, colon int) {
	s.Kind, s.Name = model.LabelDef, p.take(end)
	p.take(colon + 1)
	if p.outlining && p.function != nil {
		p.labels = append(p.labels, model.Label{Name: s.Name, Line: s.Line})
		p.atMost(len(p.labels), p.limits.nodes/3, "labels in one function")
	}
}

// guard reads the predicate before an instruction.
//
//	Guard = "@" [ "!" ] name .
func (p *parser) guard(s *model.Statement) bool {
	p.accept('@')
	p.peek()
	start := p.pos
	not := p.accept('!')
	if !p.identifier("a predicate after `@`") {
		return false
	}
	s.Guard = &p.pop(0)[0]
	s.Guard.Not, s.Guard.Span.Start = not, int32(start)
	return true
}

// instruction reads the rest of an instruction whose opcode ends at end.
//
//	Instruction = mnemonic [ Operand { "," Operand } ] ";" .
func (p *parser) instruction(s *model.Statement, end int) bool {
	if p.src[p.pos] == '%' {
		s.Kind = model.Invalid
		return p.expected("a statement")
	}
	s.Kind, s.Name = model.Instruction, p.take(p.dottedEnd(end))
	if p.peekWord() != "" {
		s.Name = p.spacedMnemonic(s.Name)
	}
	if p.accept(';') {
		return true
	}
	if p.atEnd() {
		return p.bare || p.expected("`;` at the end of the instruction")
	}
	inCall := strings.HasPrefix(s.Name, "call")
	for whole := 0; ; whole++ {
		if !p.operand(inCall) {
			p.stack = p.stack[:whole]
			return false
		}
		if !p.accept(',') {
			break
		}
	}
	if p.atEnd() {
		return p.bare || p.expected("`;` at the end of the instruction")
	}
	return p.accept(';') || p.expected("`,` or `;`")
}

// spacedMnemonic joins modifiers that stand apart, as in "ld.global .u32".
func (p *parser) spacedMnemonic(start string) string {
	mnemonic := []byte(start)
	for p.peekWord() != "" {
		mnemonic = append(mnemonic, p.take(p.dottedEnd(p.pos))...)
		p.atMost(len(mnemonic), maxToken, "bytes in a mnemonic")
	}
	return string(mnemonic)
}
