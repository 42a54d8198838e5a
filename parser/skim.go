package parser

import (
	"strings"

	"ptxview/model"
)

// The outline needs only a mnemonic from each instruction, and the knowledge that
// the rest is well formed. An automaton vouches for the statements that compilers
// write, and whatever it does not know goes to the grammar.

// longestPlain bounds the search for a ";". Mangled names reach 2,309 bytes.
const longestPlain = 4096

// skim passes over the common statements, as long as braces stay at least floor deep.
func (p *parser) skim(floor int) {
	src := p.src
	for p.pos < len(src)-keyBytes {
		start := p.pos
		switch c := src[start]; {
		case c-'a' <= 'z'-'a':
		case c == '\n':
			p.pos, p.line = start+1, p.line+1
			continue
		case is(c, blank):
			p.pos++
			continue
		case c == '@':
			start = p.guardEnd(start)
		case c == '{' && p.depth < maxNesting:
			p.pos, p.end, p.depth = start+1, start+1, p.depth+1
			continue
		case c == '}' && p.depth > max(floor, 0):
			p.pos, p.end, p.depth = start+1, start+1, p.depth-1
			continue
		case c == '$' && p.skimLabel(), c == '.' && p.skimRegisters():
			continue
		default:
			return
		}
		end := p.plainEnd(start)
		if end < 0 {
			return
		}
		entry := p.mnemonics.leading(src[start:])
		if entry == nil || !vouching().accepts(wantOperand, src[start+entry.size:end]) {
			return
		}
		p.mnemonics.count(entry)
		p.pos, p.end = end, end
		if src[end] == '\n' {
			p.pos, p.line = end+1, p.line+1
		}
	}
}

// plainEnd returns the offset just past the next ";", or -1 unless that is near
// and leaves room to read a word at a time.
func (p *parser) plainEnd(start int) int {
	limit := min(start+longestPlain, len(p.src)-keyBytes)
	if start < limit {
		if n := strings.IndexByte(p.src[start:limit], ';'); n >= 0 {
			return start + n + 1
		}
	}
	return -1
}

// guardEnd returns the start of the mnemonic after the guard at i, or the end of the text.
func (p *parser) guardEnd(i int) int {
	if i++; p.at(i) == '!' {
		i++
	}
	if !is(p.at(i), nameStart) {
		return len(p.src)
	}
	return p.run(p.run(i+1, namePart), blank)
}

func (p *parser) skimLabel() bool {
	end := p.run(p.pos+1, namePart)
	if p.at(end) != ':' || p.at(end+1) == ':' {
		return false
	}
	p.label(&model.Statement{Line: p.line}, end, end)
	return true
}

// skimRegisters passes over a declaration of registers, which no outline lists.
func (p *parser) skimRegisters() bool {
	const keyword = ".reg"
	if !p.hasPrefix(keyword) {
		return false
	}
	end := p.plainEnd(p.pos)
	if end < 0 || !vouching().accepts(wantType, p.src[p.pos+len(keyword):end]) {
		return false
	}
	p.pos, p.end = end, end
	return true
}
