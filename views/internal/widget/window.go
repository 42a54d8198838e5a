// Package widget has the parts that panes are made of: a scrolling window, a
// list, the footer with its prompt, and the layout of an explanation.
package widget

import (
	"slices"

	"ptxview/views/internal/paint"
)

// FarAway moves a cursor to the first or the last row.
const FarAway = 1 << 40

// Window is a cursor in a list that may be longer than its pane.
type Window struct {
	Row, Top int // of the cursor, and the first that shows
	height   int
	recenter bool // the cursor jumped, so its surroundings should show
}

// PageRows is how many rows the window last had.
func (w *Window) PageRows() int { return max(w.height, 1) }

// MoveBy moves the cursor within a count of rows.
func (w *Window) MoveBy(rows, count int) { w.Row = max(min(w.Row+rows, count-1), 0) }

// Jump puts the cursor on a row, with its surroundings in view.
func (w *Window) Jump(row int) { w.Row, w.recenter = row, true }

// ScrollTo sets the first row that shows, as far as the cursor allows.
func (w *Window) ScrollTo(top int) { w.Top, w.recenter = top, false }

// Rewind goes back to the first row.
func (w *Window) Rewind() { *w = Window{height: w.height} }

// Distance returns how far below the cursor a row of the pane is.
func (w *Window) Distance(y int) int { return w.Top + y - w.Row }

// ClickRow moves the cursor to a row of the pane, and reports whether it was there.
func (w *Window) ClickRow(y, count int) bool {
	before := w.Row
	w.MoveBy(w.Distance(y), count)
	return w.Row == before
}

func (w *Window) scrollToCursor(count int) {
	w.MoveBy(0, count)
	margin := min(3, (w.height-1)/3)
	if w.recenter && (w.Row < w.Top+margin || w.Row >= w.Top+w.height-margin) {
		w.Top = w.Row - w.height/3
	}
	w.recenter = false
	w.Top = max(min(w.Top, w.Row-margin), w.Row+margin-w.height+1)
	w.Top = max(min(w.Top, count-w.height), 0)
}

// Rows draws the rows that show, with the cursor's shade.
func (w *Window) Rows(count, height int, focused bool, row func(i int) paint.Row) paint.Panel {
	w.height = height
	w.scrollToCursor(count)
	panel := paint.Panel{First: w.Top, Total: count}
	for i := w.Top; i < min(w.Top+height, count); i++ {
		r := row(i)
		if i == w.Row && focused {
			r.Shade = paint.Cursor
		} else if i == w.Row {
			r.Shade = paint.Idle
		}
		panel.Rows = append(panel.Rows, r)
	}
	return panel
}

// WrappedRows is the most that the cursor's row may take.
const WrappedRows = 3

// WrapCursor shows the cursor's row in full, at the cost of the rows furthest from it.
func (w *Window) WrapCursor(panel *paint.Panel, width, indent int) {
	y := w.Row - w.Top
	if y >= len(panel.Rows) {
		return
	}
	var wrapped []paint.Row
	for _, line := range panel.Rows[y].Line.Wrap(width, indent, WrappedRows) {
		wrapped = append(wrapped, paint.Row{Line: line, Shade: panel.Rows[y].Shade})
	}
	pushedOut := min(max(y+len(wrapped)-w.height, 0), y)
	panel.Rows = slices.Replace(panel.Rows, y, y+1, wrapped...)[pushedOut:]
}
