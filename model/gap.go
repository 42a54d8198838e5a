package model

import "fmt"

// Gap is a part of an input that an answer does not cover: a file or a member that
// was not read, a kernel with no PTX, a callee that is missing, or a statement that
// cannot be parsed or judged. Whatever passes something over says so with a Gap, and
// no answer about the whole input, such as "passed", "same" or "none", holds over one.
type Gap struct {
	Origin
	// Index and Target are the module's, when Line is not 0.
	Index        int
	Target       string
	Line, Column int

	Reason string // a sentence, which names what would close the gap if anything can
	// Damage marks a syntax error. It can hide code or invent a difference, so that
	// no figure or answer can be trusted over it.
	Damage bool
	// Content, if it is not empty, is equal for two gaps that hide the same bytes.
	Content string
}

// GapAt returns a gap at a line of the module.
func (m *Module) GapAt(line, column int, reason string) *Gap {
	return &Gap{Origin: m.Origin, Index: m.Index, Target: m.Target(), Line: line, Column: column, Reason: reason}
}

// Where returns the gap's place as messages have it.
func (g *Gap) Where() string {
	if g.Line == 0 {
		return g.Place()
	}
	place := fmt.Sprint((&Module{Origin: g.Origin, Index: g.Index}).Name(), ":", g.Line)
	if g.Column > 0 {
		place += fmt.Sprint(":", g.Column)
	}
	return place
}

// Error lets a gap come in the place of a module.
func (g *Gap) Error() string { return g.Where() + ": " + g.Reason }
