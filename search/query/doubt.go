package query

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/isa"
)

// Unjudged is an instruction that does not match as it is written, and yet may be what
// the query asks for.
type Unjudged struct {
	Match
	Reason string
}

// Doubter finds the instructions of one module on which a query cannot tell. It is
// safe for concurrent use.
type Doubter struct {
	query *Query
	// pointed holds the spaces that the module can make a generic pointer to, and
	// declared those of its variables.
	pointed, declared isa.Space
	// exports says that a device function can get pointers from another module.
	exports  bool
	readings sync.Map // of *isa.Mnemonic to []reading
}

// reading is what a generic access is when its address lies in one space.
type reading struct {
	op    *isa.Mnemonic
	space isa.Space
}

// pointable holds the spaces that a generic address can lie in.
var pointable = []isa.Space{isa.Global, isa.Shared, isa.Local, isa.Const, isa.Param}

// Doubter returns the query's doubter for a module.
func (q *Query) Doubter(m *model.Module) *Doubter {
	d := &Doubter{query: q}
	for _, v := range m.Variables {
		d.declared |= isa.ParseSpace(v.Space)
	}
	d.pointed = d.declared
	for _, f := range m.Functions {
		d.pointed |= pointersOf(f)
		d.exports = d.exports || f.Kind == model.Func && f.Defined && f.Linkage != "" && !strings.HasPrefix(f.Name, "__")
	}
	return d
}

// pointersOf returns the spaces that a function's own instructions can make a generic pointer to.
func pointersOf(f *model.Function) isa.Space {
	spaces := isa.Global
	for _, v := range f.Variables {
		spaces |= isa.ParseSpace(v.Space)
	}
	for _, used := range f.Mnemonics {
		if semantics := &used.Op.Semantics; semantics.Op == isa.OpToGeneric {
			spaces |= semantics.Space
		}
		if used.Op.Opcode == "alloca" {
			spaces |= isa.Local
		}
	}
	return spaces
}

// spacesIn returns those that a generic access in a function can be in.
func (d *Doubter) spacesIn(f *model.Function) isa.Space {
	switch {
	case f.Kind != model.Entry && d.exports:
		return ^isa.Space(0)
	case f.Kind != model.Entry || f.Does(isa.Call):
		return d.pointed
	}
	return pointersOf(f) | d.declared
}

func (d *Doubter) readingsOf(op *isa.Mnemonic) []reading {
	if (op.Reads|op.Writes)&isa.Generic == 0 {
		return nil
	}
	if known, ok := d.readings.Load(op); ok {
		readings, _ := known.([]reading)
		return readings
	}
	var readings []reading
	for _, space := range pointable {
		named := *isa.Lookup(op.Text + "." + space.String())
		if len(named.Problems) == 0 {
			// It is still a generic access, for the term that asks about that.
			named.Reads |= op.Reads & isa.Generic
			named.Writes |= op.Writes & isa.Generic
			readings = append(readings, reading{&named, space})
		}
	}
	d.readings.Store(op, readings)
	return readings
}

// MayDoubt reports, from its outline, whether a function can hold an unjudged instruction.
func (d *Doubter) MayDoubt(f *model.Function) bool {
	spaces := d.spacesIn(f)
	return slices.ContainsFunc(f.Mnemonics, func(used model.MnemonicCount) bool {
		return d.reason(used.Op, spaces, subject{outline: f}) != ""
	})
}

// Find returns a function's unjudged instructions.
func (d *Doubter) Find(f *analysis.Function) (found []Unjudged) {
	spaces := d.spacesIn(f.Outline)
	var indexes []int
	for i := range f.Body.Statements {
		s := &f.Body.Statements[i]
		if s.Kind != model.Instruction {
			continue
		}
		at := subject{f.Outline, f, i}
		reason := d.reason(s.Op, cmp.Or(d.query.toldSpaces(at), spaces), at)
		if reason != "" && !d.isSure(s.Op, at) {
			indexes = append(indexes, i)
			found = append(found, Unjudged{Reason: reason})
		}
	}
	for i, match := range Matches(f, indexes) {
		found[i].Match = match
	}
	return found
}

// Sure returns the instructions that match beyond doubt. Unlike [Query.Statements] it
// has no verdict that rests on an assumption, and it has the generic accesses that are
// known to go where the query asks.
func (d *Doubter) Sure(f *analysis.Function) (found []int) {
	for i := range f.Body.Statements {
		if s := &f.Body.Statements[i]; s.Kind == model.Instruction && d.isSure(s.Op, subject{f.Outline, f, i}) {
			found = append(found, i)
		}
	}
	return found
}

func (d *Doubter) isSure(op *isa.Mnemonic, s subject) bool {
	q := d.query
	if q.surelyHolds(op, s) {
		return true
	}
	return slices.ContainsFunc(d.readingsOf(op), func(r reading) bool {
		return r.space&q.toldSpaces(s) != 0 && q.surelyHolds(r.op, s)
	})
}

// NeedsSpaces reports whether a function has a generic access on which the query turns.
func (d *Doubter) NeedsSpaces(f *model.Function) bool {
	spaces := d.spacesIn(f)
	return slices.ContainsFunc(f.Mnemonics, func(used model.MnemonicCount) bool {
		return d.spaceInDoubt(used.Op, spaces, subject{outline: f}) != 0
	})
}

// spaceInDoubt returns one of some spaces in which a generic access could match, or 0.
func (d *Doubter) spaceInDoubt(op *isa.Mnemonic, spaces isa.Space, s subject) isa.Space {
	for _, r := range d.readingsOf(op) {
		if r.space&spaces != 0 && d.query.mayHold(r.op, s) {
			return r.space
		}
	}
	return 0
}

// subject is a statement, or without code, any statement of a function.
type subject struct {
	outline *model.Function
	code    *analysis.Function
	index   int
}

// reason says how an instruction could match in a way that its text does not show, or is "".
func (d *Doubter) reason(op *isa.Mnemonic, spaces isa.Space, s subject) string {
	q := d.query
	reason := ""
	for _, clause := range q.clauses {
		for i := range clause {
			reason = cmp.Or(reason, clause[i].doubtAbout(op, s))
		}
	}
	if space := d.spaceInDoubt(op, spaces, s); space != 0 {
		if reason != "" && q.Needs(figure.WorkedOut) {
			return reason
		}
		return "its generic address may be in " + space.String() + " memory"
	}
	sizeIsOpen := s.code == nil || s.code.Body.Statements[s.index].Bits() == 0
	if sizeIsOpen && q.has(func(t term) bool { return t.bits != nil }) &&
		slices.ContainsFunc(q.sizesOf(op), func(sized *isa.Mnemonic) bool { return q.mayHold(sized, s) }) {
		return "its size is known only at run time"
	}
	if q.asClasses != nil && q.asClasses.mayHold(op, s) {
		return q.Doubt()
	}
	if reason != "" && q.mayHold(op, s) {
		return reason
	}
	return ""
}

// mayHold reports whether the query can match if each term that is in doubt comes out in its favour.
func (q *Query) mayHold(op *isa.Mnemonic, s subject) bool {
	return q.combine(func(t *term) verdict {
		if t.doubtAbout(op, s) != "" {
			return maybe
		}
		return t.judge(op, s.outline, s.code, s.index)
	}) != no
}

func (t *term) doubtAbout(op *isa.Mnemonic, s subject) string {
	switch {
	case t.mayDoubt == nil || !t.mayDoubt(op, s.outline):
		return ""
	case s.code == nil:
		return "only the body can tell"
	}
	return t.doubt(s.code, s.index)
}
