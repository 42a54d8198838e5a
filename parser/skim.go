package parser

import (
	"strings"

	"ptxview/model"
)

// The outline needs only a mnemonic from each instruction, and the knowledge that
// the rest is well formed. A small automaton vouches for the operands that
// compilers write, and whatever it does not know goes to the grammar.

// States of the automaton. Those inside brackets follow from the plain ones.
const (
	rejected = iota
	accepted
	wantOperand
	inName
	wantSelector
	inSelector
	wantDigit
	afterZero
	afterOperand
	wantOffset
	inDigits                    // and one more for each further digit
	inExactFloat = inDigits + 9 // and one more for each of its 8 digits
	plainStates  = inExactFloat + 9
	inAddress    = plainStates
	inVector     = 2 * plainStates
)

// transitions is indexed by byte and then by state, so that only the second
// index waits for the step before.
var transitions = func() *[256][256]uint8 {
	table := new([256][256]uint8)
	const (
		digits  = "0123456789"
		letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_$"
		blanks  = " \t"
	)
	for _, context := range []int{0, inAddress, inVector} {
		jump := func(from int, bytes string, to int) {
			for _, c := range []byte(bytes) {
				table[c][context+from] = uint8(to)
			}
		}
		on := func(from int, bytes string, to int) { jump(from, bytes, context+to) }
		mayEnd := func(state int) {
			on(state, blanks, afterOperand)
			switch context {
			case inAddress:
				jump(state, "]", afterOperand)
			case inVector:
				jump(state, "}", afterOperand)
				on(state, ",", wantOperand)
			default:
				on(state, ";", accepted)
				on(state, ",", wantOperand)
			}
		}
		on(wantOperand, blanks, wantOperand)
		// "W" may start WARP_SZ, which is a constant.
		on(wantOperand, "%"+strings.ReplaceAll(letters, "W", ""), inName)
		on(inName, letters+digits, inName)
		on(inName, ".", wantSelector)
		on(wantSelector, letters, inSelector)
		on(inSelector, letters+digits, inSelector)
		on(inName, "+", wantOffset)
		for _, state := range []int{wantOperand, wantOffset} {
			on(state, "-", wantDigit)
			on(state, digits[1:], inDigits)
		}
		on(wantOffset, "0", afterOperand)
		on(wantOperand, "0", afterZero)
		on(wantDigit, digits[1:], inDigits)
		on(afterZero, "f", inExactFloat)
		for i := range 8 {
			on(inDigits+i, digits, inDigits+i+1)
			on(inExactFloat+i, digits+"abcdefABCDEF", inExactFloat+i+1)
			mayEnd(inDigits + i)
		}
		for _, state := range []int{inName, inSelector, afterZero, afterOperand, inDigits + 8, inExactFloat + 8} {
			mayEnd(state)
		}
	}
	table['['][wantOperand], table['{'][wantOperand] = inAddress+wantOperand, inVector+wantOperand
	return table
}()

// skim passes over the common statements, as long as braces stay at least floor deep.
func (p *parser) skim(floor int) {
	src, table := p.src, transitions
	for {
		c := p.skipSpace()
		start := p.pos
		switch c {
		case '{':
			if p.depth == maxNesting {
				return
			}
			p.depth++
			p.pos, p.end = start+1, start+1
			continue
		case '}':
			if p.depth <= max(floor, 0) {
				return
			}
			p.depth--
			p.pos, p.end = start+1, start+1
			continue
		case '@':
			start++
			if p.at(start) == '!' {
				start++
			}
			if !is(p.at(start), nameStart) {
				return
			}
			start = p.run(p.run(start+1, namePart), blank)
			c = p.at(start)
		case '$':
			end := p.run(start+1, namePart)
			if p.at(end) != ':' || p.at(end+1) == ':' {
				return
			}
			p.label(&model.Statement{Line: p.line}, end, end)
			continue
		}
		if c-'a' > 'z'-'a' {
			return
		}
		n := strings.IndexByte(src[start:min(start+longestSkimmed, len(src))], ';')
		if n < 0 {
			return
		}
		text := src[start : start+n+1]
		split := 1
		for text[split] > ' ' && text[split] != ';' {
			split++
		}
		state := uint8(wantOperand)
		for _, c := range []byte(text[split:]) {
			state = table[c][state]
		}
		if state != accepted && split != n {
			return
		}
		entry := p.mnemonics.known(text[:split])
		if entry == nil {
			return
		}
		p.mnemonics.count(entry)
		p.pos = start + n + 1
		p.end = p.pos
	}
}

const longestSkimmed = 256
