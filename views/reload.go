package views

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// reloader is the state of --watch.
type reloader struct {
	next  *workspace.Workspace // being read behind the screen, or nil
	stale bool                 // the inputs have changed into something that cannot be shown
}

// watch reloads at the inputs' next change.
func (e *explorer) watch() {
	if e.config.Changes == nil {
		return
	}
	e.tasks.Send(func() tea.Msg {
		if _, open := <-e.config.Changes; !open {
			return nil
		}
		return task.Done(func() {
			e.watch()
			e.reload()
		})
	})
}

// reload reads the inputs again behind the screen, which changes only once they are whole.
func (e *explorer) reload() {
	r := &e.reloader
	if r.next != nil {
		r.next.Tasks.Stop()
	}
	last, next := e.load.Snapshot, e.open(e.config.Inputs.Paths)
	r.next = next
	next.Tasks.Start(new(task.Slot), func(ctx context.Context) (func(), error) {
		snapshot := next.Wait(ctx)
		same := !last.Loading && snapshot.SameText(last)
		return func() {
			r.next, r.stale, next.Snapshot = nil, false, snapshot
			e.load.Newer = snapshot.Failures
			// The same text is no new build, so D still shows the last real change.
			if same || !e.adopt(next) {
				next.Tasks.Stop()
				e.Announce(pane.Figures)
			}
		}, nil
	})
}

// adopt swaps the load for the next, unless that looks unfinished or did not compile.
func (e *explorer) adopt(next *workspace.Workspace) bool {
	old, bookmark := e.load, e.listing.Bookmark()
	sheet := e.Cursor().Sheet
	at, found := next.SamePlace(sheet, bookmark.Line)
	switch {
	case refusedBuild(next.Failures) != nil && len(next.Modules) < max(len(old.Modules), 1):
		e.reloader.stale = true
		e.Notify(nil)
		return false
	case len(next.Modules) == 0 || !found && sheet.Module != nil && next.LooksUnfinished(old.Snapshot, sheet.Module.Input):
		e.reloader.stale = true
		e.Notify(paint.Text(paint.Warning, "The input is incomplete or gone, so this is still the last whole version."))
		return false
	case sheet.Module == nil:
		at = next.Opening()
	}
	notice := "Reloaded at " + time.Now().Format(time.TimeOnly) + "."
	next.Sources, next.Earlier = old.Sources.Anew(), old.Earlier
	// Half of a build is nothing to compare with.
	if e.config.Baseline == nil && !old.Latest().Loading && len(old.Modules) > 0 {
		next.Earlier = old.Store
	}
	if next.Earlier != nil {
		notice += " D shows what changed."
	}
	old.Tasks.Stop()
	e.load = next

	report := e.mode.Report
	if report != nil {
		e.showCode()
	}
	e.setResults(nil)
	bookmark.Place = at
	e.listing.Restore(bookmark)
	e.listing.ReleaseKeys()
	e.Say(notice)
	e.takeSnapshot()
	if report, ok := report.(pane.Reopener); ok {
		report.Reopen()
	}
	return true
}
