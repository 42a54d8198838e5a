package screen

import (
	"ptxview/views/internal/workspace"
)

// listing shows one sheet of a module, and moves on to the next at its end.
type listing struct {
	*Explorer
	window
	sheet   workspace.Sheet
	wanted  workspace.Place // where the cursor goes when the page is there
	page    *workspace.Page // nil while it is being read
	err     error           // why it could not be
	layout  rowLayout
	lines   []row
	columns int // of the last panel

	part   int   // the cursor's token in its row, or wholeRow
	anchor int   // the statement where a range starts, or -1
	marks  []int // the statements that the finding matches, rising
	// settled says that the user has chosen a place. Until then the listing moves
	// to the first kernel when it arrives.
	settled bool
}

const wholeRow = -1

func newListing(e *Explorer) *listing {
	return &listing{Explorer: e, part: wholeRow, anchor: -1, layout: rowLayout{interleave: true}}
}

// analysis returns the page's, or an empty one while it is under way.
func (l *listing) analysis() *workspace.Analysis {
	if l.page != nil && l.page.Analysed() != nil {
		return l.page.Analysed()
	}
	return new(workspace.Analysis)
}

// layOut makes the rows again, and keeps the cursor's statement.
func (l *listing) layOut() {
	if l.page == nil {
		return
	}
	statement, y := l.statement(), l.cursor-l.top
	l.layout.raw = l.raw
	l.lines = l.layout.rows(l.page)
	l.cursor = rowOf(l.lines, statement)
	l.top = max(l.cursor-y, 0)
}

func (l *listing) toggleInterleaving() {
	l.layout.interleave = !l.layout.interleave
	l.layOut()
	l.explainMissingLines()
}

func (l *listing) toggleFold() {
	graph := l.analysis().Graph
	if graph == nil {
		l.say("There are no loops here.")
		return
	}
	r := l.lines[l.cursor]
	loop := graph.LoopOf(l.statement())
	switch {
	case r.kind == foldedRow:
		delete(l.layout.folded, int(r.from))
	case loop < 0:
		l.say("The cursor is in no loop.")
		return
	default:
		if l.layout.folded == nil {
			l.layout.folded = map[int]bool{}
		}
		l.layout.folded[loop] = true
		l.cursor = rowOf(l.lines, graph.Loops[loop].First)
		l.top = min(l.top, l.cursor)
	}
	l.part = wholeRow
	l.layOut()
}

// rewrap fits the initialisers at the top level to a new width.
func (l *listing) rewrap() {
	if l.page != nil && l.sheet.Function() == nil && l.layout.initialiserWidth != l.initialiserWidth() {
		l.layout.initialiserWidth = l.initialiserWidth()
		l.layOut()
	}
}

// initialiserWidth is how many bytes of a long initialiser go on a row.
func (l *listing) initialiserWidth() int {
	if l.width >= sideFrom {
		return max(l.width/2-30, 40)
	}
	return max(l.width-52, 24)
}
