package parser

import (
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// misspeltFunction returns ".entry" or ".func" if a header comes next in which
// that word is mistyped, and else "". Taken for anything else, the header would
// cost the whole function.
func (p *parser) misspeltFunction() string {
	ahead := p.scanner
	if keywordOf(ahead.peekWord()) == linkageWord {
		ahead.word()
	}
	word := ahead.peekWord()
	if keywordOf(word) != unknownWord {
		return ""
	}
	word = ahead.wordOrName()
	if len(word) > len(".function") {
		return ""
	}
	meant := isa.Suggest(word, []string{".entry", ".func"})
	if meant == "" {
		return ""
	}
	ahead.name()
	opens := ahead.peek() == '('
	if p.starved = p.starved || ahead.starved || ahead.atEnd(); !opens {
		return ""
	}
	return meant
}

func (s *scanner) wordOrName() string {
	if s.peekWord() != "" {
		return s.word()
	}
	return s.name()
}

// misspeltHead reads the header all the same, and fails at its keyword.
func (p *parser) misspeltHead(s *model.Statement, f *model.Function, meant string) bool {
	if keywordOf(p.peekWord()) == linkageWord {
		f.Linkage = p.bareWord()
	}
	if meant == ".func" {
		f.Kind = model.Func
	}
	word := p.wordOrName()
	start := p.end - len(word)
	p.headAfterKeyword(s, f)
	p.problem = ""
	return p.fail(start, "unknown directive `"+word+"`; did you mean `"+meant+"`?")
}

// doubledHead reads a header with a second keyword, as in ".entry .func", and fails at it.
func (p *parser) doubledHead(s *model.Statement, f *model.Function) bool {
	start := p.pos
	if p.word() == ".func" {
		f.Kind = model.Func
	}
	p.headAfterKeyword(s, f)
	p.problem = ""
	return p.fail(start, "a header has one keyword: `.entry` for a kernel, or `.func` for a device function")
}

// parametersResume reports whether the list goes on after a parameter with no ","
// behind it, and takes a ";" that stands for one.
func (p *parser) parametersResume() bool {
	ahead := p.scanner
	semicolon := ahead.accept(';')
	resumes := ahead.peek() == ')' || ahead.peekWord() == ".param" || ahead.peekWord() == ".reg"
	p.starved = p.starved || ahead.starved || ahead.atEnd()
	if !semicolon {
		return resumes || p.peekWord() == ""
	}
	return resumes && p.accept(';')
}

func (p *parser) braceAhead() bool {
	ahead := p.scanner
	found := ahead.peek() == '{'
	p.starved = p.starved || ahead.starved || ahead.atEnd()
	return found
}

// restOfHeader takes what cannot be read of a header as one error, and reports
// whether there was any: text with no ";" in it, up to a "{" that starts a line.
func (p *parser) restOfHeader(f *model.Function) bool {
	const longest = 16 << 10
	p.comments()
	rest := p.src[p.pos:min(p.pos+longest, len(p.src))]
	n := strings.IndexAny(rest, ";{}")
	if n < 0 {
		p.starved = p.starved || len(rest) < longest
		return false
	}
	text := strings.TrimRight(rest[:n], " \t")
	if rest[n] != '{' || !strings.HasSuffix(text, "\n") || strings.Contains(text, ".entry") || strings.Contains(text, ".func") {
		return false
	}
	if len(p.diagnostics) == p.itemDiagnostics {
		p.expected("`(`, a directive or `{` in the header of `" + shorten(f.Name) + "`")
		p.report()
	}
	p.token(model.Invalid, p.pos+len(strings.TrimRight(text, " \t\r\n"))).Broken = true
	return true
}
