package screen

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/scope"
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

// statement returns the index of the one under the cursor, or -1.
func (l *listing) statement() int {
	if l.page == nil {
		return -1
	}
	return int(l.lines[l.cursor].statement)
}

func (l *listing) place() workspace.Place {
	if l.page == nil {
		return l.wanted
	}
	return l.page.Place(l.statement())
}

func (l *listing) jumpTo(statement int) {
	if l.layout.unfoldAround(l.analysis().Graph, statement) {
		l.lines = l.layout.rows(l.page)
	}
	l.jump(rowOf(l.lines, statement))
	l.part = wholeRow
}

func (l *listing) move(rows int) {
	l.settled, l.part = true, wholeRow
	if l.sheet.Module == nil {
		return
	}
	step, before := max(min(rows, 1), -1), l.cursor
	if l.page != nil {
		l.moveBy(rows, len(l.lines))
		// The cursor rests on statements only.
		for _, step := range []int{step, 1} {
			for l.lines[l.cursor].kind <= sourceRow && 0 <= l.cursor+step && l.cursor+step < len(l.lines) && step != 0 {
				l.cursor += step
			}
		}
	}
	if l.cursor != before || rows == farAway || rows == -farAway || l.anchor >= 0 || l.page == nil && l.err == nil {
		return
	}
	if sheet, ok := l.snapshot.Beside(l.sheet, step); ok {
		extent := sheet.Extent()
		at := workspace.PlaceOf(sheet.Slot, extent)
		if step < 0 {
			at.Offset += int64(extent.Size - 1)
		}
		l.open(sheet, at, answerTask, nil)
	}
}

func (l *listing) sideways(step int) {
	if l.page == nil {
		return
	}
	parts := len(l.parts())
	if l.part == wholeRow && step < 0 {
		l.part = parts
	}
	if l.part += step; l.part >= parts {
		l.part = wholeRow
	}
}

// parts returns the tokens of the cursor's row that the cursor can be on.
func (l *listing) parts() []token {
	const mostColumns = 1 << 14
	tokens := l.tokenizer(l.statement(), true).row(l.lines[l.cursor], mostColumns)
	return slices.DeleteFunc(tokens, func(t token) bool { return !t.part })
}

// pointed returns the token that the cursor is on, or nil.
func (l *listing) pointed() *token {
	if l.page != nil && l.part != wholeRow {
		if parts := l.parts(); l.part < len(parts) {
			return &parts[l.part]
		}
	}
	return nil
}

// subject returns the symbol under the cursor. On a whole row that is what the
// statement branches to, calls or declares, or else its first operand.
func (l *listing) subject() scope.ID {
	names, index := l.analysis().Names, l.statement()
	if names == nil {
		return scope.None
	}
	if t := l.pointed(); t != nil {
		if id := names.At(index, t.span.Start); id != scope.None {
			return id
		}
	}
	s := &l.page.Body.Statements[index]
	switch variables := s.Variables(); {
	case s.Kind == model.LabelDef:
		return names.At(index, s.Span.Start)
	case s.Kind == model.Head:
		return names.At(index, s.Span.End-1)
	case len(variables) > 0:
		return names.At(index, variables[0].Span.Start)
	}
	first := scope.None
	for _, ref := range names.In(index) {
		if kind := names.Symbols[ref.Symbol].Kind; kind == scope.Label || kind == scope.Function || kind == scope.BranchTargets {
			return ref.Symbol
		}
		if first == scope.None && ref.Operand != scope.Guard {
			first = ref.Symbol
		}
	}
	return first
}

func (l *listing) click(x, y int) bool {
	if l.page == nil {
		return false
	}
	l.settled = true
	partBefore, rowBefore := l.part, l.cursor
	l.clickRow(y, len(l.lines))
	for l.lines[l.cursor].kind <= sourceRow {
		l.cursor++
	}
	if l.cursor != rowBefore {
		l.part = wholeRow
	}
	l.part = l.partAt(x)
	return l.cursor == rowBefore && l.part == partBefore
}

func (e *Explorer) toggleRange() {
	if l := e.listing; l.anchor >= 0 || l.page == nil {
		l.anchor = -1
	} else {
		l.anchor, e.focus = l.statement(), l
		e.say("Move to extend the range. e exports it, y copies it, esc drops it.")
	}
}

// chosen returns the first and the last statement of the range, or of the cursor's row.
func (l *listing) chosen() (first, last int) {
	first, last = l.statement(), l.statement()
	if r := l.lines[l.cursor]; r.kind == foldedRow {
		last = l.analysis().Graph.Loops[r.from].Last
	}
	if l.anchor >= 0 {
		first, last = min(first, l.anchor), max(last, l.anchor)
	}
	return first, last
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
