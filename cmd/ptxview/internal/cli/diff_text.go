package cli

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/explain"
	"ptxview/model/source"
	"ptxview/views/style"
)

func (c *comparison) print(ctx context.Context) error {
	c.printSummary()
	if c.noHunks {
		return nil
	}
	c.printDeclarations()
	for _, f := range c.report.Functions {
		if f.Status != diff.Changed || ctx.Err() != nil {
			continue
		}
		if err := c.printHunks(f); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (c *comparison) printDeclarations() {
	var notes []string
	var heading string
	empty := 0
	for _, d := range c.report.Declarations {
		switch {
		case d.Minor && d.Status == diff.Changed:
			notes = append(notes, "not counted: "+d.Old.Text+" → "+d.New.Text)
			continue
		case d.Minor:
			empty++
			continue
		}
		if name := cmp.Or(d.New.Module, d.Old.Module).Name(); heading == "" || name != heading && d.New.Module != nil {
			heading = name
			c.printf("\n%s\n", c.Paint("@@ top level of "+name, style.Cyan))
		}
		c.printExcerpt("-", d.Old, "", style.Red)
		c.printExcerpt("+", d.New, "", style.Green)
	}
	if empty > 0 {
		notes = append(notes, "not counted: "+style.Plural(empty, "empty object")+" of C++ headers that one build lacks")
	}
	c.printNotes(notes)
}

func (c *comparison) printHunks(f *diff.Function) error {
	changed, err := f.Align()
	if err != nil {
		return err
	}
	if len(changed.Hunks(0)) == 0 {
		return nil // It has only causes, which the summary gives.
	}
	c.printf("\n%s\n", c.Paint("@@ "+f.New.Function.Names().Short, style.Cyan, style.Bold))
	c.printf("%s\n", c.Paint("@@ "+placeOf(f.Old.Module, f.Old.Function.Line)+" → "+placeOf(f.New.Module, f.New.Function.Line), style.Cyan))
	for i, hunk := range changed.Hunks(int(min(c.context, uint(len(changed.Rows))))) {
		if i > 0 {
			c.printf("%s\n", c.Paint("@@", style.Cyan))
		}
		c.printHunk(f.New.Module, changed, changed.Rows[hunk.Start:hunk.End])
	}
	return nil
}

func (c *comparison) printHunk(m *model.Module, f *diff.Alignment, rows []diff.Row) {
	const shownOfMoved = 3
	// A line may have another number in each build, and removed rows have only the old.
	var shown, shownForRemoved source.Line
	for len(rows) > 0 {
		row := rows[0]
		if location := locationOf(f, row); row.Status != diff.Same && location != nil && location.Line != shown && location.Line != shownForRemoved {
			isNew := inNewBuild(f, location.Line, rows)
			if isNew {
				shown, shownForRemoved = location.Line, source.Line{}
			} else {
				shownForRemoved = location.Line
			}
			c.printSource(m, location, isNew)
		}
		run := 1
		for row.Moved && run < len(rows) && rows[run].Moved && rows[run].Status == row.Status {
			run++
		}
		for i, row := range rows[:run] {
			if i == shownOfMoved && run > 2*shownOfMoved {
				c.printf("%*s%s\n", gutterWidth, "", c.Paint(fmt.Sprintf("… and %d more that only moved", run-i), style.Dim))
				break
			}
			c.printRow(f, row)
		}
		rows = rows[run:]
	}
}

// locationOf returns the line of source behind a row, or nil.
func locationOf(f *diff.Alignment, row diff.Row) (location *source.Location) {
	if row.New != diff.Absent {
		location = f.New.Source().At(row.New).Own()
	} else {
		location = f.Old.Source().At(row.Old).Own()
	}
	if location == nil || location.Number == 0 {
		return nil
	}
	return location
}

// inNewBuild reports whether the new build has one of the rows that start with a line of source.
func inNewBuild(f *diff.Alignment, line source.Line, rows []diff.Row) bool {
	for _, row := range rows {
		if location := locationOf(f, row); location == nil || location.Line != line {
			break
		} else if row.New != diff.Absent {
			return true
		}
	}
	return false
}

func (c *comparison) printSource(m *model.Module, location *source.Location, inNewBuild bool) {
	text := location.String()
	if call := location.Outermost(); call != location {
		text += ", inlined at " + call.String()
	}
	// The source on disk is that of the new build, if of either.
	if inNewBuild {
		text += "  " + c.sources.text(m, location.Line)
	}
	c.printf("%*s%s\n", gutterWidth, "", c.Paint(shortened(strings.TrimSpace("// "+text)), style.Blue))
}

func (c *comparison) printRow(f *diff.Alignment, row diff.Row) {
	old, new := f.Excerpts(row)
	switch {
	case row.Status == diff.Same:
		c.printExcerpt(" ", new, "", style.Dim)
	case row.Moved:
		c.printExcerpt("-", old, "moved", style.Magenta)
		c.printExcerpt("+", new, "moved", style.Cyan)
	default:
		c.printExcerpt("-", old, hexFloats(f.Old.Body, row.Old), style.Red)
		c.printExcerpt("+", new, hexFloats(f.New.Body, row.New), style.Green)
	}
}

func hexFloats(body *model.Body, index int) string {
	var numbers []string
	for i := 0; index != diff.Absent && i < len(body.Statements[index].Operands); i++ {
		if number := explain.Number(body, &body.Statements[index].Operands[i]); number != "" {
			numbers = append(numbers, number)
		}
	}
	return strings.Join(numbers, ", ")
}

// gutterWidth holds a sign and a line number.
const gutterWidth = 10

// printExcerpt shows the marks in reverse video, or without colour by carets below.
func (c *comparison) printExcerpt(sign string, e diff.Excerpt, note string, color style.Color) {
	if e.Module == nil {
		return
	}
	const mostMarks = 32
	if len(e.Marks) > mostMarks {
		e.Marks = append(e.Marks[:mostMarks:mostMarks], model.Span{Start: e.Marks[mostMarks].Start, End: e.Marks[len(e.Marks)-1].End})
	}
	line := c.Paint(sign+style.Pad(strconv.Itoa(e.Line), 3-gutterWidth)+"  ", color)
	carets, at := strings.Repeat(" ", style.Width(line)), int32(0)
	for _, mark := range e.Marks {
		before, inside := c.Paint(shortened(e.Text[at:mark.Start]), color), c.Paint(shortened(mark.In(e.Text)), color, style.Reverse)
		line, at = line+before+inside, mark.End
		carets += strings.Repeat(" ", style.Width(before)) + strings.Repeat("^", style.Width(inside))
	}
	line += c.Paint(shortened(e.Text[at:]), color)
	if note != "" {
		line += c.Paint("  // "+shortened(note), style.Dim)
	}
	c.printf("%s\n", line)
	if len(e.Marks) > 0 && !c.Painter {
		c.printf("%s\n", carets)
	}
}

// shortened cuts the middle out of a long stretch, such as a table's values.
func shortened(text string) string {
	const head, tail = 90, 40
	if len(text) <= head+tail+len("…") {
		return text
	}
	return strings.ToValidUTF8(text[:head], "") + "…" + strings.ToValidUTF8(text[len(text)-tail:], "")
}
