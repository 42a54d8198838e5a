package listing

import (
	"slices"

	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// part is the token that the cursor is on. The zero part is the whole row. Only
// pointAt makes another, from the cursor's row as it is then, and every change
// of row ends in pointAt or in the zero part: so it never lies outside its statement.
type part struct {
	number int // among those of the row, from 1
	token  *code.Token
}

// pointAt puts the cursor on a part of its row, or on the whole row if it has no such part.
func (l *Listing) pointAt(number int) {
	l.part = part{}
	if number < 1 {
		return
	}
	if parts := l.parts(); number <= len(parts) {
		l.part = part{number, &parts[number-1]}
	}
}

// mostColumns bounds how far along a row the cursor goes.
const mostColumns = 1 << 14

func (l *Listing) parts() []code.Token {
	return slices.DeleteFunc(l.tokens(l.row(), mostColumns, true), func(t code.Token) bool { return !t.Part })
}

// row and statement are the cursor's. The page must be there.
func (l *Listing) row() row       { return l.rows[l.Row] }
func (l *Listing) statement() int { return int(l.row().statement) }

func (l *Listing) place() workspace.Place {
	if l.page == nil {
		return l.wanted
	}
	return l.page.Place(l.statement())
}

// Cursor returns where the listing is.
func (l *Listing) Cursor() pane.Cursor {
	c := pane.Cursor{Sheet: l.sheet, Place: l.place(), Page: l.page, Part: l.part.token}
	if l.page != nil {
		c.Index = l.statement()
	}
	return c
}

func (l *Listing) jumpTo(at workspace.Place) {
	l.Jump(l.reveal(l.page.StatementAt(at)))
	l.part = part{}
	l.host.Announce(pane.Jumped)
}

// rest moves on to a statement's row: in a direction, or else downwards.
func (l *Listing) rest(direction int) {
	for l.row().kind <= sourceRow {
		if l.Row == 0 {
			direction = 1
		}
		l.Row += direction
	}
}

// Move goes on into the next sheet at the end of this one.
func (l *Listing) Move(rows int) {
	l.settled, l.part = true, part{}
	if l.sheet.Module == nil || l.reading.Busy() {
		return
	}
	direction, before := max(min(rows, 1), -1)|1, l.Row
	if l.page != nil {
		l.MoveBy(rows, len(l.rows))
		l.rest(direction)
	}
	if l.Row != before || rows*direction == widget.FarAway || l.ranging {
		return
	}
	if sheet, ok := l.host.Workspace().Beside(l.sheet, direction); ok {
		at := workspace.PlaceOf(sheet.Slot, sheet.Extent())
		if direction < 0 {
			at.Offset += int64(sheet.Extent().Size - 1)
		}
		l.Show(at)
	}
}

// Sideways steps over the row's parts, and past either end to the whole row.
func (l *Listing) Sideways(step int) {
	switch {
	case l.page == nil:
	case l.part.number == 0 && step < 0:
		l.pointAt(len(l.parts()))
	default:
		l.pointAt(l.part.number + step)
	}
}

// Click implements [pane.Pane].
func (l *Listing) Click(x, y int) bool {
	if l.page == nil {
		return false
	}
	l.Settle()
	partBefore, rowBefore := l.part.number, l.Row
	l.Row, l.part = len(l.rows)-1, part{}
	if y < len(l.drawn) {
		l.Row = min(l.drawn[y].row, l.Row)
		l.rest(1)
		l.pointAt(l.partAt(l.drawn[y], x))
	}
	return l.Row == rowBefore && l.part.number == partBefore
}

// drawnLine is what one line of the pane shows of a row.
type drawnLine struct {
	row    int
	start  int // the column of the tokens
	tokens []code.Token
}

// partAt returns the number of the part of the cursor's row at a column of one of its lines, or 0.
func (l *Listing) partAt(line drawnLine, x int) int {
	x -= line.start
	for _, t := range line.tokens {
		x -= t.Gap
		if x < 0 {
			break
		}
		x -= paint.Text(t.Style, t.Text).Width()
		if x < 0 {
			return 1 + slices.IndexFunc(l.parts(), func(part code.Token) bool { return part.Span == t.Span })
		}
	}
	return 0
}
