package workspace

import (
	"context"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/parser"
	"ptxview/parser/input"
	"ptxview/parser/load"
	"ptxview/search"
	"ptxview/views/internal/task"
)

// Store takes in the modules of one load, and keeps what is parsed from them.
// It is safe for concurrent use.
type Store struct {
	Index     search.Index
	Selection load.Selection
	Progress  input.Progress
	// Changed receives when there is a newer snapshot. Changes merge into one.
	Changed chan struct{}
	// Resume lets the loading go on. It pauses at its first function, to leave the
	// cores to the first frame.
	Resume   func()
	resumed  context.Context
	finished chan struct{}
	survey   func() <-chan struct{} // starts it, once, and returns what closes at its end

	mutex    sync.Mutex
	latest   Snapshot
	analysed map[int]*analysis.Module
	pages    pageCache

	reading singleflight.Group // of pages
}

const longestPause = 25 * time.Millisecond

func newStore(ctx context.Context, request load.Request) *Store {
	s := &Store{
		Selection: request.Selection,
		Changed:   make(chan struct{}, 1),
		finished:  make(chan struct{}),
		analysed:  map[int]*analysis.Module{},
	}
	s.latest = Snapshot{Store: s, Loading: true}
	s.survey = sync.OnceValue(func() <-chan struct{} { return s.startSurvey(ctx, request) })
	first := request
	first.Parse.Partial, first.Parse.Spool = true, new(parser.Spool)
	first.Progress, first.Thorough = &s.Progress, readsOnce(request.Paths)
	first.Unselected = func(m *model.Module) {
		s.publish(func(next *Snapshot) { next.Unselected = append(next.Unselected, m) })
	}
	first.Launched = func(l input.Launch) {
		s.publish(func(next *Snapshot) { next.Launches = append(next.Launches, l) })
	}
	s.resumed, s.Resume = context.WithTimeout(context.Background(), longestPause)
	go func() {
		defer close(s.finished)
		err := task.Guard(func() error { s.read(first.Modules(ctx)); return nil })
		s.publish(func(next *Snapshot) {
			next.Loading, next.Surveyed = false, first.Thorough
			if err != nil {
				next.Failures = append(next.Failures, err)
			}
		})
	}()
	return s
}

func (s *Store) read(modules iter.Seq2[*model.Module, error]) {
	var previous *model.Module
	for m, err := range modules {
		if err != nil {
			s.publish(func(next *Snapshot) { next.note(err) })
			continue
		}
		replaces := previous != nil && previous.Partial && sameModule(previous, m)
		if replaces {
			// The last item of a snapshot may have grown since.
			settled := len(previous.Items) - 1
			s.Index.Add(m, s.shown(m.Items[min(settled, len(m.Items)):]))
			s.Index.Remove(previous, s.shown(previous.Items[settled:]))
		} else {
			s.Index.Add(m, s.shown(m.Items))
		}
		s.publish(func(next *Snapshot) {
			if replaces {
				next.count(previous, -1)
				next.Modules = next.Modules[:len(next.Modules)-1]
			}
			next.Modules = append(next.Modules, m)
			next.count(m, 1)
		})
		previous = m
		// The first frame of a report needs the launches that follow its module.
		if len(m.Functions) > 0 && m.Profile.Binary == nil {
			<-s.resumed.Done()
		}
	}
}

func (s *Store) publish(change func(*Snapshot)) {
	s.mutex.Lock()
	change(&s.latest)
	s.latest.serial++
	s.mutex.Unlock()
	select {
	case s.Changed <- struct{}{}:
	default:
	}
}

// Latest returns what has been loaded so far.
func (s *Store) Latest() Snapshot {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	latest := s.latest
	latest.Modules = slices.Clone(latest.Modules)
	return latest
}

// Wait returns the last snapshot, unless ctx ends first.
func (s *Store) Wait(ctx context.Context) Snapshot {
	s.Resume()
	select {
	case <-s.finished:
	case <-ctx.Done():
	}
	return s.Latest()
}

// Shows reports whether a function, or nil, is among those that the user asked for.
func (s *Store) Shows(f *model.Function) bool { return f == nil || s.Selection.Has(f) }

func (s *Store) shown(items []*model.Item) []*model.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *model.Item) bool { return !s.Shows(item.Function) })
}

// Definitions returns the functions to show of a module, without its prototypes.
func (s *Store) Definitions(m *model.Module) []*model.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !f.Defined || !s.Shows(f) })
}

// Analysed returns the module in a slot with its analyses.
func (s *Store) Analysed(slot int, m *model.Module) *analysis.Module {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if known := s.analysed[slot]; known == nil || known.Module != m {
		s.analysed[slot] = analysis.New(m)
	}
	return s.analysed[slot]
}
