package screen

import (
	"context"

	"ptxview/model"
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

// instantBytes is how much text is parsed and analysed between two frames, which
// takes about two milliseconds. More is done in the background.
const instantBytes = 64 << 10

func newListing(e *Explorer) *listing {
	return &listing{Explorer: e, part: wholeRow, anchor: -1, layout: rowLayout{interleave: true}}
}

// open shows a place in a sheet, and then runs arrived, if it is not nil.
func (l *listing) open(sheet workspace.Sheet, at workspace.Place, kind task, arrived func()) {
	l.tasks.cancel(previewTask)
	if l.page != nil && sheet == l.sheet {
		l.arrive(at, arrived)
		return
	}
	options := l.layout
	options.folded, options.raw, options.initialiserWidth = nil, l.raw, l.initialiserWidth()
	w, small := l.workspace, sheet.Extent().Size <= instantBytes
	read := func(context.Context) (func(), error) {
		page, err := w.Page(sheet)
		var rows []row
		if err == nil {
			if small {
				page.Analyse()
			}
			rows = options.rows(page)
		}
		return func() {
			l.page, l.err, l.lines, l.layout = page, err, rows, options
			if err == nil {
				l.arrive(at, arrived)
				l.analyse()
			}
			l.pageChanged()
		}, nil
	}
	l.tasks.cancel(analyseTask, markTask)
	l.sheet, l.wanted, l.page, l.err, l.lines = sheet, at, nil, nil, nil
	l.anchor, l.marks, l.window = -1, nil, window{height: l.window.height}
	if !small {
		l.background(kind, read)
		return
	}
	apply, _ := read(l.tasks.ctx)
	apply()
}

func (l *listing) arrive(at workspace.Place, arrived func()) {
	l.jumpTo(l.page.StatementAt(at))
	if l.focus != l.outline {
		l.outline.reveal()
	}
	if arrived != nil {
		arrived()
	}
}

func (l *listing) analyse() {
	page := l.page
	if page.Analysed() != nil {
		return
	}
	l.background(analyseTask, func(context.Context) (func(), error) {
		err := page.Analyse().Err
		return l.outline.rebuild, err
	})
}

// analysis returns the page's, or an empty one while it is under way.
func (l *listing) analysis() *workspace.Analysis {
	if l.page != nil && l.page.Analysed() != nil {
		return l.page.Analysed()
	}
	return new(workspace.Analysis)
}

// pageChanged brings up to date what goes with the listing's page.
func (e *Explorer) pageChanged() {
	if e.listing.page == nil {
		return
	}
	e.markMatches()
	e.sources.fetch()
	e.machine.disassemble()
	e.assembleView()
	e.inspector.findFloor()
}

// refresh moves to the first kernel, or to a later snapshot of the same module.
func (l *listing) refresh() {
	modules := l.snapshot.Modules
	if len(modules) == 0 {
		return
	}
	if !l.settled {
		at := l.opening()
		if sheet := workspace.SheetAt(modules[at.Slot], at); l.sheet.Module == nil || sheet.Slot != l.sheet.Slot || sheet.First != l.sheet.First {
			l.open(sheet, at, previewTask, nil)
			l.outline.reveal()
			return
		}
	}
	old := l.sheet
	m := modules[old.Slot]
	if !old.Module.Partial || m == old.Module || m.Partial && old.Last < len(old.Module.Items)-1 {
		return
	}
	at, top, part, anchor := l.place(), l.top, l.part, l.anchor
	l.open(workspace.SheetAt(m, at), at, previewTask, func() { l.top, l.part, l.anchor, l.recenter = top, part, anchor, false })
}

// opening returns the first kernel, or else the first function, or else the header.
func (l *listing) opening() workspace.Place {
	var first *workspace.Place
	for slot, m := range l.snapshot.Modules {
		for _, f := range l.workspace.Functions(m) {
			if f.Kind == model.Entry {
				return workspace.PlaceOf(slot, f.Extent)
			}
			if first == nil {
				first = new(workspace.PlaceOf(slot, f.Extent))
			}
		}
	}
	if first != nil {
		return *first
	}
	return workspace.PlaceOf(0, l.snapshot.Modules[0].Extent())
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
