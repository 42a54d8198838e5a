package changes

import (
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/family"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// marked is the function that waits for another to be compared with.
type marked struct{ diff.Side }

func (c *Changes) marked() *marked { return workspace.Local[marked](c.host.Workspace()) }

func (c *Changes) markStatus() paint.Line {
	if c.marked().Function == nil {
		return nil
	}
	return paint.Text(paint.Accent, "= "+code.Brief(c.host.Names().Function(c.marked().Function), 24)+" ")
}

// mark marks the function that the user is at, or compares the marked one with it.
func (c *Changes) mark() {
	at := c.host.Here()
	if !c.host.CanShow(at) {
		return
	}
	sheet, first := c.host.Workspace().SheetAt(at), c.marked().Side
	here := diff.Side{Module: sheet.Module, Function: sheet.Function()}
	switch {
	case here.Function == nil:
		c.host.Fail(pane.ErrNoFunction)
	case sheet.IsArriving():
		c.host.Say("This function has not all come yet.")
	case first.Function == nil:
		c.marked().Side = here
		c.host.Say("Marked. Press = on another function to compare the two.")
	case first.Function == here.Function:
		*c.marked() = marked{}
		c.host.Say("The mark is gone.")
	default:
		*c.marked() = marked{}
		c.compareTwo(first, here, func(r *result) { r.open(r.report.Functions[0], 1, c.host.ShowReport) })
	}
}

func (c *Changes) compareTwo(old, new diff.Side, show func(*result)) {
	w, options := c.host.Workspace(), c.options
	w.Tasks.Answer(func(ctx context.Context) (func(), error) {
		report, err := diff.Two(ctx, old, new, options)
		if err != nil {
			return nil, err
		}
		// A syntax error can hide code, or invent a difference.
		for _, side := range []diff.Side{old, new} {
			if errs := damageIn(side.Module, side.Function); len(errs) > 0 {
				return nil, errs[0]
			}
		}
		return func() {
			r := c.newResult(report, nil)
			r.ofMarked = true
			show(r)
		}, nil
	})
}

// differences names the two functions of a pair. Instances of one template go by the arguments that differ.
func differences(f *diff.Function, names code.Names) (old, new string) {
	if family.Name(f.Old.Function) != family.Name(f.New.Function) {
		return names.Function(f.Old.Function), names.Function(f.New.Function)
	}
	both := names.Instances([]*model.Function{f.Old.Function, f.New.Function})
	return both[0], both[1]
}

// askToIgnore offers the modifiers that are ignored, and one more, and then compares again.
func (r *result) askToIgnore(more string) {
	p := r.host.Ask("Ignore", "modifiers such as .ftz, or none")
	p.SetText(strings.TrimSpace(strings.Join(r.options.Ignore, " ") + " " + more))
	p.Changed = func(string) { p.Note = nil }
	p.Accepted = func(text string) {
		modifiers, err := diff.ParseModifiers(text)
		if err != nil {
			p.Note = paint.Text(paint.Error, err.Error())
			return
		}
		p.Close()
		r.options.Ignore = modifiers
		r.again()
	}
}

// again compares anew, and stays on the function that shows for as long as it differs.
func (r *result) again() {
	was, isComparison := r.host.Mode().Report.(*comparison)
	show := func(next *result) {
		i := slices.IndexFunc(next.report.Functions, func(f *diff.Function) bool {
			return isComparison && f.Old.Function == was.function.Old.Function && f.New.Function == was.function.New.Function
		})
		if i >= 0 && (next.ofMarked || next.report.Functions[i].Status != diff.Same) {
			next.open(next.report.Functions[i], 1, r.host.ReplaceReport)
		} else {
			r.host.ReplaceReport(next.overview())
		}
	}
	if r.ofMarked {
		pair := r.report.Functions[0]
		r.compareTwo(pair.Old, pair.New, show)
	} else {
		r.compare(show)
	}
}
