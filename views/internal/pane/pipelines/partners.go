package pipelines

import (
	"fmt"
	"slices"

	"ptxview/model/warp/pipeline"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// linkedAt returns the operations under a cursor that wait or are waited for. On a part of a statement, enter is for that part.
func (f feature) linkedAt(c pane.Cursor) []*pipeline.Operation {
	function := c.Sheet.Function()
	p := f.of(function)
	if p == nil || c.Part != nil {
		return nil
	}
	return slices.DeleteFunc(p.At(function, c.Index), func(op *pipeline.Operation) bool {
		return op.Function != function || !op.IsLinked()
	})
}

func (f feature) enterHint(c pane.Cursor) string {
	switch operations := f.linkedAt(c); {
	case len(operations) == 0:
		return ""
	case operations[0].Kind == pipeline.Wait:
		return "what releases it"
	}
	return "what waits for it"
}

func (f feature) enter(c pane.Cursor) bool {
	operations := f.linkedAt(c)
	if len(operations) == 0 {
		return false
	}
	title := fmt.Sprint("What waits for line ", operations[0].Line)
	if operations[0].Kind == pipeline.Wait {
		title = fmt.Sprint("What releases line ", operations[0].Line)
	}
	f.list(c.Page, title+": "+operations[0].Text(), pipeline.PartnersOf(operations))
	return true
}

// list shows operations under the listing, each with who runs it.
func (f feature) list(page *workspace.Page, title string, operations []*pipeline.Operation) {
	l := pane.NewList(f.host, title)
	l.Empty = "Nothing was found in the code that block 0 runs."
	widest, last := 0, 0
	for _, op := range operations {
		widest, last = max(widest, style.Width(op.Text())), max(last, op.Line)
	}
	for _, op := range operations {
		line := paint.Dim(" " + style.Pad(fmt.Sprint(op.Line), -len(fmt.Sprint(last))) + " ")
		line = line.Add(kindStyles[op.Kind], style.Pad(op.Text(), widest)).Add(paint.Plain, "  "+op.Who())
		if at := page.Locations.At(op.Statement); op.Function == page.Function() && at != nil {
			line = line.Add(paint.Faint, "  "+at.Own().String())
		}
		l.Add(widget.Entry{Line: line, Place: new(placeOf(page, op.Place))})
	}
	f.host.ShowResults(l)
}
