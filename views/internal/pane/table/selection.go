package table

import (
	"slices"

	"ptxview/model/figure"
	"ptxview/views/internal/code"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/style"
)

func (t *Table) toggleRange() {
	t.marked.Toggle(t.Row)
	if t.marked.IsMarked() {
		t.host.Say(widget.RangeHelp)
	}
}

// Selection is the figures of the range or the family, or else the cursor's function. All the rows follow.
func (t *Table) Selection() *pane.Selection {
	if t.current() == nil {
		return nil
	}
	w := t.host.Workspace()
	first, last := t.marked.To(t.Row)
	chosen := slices.Concat(t.lines[first : last+1]...)

	all := t.selectRows(slices.Concat(t.lines...), "all ")
	all.Leads = t.filter != "" && !t.marked.IsMarked()
	all.Unfinished = w.Loading && all.Leads
	functions := pane.SelectFunctions(w, chosen)
	s, other := functions, t.selectRows(chosen, "")
	if len(chosen) > 1 || t.marked.IsMarked() {
		s, other = other, functions
		s.Leads = t.marked.IsMarked()
	}
	s.Others = []*pane.Selection{other, all}
	s.Taken = t.marked.Drop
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
