package table

import (
	"slices"

	"ptxview/model/figure"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/style"
)

const noRange = -1

func (t *Table) toggleRange() {
	if t.anchor != noRange {
		t.anchor = noRange
		return
	}
	t.anchor = t.Row
	t.host.Say("Move to extend the range. e exports it, y copies it, esc drops it.")
}

// span returns the first and the last line of the range, or else the cursor's.
func (t *Table) span() (first, last int) {
	if t.anchor == noRange {
		return t.Row, t.Row
	}
	return min(t.anchor, t.Row), max(t.anchor, t.Row)
}

// Selection is the figures of the range or the family, or else the cursor's function. All the rows follow.
func (t *Table) Selection() *pane.Selection {
	if t.current() == nil {
		return nil
	}
	w := t.host.Workspace()
	first, last := t.span()
	chosen := slices.Concat(t.lines[first : last+1]...)

	all := t.selectRows(slices.Concat(t.lines...), "all ")
	all.Leads = t.filter != "" && t.anchor == noRange
	all.Unfinished = w.Loading && all.Leads
	functions := pane.SelectFunctions(w, chosen)
	s, other := functions, t.selectRows(chosen, "")
	if len(chosen) > 1 || t.anchor != noRange {
		s, other = other, functions
		s.Leads = t.anchor != noRange
	}
	s.Others = []*pane.Selection{other, all}
	s.Taken = func() { t.anchor = noRange }
	return s
}

func (t *Table) selectRows(rows []*figure.Row, prefix string) *pane.Selection {
	s := pane.SelectRows(t.host.Workspace(), rows, t.columns)
	s.What, s.Name = prefix+style.Plural(len(rows), "row")+" of the table", "table"
	if t.family.name != "" {
		s.Name = code.Bare(rows[0].Function) + "-table"
	}
	return s
}
