package scope

import (
	"slices"
	"sync"

	"ptxview/model"
)

// ID indexes [Names.Symbols].
type ID int32

// None is the ID of something that is no name.
const None ID = -1

// Guard is the [Ref.Operand] of a statement's guard predicate.
const Guard = -1

// Ref is one use of a name.
type Ref struct {
	Symbol    ID
	Statement int32 // index in the body
	// Operand is the index of the statement's operand that is or holds the name,
	// or [Guard]. In a declaration it is the index of the initialised variable.
	Operand int32
	Span    model.Span // of the innermost operand that has the name
}

// Clash is a second declaration of a name in one scope.
type Clash struct {
	Name      string
	Statement int32
	Span      model.Span
	FirstLine int
}

// Names is the resolution of every name in a body. It is valid as long as the
// body is. Its methods only read, and are safe for concurrent use.
type Names struct {
	Table *Table
	Body  *model.Body

	// Symbols holds everything that the body declares by name, and of ranges,
	// the module and the special registers, what it uses.
	Symbols []Symbol
	// Refs holds the names in instructions, initialisers, .branchtargets,
	// .calltargets and .alias, in text order. A name<N> in .branchtargets gives
	// a Ref for each label.
	Refs    []Ref
	Clashes []Clash

	lists sync.Map // of Choices

	firstRef []int32 // by statement, with one more at the end
	resolver resolver
}

// Resolve resolves the names in a body of the table's module.
func (t *Table) Resolve(body *model.Body) *Names { return t.ResolveInto(new(Names), body) }

// ResolveInto is [Table.Resolve] into the storage of names that are no longer needed.
func (t *Table) ResolveInto(n *Names, body *model.Body) *Names {
	n.Table, n.Body = t, body
	n.lists = sync.Map{}
	n.resolver.run(n)
	return n
}

// In returns the names in a statement, its guard first.
func (n *Names) In(statement int) []Ref {
	return n.Refs[n.firstRef[statement]:n.firstRef[statement+1]]
}

// Of returns the symbol that an operand of the statement names, or [None]. The
// operand may be the guard, or a part of a compound operand.
func (n *Names) Of(statement int, operand *model.Operand) ID {
	if !named(operand) {
		return None
	}
	refs := n.In(statement)
	i, found := slices.BinarySearchFunc(refs, operand.Span.Start, func(r Ref, start int32) int { return int(r.Span.Start - start) })
	if !found {
		return None
	}
	return refs[i].Symbol
}

// Symbol is [Names.Of] for callers that need no ID. It returns nil for [None].
func (n *Names) Symbol(statement int, operand *model.Operand) *Symbol {
	if id := n.Of(statement, operand); id != None {
		return &n.Symbols[id]
	}
	return nil
}

// At returns the symbol that is used or declared at an offset of the body's
// text, inside the given statement, or [None]. A range as a whole is no symbol.
func (n *Names) At(statement int, offset int32) ID {
	covers := func(s model.Span) bool { return s.Start <= offset && offset < s.End }
	// In name[index] the later one is the inner one.
	for _, ref := range slices.Backward(n.In(statement)) {
		if covers(ref.Span) {
			return ref.Symbol
		}
	}
	s := &n.Body.Statements[statement]
	if s.Kind == model.LabelDef {
		_, statement = labelled(n.Body.Statements, statement)
	}
	return ID(slices.IndexFunc(n.Symbols, func(symbol Symbol) bool {
		v := symbol.Variable
		return int(symbol.Statement) == statement && (s.Kind == model.LabelDef || v != nil && !v.HasRange && covers(v.Span))
	}))
}

// Find returns the first symbol of that name, or [None]. With a name of the
// module it tells whether the body uses it, unless the body declares it again.
func (n *Names) Find(name string) ID {
	return ID(slices.IndexFunc(n.Symbols, func(s Symbol) bool { return s.Name == name }))
}

// Uses returns every use of a symbol, in text order. It reads all of Refs.
func (n *Names) Uses(id ID) []Ref {
	var uses []Ref
	for _, ref := range n.Refs {
		if ref.Symbol == id {
			uses = append(uses, ref)
		}
	}
	return uses
}

func named(o *model.Operand) bool { return o.IsName() || o.Kind == model.Special }

// labelled returns what the label at an index names: the directive after it, or
// else the place itself.
func labelled(statements []model.Statement, label int) (Kind, int) {
	for i := label + 1; i < len(statements); i++ {
		switch s := &statements[i]; {
		case s.Kind == model.Comment:
			continue
		case s.Name == ".callprototype":
			return Prototype, i
		case s.Name == ".calltargets":
			return CallTargets, i
		case s.Name == ".branchtargets":
			return BranchTargets, i
		}
		break
	}
	return Label, label
}
