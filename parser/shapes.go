package parser

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// shapes remembers the operand lists that the automaton has accepted, whatever
// their digits: "%r12, [%rd7+16];" stands for "%r30, [%rd5+48];" too. The
// automaton waits for a load at every byte, and a shape is hashed a word at a time.
type shapes [1 << 12]uint64

// The seed keeps anyone from writing two shapes with one hash.
var shapeSeed = rand.Uint64()

// Words with a bit set in each of their bytes.
const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
)

// accept reports whether the first size bytes of text are well-formed operands and
// their ";". It reads up to a word past them.
func (s *shapes) accept(text string, size int) bool {
	hash, words := shapeSeed*uint64(size), []byte(text)
	for range (size - 1) / 8 {
		hash, words = mix(hash, shapeOf(binary.LittleEndian.Uint64(words))), words[8:]
	}
	hash = mix(hash, shapeOf(binary.LittleEndian.Uint64(words))<<(uint(-size)%8*8))
	slot := &s[hash%uint64(len(s))]
	if *slot == hash {
		return true
	}
	ok := vouching().accepts(wantOperand, text[:size])
	if ok {
		*slot = hash
	}
	return ok
}

// shapeOf makes a word's digits all alike, but for a zero that may start a number.
func shapeOf(word uint64) uint64 {
	values := word ^ '0'*lowBits
	digits := (highBits &^ ((values + (0x80-10)*lowBits) | values)) >> 7
	nonzero := (values + 0x7F*lowBits) >> 7
	return values&^(digits*0x0F) | digits&(nonzero|digits<<8)
}

func mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^word, 0x9E3779B97F4A7C15)
	return high ^ low
}
