package screen

import (
	"context"

	"ptxview/model"
	"ptxview/views/internal/workspace"
)

// instantBytes is how much text is parsed and analysed between two frames, which
// takes about two milliseconds. More is done in the background.
const instantBytes = 64 << 10

// open shows a place in a sheet, and then runs arrived, if it is not nil.
func (l *listing) open(sheet workspace.Sheet, at workspace.Place, kind task, arrived func()) {
	l.tasks.cancel(previewTask)
	if l.has(sheet, at) {
		l.arrive(at, arrived)
		return
	}
	l.leave(sheet, at)
	l.read(sheet, kind, func(next laidOut) { l.present(next, at, arrived) })
}

// has reports whether the page holds a place of a sheet, which may have grown since.
func (l *listing) has(sheet workspace.Sheet, at workspace.Place) bool {
	grown := l.tasks.busy(growTask) && sheet.Slot == l.sheet.Slot && sheet.First == l.sheet.First
	return l.page != nil && (sheet == l.sheet || grown && at.Line < l.sheet.Extent().EndLine)
}

func (l *listing) awaitsPage() bool { return l.sheet.Module != nil && l.page == nil && l.err == nil }

// leave drops the page, and what is under way for it.
func (l *listing) leave(next workspace.Sheet, at workspace.Place) {
	l.tasks.cancel(growTask, analyseTask, markTask)
	l.sheet, l.wanted, l.page, l.err, l.lines = next, at, nil, nil, nil
	l.anchor, l.marks, l.window = -1, nil, window{height: l.window.height}
}

// laidOut is a page with its rows, or the reason that there is none.
type laidOut struct {
	page   *workspace.Page
	err    error
	lines  []row
	layout rowLayout
}

// read parses a sheet, lays it out, and hands it to ready.
func (l *listing) read(sheet workspace.Sheet, kind task, ready func(laidOut)) {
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
			ready(laidOut{page, err, rows, options})
			if !small {
				l.refresh()
			}
		}, nil
	}
	if !small {
		l.background(kind, read)
		return
	}
	apply, _ := read(l.tasks.ctx)
	apply()
}

func (l *listing) present(next laidOut, at workspace.Place, arrived func()) {
	l.page, l.err, l.lines, l.layout = next.page, next.err, next.lines, next.layout
	if l.err == nil {
		l.arrive(at, arrived)
		l.analyse()
	}
	l.pageChanged()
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
	// Arriving may have led on to another page, which is still being read.
	if page == nil || page.Analysed() != nil {
		return
	}
	l.background(analyseTask, func(context.Context) (func(), error) {
		err := page.Analyse().Err
		return l.outline.rebuild, err
	})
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
	outgrown := old.Module.Partial && m != old.Module && (!m.Partial || old.Last == len(old.Module.Items)-1)
	// A read that is under way refreshes again when it ends.
	if outgrown && !l.awaitsPage() && !l.tasks.busy(growTask) {
		l.grow(workspace.SheetAt(m, l.place()))
	}
}

// grow moves to a later snapshot of the sheet. The earlier one stays in use until then.
func (l *listing) grow(sheet workspace.Sheet) {
	l.read(sheet, growTask, func(next laidOut) {
		at, top, part, anchor := l.place(), l.top, l.part, l.anchor
		l.leave(sheet, at)
		l.present(next, at, func() { l.top, l.part, l.anchor, l.recenter = top, part, anchor, false })
	})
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
