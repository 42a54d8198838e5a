package listing

import (
	"cmp"

	"ptxview/model/flow"
	"ptxview/views/internal/paint"
)

// gutter draws the branch arrows beside the rows that show.
type gutter struct {
	arrows   *flow.Arrows
	atCursor map[int]bool // the targets of the arrows that end at the cursor
}

func newGutter(arrows *flow.Arrows, cursor int) gutter {
	g := gutter{arrows, map[int]bool{}}
	if arrows != nil && cursor >= 0 {
		for _, a := range arrows.EndingAt(cursor) {
			g.atCursor[a.Target] = true
		}
	}
	return g
}

// The sides of a cell that a line leaves by.
const (
	up = 1 << iota
	down
	left
	right
)

var boxDrawing = [16]string{
	0: " ", up | down: "│", left | right: "─", right: "─",
	down | right: "╭", up | right: "╰", up | down | right: "├",
	down | left | right: "┬", up | left | right: "┴", up | down | left | right: "┼",
}

func (g gutter) style(a flow.Arrow) paint.Style {
	switch {
	case g.atCursor[a.Target]:
		return paint.Label | paint.Bold
	case a.Loop:
		return paint.Accent
	}
	return paint.Faint
}

// cells returns the gutter of a row: a column for each lane, and one for the heads.
func (g gutter) cells(r row) paint.Line {
	if g.arrows == nil || g.arrows.Lanes() == 0 {
		return nil
	}
	lanes, statement := g.arrows.Lanes(), int(r.statement)
	sides, cells := make([]int, lanes), make(paint.Line, lanes+1)
	cells[lanes].Text = " "
	isStatement := r.kind == statementRow
	for _, a := range g.arrows.Crossing(statement, statement) {
		column := lanes - 1 - a.Lane
		switch {
		case isStatement && a.Top == statement:
			sides[column] = down
		case isStatement && a.Bottom == statement:
			sides[column] = up
		case a.Top < statement:
			sides[column] = up | down
		}
		cells[column].Style = g.style(a)
	}
	for _, a := range g.arrows.EndingAt(statement) {
		if !isStatement {
			break
		}
		cells[lanes] = paint.Span{Text: arrowEnd(a, statement), Style: g.style(a)}
		if a.Lane == flow.NoLane {
			continue
		}
		sides[lanes-1-a.Lane] |= right
		for column := lanes - a.Lane; column < lanes; column++ {
			sides[column], cells[column].Style = sides[column]|left|right, g.style(a)
		}
	}
	for column, side := range sides {
		cells[column].Text = cmp.Or(boxDrawing[side], "│")
	}
	return cells
}

func arrowEnd(a flow.Arrow, statement int) string {
	switch {
	case a.Target == statement:
		return "▶"
	case a.Lane != flow.NoLane:
		return "─"
	case a.Target < statement:
		return "↑"
	}
	return "↓"
}
