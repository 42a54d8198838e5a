package listing

import (
	"context"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// notes sums up each loop at its label, and spells out each call.
func (l *Listing) notes(page *workspace.Page) pane.Marking {
	f, names := page.Function(), l.host.Names()
	if f == nil {
		return pane.Marking{}
	}
	return pane.Marking{Find: func(context.Context) (marks []pane.Mark) {
		analysis := page.Analysed()
		for i := range page.Body.Statements {
			var note paint.Line
			switch s := &page.Body.Statements[i]; {
			case s.Kind == model.LabelDef:
				if loop := analysis.Graph.LoopOf(i); loop >= 0 && analysis.Graph.Loops[loop].Head == i {
					note = code.Loop(analysis.Graph, loop)
				}
			case s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0:
				note = paint.Text(paint.Source, names.Call(flow.CallAt(analysis.Names, i)))
			}
			if note != nil {
				marks = append(marks, pane.Mark{Statement: i, Note: note})
			}
		}
		return marks
	}}
}
