package ptxas

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/semaphore"

	"ptxview/internal/ordered"
	"ptxview/model"
)

// maxRuns bounds the assemblers that run at once: one can take a gigabyte.
const maxRuns = 4

// Scheduler assembles modules in the background, a few at a time. It is safe for
// concurrent use.
type Scheduler struct {
	options Options
	room    *semaphore.Weighted

	mutex sync.Mutex
	tool  *Assembler
}

// NewScheduler returns a scheduler that looks for ptxas when it first needs it.
func NewScheduler(options Options) *Scheduler {
	return &Scheduler{options: options, room: semaphore.NewWeighted(int64(min(ordered.Cores(), maxRuns)))}
}

// Tool returns the assembler. After a failure it looks again, since the user may
// have installed one.
func (s *Scheduler) Tool(ctx context.Context) (*Assembler, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	var err error
	if s.tool == nil {
		s.tool, err = Find(ctx, s.options)
	}
	return s.tool, err
}

// ErrNoAssembler matches the error of a run for which there was no ptxas, so that any other would fail too.
var ErrNoAssembler = errors.New("there is no assembler")

type noAssembler struct{ error }

func (noAssembler) Is(target error) bool { return target == ErrNoAssembler }

// Run is one module on its way through the assembler. It does not keep the module.
type Run struct {
	done   chan struct{}
	result *Result
	err    error
}

// Wait returns what [Assembler.Assemble] did. By then the run's process and files are gone.
func (r *Run) Wait() (*Result, error) {
	<-r.done
	return r.result, r.err
}

// Start assembles some functions of a module. It first waits for
// room, which keeps a caller from reading far ahead of the assembler.
func (s *Scheduler) Start(ctx context.Context, m *model.Module, request Request) *Run {
	run := &Run{done: make(chan struct{})}
	run.err = s.room.Acquire(ctx, 1)
	if run.err != nil {
		close(run.done)
		return run
	}
	go func() {
		defer close(run.done)
		defer s.room.Release(1)
		defer func() {
			if cause := recover(); cause != nil {
				run.err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		run.result, run.err = s.Now(ctx, m, request)
	}()
	return run
}

// Now is [Scheduler.Start] for what someone is looking at: it does not wait its turn.
func (s *Scheduler) Now(ctx context.Context, m *model.Module, request Request) (*Result, error) {
	tool, err := s.Tool(ctx)
	if err != nil {
		return nil, noAssembler{err}
	}
	return tool.Assemble(ctx, m, request)
}
