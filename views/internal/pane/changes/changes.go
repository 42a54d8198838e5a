// Package changes shows what differs from an earlier build: the list of functions,
// and the two versions of one side by side.
package changes

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/parser/load"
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
	options   diff.Options
	sortBy    *figure.Column // nil for the changed instructions
}

// New returns it. sortBy may be nil.
func New(host Host, assembler Assembler, options diff.Options, sortBy *figure.Column) *Changes {
	return &Changes{host, assembler, options, sortBy}
}

// Feature returns its keys.
func (c *Changes) Feature() pane.Feature {
	show := pane.Showing.On("D", "Diff against the last build", c.Show).About("compare changes")
	mark := pane.Showing.On("=", "Mark a function, or compare it with the marked one", c.mark).About("diff pair instances")
	ignore := pane.Showing.On("I", "Ignore a modifier in the diff", func() { shown(c.host.Mode()).askToIgnore("") })
	return pane.Feature{
		Actions: []pane.Action{
			show.Hinted(3, "diff", func(m pane.Mode) bool { return m.InCode() && c.canCompare() }),
			mark.Hinted(7, "compare", func(m pane.Mode) bool { return pane.Is[pane.Tabular](m) || c.marked().Function != nil }),
			ignore.Only(func(m pane.Mode) bool { return shown(m) != nil }).About("ftz").Hinted(6, "ignore", nil),
		},
		Status: c.markStatus,
	}
}

// shown returns the result that is on the screen, or nil.
func shown(m pane.Mode) *result {
	switch report := m.Report.(type) {
	case *comparison:
		return report.result
	case *overview:
		return report.result
	}
	return nil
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
			c.compare(func(r *result) {
				c.host.ShowReport(r.overview())
				if len(r.differing) > 0 && r.differing[0].Status == diff.Changed {
					r.open(r.differing[0], 1, c.host.ShowReport)
				}
			})
		default:
			c.host.Say("There is no earlier build: open two inputs, or use --watch.")
		}
		return last
	})
}

// mostFollowed is the size of the largest change whose warps are followed, which takes about half a second.
const mostFollowed = 200_000

func (c *Changes) compare(show func(*result)) {
	w := c.host.Workspace()
	earlier, store, launch := w.Earlier, w.Store, w.WorkedOut.Launch
	options := c.options
	if w.Selection.PicksFunctions() {
		options.Keep = w.Selection.Has
	}
	w.Tasks.Answer(func(ctx context.Context) (func(), error) {
		before, now := builds(ctx, earlier, store)
		if len(before.Modules)+len(before.Unselected) == 0 {
			return func() {
				w.Failures = slices.Concat(before.Errors(), now.Failures)
				c.host.Quit()
			}, nil
		}
		report, err := diff.Compare(ctx, allModules(before), allModules(now), options)
		if err == nil && report.ChangedInstructions() <= mostFollowed {
			err = report.WorkOut(ctx, launch)
		}
		return func() {
			c.host.Notify(nil)
			show(c.newResult(report, uncompared(before, now, report)))
		}, err
	})
}

// allModules takes in those that --function hides, where a callee may be.
func allModules(s workspace.Snapshot) []*model.Module { return slices.Concat(s.Modules, s.Unselected) }

// builds returns the two to compare. With no earlier one, they are the two inputs of the store.
func builds(ctx context.Context, earlier, store *workspace.Store) (before, now workspace.Snapshot) {
	now = store.Survey(ctx)
	if earlier != nil {
		return earlier.Survey(ctx), now
	}
	first := now.Modules[0].Input
	second := slices.IndexFunc(now.Modules, func(m *model.Module) bool { return m.Input != first })
	before.Modules, now.Modules = now.Modules[:second], now.Modules[second:]
	isFirsts := func(m *model.Module) bool { return m.Input == first }
	before.Unselected = slices.DeleteFunc(slices.Clone(now.Unselected), func(m *model.Module) bool { return !isFirsts(m) })
	now.Unselected = slices.DeleteFunc(slices.Clone(now.Unselected), isFirsts)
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
func uncompared(before, now workspace.Snapshot, report *diff.Report) []error {
	// A selected function that the earlier build lacks was added.
	errs := slices.DeleteFunc(slices.Clone(before.Failures), func(err error) bool { return errors.Is(err, load.ErrUnmatched) })
	errs = append(errs, now.Failures...)
	for _, gap := range diff.Uncompared(before.Gaps, now.Gaps) {
		errs = append(errs, gap)
	}
	compared := report.ByModule()
	for _, m := range slices.Concat(allModules(before), allModules(now)) {
		errs = append(errs, damageIn(m, slices.Concat(now.Selection.Functions(m), compared[m])...)...)
	}
	return errs
}

// damageIn returns the syntax errors that touch some functions.
func damageIn(m *model.Module, functions ...*model.Function) (errs []error) {
	for _, d := range m.Damage(functions) {
		if d.Severity == model.Error {
			errs = append(errs, m.GapAt(d.Line, d.Column, d.Message))
		}
	}
	return errs
}

// result is one comparison, of two builds or of two functions.
type result struct {
	*Changes
	report     *diff.Report
	differing  []*diff.Function
	kinds      []diff.KindCount
	uncompared []error // what it does not cover
	ofMarked   bool
}

func (c *Changes) newResult(report *diff.Report, uncompared []error) *result {
	r := &result{Changes: c, report: report, kinds: diff.Kinds(report.Functions...), uncompared: uncompared}
	r.sort()
	return r
}

// sort puts the largest change first. With no column, the functions that both builds have lead.
func (r *result) sort() {
	r.differing = r.report.Differing()
	diff.Sort(r.differing, r.sortBy)
	if r.sortBy == nil {
		slices.SortStableFunc(r.differing, func(a, b *diff.Function) int { return int(a.Status) - int(b.Status) })
	}
}

// reopen compares again after a reload. Marked functions went with the old load.
func (r *result) reopen() {
	if !r.ofMarked {
		r.Show()
	}
}

func (r *result) nameOf(f *diff.Function) string {
	if !f.Paired {
		return r.host.Names().Function(f.Latest().Function)
	}
	old, new := differences(f, r.host.Names())
	return code.Bare(f.New.Function) + ": " + old + " → " + new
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
func (r *result) figureLine(f *diff.Function) (line paint.Line) {
	add := func(fact paint.Line) {
		if line != nil {
			line = line.Add(paint.Faint, paint.Dot)
		}
		line = line.Join(fact)
	}
	if len(r.report.Ignored) > 0 {
		add(paint.Text(paint.Warning, "ignoring "+strings.Join(r.report.Ignored, " ")+" in "+style.Count(f.Ignored)))
	}
	for _, cause := range f.Causes {
		add(paint.Text(paint.Warning, cause))
	}
	before, hasBefore := workspace.OverlayOf[*ptxas.Figures](r.host.Workspace(), f.Old.Function)
	after, hasAfter := workspace.OverlayOf[*ptxas.Figures](r.host.Workspace(), f.New.Function)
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
