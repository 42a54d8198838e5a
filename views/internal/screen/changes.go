package screen

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

const changesTitle = "Changes"

// comparing reports whether the screen shows what changed, in short or in full.
func (e *Explorer) comparing() bool {
	report, ok := e.main.(*list)
	return inComparison(e) || ok && report.title == changesTitle
}

// showChanges compares this build with the last, or the second input with the first, and opens the first changed function.
func (e *Explorer) showChanges() {
	switch {
	case e.previous == nil && len(e.inputs()) != 2:
		e.say("There is no earlier build: open two inputs, or use --watch.")
		return
	case inComparison(e):
		e.showReport(e.changeList(e.main.(*comparison).report))
		return
	}
	e.say("Comparing… (esc stops)")
	e.await(func(last bool) bool {
		if last {
			e.compare()
		}
		return last
	})
}

// inputs returns the files that have modules.
func (e *Explorer) inputs() (names []string) {
	for _, m := range e.snapshot.Modules {
		names = append(names, m.Input)
	}
	return slices.Compact(names)
}

func (e *Explorer) compare() {
	previous, w, now := e.previous, e.workspace, e.snapshot
	e.background(answerTask, func(ctx context.Context) (func(), error) {
		before := now
		if previous != nil {
			before = previous.Wait(ctx)
		} else {
			second := slices.IndexFunc(now.Modules, func(m *model.Module) bool { return m.Input != now.Modules[0].Input })
			before.Modules, now.Modules = now.Modules[:second], now.Modules[second:]
		}
		if len(before.Modules) == 0 {
			return func() { e.snapshot.Failures = slices.Concat(before.Failures, now.Failures); e.quit() }, nil
		}
		report, err := diff.Compare(ctx, before.Modules, now.Modules, w.Keep)
		return func() {
			e.notice = nil
			e.showReport(e.changeList(report))
			if changed := differing(report); len(changed) > 0 && changed[0].Status == diff.Changed {
				e.openComparison(report, changed[0], 1, true)
			}
		}, err
	})
}

// differing returns the functions that are not the same, the changed ones first.
func differing(report *diff.Report) []*diff.Function {
	functions := slices.DeleteFunc(slices.Clone(report.Functions), func(f *diff.Function) bool { return f.Status == diff.Same })
	slices.SortStableFunc(functions, func(a, b *diff.Function) int { return int(a.Status) - int(b.Status) })
	return functions
}

func (e *Explorer) changeList(report *diff.Report) *list {
	changes, changed := e.newList(changesTitle), differing(report)
	changes.corner = faint(fmt.Sprintf("%s differ, %s the same", style.Count(len(changed)), style.Count(len(report.Functions)-len(changed))))
	changes.empty = "Nothing changed, apart from any numbering, comments and line information."
	changes.subject = &nowhere
	changes.build = func(int) {
		for _, f := range changed {
			name := paint.Text(statusStyle(f.Status), fmt.Sprintf(" %-8s", f.Status)).Add(paint.Plain, e.functionName(f.Latest().Function))
			r := entry{line: name, right: changeCounts(f).Add(paint.Plain, " "), open: func() { e.openComparison(report, f, 1, true) }}
			if f.New.Function != nil {
				r.place = new(workspace.PlaceOf(slices.Index(e.snapshot.Modules, f.New.Module), f.New.Function.Extent))
			}
			changes.add(r)
			if f.Status == diff.Changed {
				changes.add(entry{draw: func(int) paint.Line { return paint.Text(paint.Plain, paint.Spaces(9)).Join(e.figureLine(f)) }})
			}
		}
		if len(report.Declarations) > 0 {
			changes.addHeading("Outside functions", "")
		}
		for _, d := range report.Declarations {
			if d.Old.Module != nil {
				changes.addLines(paint.Text(paint.Removed, " - "+d.Old.Text))
			}
			if d.New.Module != nil {
				changes.add(entry{line: paint.Text(paint.Added, " + "+d.New.Text), place: &workspace.Place{Slot: max(e.snapshot.SlotOf(d.New.Module), 0), Line: d.New.Line}})
			}
		}
	}
	return changes
}

func statusStyle(status diff.Status) paint.Style {
	return [...]paint.Style{diff.Same: paint.Faint, diff.Changed: paint.Warning, diff.Added: paint.Added, diff.Removed: paint.Removed}[status]
}

func changeCounts(f *diff.Function) paint.Line {
	return paint.Text(paint.Added, "+"+style.Count(f.Added)).Add(paint.Removed, " −"+style.Count(f.Removed))
}

// figureLine lists the figures that differ: "instr 40 → 31 · f64 9 → 0".
func (e *Explorer) figureLine(f *diff.Function) (line paint.Line) {
	add := func(name string, before, after int64) {
		if before == after {
			return
		}
		if line != nil {
			line = line.Add(paint.Faint, dot)
		}
		line = line.Add(paint.Faint, name+": ").Add(paint.Plain, style.Count(before)+" → "+style.Count(after))
	}
	before, hasBefore := e.assembler.kernels[f.Old.Function]
	if after, hasAfter := e.assembler.kernels[f.New.Function]; hasBefore && hasAfter {
		line = faint("registers: ").Add(paint.Plain, fmt.Sprint(before.Registers, " → ", after.Registers))
		add("spilled bytes", before.SpillStoreBytes, after.SpillStoreBytes)
	}
	for _, figure := range f.Figures() {
		add(columnName(figure.Column), figure.Old, figure.New)
	}
	if line == nil {
		return faint("the figures are the same")
	}
	return line
}
