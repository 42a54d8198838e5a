package figure

import (
	"math/bits"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
)

// Trait is a set of things that an overlay can find of a statement, and a query can ask for.
type Trait uint16

// The traits.
const (
	Uncoalesced Trait = 1 << iota // a global access that touches twice the sectors that it needs, or more
	Conflict                      // a shared access that takes more wavefronts than it needs
	Divergent                     // a branch that splits a warp
	Unjudged                      // it is not known, or only assumed, which of the three it has
	Spill                         // its machine code spills or refills
	Machine                       // it became machine code, which [Note.Opcodes] lists
)

// Term returns the word by which a query asks for one trait. [Machine] has none.
func (t Trait) Term() string {
	return "is:" + [...]string{"uncoalesced", "conflict", "divergent", "unjudged", "spill"}[bits.TrailingZeros16(uint16(t))]
}

// Level says how loud a note should be.
type Level uint8

// The levels, quietest first.
const (
	Unknown  Level = iota // nothing can be said
	Sound                 // all is well
	Notable               // worth knowing, and often meant
	Doubtful              // wasteful under an assumption
	Wasteful
	Faulty
)

// Note is what an overlay says of one statement.
type Note struct {
	Statement int
	Level     Level
	Traits    Trait
	// Mark is a few characters for the margin, and Text a few words: "32×" and "32-way bank conflict".
	Mark, Text string

	// Open is the traits that the statement may have or lack, whatever Traits says.
	// Doubt then says why, and what would settle it.
	Open  Trait
	Doubt string
	// Spaces is all those that a generic access goes to, or 0 if that is not known.
	Spaces isa.Space
	// Opcodes are the machine's, each once.
	Opcodes []string
}

// Notes is an overlay's notes on one function, in order and at most one for a statement.
type Notes []Note

// At returns the note on a statement, or nil.
func (n Notes) At(statement int) *Note {
	i, found := slices.BinarySearchFunc(n, statement, func(note Note, statement int) int { return note.Statement - statement })
	if !found {
		return nil
	}
	return &n[i]
}

// With returns the statements that have any of some traits.
func (n Notes) With(traits Trait) (statements []int) {
	for i := range n {
		if n[i].Traits&traits != 0 {
			statements = append(statements, n[i].Statement)
		}
	}
	return statements
}

// Lookup returns the notes of one kind on a function.
type Lookup func(*model.Function) Notes

// Annotator is an overlay that has notes on single statements.
type Annotator interface {
	Overlay
	Notes() Notes
}

// Notes returns those of the row's overlay of a kind.
func (r *Row) Notes(kind Kind) Notes {
	if annotator, ok := r.overlays[kind].(Annotator); ok {
		return annotator.Notes()
	}
	return nil
}
