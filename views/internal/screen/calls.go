package screen

import (
	"context"
	"fmt"

	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

func (e *Explorer) listCalls() {
	e.withPage(e.here(), func(ctx context.Context, page *workspace.Page, analysis *workspace.Analysis) (func(), error) {
		f := page.Function()
		if f == nil {
			return nil, errNoFunction
		}
		graph, err := page.Code.Module.Calls(ctx)
		return func() { e.showResults(e.callList(page, analysis.Names, graph)) }, err
	})
}

func (e *Explorer) callList(page *workspace.Page, names *scope.Names, graph *flow.CallGraph) *list {
	f := page.Function()
	results := e.newList("Calls of " + e.functionName(f))
	at := func(line int) *workspace.Place { return &workspace.Place{Slot: page.Slot, Line: line} }
	results.addLines(title(" Callees").Add(paint.Faint, "  "+style.Plural(len(graph.From(f)), "call")))
	for _, site := range graph.From(f) {
		if site.Line == e.listing.place().Line {
			results.cursor = len(results.entries)
		}
		call := flow.CallAt(names, page.StatementAt(*at(site.Line)))
		results.add(entry{line: faint(fmt.Sprint("  ", site.Line, " ")).Add(paint.Plain, e.callText(call)), place: at(site.Line)})
		for _, callee := range site.Callees {
			if site.Indirect {
				results.add(entry{line: faint("      may run ").Add(paint.Symbol, e.functionName(callee)), place: new(workspace.PlaceOf(page.Slot, callee.Extent))})
			}
		}
	}
	results.addLines(title(" Callers").Add(paint.Faint, "  "+style.Plural(len(graph.To(f)), "call")))
	for _, site := range graph.To(f) {
		line := faint(fmt.Sprint("  ", site.Line, " ")).Add(paint.Symbol, e.functionName(site.Caller))
		if site.Indirect {
			line = line.Add(paint.Faint, "  through "+site.Name)
		}
		results.add(entry{line: line, place: at(site.Line)})
	}
	return results
}
