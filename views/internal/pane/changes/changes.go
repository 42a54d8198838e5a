// Package changes shows what differs from an earlier build: the list of functions,
// and the two versions of one side by side.
package changes

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/ptxas"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Host is what the package needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Footer
	pane.Navigator
	pane.Stage
	Quit()
}

// Assembler gets the registers of the earlier version of a kernel.
type Assembler interface {
	AssembleEarlier(*model.Module, *model.Function)
}

// Changes compares builds.
type Changes struct {
	host      Host
	assembler Assembler
	noCallees bool
}

// New returns it. noCallees is as in [diff.Options].
func New(host Host, assembler Assembler, noCallees bool) *Changes {
	return &Changes{host, assembler, noCallees}
}

// Feature returns its key.
func (c *Changes) Feature() pane.Feature {
	show := pane.Showing.On("D", "Diff against the last build", c.Show).About("compare changes")
	return pane.Feature{Actions: []pane.Action{
		show.Hinted(3, "diff", func(m pane.Mode) bool { return m.InCode() && c.canCompare() }),
	}}
}

func (c *Changes) canCompare() bool {
	w := c.host.Workspace()
	return w.Earlier != nil || len(w.Inputs()) == 2
}

// Show compares this build with the last, or the second input with the first, and
// opens the first changed function. From there it goes to the list of all.
func (c *Changes) Show() {
	if shown, ok := c.host.Mode().Report.(*comparison); ok {
		c.host.ShowReport(shown.result.overview())
		return
	}
	c.host.Say("Comparing… (esc stops)")
	c.host.Await(func(last bool) bool {
		switch {
		case !last:
		case c.canCompare():
			c.compare()
		default:
			c.host.Say("There is no earlier build: open two inputs, or use --watch.")
		}
		return last
	})
}

// mostFollowed is the size of the largest change whose warps are followed, which takes about half a second.
const mostFollowed = 200_000

func (c *Changes) compare() {
	w := c.host.Workspace()
	earlier, store, launch := w.Earlier, w.Store, w.WorkedOut.Launch
	options := diff.Options{NoCallees: c.noCallees}
	if w.Selection.PicksFunctions() {
		options.Keep = w.Selection.Has
	}
	w.Tasks.Answer(func(ctx context.Context) (func(), error) {
		before, now := builds(ctx, earlier, store)
		if len(before.Modules) == 0 {
			return func() {
				w.Failures = slices.Concat(before.Errors(), now.Failures)
				c.host.Quit()
			}, nil
		}
		report, err := diff.Compare(ctx, before.Modules, now.Modules, options)
		if err == nil && report.ChangedInstructions() <= mostFollowed {
			err = report.WorkOut(ctx, launch)
		}
		return func() {
			r := &result{c, report, differing(report), uncompared(before, now)}
			c.host.Notify(nil)
			c.host.ShowReport(r.overview())
			if len(r.differing) > 0 && r.differing[0].Status == diff.Changed {
				r.open(r.differing[0], 1, c.host.ShowReport)
			}
		}, err
	})
}

// builds returns the two to compare. With no earlier one, they are the two inputs of the store.
func builds(ctx context.Context, earlier, store *workspace.Store) (before, now workspace.Snapshot) {
	now = store.Survey(ctx)
	if earlier != nil {
		return earlier.Survey(ctx), now
	}
	first := now.Modules[0].Input
	second := slices.IndexFunc(now.Modules, func(m *model.Module) bool { return m.Input != first })
	before.Modules, now.Modules = now.Modules[:second], now.Modules[second:]
	gaps := now.Gaps
	now.Gaps = nil
	for _, gap := range gaps {
		if gap.Input == first {
			before.Gaps = append(before.Gaps, gap)
		} else {
			now.Gaps = append(now.Gaps, gap)
		}
	}
	return before, now
}

// uncompared returns the failures, gaps and syntax errors that may hide a change, or pass for one.
func uncompared(before, now workspace.Snapshot) []error {
	errs := slices.Concat(before.Failures, now.Failures)
	for _, gap := range diff.Uncompared(before.Gaps, now.Gaps) {
		errs = append(errs, gap)
	}
	for _, m := range slices.Concat(before.Modules, now.Modules) {
		for _, d := range m.Damage(now.Selection.Functions(m)) {
			if d.Severity == model.Error {
				errs = append(errs, m.GapAt(d.Line, d.Column, d.Message))
			}
		}
	}
	return errs
}

// result is one comparison of two builds.
type result struct {
	*Changes
	report     *diff.Report
	differing  []*diff.Function
	uncompared []error // what it does not cover
}

// differing returns the functions that are not the same, the changed ones first.
func differing(report *diff.Report) []*diff.Function {
	functions := slices.DeleteFunc(slices.Clone(report.Functions), func(f *diff.Function) bool { return f.Status == diff.Same })
	slices.SortStableFunc(functions, func(a, b *diff.Function) int { return int(a.Status) - int(b.Status) })
	return functions
}

func statusStyle(status diff.Status) paint.Style {
	return [...]paint.Style{
		diff.Same: paint.Faint, diff.Changed: paint.Warning, diff.Added: paint.Added, diff.Removed: paint.Removed,
	}[status]
}

func changeCounts(f *diff.Function) paint.Line {
	return paint.Text(paint.Added, "+"+style.Count(f.Added)).Add(paint.Removed, " −"+style.Count(f.Removed))
}

func change(name string, before, after int64) paint.Line {
	return paint.Dim(name+": ").Add(paint.Plain, style.Count(before)+" → "+style.Count(after))
}

// figureLine lists what differs besides the statements, and then the figures that do: "instr 40 → 31 · f64 9 → 0".
func (c *Changes) figureLine(f *diff.Function) (line paint.Line) {
	add := func(fact paint.Line) {
		if line != nil {
			line = line.Add(paint.Faint, paint.Dot)
		}
		line = line.Join(fact)
	}
	for _, cause := range f.Causes {
		add(paint.Text(paint.Warning, cause))
	}
	before, hasBefore := workspace.OverlayOf[*ptxas.Figures](c.host.Workspace(), f.Old.Function)
	after, hasAfter := workspace.OverlayOf[*ptxas.Figures](c.host.Workspace(), f.New.Function)
	if hasBefore && hasAfter {
		if after.Form == ptxas.Kernel {
			add(change("registers", int64(before.Registers), int64(after.Registers)))
		}
		if before.TotalSpillStoreBytes != after.TotalSpillStoreBytes {
			add(change("spilled bytes", before.TotalSpillStoreBytes, after.TotalSpillStoreBytes))
		}
		if before.SASS != nil && after.SASS != nil {
			add(change("SASS", int64(before.SASS.Count()), int64(after.SASS.Count())))
		}
	}
	for _, figure := range f.Figures() {
		if figure.Old != figure.New {
			add(change(code.ColumnName(figure.Column), figure.Old, figure.New))
		}
	}
	if line == nil {
		return paint.Dim("the figures are the same")
	}
	return line
}
