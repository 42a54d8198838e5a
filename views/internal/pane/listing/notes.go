package listing

import (
	"context"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// notes sums up each loop at its label, spells out each call, and gives the parameters their types in the source.
func (l *Listing) notes(page *workspace.Page) pane.Marking {
	f, names := page.Function(), l.host.Names()
	if f == nil {
		return pane.Marking{}
	}
	return pane.Marking{Find: func(context.Context) (marks []pane.Mark) {
		analysis, types := page.Analysed(), map[string]string{}
		for i, name := range layout.SourceTypes(f) {
			types[f.Params[i].Name] = name
		}
		for i := range page.Body.Statements {
			var note paint.Line
			switch s := &page.Body.Statements[i]; {
			case s.Kind == model.LabelDef:
				if loop := analysis.Graph.LoopOf(i); loop >= 0 && analysis.Graph.Loops[loop].Head == i {
					note = code.Loop(analysis.Graph, loop)
				}
			case s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0:
				note = paint.Text(paint.Source, names.Call(flow.CallAt(analysis.Names, i)))
			case s.Kind == model.Parameter:
				note = note.Add(paint.Source, types[s.Name])
			}
			if note != nil {
				marks = append(marks, pane.Mark{Statement: i, Note: note})
			}
		}
		return marks
	}}
}
