package changes

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/diff"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// comparison shows the two versions of a function side by side, over an inspector.
type comparison struct {
	widget.Window
	host     Host
	result   *result
	function *diff.Function
	aligned  *diff.Alignment
	hunks    []diff.Hunk
	sides    [2]*analysis.Function
	side     int // the one that the inspector explains
	half     int // the width of a side in the last panel
}

const (
	oldSide, newSide = 0, 1
	headRows         = 2
)

// open shows a function at its first change, or its last for a negative direction.
func (r *result) open(f *diff.Function, direction int, show func(pane.Pane)) {
	w := r.host.Workspace()
	sources := w.Sources
	w.Tasks.Answer(func(context.Context) (func(), error) {
		aligned, err := f.Align()
		if err != nil {
			return nil, err
		}
		c := &comparison{host: r.host, result: r, function: f, aligned: aligned, hunks: aligned.Hunks(0), side: newSide}
		c.sides = [2]*analysis.Function{aligned.Old, aligned.New}
		for _, side := range c.sides {
			if side.Outline != nil {
				side.Names() // so that no frame has to
				sources.Read(side.Module.Module, side.Source())
			}
		}
		if len(c.hunks) > 0 {
			c.Jump(pane.FirstMet(c.hunks, direction).Start)
		}
		return func() {
			show(c)
			if f.Status == diff.Changed && f.Old.Function.Kind == model.Entry {
				r.assembler.AssembleEarlier(f.Old.Module, f.Old.Function)
			}
		}, nil
	})
}

func (c *comparison) Reopen() { c.result.reopen() }

// Step goes to the next change, and on into the next function.
func (c *comparison) Step(direction int) {
	next := slices.IndexFunc(c.hunks, func(h diff.Hunk) bool { return h.Start > c.Row })
	if direction < 0 {
		before, _ := slices.BinarySearchFunc(c.hunks, c.Row, func(h diff.Hunk, row int) int { return h.Start - row })
		next = before - 1
	}
	if next >= 0 {
		c.Jump(c.hunks[next].Start)
	} else {
		c.StepFunction(direction)
	}
}

func (c *comparison) StepFunction(direction int) {
	functions := c.result.differing
	if i := slices.Index(functions, c.function) + direction; 0 <= i && i < len(functions) {
		c.result.open(functions[i], direction, c.host.ReplaceReport)
	} else {
		c.host.Say("There is no other change that way. D lists them all.")
	}
}

// Statement returns the one under the cursor, on the chosen side if it has one.
func (c *comparison) Statement() pane.Statement {
	row := c.aligned.Rows[c.Row]
	v, index := c.sides[newSide], row.New
	if c.side == oldSide && row.Old != diff.Absent || row.New == diff.Absent {
		v, index = c.sides[oldSide], row.Old
	}
	return pane.Statement{Code: v, Index: index}
}

// Place returns the cursor's row in the new build, or the nearest above it.
func (c *comparison) Place() (workspace.Place, bool) {
	v := c.sides[newSide]
	for i := c.Row; i >= 0 && v.Outline != nil; i-- {
		if index := c.aligned.Rows[i].New; index != diff.Absent {
			return workspace.PlaceIn(slices.Index(c.host.Workspace().Modules, v.Module.Module), v.Body, index), true
		}
	}
	return workspace.Nowhere, true
}

func (c *comparison) Move(rows int)     { c.MoveBy(rows, len(c.aligned.Rows)) }
func (c *comparison) Sideways(step int) { c.side = max(step, oldSide) }
func (c *comparison) Enter()            { c.host.GoTo(c.host.Here()) }

func (c *comparison) Click(x, y int) bool {
	c.side = min(x/(c.half+1), newSide)
	return y >= headRows && c.ClickRow(y-headRows, len(c.aligned.Rows))
}

var shades = map[diff.Status]paint.Shade{diff.Added: paint.AddedShade, diff.Removed: paint.RemovedShade, diff.Changed: paint.Related}

func (c *comparison) Panel(width, height int, focused bool) paint.Panel {
	c.half = (width - 1) / 2
	f, functions := c.function, c.result.differing
	both := func(left, right paint.Line) paint.Line { return left.Fit(c.half).Add(paint.Frame, "│").Join(right) }
	panel := c.Rows(len(c.aligned.Rows), max(height-headRows, 1), focused, func(i int) paint.Row {
		row := c.aligned.Rows[i]
		line := both(c.cell(oldSide, row.Old, row.OldMarks, row), c.cell(newSide, row.New, row.NewMarks, row))
		return paint.Row{Line: line, Shade: shades[row.Status]}
	})
	figures := paint.Row{Line: c.result.figureLine(f).Indent(1)}
	names := paint.Row{Line: both(c.headings())}
	panel.Rows = slices.Insert(panel.Rows, 0, figures, names)
	panel.Total += headRows
	panel.Title = paint.Title(c.host.Names().Function(f.Latest().Function))
	panel.Corner = paint.Text(statusStyle(f.Status), f.Status.String()+" ").Join(changeCounts(f))
	if f.Paired {
		panel.Title = paint.Title(c.result.nameOf(f))
		panel.Corner = panel.Corner.Add(paint.Faint, ", names apart")
	}
	if !c.result.ofMarked {
		position := fmt.Sprint(paint.Dot, slices.Index(functions, f)+1, " of ", style.Count(len(functions)))
		panel.Corner = panel.Corner.Add(paint.Faint, position)
	}
	s := c.Statement()
	if at := s.Code.Source().At(s.Index); at != nil && at.Number > 0 {
		panel.Footnote = code.QuoteSource(c.host.Workspace().Sources, s.Code.Module.Module, at.Own())
	}
	return panel
}

func (c *comparison) headings() (old, new paint.Line) {
	f := c.function
	if !f.Paired {
		return heading(f.Old, "before"), heading(f.New, "after")
	}
	oldName, newName := differences(f, c.host.Names())
	return paint.Title(" "+oldName).Add(paint.Faint, "  "+code.InputName(f.Old.Module)),
		paint.Title(" "+newName).Add(paint.Faint, "  "+code.InputName(f.New.Module))
}

func heading(side diff.Side, when string) paint.Line {
	if side.Function == nil {
		return paint.Dim(" absent")
	}
	return paint.Title(" "+code.InputName(side.Module)).Add(paint.Faint, "  "+when)
}

func (c *comparison) cell(side, index int, marks []model.Span, row diff.Row) paint.Line {
	if index == diff.Absent {
		return nil
	}
	v := c.sides[side]
	sign, s := " ", paint.Faint
	if row.Status != diff.Same {
		sign, s = []string{"-", "+"}[side], []paint.Style{paint.Removed, paint.Added}[side]
	}
	if row.Moved {
		sign = "↕"
	}
	number := paint.Text(s, sign+code.LineNumber(v.Body, v.Body.Statements[index].Line)+" ")
	tokens := c.host.Names().Tokens(v, index, c.half-number.Width())
	for i := range tokens {
		t := &tokens[i]
		overlaps := func(mark model.Span) bool { return mark.Start < t.Span.End && t.Span.Start < mark.End }
		if t.Part && slices.ContainsFunc(marks, overlaps) {
			t.Style = s | paint.Match
		} else if row.Status == diff.Added || row.Status == diff.Removed {
			t.Style = s
		}
	}
	return number.Join(code.Line(tokens))
}
