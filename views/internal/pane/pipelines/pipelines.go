// Package pipelines shows how a kernel's warps hand work to each other: a report of
// the roles side by side, marks in the listing, and descriptors in the inspector.
package pipelines

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/warp/pipeline"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

type feature struct{ host pane.Lister }

// New returns the feature. It shows the pipelines that following the warps has put in the workspace.
func New(host pane.Lister) pane.Feature {
	f := feature{host}
	hasOne := func(m pane.Mode) bool { return m.InCode() && f.of(host.Cursor().Sheet.Function()) != nil }
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("P", "The pipeline", f.show).
				About("roles stages mbarriers descriptors warp specialisation TMA wgmma tcgen05").Hinted(2, "pipeline", hasOne),
		},
		Marks:      f.marks,
		MarksAfter: pane.Pipelines,
		Inspect:    f.inspect,
		Enter:      f.enter,
		EnterHint:  f.enterHint,
		Profile:    f.profile,
	}
}

// of returns the pipeline that a function has a part in, or nil.
func (f feature) of(function *model.Function) *pipeline.Pipeline {
	if report := f.host.Workspace().Pipelines[function]; report != nil {
		return report.Pipeline
	}
	return nil
}

var kindStyles = [...]paint.Style{
	pipeline.Setup: paint.Plain, pipeline.Wait: paint.Warning, pipeline.Signal: paint.Plain,
	pipeline.Copy: paint.Memory, pipeline.Tensor: paint.Tensor,
}

// marks say who runs each region, and name the barrier of each operation.
func (f feature) marks(page *workspace.Page) pane.Marking {
	function := page.Function()
	p := f.of(function)
	if p == nil {
		return pane.Marking{}
	}
	return pane.Marking{Find: func(context.Context) (marks []pane.Mark) {
		notes := map[int]paint.Line{}
		add := func(statement int, s paint.Style, text string) {
			if notes[statement] != nil {
				text = "  " + text
			}
			notes[statement] = notes[statement].Add(s, text)
		}
		head := slices.IndexFunc(page.Body.Statements, func(s model.Statement) bool { return s.Kind == model.Head })
		if head >= 0 && function.Kind != model.Func {
			add(head, paint.Accent, p.Headline())
		}
		for _, region := range p.Regions {
			switch {
			case region.Function != function || !region.Starts:
			case region.IsRole:
				add(startOf(page, region), paint.Accent|paint.Bold, region.Text)
			default:
				add(startOf(page, region), paint.Accent, region.Text)
			}
		}
		named := map[int]bool{}
		for _, op := range p.Operations {
			if op.Function == function && len(op.Rings) > 0 && !named[op.Statement] {
				named[op.Statement] = true
				add(op.Statement, paint.Source, op.Text())
			}
		}
		for statement, note := range notes {
			marks = append(marks, pane.Mark{Statement: statement, Note: note})
		}
		slices.SortFunc(marks, func(a, b pane.Mark) int { return a.Statement - b.Statement })
		return marks
	}}
}

// startOf returns the label by which branches come to a region, which has room for a note, or else its first instruction.
func startOf(page *workspace.Page, region pipeline.Region) int {
	graph := page.Analysed().Graph
	block := graph.BlockOf(region.Statement)
	isBranchedTo := false
	for _, before := range graph.Predecessors(block) {
		isBranchedTo = isBranchedTo || int(before) != block-1
	}
	for i := graph.Blocks[block].Start; isBranchedTo && i < region.Statement; i++ {
		if page.Body.Statements[i].Kind == model.LabelDef {
			return i
		}
	}
	return region.Statement
}

// placeOf returns where a statement of a page's module is.
func placeOf(page *workspace.Page, at pipeline.Place) workspace.Place {
	if at.Function == page.Function() {
		return page.Place(at.Statement)
	}
	return workspace.Place{Slot: page.Slot, Line: at.Line}
}
