package diff

import (
	"errors"

	"ptxview/model"
	"ptxview/model/analysis"
)

// Absent is the index of a statement on the side that lacks it.
const Absent = -1

// Alignment is the two versions of a function, side by side.
type Alignment struct {
	Old, New *analysis.Function // empty where the build lacks the function
	// Rows holds the statements that are compared, in the order of both bodies.
	// That leaves out comments, braces, .loc, the labels that nothing names, and
	// declarations of registers unless a register's width changed.
	Rows []Row
}

// Row is one statement in both versions, or in one of them.
type Row struct {
	Old, New int // indexes in the bodies' statements, or Absent
	Status   Status
	// Moved marks an added or removed statement that the other version has
	// unchanged in another place.
	Moved bool
	// The parts of a changed statement that differ, rising, in each body's text.
	OldMarks, NewMarks []model.Span
}

// Hunk is the rows from Start up to End of an [Alignment].
type Hunk struct{ Start, End int }

// Hunks returns the runs of changes, each with that many unchanged rows around it.
func (a *Alignment) Hunks(context int) []Hunk {
	var hunks []Hunk
	for i, row := range a.Rows {
		if row.Status == Same {
			continue
		}
		start, end := max(i-context, 0), min(i+1+context, len(a.Rows))
		if last := len(hunks) - 1; last >= 0 && start <= hunks[last].End {
			hunks[last].End = end
		} else {
			hunks = append(hunks, Hunk{start, end})
		}
	}
	return hunks
}

// Align reads both versions of the function and lines them up.
func (f *Function) Align() (*Alignment, error) {
	old, oldErr := f.Old.open(f.New)
	new, newErr := f.New.open(f.Old)
	if err := errors.Join(oldErr, newErr); err != nil {
		return nil, err
	}
	var c comparer
	c.load(f, old, new)
	a := &Alignment{Old: old, New: new, Rows: c.rows()}
	for i := range a.Rows {
		if row := &a.Rows[i]; row.Status == Changed {
			row.OldMarks, row.NewMarks = c.marks(row)
		}
	}
	return a, nil
}

// open parses one side. If the build lacks it, that is an empty body in the other's module.
func (s Side) open(other Side) (*analysis.Function, error) {
	if s.Function == nil {
		return other.unit.analysed.Analyse(nil, new(model.Body)), nil
	}
	return s.unit.analysed.Open(s.Function)
}
