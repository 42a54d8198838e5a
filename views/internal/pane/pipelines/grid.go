package pipelines

import (
	"fmt"
	"slices"

	"ptxview/model/warp/pipeline"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// grid is the rows of the report that have the roles' steps side by side. The list
// has the cursor's row, and the report its column.
type grid struct {
	list   *widget.List
	rows   map[int]gridRow // by entry
	column *int
}

type gridRow struct {
	band  *pipeline.Band
	index int
}

func addGrid(l *widget.List, page *workspace.Page, p *pipeline.Pipeline, column *int, width int) {
	g := &grid{l, map[int]gridRow{}, column}
	for _, band := range p.Bands(width - 2) {
		heading := paint.Text(paint.Plain, "  ")
		for _, role := range band.Roles {
			heading = heading.Join(paint.Text(paint.Accent|paint.Bold, role.Who()).Clip(band.Width - 1).Fit(band.Width))
		}
		l.AddLines(nil, heading)
		for index := range band.Rows {
			row := gridRow{&band, index}
			g.rows[len(l.Entries)] = row
			l.Add(widget.Entry{
				Draw: func(int) paint.Line { return g.draw(row) },
				Open: func() { l.GoTo(placeOf(page, g.pointed()[0].Place)) },
				// This keeps the cursor on its row as the width changes.
				Place:  new(placeOf(page, row.cell(row.nearest(0)).Step[0].Place)),
				Unfold: g.sideways,
			})
		}
	}
	l.Moved = g.explain
	g.explain()
}

// cell returns the one in a column, or nil.
func (r gridRow) cell(column int) *pipeline.Cell {
	if r.band == nil || column < 0 || column >= len(r.band.Columns) || r.index >= len(r.band.Columns[column]) {
		return nil
	}
	return &r.band.Columns[column][r.index]
}

// nearest returns the column with a cell that is nearest to one. Some column has one in each row.
func (r gridRow) nearest(column int) int {
	for distance := 0; ; distance++ {
		for _, near := range []int{column - distance, column + distance} {
			if r.cell(near) != nil {
				return near
			}
		}
	}
}

// pointed returns the step under the cursor, or nil outside the grid.
func (g *grid) pointed() pipeline.Step {
	row, isInside := g.rows[g.list.Row]
	if !isInside {
		return nil
	}
	return row.cell(row.nearest(*g.column)).Step
}

// sideways goes to the next role, and up to its last step if it has fewer.
func (g *grid) sideways(step int) {
	row := g.rows[g.list.Row]
	next := row.nearest(*g.column) + step
	if next < 0 || next >= len(row.band.Columns) {
		return
	}
	*g.column = next
	g.list.Row -= max(row.index-len(row.band.Columns[next])+1, 0)
}

// draw shades the steps that the pointed one waits for, or that wait for it.
func (g *grid) draw(row gridRow) paint.Line {
	g.explain() // the cursor may have come here as the list was built again
	pointed := g.pointed()
	partners := pipeline.PartnersOf(pointed)
	line := paint.Text(paint.Plain, "  ")
	for column := range row.band.Columns {
		var text paint.Line
		if cell := row.cell(column); cell != nil {
			s := kindStyles[cell.Step[0].Kind]
			if slices.Equal(cell.Step, pointed) {
				s |= paint.Pointed
			} else if slices.ContainsFunc(cell.Step, func(op *pipeline.Operation) bool { return slices.Contains(partners, op) }) {
				s |= paint.Subject | paint.Bold
			}
			text = text.Add(paint.Faint, cell.Gutter).Add(s, cell.Step.Text()).Add(paint.Faint, cell.Repeat)
		}
		line = line.Join(text.Clip(row.band.Width - 1).Fit(row.band.Width))
	}
	return line
}

// explain puts what there is to say of the pointed step on the bottom edge.
func (g *grid) explain() {
	step := g.pointed()
	if step == nil {
		g.list.Footnote = paint.Dim("enter goes there" + paint.Dot + "on a step, h and l change the role")
		return
	}
	note := paint.Text(paint.Plain, fmt.Sprintf("line %d, %s", step[0].Line, step[0].Who()))
	if link := pipeline.LinkOf(step); link != "" {
		note = note.Add(paint.Faint, paint.Dot+link)
	}
	g.list.Footnote = note
}
