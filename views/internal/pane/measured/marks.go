package measured

import (
	"context"
	"slices"
	"strings"

	"ptxview/model/ncu"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

func (m *Measured) marks(page *workspace.Page) pane.Marking {
	heat := m.host.Workspace().Measured.Of(page.Function())
	if heat == nil || len(heat.Ranked) == 0 {
		return pane.Marking{}
	}
	return pane.Marking{Find: func(context.Context) []pane.Mark {
		marks := slices.Concat(loopMarks(heat, page), lineMarks(heat, page))
		slices.SortStableFunc(marks, func(a, b pane.Mark) int { return a.Statement - b.Statement })
		return marks
	}}
}

// lineMarks put each line's share in the margin, and say why beside the warm and the wasteful.
func lineMarks(heat *workspace.Heat, page *workspace.Page) (marks []pane.Mark) {
	// A mark unfolds its line, so the coldest get none unless the launch has no hotter.
	const leastMarked = 0.0005
	least := min(leastMarked, heat.Share(&heat.Ranked[0].Counts)/10)
	for statement, line := range heat.In(page.Code) {
		share := heat.Share(&line.Counts)
		mark := pane.Mark{Statement: statement}
		if share > 0 && share >= least {
			mark.Margin = code.Heat(share)
		}
		if share >= code.Warm && len(line.Stalls) > 0 {
			mark.Note = paint.Text(code.HeatStyle(share)&^paint.Bold, why(heat, line))
		} else if waste := ncu.Waste(&line.Counts); waste != nil {
			mark.Note = paint.Text(paint.Warning, "measured "+strings.Join(waste, ", "))
		}
		if mark.Margin != nil || mark.Note != nil {
			marks = append(marks, mark)
		}
	}
	return marks
}

func loopMarks(heat *workspace.Heat, page *workspace.Page) (marks []pane.Mark) {
	for i, share := range heat.LoopShares(page.Code) {
		note := paint.Text(code.HeatStyle(share), ncu.Percent(share)+" of the "+heat.Whole())
		marks = append(marks, pane.Mark{Statement: page.Code.Graph().Loops[i].Head, Note: note, Folded: code.Heat(share)})
	}
	return marks
}
