// Package problems shows what the checker and the assembler find: as a count in the
// header, as marks in the listing, and as a list.
package problems

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/check"
	"ptxview/parser/compile"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

type problems struct{ host pane.Lister }

// checked is what the checker has found in one load.
type checked struct {
	modules            sync.Map // *model.Module to []model.Diagnostic
	unasked, surveying task.Slot
	list               *widget.List // the last that was shown
}

// checkedUnasked is how many instructions are checked and surveyed without the user asking,
// which takes a fraction of a second.
const checkedUnasked = 1 << 20

// New returns the feature.
func New(host pane.Lister) pane.Feature {
	p := problems{host}
	return pane.Feature{
		Actions:       []pane.Action{pane.Finding.On("!", "List errors and warnings", p.show).About("check problems diagnostics gaps")},
		Follow:        p.follow,
		Status:        p.status,
		Marks:         p.marks,
		MarksAfter:    pane.Figures,
		SelectResults: p.selectResults,
	}
}

func (p problems) follow(change pane.Change) {
	w := p.host.Workspace()
	if !change.Has(pane.Modules) || w.Loading || w.Instructions > checkedUnasked {
		return
	}
	p.survey()
	c, snapshot := workspace.Local[checked](w), w.Snapshot
	w.Tasks.Start(&c.unasked, func(ctx context.Context) (func(), error) { return func() {}, c.check(ctx, snapshot) })
}

// check takes the modules that are whole, once each. What the others lack would read as errors.
func (c *checked) check(ctx context.Context, snapshot workspace.Snapshot) error {
	for slot, m := range snapshot.Modules {
		if _, done := c.modules.Load(m); done || m.Partial {
			continue
		}
		shown := slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !snapshot.Shows(f) })
		found, err := check.New(snapshot.Analysed(slot, m)).All(ctx, shown)
		if err != nil {
			return err
		}
		c.modules.Store(m, found)
	}
	return nil
}

// diagnostics returns the best that is known of a module.
func diagnostics(w *workspace.Workspace, slot int) []model.Diagnostic {
	known := w.Modules[slot].Diagnostics
	if found, ok := workspace.Local[checked](w).modules.Load(w.Modules[slot]); ok {
		known = found.([]model.Diagnostic)
	}
	return merge(known, w.Overlays.Diagnostics(slot))
}

// merge puts the checker's message first on a line that both fault: it says more.
func merge(ours, reported []model.Diagnostic) []model.Diagnostic {
	if len(reported) == 0 {
		return ours
	}
	both := slices.Concat(ours, reported)
	slices.SortStableFunc(both, func(a, b model.Diagnostic) int { return a.Line - b.Line })
	return both
}

func counts(w *workspace.Workspace) (errors, warnings int) {
	for slot := range w.Modules {
		for _, d := range diagnostics(w, slot) {
			if d.Severity == model.Error {
				errors++
			} else {
				warnings++
			}
		}
	}
	return errors + len(w.Problems()), warnings
}

func (p problems) status() paint.Line {
	w := p.host.Workspace()
	switch errors, warnings := counts(w); {
	case errors > 0:
		return paint.Text(paint.Error|paint.Bold, "✗ "+style.Plural(errors, "error")+" (!) ")
	case warnings > 0:
		return paint.Text(paint.Warning, "▲ "+style.Plural(warnings, "warning")+" (!) ")
	case len(w.Gaps) > 0:
		return paint.Dim(style.Plural(len(w.Gaps), "gap") + " (!) ")
	}
	return nil
}

func (p problems) show() {
	w, list := p.host.Workspace(), pane.NewList(p.host, "Problems")
	if w.Instructions > checkedUnasked {
		p.host.Say("Checking… (esc stops)")
	}
	c := workspace.Local[checked](w)
	job := func(ctx context.Context, snapshot workspace.Snapshot) (func(), bool, error) {
		build := func(l *widget.List, width int) { fill(l, w, snapshot.Loading, width) }
		return func() {
			list.SetBuilder(build)
			if !snapshot.Loading {
				p.survey()
			}
		}, !snapshot.Loading, c.check(ctx, snapshot)
	}
	c.list, list.Wraps = list, true
	list.Grow = w.AnswerAndGrow(job, func() {
		p.host.Notify(nil)
		p.host.ShowResults(list)
	})
}

func fill(l *widget.List, w *workspace.Workspace, unfinished bool, width int) {
	faults, warnings := counts(w)
	l.Corner = paint.Dim(style.Plural(faults, "error") + ", " + style.Plural(warnings, "warning"))
	l.Empty = "Nothing here that ptxas would reject. A runs the real one."
	if unfinished {
		l.Corner = l.Corner.Add(paint.Faint, workspace.SoFar)
		l.Empty = "Nothing so far. A module is checked once all of it has come."
	}
	for _, failure := range w.Problems() {
		l.AddProse(paint.Error, "✗ "+failure.Error(), 1, width)
		if refusal, ok := errors.AsType[*compile.Error](failure); ok {
			for _, line := range refusal.Log {
				l.Add(widget.Entry{Draw: func(int) paint.Line { return paint.Text(paint.Plain, "   "+line) }})
			}
		}
	}
	for slot := range w.Modules {
		for _, d := range diagnostics(w, slot) {
			l.Add(widget.Entry{Place: &workspace.Place{Slot: slot, Line: d.Line}, Draw: func(int) paint.Line {
				sign := signOf(d)
				line := paint.Text(sign.Style, " "+sign.Text+" ")
				if tag := code.ModuleTag(w.Modules, slot); tag != nil {
					line = line.Join(tag).Add(paint.Faint, ":")
				}
				return line.Add(paint.Faint, fmt.Sprint(d.Line, " ")).Add(paint.Plain, d.Message)
			}})
		}
	}
	addGaps(l, w, width)
}

func signOf(d model.Diagnostic) paint.Span {
	if d.Severity == model.Warning {
		return paint.Span{Text: "▲", Style: paint.Warning}
	}
	return paint.Span{Text: "✗", Style: paint.Error}
}
