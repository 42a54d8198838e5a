package changes

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// overview lists all that differs: the changes by kind, and the functions with their deltas.
type overview struct {
	*widget.List
	result   *result
	columns  figure.Table // in which any function changed
	allKinds bool

	heading int // the entry above the functions, which stay in the result's order below it
}

func (r *result) overview() *overview {
	o := &overview{List: pane.NewList(r.host, "Changes"), result: r, columns: diff.Columns(r.differing)}
	o.Empty = "Nothing changed, apart from any numbering, comments and line information."
	o.SetBuilder(o.build)
	return o
}

func (o *overview) Reopen() { o.result.reopen() }

// Place is nowhere on what the new build does not have.
func (o *overview) Place() (workspace.Place, bool) {
	at, _ := o.List.Place()
	return at, true
}

// Sideways sorts by the next column, or the one before.
func (o *overview) Sideways(step int) {
	r := o.result
	switch i := slices.Index(o.columns, r.sortBy) + step; {
	case i < 0:
		r.sortBy = nil
	case i < len(o.columns):
		r.sortBy = o.columns[i]
	}
	r.sort()
	o.Entries, o.Row = nil, o.heading+1 // so that the cursor does not follow its function down
	o.Invalidate()
}

// detailRows spell out the cursor's function.
const detailRows = 3

// Panel keeps the functions' heading in view, and has the cursor's in full at the bottom.
func (o *overview) Panel(width, height int, focused bool) paint.Panel {
	r := o.result
	if len(r.differing) == 0 || height < 3*detailRows {
		return o.List.Panel(width, height, focused)
	}
	panel := o.List.Panel(width, height-detailRows, focused)
	if o.heading < o.Top && o.Top < o.Row && o.Top-o.heading <= len(r.differing) {
		panel.Rows[0] = paint.Row{Line: o.Entries[o.heading].Draw(width)}
	}
	panel.Total += detailRows
	panel.Rows = append(panel.Rows, make([]paint.Row, height-detailRows-len(panel.Rows)+1)...)
	if i := o.Row - o.heading - 1; 0 <= i && i < len(r.differing) {
		f := r.differing[i]
		name := paint.Text(paint.Symbol, " "+r.nameOf(f))
		if files := filesOf(f); files != "" {
			name = paint.Dim(" " + files)
		}
		panel.Rows = append(panel.Rows, paint.Row{Line: name}, paint.Row{Line: r.figureLine(f).Indent(1)})
	}
	return panel
}

func (o *overview) build(l *widget.List, width int) {
	r := o.result
	same := len(r.report.Functions) - len(r.differing)
	l.Corner = paint.Dim(fmt.Sprintf("%s differ, %s the same", style.Count(len(r.differing)), style.Count(same)))
	if len(r.uncompared) > 0 {
		l.Corner = l.Corner.Add(paint.Warning, ", "+style.Plural(len(r.uncompared), "part")+" not compared")
	}
	for _, caveat := range r.report.Caveats() {
		l.AddProse(paint.Warning, caveat, 1, width)
	}
	o.addKinds()
	o.addFunctions(width)
	o.addDeclarations()
	if len(r.uncompared) > 0 {
		l.AddHeading("Not compared", "a change may hide here")
	}
	for _, part := range r.uncompared {
		l.AddProse(paint.Plain, part.Error(), 1, width)
	}
}

func (o *overview) addKinds() {
	const few = 5
	kinds := o.result.kinds
	if len(kinds) > 0 {
		o.AddHeading("By kind", "I ignores a modifier")
	}
	for i, kind := range kinds {
		if i == few && len(kinds) > few+1 && !o.allKinds {
			more := paint.Dim("  and " + style.Count(len(kinds)-few) + " rarer kinds")
			o.Add(widget.Entry{Line: more, Open: func() {
				o.allKinds = true
				o.Invalidate()
			}})
			break
		}
		count := style.Pad(style.Count(kind.Count), -len(style.Count(kinds[0].Count)))
		entry := widget.Entry{Line: paint.Text(paint.Accent, "  "+count).Add(paint.Plain, " "+kind.String())}
		if modifier := kind.Modifier(); modifier != "" {
			entry.Open = func() { o.result.askToIgnore(modifier) }
		}
		o.Add(entry)
	}
}

func (o *overview) addFunctions(width int) {
	r, w := o.result, o.result.host.Workspace()
	if len(r.differing) == 0 {
		return
	}
	if len(o.Entries) > 0 {
		o.AddLines(nil)
	}
	o.Footnote = paint.Dim("h l sort by another column · enter opens")
	grid := newDeltaGrid(r, o.columns, width)
	o.heading, o.Start = len(o.Entries), len(o.Entries)+1
	o.Add(widget.Entry{Draw: func(int) paint.Line { return grid.heading() }})
	for _, f := range r.differing {
		entry := widget.Entry{
			Draw: func(int) paint.Line { return grid.row(f) },
			Open: func() { r.open(f, 1, r.host.ShowReport) },
		}
		if f.New.Function != nil {
			entry.Place = new(workspace.PlaceOf(slices.Index(w.Modules, f.New.Module), f.New.Function.Extent))
		}
		o.Add(entry)
	}
}

func (o *overview) addDeclarations() {
	declarations, modules := o.result.report.Declarations, o.result.host.Workspace().Modules
	if len(declarations) > 0 {
		o.AddHeading("Outside functions", "")
	}
	for _, d := range declarations {
		if d.Old.Module != nil {
			o.AddLines(paint.Text(paint.Removed, " - "+d.Old.Text))
		}
		if d.New.Module != nil {
			at := workspace.Place{Slot: slices.Index(modules, d.New.Module), Line: d.New.Line}
			o.Add(widget.Entry{Line: paint.Text(paint.Added, " + "+d.New.Text), Place: &at})
		}
	}
}

// filesOf names the files that were paired, where they were found in a folder.
func filesOf(f *diff.Function) string {
	var names []string
	for _, m := range []*model.Module{f.Old.Module, f.New.Module} {
		if m != nil && m.Folder != "" {
			names = append(names, m.Name())
		}
	}
	return strings.Join(slices.Compact(names), " → ")
}
