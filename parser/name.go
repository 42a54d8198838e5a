package parser

import "strings"

// newName reads the name that is being declared, up to one of the bytes in stops.
// It returns an ill-formed one too, so that what has it can still be found.
func (p *parser) newName(what, stops string) (name string, ok bool) {
	first := p.peek()
	start := p.pos
	legal := p.run(start+1, namePart)
	if !is(first, nameStart) && (!is(first, digit) || p.run(start, digit) == legal) {
		return "", p.expected(what)
	}
	end := legal
	if p.src[legal:p.wordEnd(legal)] != ".noreturn" {
		for end < len(p.src) && strings.IndexByte(stops, p.src[end]) < 0 {
			end++
		}
	}
	switch {
	case is(first, digit):
		p.failAtName(start, p.src[start:end], "a name cannot start with a digit, as `"+shorten(p.src[start:legal])+"` does")
	case end > legal:
		p.pos = legal
		message := "a name holds only letters, digits, `_` and `$`, but this one has " + p.describeByte()
		p.pos = start
		p.failAtName(legal, p.src[start:end], message)
	default:
		ok = true
	}
	return p.take(end), ok
}

func (p *parser) describeByte() string {
	if p.src[p.pos] == '.' {
		return "`.`"
	}
	return p.describe(p.src[p.pos])
}
