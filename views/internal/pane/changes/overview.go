package changes

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// overview lists all that differs.
type overview struct {
	*widget.List
	result *result
}

func (r *result) overview() *overview {
	o := &overview{pane.NewList(r.host, "Changes"), r}
	o.Empty = "Nothing changed, apart from any numbering, comments and line information."
	o.SetBuilder(r.list)
	return o
}

func (o *overview) Reopen() { o.result.Show() }

// Place is nowhere on what the new build does not have.
func (o *overview) Place() (workspace.Place, bool) {
	at, _ := o.List.Place()
	return at, true
}

func (r *result) list(l *widget.List, width int) {
	w, same := r.host.Workspace(), len(r.report.Functions)-len(r.differing)
	l.Corner = paint.Dim(fmt.Sprintf("%s differ, %s the same", style.Count(len(r.differing)), style.Count(same)))
	if len(r.uncompared) > 0 {
		l.Corner = l.Corner.Add(paint.Warning, ", "+style.Plural(len(r.uncompared), "part")+" not compared")
	}
	for _, f := range r.differing {
		status := paint.Text(statusStyle(f.Status), fmt.Sprintf(" %-8s", f.Status))
		entry := widget.Entry{
			Line:  status.Add(paint.Plain, r.host.Names().Function(f.Latest().Function)),
			Right: changeCounts(f).Add(paint.Plain, " "),
			Open:  func() { r.open(f, 1, r.host.ShowReport) },
		}
		if f.New.Function != nil {
			entry.Place = new(workspace.PlaceOf(slices.Index(w.Modules, f.New.Module), f.New.Function.Extent))
		}
		l.Add(entry)
		if files := filesOf(f); files != "" {
			l.AddLines(paint.Dim(files).Indent(9))
		}
		if f.Status == diff.Changed {
			l.Add(widget.Entry{Draw: func(int) paint.Line { return r.figureLine(f).Indent(9) }})
		}
	}
	if len(r.report.Declarations) > 0 {
		l.AddHeading("Outside functions", "")
	}
	for _, d := range r.report.Declarations {
		if d.Old.Module != nil {
			l.AddLines(paint.Text(paint.Removed, " - "+d.Old.Text))
		}
		if d.New.Module != nil {
			at := workspace.Place{Slot: slices.Index(w.Modules, d.New.Module), Line: d.New.Line}
			l.Add(widget.Entry{Line: paint.Text(paint.Added, " + "+d.New.Text), Place: &at})
		}
	}
	if len(r.uncompared) > 0 {
		l.AddHeading("Not compared", "a change may hide here")
	}
	for _, part := range r.uncompared {
		l.AddProse(paint.Plain, part.Error(), 1, width)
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
