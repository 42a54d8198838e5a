package screen

import (
	"context"
	"slices"
	"time"

	"ptxview/model"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
)

// snapshotInterval keeps a fast load from spending its time on frames.
const snapshotInterval = 50 * time.Millisecond

// stallAfter is how long an input must be quiet before what has come counts as all there is.
const stallAfter = 500 * time.Millisecond

func (e *Explorer) start() {
	e.takeSnapshot()
	if e.config.Line > 0 {
		e.goToLine(e.config.Input, e.config.Line)
	}
	if e.config.Baseline != nil {
		e.previous, _ = e.config.Baseline(e.tasks.ctx)
		e.showChanges()
	}
	if e.config.Assemble {
		e.startAssembling()
	}
	e.watch()
}

// takeSnapshot brings every pane up to what has been loaded.
func (e *Explorer) takeSnapshot() {
	e.snapshot = e.workspace.Snapshot()
	if !e.snapshot.Loading && len(e.snapshot.Modules) == 0 {
		e.quit()
		return
	}
	e.outline.rebuild()
	e.listing.refresh()
	if e.table != nil {
		e.table.refresh()
	}
	if e.prompt != nil && e.prompt.refresh != nil {
		e.prompt.refresh()
	}
	e.assembleNext()
	if awaited := e.keyboard.awaited; awaited != nil {
		if e.keyboard.awaited = nil; !awaited() {
			e.keyboard.awaited = awaited
		}
	}
	if !e.snapshot.Loading {
		e.checkIfSmall()
		if n := len(e.snapshot.Failures); n > 0 {
			e.notice = errorLine(e.snapshot.Failures[0]).Add(paint.Faint, " (! lists all)")
		}
		return
	}
	changed, quiet := e.workspace.Changed, time.After(stallAfter)
	if e.stalled {
		quiet = nil
	}
	e.background(followTask, func(ctx context.Context) (func(), error) {
		paced, stalled := time.After(snapshotInterval), false
		select {
		case <-changed:
		case <-quiet:
			stalled = true
		case <-ctx.Done():
		}
		<-paced
		return func() { e.stalled = stalled; e.takeSnapshot() }, nil
	})
}

func errorLine(err error) paint.Line { return paint.Text(paint.Error, err.Error()) }

// watch reloads at the inputs' next change.
func (e *Explorer) watch() {
	changes := e.config.Changes
	if changes == nil {
		return
	}
	e.background(watchTask, func(context.Context) (func(), error) {
		if _, open := <-changes; !open {
			return nil, nil
		}
		return func() { e.watch(); e.reload() }, nil
	})
}

// reload reads the inputs again behind the screen, which changes only once they are whole.
func (e *Explorer) reload() {
	load, last := e.config.Load, e.snapshot
	e.background(reloadTask, func(ctx context.Context) (func(), error) {
		next, _ := load(ctx)
		snapshot := next.Wait(ctx)
		if !last.Loading && snapshot.SameText(last) {
			return func() { e.stale = false }, nil // and D still shows the last real change
		}
		return func() { e.adopt(next, snapshot) }, nil
	})
}

func (e *Explorer) adopt(next *workspace.Workspace, snapshot workspace.Snapshot) {
	at, found := e.samePlaceIn(snapshot)
	if e.stale = !found && looksUnfinished(snapshot, e.snapshot); e.stale {
		e.notice = paint.Text(paint.Warning, "The input is incomplete or gone, so this is still the last whole version.")
		return
	}
	e.tasks.cancel(followTask, previewTask, growTask, analyseTask, markTask, tableTask, checkTask, floorTask, answerTask, assembleTask, assembleViewTask, disassembleTask)
	if e.config.Baseline == nil {
		e.previous = e.workspace
	}
	wasComparing, table, top, part := e.comparing(), e.table, e.listing.top, e.listing.part
	e.workspace, e.snapshot, e.history, e.problems = next, snapshot, history{}, nil
	if e.focus == e.results || !inCode(e) && !inTable(e) {
		e.main, e.focus = e.listing, e.listing
	}
	e.results = nil
	e.sources.forget()
	e.assembler.forget()
	if table != nil {
		table.forget()
	}
	e.outline.rebuild()
	e.show(at, previewTask, func() { e.listing.top, e.listing.part = top, part })
	e.takeSnapshot()
	if wasComparing {
		e.showChanges()
	} else if len(snapshot.Failures) == 0 {
		e.say("Reloaded at " + time.Now().Format(time.TimeOnly) + ". D shows what changed.")
	}
}

// looksUnfinished reports whether a compiler seems to have stopped halfway.
func looksUnfinished(next, last workspace.Snapshot) bool {
	damaged := len(next.Failures) > len(last.Failures) || slices.ContainsFunc(next.Modules, func(m *model.Module) bool { return len(m.Diagnostics) > 0 })
	defined := next.Kernels + next.Functions
	return len(next.Modules) == 0 || defined < last.Kernels+last.Functions && (damaged || defined == 0)
}

// samePlaceIn finds the cursor's line in the same function of a later build. It
// does not count as found where the function now breaks off before its end.
func (e *Explorer) samePlaceIn(next workspace.Snapshot) (at workspace.Place, found bool) {
	sheet := e.listing.sheet
	if sheet.Module == nil || len(next.Modules) == 0 {
		return workspace.Place{}, false
	}
	at = workspace.Place{Slot: max(next.SlotOf(sheet.Module), 0), Line: e.listing.place().Line}
	f := sheet.Function()
	if f == nil {
		return at, false
	}
	best := 0
	for slot, m := range next.Modules {
		for _, other := range m.Functions {
			score := 0
			switch {
			case !other.Defined:
				continue
			case other.Name == f.Name:
				score = 8
			case other.Names().Plain == f.Names().Plain:
				score = 1
			default:
				continue
			}
			if m.Input == sheet.Module.Input {
				score += 4
			}
			if m.Target() == sheet.Module.Target() {
				score += 2
			}
			if score > best {
				line := min(other.Line+e.listing.place().Line-f.Line, other.Extent.EndLine)
				cut := len(m.Diagnostics) > 0 && m.Diagnostics[len(m.Diagnostics)-1].Line >= lastLine(m) && other.Extent.EndLine == lastLine(m)
				best, at, found = score, workspace.Place{Slot: slot, Line: line}, !cut
			}
		}
	}
	return at, found
}
