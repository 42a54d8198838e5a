package screen

import (
	"context"
	"sync"

	tea "github.com/charmbracelet/bubbletea"

	"ptxview/views/internal/workspace"
)

// task names a kind of background work. Starting one cancels the last of its
// kind, whose result is then dropped.
type task uint8

const (
	followTask task = iota // waits for the next snapshot
	watchTask
	reloadTask
	previewTask // parses a page that the cursor passes over
	growTask    // parses a page again when more of it has come
	analyseTask
	markTask
	sourceTask
	searchTask
	tableTask
	checkTask
	floorTask
	assembleTask
	assembleViewTask
	disassembleTask
	// answerTask works out what a key asked for. The keys typed after that one
	// wait for it, since they are meant for the screen that it leads to.
	answerTask
	taskKinds
)

// work runs off the screen's goroutine, and returns what to do on it afterwards.
// It may read only what it was given, and what never changes.
type work func(context.Context) (apply func(), err error)

type outcome struct {
	kind  task
	run   *run
	apply func()
}

type run struct{ cancel context.CancelFunc }

type tasks struct {
	ctx     context.Context
	running [taskKinds]*run
	queued  []tea.Cmd
	lasting sync.WaitGroup
}

func (e *Explorer) background(kind task, do work) {
	t := &e.tasks
	t.cancel(kind)
	ctx, cancel := context.WithCancel(t.ctx)
	this := &run{cancel}
	t.running[kind] = this
	result := make(chan outcome, 1)
	go func() {
		var apply func()
		err := workspace.Guard(func() (err error) {
			apply, err = do(ctx)
			return err
		})
		if err != nil {
			apply = func() { e.fail(err) }
		}
		result <- outcome{kind, this, apply}
	}()
	t.add(func() tea.Msg { return <-result })
}

// untidy is background work that holds a child process or a partial file. The
// program does not exit before it has cleaned up.
func (e *Explorer) untidy(kind task, do work) {
	e.tasks.lasting.Add(1)
	e.background(kind, func(ctx context.Context) (func(), error) {
		defer e.tasks.lasting.Done()
		return do(ctx)
	})
}

func (t *tasks) finish(o outcome) {
	if o.run != nil {
		if t.running[o.kind] != o.run {
			return
		}
		t.cancel(o.kind)
	}
	if o.apply != nil {
		o.apply()
	}
}

func (t *tasks) cancel(kinds ...task) {
	for _, kind := range kinds {
		if t.busy(kind) {
			t.running[kind].cancel()
			t.running[kind] = nil
		}
	}
}

func (t *tasks) busy(kind task) bool { return t.running[kind] != nil }

func (t *tasks) add(cmd tea.Cmd) { t.queued = append(t.queued, cmd) }

func (t *tasks) flush() tea.Cmd {
	cmd := tea.Batch(t.queued...)
	t.queued = nil
	return cmd
}
