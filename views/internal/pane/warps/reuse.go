package warps

import (
	"fmt"

	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// reuse is the profile's section on how much arithmetic the main loop gets out of what it loads.
func (f feature) reuse(page *workspace.Page) pane.Section {
	s := f.state().study.of(page.Function())
	if s == nil || s.report == nil || s.report.Kernel != s.function || s.report.Reuse == nil {
		return pane.Section{}
	}
	r := s.report.Reuse
	return pane.Section{Rank: pane.NotesRank + 1, Build: func(l *widget.List, _ int) {
		l.AddHeading("Reuse", fmt.Sprint("worked out for a thread, in a turn of the loop on line ", r.Line))
		addReuse(l, r, r.Global, "global", page.Place(r.Statement))
		addReuse(l, r, r.Shared, "shared", page.Place(r.Statement))
	}}
}

func addReuse(l *widget.List, r *warp.Reuse, bytes int64, space string, loop workspace.Place) {
	if bytes == 0 {
		return
	}
	line := paint.Text(paint.Accent, style.Pad(style.Count(r.PerKiB(bytes)), -8))
	line = line.Add(paint.Plain, " fma for each KiB from "+space+" memory")
	l.Add(widget.Entry{Place: &loop, Line: line.Add(paint.Faint, "  "+style.Count(r.Products)+" fma, "+style.Bytes(bytes))})
}
