package listing

import (
	"context"

	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// Bookmark is a place with how the listing showed it. It may outlive the text: what no longer fits is dropped.
type Bookmark struct {
	workspace.Place
	part, top int
}

// Bookmark returns the listing's state.
func (l *Listing) Bookmark() Bookmark { return Bookmark{l.place(), l.part.number, l.Top} }

// Settle keeps the listing from moving to the first kernel when that arrives.
func (l *Listing) Settle() { l.settled = true }

// Preview shows a place, and holds no key up.
func (l *Listing) Preview(at workspace.Place) {
	l.Settle()
	l.open(at, func() {})
	l.ReleaseKeys()
}

// Show shows a place. Keys wait until it is there.
func (l *Listing) Show(at workspace.Place) {
	l.Settle()
	l.open(at, func() {})
}

// Restore goes back to a bookmark. Keys wait until it is there.
func (l *Listing) Restore(b Bookmark) {
	if b.Line > 0 { // one from before any input came has no place
		l.open(b.Place, func() { l.restore(b) })
	}
}

func (l *Listing) restore(b Bookmark) {
	l.ScrollTo(b.top)
	l.pointAt(b.part)
}

// HoldsKeys reports whether keys should wait for a page.
func (l *Listing) HoldsKeys() bool { return l.holdsKeys && l.reading.Busy() }

// ReleaseKeys lets them go on. The page still comes.
func (l *Listing) ReleaseKeys() { l.holdsKeys = false }

// open shows a place, and then runs arrived.
func (l *Listing) open(at workspace.Place, arrived func()) {
	w := l.host.Workspace()
	if !w.Has(at) {
		return
	}
	sheet := w.SheetAt(at)
	if l.has(sheet, at) {
		l.jumpTo(at)
		arrived()
		return
	}
	l.leave(sheet, at)
	l.holdsKeys = true
	l.read(sheet, &l.reading, func(next laidOut) { l.present(next, arrived) })
}

// has reports whether the page holds a place of a sheet, which may have grown since.
func (l *Listing) has(sheet workspace.Sheet, at workspace.Place) bool {
	grown := l.growing.Busy() && sheet.Slot == l.sheet.Slot && sheet.First == l.sheet.First
	return l.page != nil && (sheet == l.sheet || grown && at.Line < l.sheet.Extent().EndLine)
}

// leave drops the page, and what is under way for it.
func (l *Listing) leave(next workspace.Sheet, at workspace.Place) {
	l.reading.Cancel()
	l.growing.Cancel()
	l.analysing.Cancel()
	for i := range l.layers {
		l.layers[i].finding.Cancel()
	}
	l.view = view{sheet: next, wanted: at, folds: newFolds()}
	l.Rewind()
}

// laidOut is a page with its rows, or the reason that there is none.
type laidOut struct {
	page    *workspace.Page
	err     error
	rows    []row
	options options
}

// read parses a sheet, lays it out, and hands it to ready.
func (l *Listing) read(sheet workspace.Sheet, slot *task.Slot, ready func(laidOut)) {
	w := l.host.Workspace()
	store, next := w.Store, laidOut{options: l.options}
	run := w.Tasks.Start
	if sheet.IsSmall() {
		run = w.Tasks.Now
	}
	run(slot, func(context.Context) (func(), error) {
		next.page, next.err = store.Page(sheet)
		if next.err == nil {
			if sheet.IsSmall() {
				next.page.Analyse()
			}
			next.rows = next.options.rows(next.page, folds{})
		}
		return func() {
			ready(next)
			if !sheet.IsSmall() {
				l.catchUp()
			}
		}, nil
	})
}

func (l *Listing) present(next laidOut, arrived func()) {
	l.page, l.err, l.rows = next.page, next.err, next.rows
	if l.err != nil {
		return
	}
	if next.options != l.options { // r or S was pressed meanwhile
		l.rows = l.options.rows(l.page, folds{})
	}
	l.jumpTo(l.wanted)
	arrived()
	l.host.Announce(pane.Page)
	if l.page.Analysed() != nil {
		l.host.Announce(pane.Analysis)
		return
	}
	l.host.Workspace().Tasks.Start(&l.analysing, func(context.Context) (func(), error) {
		return func() { l.host.Announce(pane.Analysis) }, next.page.Analyse().Err
	})
}

// catchUp moves to the first kernel, or to a later snapshot of the same module.
func (l *Listing) catchUp() {
	w := l.host.Workspace()
	if len(w.Modules) == 0 {
		return
	}
	if !l.settled || l.sheet.Module == nil {
		at := w.Opening()
		if sheet := w.SheetAt(at); l.sheet.Module == nil || sheet.Slot != l.sheet.Slot || sheet.First != l.sheet.First {
			l.open(at, func() {})
			l.ReleaseKeys()
			l.host.Announce(pane.AtFunction)
			return
		}
	}
	old, m := l.sheet.Module, w.Modules[l.sheet.Slot]
	outgrown := old.Partial && m != old && (!m.Partial || l.sheet.IsArriving())
	// A read that is under way catches up again when it ends.
	if outgrown && !l.reading.Busy() && !l.growing.Busy() {
		l.grow(w.SheetAt(l.place()))
	}
}

// grow moves to a later snapshot of the sheet. The earlier one stays in use until then.
func (l *Listing) grow(sheet workspace.Sheet) {
	l.read(sheet, &l.growing, func(next laidOut) {
		b, ranging, anchor := l.Bookmark(), l.ranging, l.anchor
		l.leave(sheet, b.Place)
		l.present(next, func() {
			l.restore(b)
			l.ranging, l.anchor = ranging, min(anchor, len(l.page.Body.Statements)-1)
		})
	})
}
