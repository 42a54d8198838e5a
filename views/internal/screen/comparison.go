package screen

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/ptxas"
	"ptxview/model/scope"
	"ptxview/model/source"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// comparison shows the two versions of a function side by side, over an inspector.
type comparison struct {
	*Explorer
	window
	report   *diff.Report
	function *diff.Function
	aligned  *diff.Alignment
	hunks    []diff.Hunk
	sides    [2]version
	side     int // the one that the inspector explains
}

type version struct {
	diff.Side
	body      *model.Body
	names     *scope.Names
	locations *source.Map
}

const oldSide, newSide = 0, 1

// openComparison shows a function at its first change, or its last for a negative direction.
func (e *Explorer) openComparison(report *diff.Report, f *diff.Function, direction int, remembered bool) {
	finder := e.sources.finder
	e.background(answerTask, func(context.Context) (func(), error) {
		aligned, err := f.Align()
		if err != nil {
			return nil, err
		}
		c := &comparison{Explorer: e, report: report, function: f, aligned: aligned, hunks: aligned.Hunks(0), side: newSide}
		c.sides = [2]version{{Side: f.Old, body: aligned.Old.Body}, {Side: f.New, body: aligned.New.Body}}
		files := map[sourceKey]sourceFile{}
		for i := range c.sides {
			if v := &c.sides[i]; v.Function != nil {
				v.names, v.locations = scope.NewTable(v.Module).Resolve(v.body), source.Locate(v.Module, v.body)
				maps.Copy(files, openSources(finder, v.Module, v.locations.Counts()))
			}
		}
		if len(c.hunks) > 0 {
			c.jump(firstFrom(c.hunks, direction).Start)
		}
		return func() {
			if e.sources.learn(files); remembered {
				e.remember()
			}
			e.main, e.focus = c, c
			c.assemble()
		}, nil
	})
}

// assemble gets the registers of both versions, when ptxas was asked for.
func (c *comparison) assemble() {
	f := c.function
	if !c.assembler.on || f.Status != diff.Changed || f.New.Function.Kind != model.Entry {
		return
	}
	c.assembleKernel(c.snapshot.SlotOf(f.New.Module), f.New.Module, f.New.Function)
	c.withAssembler(disassembleTask, func(ctx context.Context, tool *ptxas.Assembler) func() {
		result, err := tool.Assemble(ctx, f.Old.Module, f.Old.Function)
		return func() { c.takeAssembly(earlierBuild, f.Old.Module, result, err) }
	}, c.assemblerFailed)
}

// earlierBuild is the slot of a module that the listing cannot show.
const earlierBuild = -1

func (c *comparison) stepChange(direction int) {
	next := slices.IndexFunc(c.hunks, func(h diff.Hunk) bool { return h.Start > c.cursor })
	if direction < 0 {
		before, _ := slices.BinarySearchFunc(c.hunks, c.cursor, func(h diff.Hunk, row int) int { return h.Start - row })
		next = before - 1
	}
	if next >= 0 {
		c.jump(c.hunks[next].Start)
	} else {
		c.stepFunction(direction)
	}
}

func (c *comparison) stepFunction(direction int) {
	functions := differing(c.report)
	if i := slices.Index(functions, c.function) + direction; 0 <= i && i < len(functions) {
		c.openComparison(c.report, functions[i], direction, false)
	} else {
		c.say("There is no other change that way. D lists them all.")
	}
}

// statement returns the one under the cursor, on the chosen side if it has one.
func (c *comparison) statement() (*version, int) {
	row := c.aligned.Rows[c.cursor]
	if c.side == oldSide && row.Old != diff.Absent || row.New == diff.Absent {
		return &c.sides[oldSide], row.Old
	}
	return &c.sides[newSide], row.New
}

// place returns the cursor's row in the new build, or the nearest above it.
func (c *comparison) place() workspace.Place {
	v := &c.sides[newSide]
	for i := c.cursor; i >= 0 && v.Function != nil; i-- {
		if index := c.aligned.Rows[i].New; index != diff.Absent {
			s := &v.body.Statements[index]
			return workspace.Place{Slot: slices.Index(c.snapshot.Modules, v.Module), Line: s.Line, Offset: v.body.Extent.Offset + int64(s.Span.Start)}
		}
	}
	return nowhere
}

func (c *comparison) move(rows int)     { c.moveBy(rows, len(c.aligned.Rows)) }
func (c *comparison) sideways(step int) { c.side = max(step, oldSide) }

func (c *comparison) click(x, y int) bool {
	c.side = min(2*x/c.width, newSide)
	return y >= comparisonHeadRows && c.clickRow(y-comparisonHeadRows, len(c.aligned.Rows))
}

func (c *comparison) enter() { c.goTo(c.place()) }

const comparisonHeadRows = 2

func (c *comparison) panel(width, height int) paint.Panel {
	half := (width - 1) / 2
	both := func(left, right paint.Line) paint.Line { return left.Fit(half).Add(paint.Frame, "│").Join(right) }
	panel := c.rows(len(c.aligned.Rows), max(height-comparisonHeadRows, 1), c.hasFocus(c), func(i int) paint.Row {
		row := c.aligned.Rows[i]
		shade := map[diff.Status]paint.Shade{diff.Added: paint.AddedShade, diff.Removed: paint.RemovedShade, diff.Changed: paint.Related}[row.Status]
		return paint.Row{Line: both(c.cell(oldSide, row.Old, row.OldMarks, row, half), c.cell(newSide, row.New, row.NewMarks, row, half)), Shade: shade}
	})
	name := func(side int) paint.Line {
		if v := c.sides[side]; v.Function != nil {
			return title(" "+inputName(v.Module)).Add(paint.Faint, []string{"  before", "  after"}[side])
		}
		return faint(" absent")
	}
	panel.Rows = append([]paint.Row{{Line: paint.Text(paint.Plain, " ").Join(c.figureLine(c.function))}, {Line: both(name(oldSide), name(newSide))}}, panel.Rows...)
	panel.Total += comparisonHeadRows
	functions := differing(c.report)
	panel.Title = title(c.functionName(c.function.Latest().Function))
	panel.Corner = paint.Text(statusStyle(c.function.Status), c.function.Status.String()+" ").Join(changeCounts(c.function)).
		Add(paint.Faint, fmt.Sprint(dot, slices.Index(functions, c.function)+1, " of ", style.Count(len(functions))))
	if v, index := c.statement(); v.locations.At(index) != nil && v.locations.At(index).Number > 0 {
		panel.Footnote = c.sources.quote(v.Module, v.locations.At(index))
	}
	return panel
}

func (c *comparison) cell(side, index int, marks []model.Span, row diff.Row, width int) paint.Line {
	if index == diff.Absent {
		return nil
	}
	v := &c.sides[side]
	sign, s := " ", paint.Faint
	if row.Status != diff.Same {
		sign, s = []string{"-", "+"}[side], []paint.Style{paint.Removed, paint.Added}[side]
	}
	if row.Moved {
		sign = "↕"
	}
	number := sign + style.Pad(strconv.Itoa(v.body.Statements[index].Line), -len(strconv.Itoa(v.body.Extent.EndLine))) + " "
	tokens := tokenizer{body: v.body, names: v.names, function: v.Function, index: index, raw: c.raw}.row(wholeStatement(v.body, index), width-style.Width(number))
	for i := range tokens {
		t := &tokens[i]
		if t.part && slices.ContainsFunc(marks, func(mark model.Span) bool { return mark.Start < t.span.End && t.span.Start < mark.End }) {
			t.style = s | paint.Match
		} else if row.Status == diff.Added || row.Status == diff.Removed {
			t.style = s
		}
	}
	return paint.Text(s, number).Join(lineOf(tokens))
}
