package parser

import (
	"strings"

	"ptxview/model"
)

// recovering reads one statement with parse. A statement with a syntax error is
// kept, gets one diagnostic, and takes as little of what follows as it can.
func (p *parser) recovering(parse func(*parser, *model.Statement) bool) *model.Statement {
	s := p.begin(model.Invalid)
	if !parse(p, s) {
		p.mend(s, parse)
	}
	s.Operands = p.pop(0)
	if s.Kind == model.Instruction {
		s.Op = p.lookup(s.Name)
	}
	p.finish(s)
	return s
}

func (p *parser) mend(s *model.Statement, parse func(*parser, *model.Statement) bool) {
	start := int(s.Span.Start)
	end := p.damageEnd(start)
	if end < p.problemPos {
		// It ran into the next statement, as after a missing ";". Reading it alone
		// gives the true cause.
		if p.reread += p.problemPos - end; p.reread > maxRereading*max(len(p.src), chunkSize) {
			p.exceed("so many statements run into the next that there is no telling them apart")
		}
		whole, starved, unclosed, problem := p.src, p.starved, p.unclosed, p.problem
		p.moveTo(start)
		p.src, p.stack, p.problem = whole[:end], p.stack[:0], ""
		*s = model.Statement{Kind: model.Invalid, Depth: s.Depth, Span: s.Span, Line: s.Line}
		if parse(p, s) {
			p.fail(end, problem)
		}
		p.src, p.starved, p.unclosed = whole, starved, unclosed
	}
	if s.Kind == model.Instruction {
		p.blameForeignWord(s)
	}
	s.Broken, p.end, p.nesting = true, end, 0
	p.report()
}

// blameForeignWord gives the true cause for a statement that is no PTX at all, such as
// the host's "mfence". A dotted mnemonic may be a newer PTX's, and keeps its error.
func (p *parser) blameForeignWord(s *model.Statement) {
	start := int(s.Span.Start)
	word := p.src[start:p.run(start, namePart)]
	switch {
	case s.Guard != nil || isOpcode(word):
	case keywordOf("."+word) != unknownWord:
		p.problem = ""
		p.fail(start, "expected a statement, found `"+word+"`; did you mean `."+word+"`?")
	case word == s.Name:
		p.problem = ""
		p.fail(start, "unknown instruction `"+shorten(word)+"`")
	}
}

// damageEnd returns where a broken statement ends: after its ";", before a brace
// that closes its block, or before a line that starts another statement.
func (p *parser) damageEnd(start int) int {
	end, open := start+1, 0
	for i := start; i < len(p.src); i++ {
		switch c := p.src[i]; {
		case c == ';':
			return i + 1
		case c == '\n':
			if next := p.run(i+1, blank); p.startsStatement(next, p.src[end-1], open) {
				return end
			}
			continue
		case is(c, blank):
			continue
		case c == '/' && p.commentEnd(i) > i:
			i = p.commentEnd(i) - 1
			continue
		case c == '/' && p.at(i+1) == '*':
			return p.lineEnd(i)
		case c == '"':
			if n := strings.IndexAny(p.src[i+1:], "\"\n"); n >= 0 && p.src[i+1+n] == '"' {
				i += n + 1
			}
		case c == '{':
			open++
		case c == '}' && open > 0:
			open--
		case c == '}' && i > start && !strings.ContainsRune(",;]", rune(p.at(p.run(i+1, blank)))):
			return end
		}
		end = i + 1
	}
	p.starved = true
	return end
}

// startsStatement guesses whether the line whose first byte is at i starts a
// statement, rather than going on with one whose last byte was previous.
func (p *parser) startsStatement(i int, previous byte, open int) bool {
	switch c := p.at(i); {
	case c == '@':
		return true
	case c == '{':
		return open == 0 && previous != ',' && previous != '=' && !p.looksLikeVector(i)
	case c == '.':
		if p.inSection {
			return true
		}
		class := keywordOf(p.src[i:p.wordEnd(i)])
		return class != unknownWord && (class != spaceWord || previous != '(' && previous != ',')
	case c == '%' || !is(c, nameStart):
		return false
	}
	end := p.run(i+1, namePart)
	if next := p.at(p.run(end, blank)); next == ':' || next == ',' || next == '}' {
		return next == ':'
	}
	dotted := p.dottedEnd(end)
	return dotted > end && p.at(p.run(dotted, blank)) == '%' || isOpcode(p.src[i:end]) || p.framingAt(i)
}

// looksLikeVector tells "{%r1, %r2}" at i from a brace that opens a block.
func (p *parser) looksLikeVector(i int) bool {
	first := p.run(i+1, blank)
	next := p.at(p.run(p.run(first+1, namePart), blank))
	return is(p.at(first), nameStart|namePart) && (next == ',' || next == '}')
}

// leavesFunction reports whether what starts with c can stand only at the top
// level, so that a function still open there has lost its brace.
func (p *parser) leavesFunction(c byte) bool {
	switch c {
	case 0:
		return p.paddingEnd() > p.pos
	case 'F', 'm':
		return p.framingAt(p.pos)
	case '.':
		switch word := p.keywordAhead(); keywordOf(word) {
		case moduleWord:
			return p.depth == 0 || !p.fitsInBody()
		case functionWord:
			return word == ".entry" || p.depth == 0 && !p.bare || !p.prototypeAhead()
		}
	}
	return false
}

// fitsInBody reports whether a top-level directive can be read as one statement of a
// body that it has strayed into, as GCC's .file does. The body then stays whole.
func (p *parser) fitsInBody() bool {
	word := p.peekWord()
	return word == ".file" || word == ".alias" || word == ".address_size"
}

// keywordAhead returns the first dotted word at the scanner that is no linkage.
func (p *parser) keywordAhead() string {
	ahead := p.scanner
	word := ahead.word()
	if class := keywordOf(word); class == linkageWord || class == unknownWord {
		if next := ahead.word(); class == linkageWord || keywordOf(next) == functionWord {
			word = next
		}
	}
	p.starved = p.starved || ahead.starved && word == ""
	return word
}

// prototypeAhead tells a .func that is only declared, which a body may hold,
// from one that is defined.
func (p *parser) prototypeAhead() bool {
	seen := false // the function's own keyword
	for i := p.pos; ; i++ {
		n := strings.IndexAny(p.src[i:], ".;{}")
		if n < 0 {
			// A body is read without the text after it, and must agree with its outline.
			p.starved = true
			return true
		}
		i += n
		switch word := p.src[i:p.wordEnd(i)]; {
		case p.src[i] == '{' || p.src[i] == '}' || word == ".pragma":
			return false
		case p.src[i] == ';' || word == ".func" && seen:
			return true
		case word == ".func":
			seen = true
		}
	}
}
