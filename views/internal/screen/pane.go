package screen

import (
	"slices"

	"ptxview/views/internal/paint"
)

// pane is one framed part of the screen. All of them move in the same way.
type pane interface {
	// panel returns the content for an inner size, at a cost that follows the size.
	panel(width, height int) paint.Panel
	// move moves the cursor by some rows, and sideways moves within a row.
	move(rows int)
	sideways(step int)
	// click puts the cursor on a cell of the last panel, and reports whether it was there already.
	click(x, y int) (again bool)
	enter()
	// pageRows is how many rows the last panel had.
	pageRows() int
}

// farAway moves a cursor to the first or the last row.
const farAway = 1 << 40

// window is a cursor in a list that may be longer than its pane.
type window struct {
	cursor, top, height int
	recenter            bool // the cursor jumped, so its surroundings should show
}

func (w *window) pageRows() int { return max(w.height, 1) }

func (w *window) moveBy(rows, count int) { w.cursor = max(min(w.cursor+rows, count-1), 0) }

func (w *window) jump(row int) { w.cursor, w.recenter = row, true }

// clickRow moves the cursor to a row of the pane, and reports whether it was there.
func (w *window) clickRow(y, count int) bool {
	before := w.cursor
	w.moveBy(w.top+y-w.cursor, count)
	return w.cursor == before
}

// frame scrolls to the cursor, and returns the rows that show.
func (w *window) frame(count, height int) (first, end int) {
	w.height = height
	w.moveBy(0, count)
	margin := min(3, (height-1)/3)
	if w.recenter && (w.cursor < w.top+margin || w.cursor >= w.top+height-margin) {
		w.top = w.cursor - height/3
	}
	w.recenter = false
	w.top = max(min(w.top, w.cursor-margin), w.cursor+margin-height+1)
	w.top = max(min(w.top, count-height), 0)
	return w.top, min(w.top+height, count)
}

// rows draws the rows that show, with the cursor's shade.
func (w *window) rows(count, height int, focused bool, row func(i int) paint.Row) paint.Panel {
	first, end := w.frame(count, height)
	panel := paint.Panel{First: first, Total: count}
	for i := first; i < end; i++ {
		r := row(i)
		if i == w.cursor && focused {
			r.Shade = paint.Cursor
		} else if i == w.cursor {
			r.Shade = paint.Idle
		}
		panel.Rows = append(panel.Rows, r)
	}
	return panel
}

// wrappedRows is the most that the cursor's row may take.
const wrappedRows = 3

// wrapCursor shows the cursor's row in full, at the cost of the rows furthest from it.
func (w *window) wrapCursor(panel *paint.Panel, width, indent int) {
	y := w.cursor - w.top
	if y >= len(panel.Rows) {
		return
	}
	var wrapped []paint.Row
	for _, line := range panel.Rows[y].Line.Wrap(width, indent, wrappedRows) {
		wrapped = append(wrapped, paint.Row{Line: line, Shade: panel.Rows[y].Shade})
	}
	panel.Rows = slices.Replace(panel.Rows, y, y+1, wrapped...)[min(max(y+len(wrapped)-w.height, 0), y):]
}

// prose wraps a message for an empty pane.
func prose(text string, width int) (rows []paint.Row) {
	for _, line := range paint.Text(paint.Faint, text).Wrap(width-2, 0, 20) {
		rows = append(rows, paint.Row{Line: paint.Text(paint.Plain, " ").Join(line)})
	}
	return rows
}

func title(text string) paint.Line { return paint.Text(paint.Bold, text) }

func faint(text string) paint.Line { return paint.Text(paint.Faint, text) }
