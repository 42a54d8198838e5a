package align

import (
	"math/bits"
	"slices"
)

// Code is a function reduced to what a comparison needs. Its own names
// (registers, labels, parameters) are numbered by their first appearance.
type Code struct {
	Lines []Line
	Uses  []Use
	Names int
}

// Line is one statement.
type Line struct {
	Shape uint64 // a hash of all that it says, apart from which names it uses
	Kin   uint64 // equal for lines that read well as one edited into the other
	End   int32  // of its uses in [Code.Uses]; they start where the last line's end
	Kind  Kind
}

// Kind tells lines apart by what they do to their names.
type Kind uint8

// The kinds of line.
const (
	Instruction Kind = iota
	Declaration      // its place among the declarations tells its name from others
	Label            // its name stands for the line after it
)

// Use is one appearance of a name.
type Use struct {
	Name    int32
	Defines bool
}

// Equal reports whether two functions differ in nothing but their names.
func (c *Code) Equal(other *Code) bool {
	return slices.Equal(c.Lines, other.Lines) && slices.Equal(c.Uses, other.Uses)
}

func (c *Code) uses(line int32) []Use {
	if line == 0 {
		return c.Uses[:c.Lines[0].End]
	}
	return c.Uses[c.Lines[line-1].End:c.Lines[line].End]
}

// Mix adds a word to a hash.
func Mix(hash, word uint64) uint64 {
	high, low := bits.Mul64(hash^0xA0761D6478BD642F, 0xE7037ED1A0B428DB)
	return high ^ low + word*0x9E3779B97F4A7C15
}

func (c *Code) hashes(of func(line int32) uint64) []uint64 {
	hashes := make([]uint64, len(c.Lines))
	for i := range hashes {
		hashes[i] = of(int32(i))
	}
	return hashes
}

// values hashes each line with all that led to its sources, reading down the
// text. Lines that agree in this compute the same thing, wherever they stand.
func (c *Code) values() []uint64 {
	held := make([]uint64, c.Names)
	declared := map[uint64]uint64{}
	return c.hashes(func(i int32) uint64 {
		line := &c.Lines[i]
		value := line.Shape
		if line.Kind == Declaration {
			declared[line.Shape]++
			value = Mix(value, declared[line.Shape])
		}
		for _, use := range c.uses(i) {
			if !use.Defines {
				value = Mix(value, held[use.Name])
			}
		}
		for place, use := range c.uses(i) {
			if use.Defines && line.Kind != Label {
				held[use.Name] = Mix(value, uint64(place))
			}
		}
		return value
	})
}

// keys hashes each line with its names, under the identity that both sides share.
func (c *Code) keys(identity func(name int32) int32) []uint64 {
	return c.hashes(func(i int32) uint64 {
		key := c.Lines[i].Shape
		for _, use := range c.uses(i) {
			key = Mix(key, uint64(identity(use.Name)))
		}
		return key
	})
}
