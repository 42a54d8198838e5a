package query

import (
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/isa"
)

// traitKeywords are the terms that an overlay's notes answer.
func traitKeywords() []keyword {
	isGlobal, isShared := accesses(isa.Global), accesses(isa.Shared)
	chooses := func(op *isa.Mnemonic) bool { return op.Effects&(isa.Branch|isa.Return|isa.Exit|isa.Trap) != 0 }
	workedOut := func(trait figure.Trait, help string, can func(*isa.Mnemonic) bool) keyword {
		return keyword{trait.Term(), help, traitTerm(figure.WorkedOut, trait, can)}
	}
	return []keyword{
		workedOut(figure.Uncoalesced, "global accesses that touch at least twice the sectors they need", isGlobal),
		workedOut(figure.Conflict, "shared accesses with a bank conflict", isShared),
		workedOut(figure.Divergent, "branches that split a warp", chooses),
		workedOut(figure.Unjudged, "accesses and branches whose verdict is unknown or assumed", func(op *isa.Mnemonic) bool {
			return isGlobal(op) || isShared(op) || chooses(op)
		}),
		{figure.Spill.Term(), "instructions whose machine code spills or refills", traitTerm(figure.Assembled, figure.Spill, anyMnemonic)},
	}
}

func accesses(space isa.Space) func(*isa.Mnemonic) bool {
	return func(op *isa.Mnemonic) bool {
		return (op.Reads|op.Writes)&(space|isa.Generic) != 0 || len(op.Problems) > 0
	}
}

// traitTerm makes a term for the mnemonics that can have a trait. Until [Query.With] gives
// it its notes, it matches nothing and doubts everything.
func traitTerm(kind figure.Kind, trait figure.Trait, can func(*isa.Mnemonic) bool) term {
	return term{
		kind: kind, trait: trait,
		outline:   func(op *isa.Mnemonic, _ *model.Function) verdict { return possible(can(op)) },
		statement: func(*analysis.Function, int) bool { return false },
		mayDoubt:  func(op *isa.Mnemonic, _ *model.Function) bool { return can(op) },
		doubt:     func(*analysis.Function, int) string { return "it has not been " + kind.String() },
	}
}

// Needs reports whether a term asks for notes of a kind, which [Query.With] must then give.
func (q *Query) Needs(kind figure.Kind) bool {
	return q.has(func(t term) bool { return t.trait != 0 && t.kind == kind })
}

// With returns the query with the notes of one kind to read.
func (q *Query) With(kind figure.Kind, notes figure.Lookup) *Query {
	if q == nil {
		return nil
	}
	bound := *q
	bound.clauses, bound.asClasses = nil, q.asClasses.With(kind, notes)
	if kind == figure.WorkedOut {
		bound.workedOut = notes
	}
	for _, clause := range q.clauses {
		clause = slices.Clone(clause)
		for i := range clause {
			if clause[i].trait != 0 && clause[i].kind == kind {
				clause[i].read(notes)
			}
		}
		bound.clauses = append(bound.clauses, clause)
	}
	return &bound
}

func (t *term) read(notes figure.Lookup) {
	trait := t.trait
	t.statement = func(f *analysis.Function, index int) bool {
		note := notes(f.Outline).At(index)
		return note != nil && t.isTrueOf(note)
	}
	t.doubt = func(f *analysis.Function, index int) string {
		if note := notes(f.Outline).At(index); note != nil && note.Open&trait != 0 {
			return note.Doubt
		}
		return ""
	}
}

// surelyHolds reports whether the query matches even if each trait that is in doubt comes out against it.
func (q *Query) surelyHolds(op *isa.Mnemonic, s subject) bool {
	// The mnemonic rules out most instructions before any analysis is needed.
	if q.judge(op, s.outline, nil, 0) == no {
		return false
	}
	return q.combine(func(t *term) verdict {
		if t.trait != 0 && t.doubtAbout(op, s) != "" {
			return maybe
		}
		return t.judge(op, s.outline, s.code, s.index)
	}) == yes
}

// toldSpaces returns all those that a generic access goes to, or 0 if that is not known.
func (q *Query) toldSpaces(s subject) isa.Space {
	if q.workedOut == nil {
		return 0
	}
	note := q.workedOut(s.outline).At(s.index)
	if note == nil {
		return 0
	}
	return note.Spaces
}
