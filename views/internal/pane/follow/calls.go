package follow

import (
	"context"
	"fmt"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

func (f follower) listCalls() {
	from := f.host.Cursor().Place
	pane.AnswerBelow(f.host, f.host.Here(), func(ctx context.Context, page *workspace.Page) (widget.Builder, error) {
		if page.Function() == nil {
			return nil, pane.ErrNoFunction
		}
		graph, err := page.Code.Module.Calls(ctx)
		return func(l *widget.List, _ int) { addCalls(l, f.host.Names(), page, graph, from.Line) }, err
	})
}

// mostRepeated is the longest list of callees that stands again under each call that shares it.
const mostRepeated = 8

// addCalls starts the cursor on the call at a line.
func addCalls(l *widget.List, names code.Names, page *workspace.Page, graph *flow.CallGraph, line int) {
	f := page.Function()
	heading := func(title string, calls int) {
		l.AddLines(paint.Title(" "+title).Add(paint.Faint, "  "+style.Plural(calls, "call")))
	}
	l.Title = "Calls of " + names.Function(f)
	from, to := graph.From(f), graph.To(f)
	listedAt := map[**model.Function]int{} // the line under which each list of callees stands
	heading("Callees", len(from))
	for _, site := range from {
		if site.Line == line {
			l.Start = len(l.Entries)
		}
		at := workspace.Place{Slot: page.Slot, Line: site.Line}
		call := names.Call(flow.CallAt(page.Analysed().Names, page.StatementAt(at)))
		l.Add(widget.Entry{Line: paint.Dim(fmt.Sprint("  ", site.Line, " ")).Add(paint.Plain, call), Place: &at})
		if !site.Indirect || len(site.Callees) == 0 {
			continue
		}
		if earlier := listedAt[&site.Callees[0]]; earlier != 0 && len(site.Callees) > mostRepeated {
			l.AddLines(paint.Dim(fmt.Sprint("      may run the same as line ", earlier)))
			continue
		}
		listedAt[&site.Callees[0]] = site.Line
		for _, callee := range site.Callees {
			text := paint.Dim("      may run ").Add(paint.Symbol, names.Function(callee))
			l.Add(widget.Entry{Line: text, Place: new(workspace.PlaceOf(page.Slot, callee.Extent))})
		}
	}
	heading("Callers", len(to))
	for _, site := range to {
		text := paint.Dim(fmt.Sprint("  ", site.Line, " ")).Add(paint.Symbol, names.Function(site.Caller))
		if site.Indirect {
			text = text.Add(paint.Faint, "  through "+site.Name)
		}
		l.Add(widget.Entry{Line: text, Place: &workspace.Place{Slot: page.Slot, Line: site.Line}})
	}
}
