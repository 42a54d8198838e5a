package search

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strings"
)

// Phrase is plain text to find. Case is ignored, and a space stands for any run of
// blanks, since compilers align with tabs.
type Phrase struct {
	words []string
	grams []gram
}

// NewPhrase returns nil for text that is blank.
func NewPhrase(text string) *Phrase {
	p := &Phrase{words: strings.Fields(text)}
	if len(p.words) == 0 {
		return nil
	}
	eachGram(p.String(), func(g gram) { p.grams = append(p.grams, g) })
	return p
}

func (p *Phrase) String() string { return strings.Join(p.words, " ") }

// In yields the offsets at which the phrase starts in a text.
func (p *Phrase) In(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		// A piece at a time, so that the first is found as soon in a huge text as in a small one.
		const piece = 16 << 10
		first := roughlyLower(nil, p.words[0])
		var folded []byte
		for start := 0; start < len(text); start += piece {
			folded = roughlyLower(folded, text[start:min(start+piece+len(first)-1, len(text))])
			for at := 0; ; at++ {
				n := bytes.Index(folded[at:], first)
				if n < 0 {
					break
				}
				at += n
				if p.startsOff(text[start+at:]) && !yield(start+at) {
					return
				}
			}
		}
	}
}

func (p *Phrase) startsOff(text string) bool {
	for i, word := range p.words {
		rest := text
		if i > 0 {
			rest = strings.TrimLeft(text, " \t")
		}
		if i > 0 && len(rest) == len(text) || len(rest) < len(word) || !strings.EqualFold(rest[:len(word)], word) {
			return false
		}
		text = rest[len(word):]
	}
	return true
}

// caseBit tells a lower-case letter from its capital.
const caseBit = 0x20

// roughlyLower copies text into a buffer with that bit set, which makes some other pairs of bytes equal too.
func roughlyLower(buffer []byte, text string) []byte {
	buffer = append(buffer[:0], text...)
	rest := buffer
	for ; len(rest) >= 8; rest = rest[8:] {
		binary.LittleEndian.PutUint64(rest, binary.LittleEndian.Uint64(rest)|caseBit*0x0101010101010101)
	}
	for i := range rest {
		rest[i] |= caseBit
	}
	return buffer
}
