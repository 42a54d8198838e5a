package problems

import (
	"context"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// survey looks for what the reading passed over, and then brings the screen up to it.
func (p problems) survey() {
	w := p.host.Workspace()
	slot, store := &workspace.Local[checked](w).surveying, w.Store
	if w.Surveyed || slot.Busy() {
		return
	}
	w.Tasks.Start(slot, func(ctx context.Context) (func(), error) {
		snapshot := store.Survey(ctx)
		return func() {
			w.Snapshot = snapshot
			p.host.Announce(pane.Figures)
		}, nil
	})
}

// addGaps lists them without alarm: a library's machine code is no fault of its user.
func addGaps(l *widget.List, w *workspace.Workspace, width int) {
	if workspace.Local[checked](w).surveying.Busy() {
		l.Corner = l.Corner.Add(paint.Faint, paint.Dot+"looking for gaps…")
	}
	if len(w.Gaps) == 0 {
		return
	}
	l.Corner = l.Corner.Add(paint.Faint, ", "+style.Plural(len(w.Gaps), "gap"))
	l.AddHeading("Passed over", "no list or count here covers these")
	for _, gap := range w.Gaps {
		l.AddProse(paint.Plain, gap.Error(), 1, width)
	}
}
