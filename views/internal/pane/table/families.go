package table

import (
	"slices"

	"ptxview/model"
	"ptxview/model/family"
	"ptxview/model/figure"
	"ptxview/views/internal/pane"
)

// line is one function's row, or the rows of a family. The first is the one that it is sorted by.
type line []*figure.Row

func (l line) isFamily() bool { return len(l) > 1 }

func (l line) has(f *model.Function) bool {
	return slices.ContainsFunc(l, func(r *figure.Row) bool { return r.Function == f })
}

// openFamily is the family whose instances the table lists. It is zero for the table of all.
type openFamily struct {
	name        string
	outerFilter string // to go back to
	fromSearch  bool   // esc leaves the table too
}

// flatUpTo is how many functions are listed without gathering their families.
const flatUpTo = 12

// isGathered reports whether a family has one line. z turns the default round.
func (t *Table) isGathered() bool {
	byDefault := len(t.all) > flatUpTo
	return t.family.name == "" && byDefault != t.toggled
}

func (t *Table) linesOf(rows []*figure.Row) (lines []line) {
	if t.isGathered() {
		for _, f := range figure.Families(rows) {
			lines = append(lines, f.Members)
		}
		return lines
	}
	lines = make([]line, len(rows))
	for i := range rows {
		lines[i] = rows[i : i+1]
	}
	return lines
}

func (t *Table) toggleFamilies() {
	if t.family.name != "" {
		t.closeFamily()
		return
	}
	t.toggled = !t.toggled
	t.choose()
}

// OpenFamily shows the table of the instances of a function's family, or of those that have some words.
func (t *Table) OpenFamily(f *model.Function, words string) {
	t.opened = true
	t.enterFamily(openFamily{name: family.Name(f), fromSearch: true}, words)
	if !pane.Is[*Table](t.host.Mode()) {
		t.host.ShowReport(t)
	}
}

func (t *Table) enterFamily(f openFamily, filter string) {
	t.family, t.filter, t.lines, t.column = f, filter, nil, nil
	t.Rewind()
	t.arrange()
}

// closeFamily goes back to the table of all, with the cursor on the family.
func (t *Table) closeFamily() {
	current := t.current()
	t.family, t.filter = openFamily{}, t.family.outerFilter
	t.arrange()
	if current != nil {
		t.jumpTo(current.Function)
	}
}

func (t *Table) jumpTo(f *model.Function) {
	t.Jump(max(slices.IndexFunc(t.lines, func(l line) bool { return l.has(f) }), 0))
}
