// Package workspace holds one load of the inputs: the modules as they arrive, and
// all that is made from them. It draws nothing.
package workspace

import (
	"context"
	"reflect"

	"ptxview/model"
	"ptxview/model/warp"
	"ptxview/parser/load"
	"ptxview/views/internal/task"
)

// Workspace is all that belongs to one load. A reload swaps it for another, and
// stops its tasks. Its fields are for the screen's goroutine: a task is given
// the Snapshot, or the Sources.
type Workspace struct {
	Snapshot  // what the screen shows
	Tasks     *task.Group
	Stalled   bool // a pipe is open, and has gone quiet
	Sources   *Sources
	Overlays  Overlays
	WorkedOut *WorkedOut
	Measured  Measured
	// Pipelines has, for each viewed function that is part of one, the report of its kernel under that launch.
	Pipelines map[*model.Function]*warp.Report
	// Earlier is the build to compare with: the baseline, or the one before a reload. It may be nil.
	Earlier *Store

	// Newer holds the failures of the latest reading, where that has not replaced this one.
	Newer []error

	locals map[reflect.Type]any
}

// Open starts to read in the background, for as long as the tasks last.
func Open(tasks *task.Group, request load.Request, launch warp.Launch) *Workspace {
	return &Workspace{
		Snapshot:  Snapshot{Store: newStore(tasks.Context, request), Loading: true},
		Tasks:     tasks,
		WorkedOut: &WorkedOut{Launch: launch},
		Pipelines: map[*model.Function]*warp.Report{},
		locals:    map[reflect.Type]any{},
	}
}

// Problems returns the failures that hold now: those of a later build, or else the load's own.
func (w *Workspace) Problems() []error {
	if len(w.Newer) > 0 {
		return w.Newer
	}
	return w.Failures
}

// Local returns the workspace's one value of type T, which starts as zero. A
// package keeps there, under a type of its own, what must not outlast the load.
func Local[T any](w *Workspace) *T {
	key := reflect.TypeFor[T]()
	if w.locals[key] == nil {
		w.locals[key] = new(T)
	}
	return w.locals[key].(*T)
}

// Job works out a result from a snapshot, as [task.Work] does. It is final when
// no more of the input can change it.
type Job func(context.Context, Snapshot) (apply func(), final bool, err error)

// AnswerAndGrow answers a key with a job, and then calls show. Calling grow runs
// the job again, unless it was final or has seen all that has come.
func (w *Workspace) AnswerAndGrow(job Job, show func()) (grow func()) {
	var again task.Slot
	seen, done := 0, false
	start := func(slot *task.Slot, then func()) {
		snapshot := w.Snapshot
		seen = snapshot.serial
		w.Tasks.Start(slot, func(ctx context.Context) (func(), error) {
			apply, final, err := job(ctx, snapshot)
			return func() {
				done = final
				apply()
				then()
				grow() // more may have come meanwhile
			}, err
		})
	}
	grow = func() {
		if !done && seen != w.serial && !again.Busy() {
			start(&again, func() {})
		}
	}
	start(&w.Tasks.Answering, show)
	return grow
}
