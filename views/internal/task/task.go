// Package task runs the work that is slower than a frame, and brings its results
// back to the screen's goroutine. Only that goroutine may call its methods.
package task

import (
	"context"
	"fmt"
	"sync"

	tea "github.com/charmbracelet/bubbletea"
)

// Work runs off the screen's goroutine, and returns what to do on it afterwards.
// It may read only what it was given, and what never changes.
type Work func(context.Context) (apply func(), err error)

// Done is the message that ends a task. The screen calls it.
type Done func()

// Slot holds at most one task: starting another cancels the last. The zero Slot is empty.
type Slot struct {
	ctx    context.Context
	cancel context.CancelFunc
}

// Busy reports whether the slot has a task whose result is still wanted.
func (s *Slot) Busy() bool { return s.ctx != nil && s.ctx.Err() == nil }

// Cancel ends the slot's task, and drops its result.
func (s *Slot) Cancel() {
	if s.cancel != nil {
		s.cancel()
	}
}

// Loop is the way to Bubble Tea's event loop.
type Loop struct {
	Fail    func(error) // reports the error of a task
	Pending int         // how many tasks have not come back
	queued  []tea.Cmd
	untidy  sync.WaitGroup
}

// Send queues a command for the next Flush.
func (l *Loop) Send(cmd tea.Cmd) { l.queued = append(l.queued, cmd) }

// Flush returns the commands that were queued.
func (l *Loop) Flush() tea.Cmd {
	cmd := tea.Batch(l.queued...)
	l.queued = nil
	return cmd
}

// Untidy marks work that holds a child process or a partial file, so that Wait
// waits for it. The result must be started.
func (l *Loop) Untidy(work Work) Work {
	l.untidy.Add(1)
	return func(ctx context.Context) (func(), error) {
		defer l.untidy.Done()
		return work(ctx)
	}
}

// Wait returns once all untidy work has cleaned up.
func (l *Loop) Wait() { l.untidy.Wait() }

// Group is tasks that end together.
type Group struct {
	*Loop
	Context context.Context
	Stop    context.CancelFunc
	// Answering holds the task that works out what a key asked for. The keys typed
	// after that one wait for it, since they are meant for the screen that it leads to.
	Answering Slot
}

// NewGroup returns a group that ends with ctx, or at its Stop.
func (l *Loop) NewGroup(ctx context.Context) *Group {
	g := &Group{Loop: l}
	g.Context, g.Stop = context.WithCancel(ctx)
	return g
}

// Answer starts work in the slot that keys wait for.
func (g *Group) Answer(work Work) { g.Start(&g.Answering, work) }

// Start runs work in the background, in place of the slot's last task.
func (g *Group) Start(slot *Slot, work Work) {
	slot.Cancel()
	ctx, cancel := context.WithCancel(g.Context)
	*slot = Slot{ctx, cancel}
	g.Pending++
	done := make(chan Done, 1)
	go func() {
		apply := g.perform(ctx, work)
		done <- func() {
			g.Pending--
			if ctx.Err() == nil {
				cancel()
				apply()
			}
		}
	}()
	g.Send(func() tea.Msg { return <-done })
}

// Now is Start for work that fits between two frames: its result is there on return.
func (g *Group) Now(slot *Slot, work Work) {
	slot.Cancel()
	g.perform(g.Context, work)()
}

func (l *Loop) perform(ctx context.Context, work Work) (apply func()) {
	err := Guard(func() (err error) {
		apply, err = work(ctx)
		return err
	})
	if err != nil {
		return func() { l.Fail(err) }
	}
	return apply
}

// Guard runs work, and returns a panic in it as an error: outside Bubble Tea's
// own goroutine one would leave the terminal raw.
func Guard(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}
