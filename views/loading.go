package views

import (
	"context"
	"time"

	"ptxview/parser/compile"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

const (
	// firstWait is how long the first frame may wait for something to show.
	firstWait = 50 * time.Millisecond
	// snapshotInterval keeps a fast load from spending its time on frames.
	snapshotInterval = 50 * time.Millisecond
	// stallAfter is how long an input must be quiet before what has come counts as all there is.
	stallAfter = 500 * time.Millisecond
)

// open starts a load, with a context of its own.
func (e *explorer) open(paths []string) *workspace.Workspace {
	request := e.config.Inputs
	request.Paths = paths
	return workspace.Open(e.tasks.NewGroup(e.tasks.Context), request, e.config.Launch)
}

// prepare waits a moment for the first function, and reports whether there is, or
// may yet be, anything to show.
func (e *explorer) prepare() bool {
	w := e.load
	for deadline := time.After(firstWait); (w.Kernels+w.Functions == 0 || w.IsProfiled()) && w.Loading; {
		select {
		case <-w.Changed:
			w.Snapshot = w.Latest()
		case <-deadline:
			return true
		}
	}
	return !e.isFutile()
}

// isFutile reports whether there is nothing to show or to wait for. A source that does not
// compile yet is worth watching.
func (e *explorer) isFutile() bool {
	w := e.load
	return !w.Loading && len(w.Modules)+len(w.Launches) == 0 && (e.config.Changes == nil || refusedBuild(w.Failures) == nil)
}

func (e *explorer) start() {
	e.takeSnapshot()
	if e.config.Line > 0 && e.config.Inputs.Compiler != nil && compile.IsSource(e.config.Input) {
		e.goToSourceLine(e.config.Input, e.config.Line)
	} else if e.config.Line > 0 {
		e.goToLine(e.config.Input, e.config.Line)
	}
	if e.config.Baseline != nil {
		e.load.Earlier = e.open(e.config.Baseline).Store
		e.showChanges()
	}
	e.watch()
}

// IsUntouched reports whether the user has yet to choose anything, on the command line or since.
func (e *explorer) IsUntouched() bool {
	return e.keyboard.lastHandled.IsZero() && e.config.Line == 0 && e.config.Baseline == nil
}

// skipLonelyOutline starts the user in the listing, if the outline offers no choice and would crowd it.
func (e *explorer) skipLonelyOutline() {
	untouched := e.keyboard.lastHandled.IsZero() && e.mode.Focus == pane.Outline
	if untouched && e.load.Kernels+e.load.Functions == 1 && e.terminal.width < idleOutlineFrom {
		e.Focus(pane.Main)
	}
}

// takeSnapshot brings the screen up to what has been loaded, and does so again when there is more.
func (e *explorer) takeSnapshot() {
	w := e.load
	w.Snapshot = w.Latest()
	if e.isFutile() {
		e.Quit()
		return
	}
	e.Announce(pane.Modules)
	e.tell()
	e.keyboard.tryAwaited()
	if !w.Loading {
		e.skipLonelyOutline()
		if len(w.Failures) > 0 && refusedBuild(w.Failures) == nil {
			e.Notify(paint.Text(paint.Error, w.Failures[0].Error()).Add(paint.Faint, " (! lists all)"))
		}
		return
	}
	changed, quiet := w.Changed, time.After(stallAfter)
	if w.Stalled {
		quiet = nil
	}
	w.Tasks.Start(new(task.Slot), func(ctx context.Context) (func(), error) {
		paced, stalled := time.After(snapshotInterval), false
		select {
		case <-changed:
		case <-quiet:
			stalled = true
		case <-ctx.Done():
		}
		<-paced
		return func() {
			w.Stalled = stalled
			e.takeSnapshot()
		}, nil
	})
}
