// Package workspace holds what the explorer has opened: the modules as they load,
// and the pages and analyses made from them. It knows no terminal.
package workspace

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/scope"
	"ptxview/search"
)

// Snapshot is what has been loaded at one moment. A module keeps its slot, which
// is its index in Modules, while it grows.
type Snapshot struct {
	Modules  []*model.Module
	Failures []error // inputs that could not be read, or not to their end
	Loading  bool

	Kernels, Functions, Instructions int // of definitions
}

// Workspace is one reading of the inputs. It is safe for concurrent use.
type Workspace struct {
	Names search.Index
	// Keep picks the functions to show. It is nil for all.
	Keep func(*model.Function) bool
	// Changed receives when there is a newer snapshot. Changes merge into one.
	Changed chan struct{}
	// Resume lets the loading go on. It pauses at its first function, to leave the
	// cores to the first frame.
	Resume  func()
	resumed context.Context

	mutex  sync.Mutex
	latest Snapshot
	tables map[int]*analysis.Module
	pages  pageCache

	reading singleflight.Group // of pages
}

// Source yields modules as parser.Modules does with Partial set, and errors in
// the places of the inputs that have them.
type Source iter.Seq2[*model.Module, error]

const longestPause = 25 * time.Millisecond

// Load reads a source in the background. keep, if not nil, picks the functions to show.
func Load(source Source, keep func(*model.Function) bool) *Workspace {
	w := &Workspace{Changed: make(chan struct{}, 1), latest: Snapshot{Loading: true}, tables: map[int]*analysis.Module{}}
	w.Keep = keep
	w.resumed, w.Resume = context.WithTimeout(context.Background(), longestPause)
	go func() {
		err := Guard(func() error { w.read(source); return nil })
		w.publish(func(s *Snapshot) {
			if s.Loading = false; err != nil {
				s.Failures = append(s.Failures, err)
			}
		})
	}()
	return w
}

func (w *Workspace) read(source Source) {
	var previous *model.Module
	for m, err := range source {
		if err != nil {
			w.publish(func(s *Snapshot) { s.Failures = append(s.Failures, err) })
			continue
		}
		replaces := previous != nil && previous.Partial && previous.Index == m.Index && previous.Input == m.Input
		if replaces {
			// The last item of a snapshot may have grown since.
			settled := len(previous.Items) - 1
			w.Names.Add(m, w.shown(m.Items[min(settled, len(m.Items)):]))
			w.Names.Remove(previous, w.shown(previous.Items[settled:]))
		} else {
			w.Names.Add(m, w.shown(m.Items))
		}
		w.publish(func(s *Snapshot) {
			if replaces {
				w.count(s, previous, -1)
				s.Modules = s.Modules[:len(s.Modules)-1]
			}
			s.Modules = append(s.Modules, m)
			w.count(s, m, 1)
		})
		if previous = m; len(m.Functions) > 0 {
			<-w.resumed.Done()
		}
	}
}

// Shows reports whether a function, or nil, is among those that the user asked for.
func (w *Workspace) Shows(f *model.Function) bool { return f == nil || w.Keep == nil || w.Keep(f) }

func (w *Workspace) shown(items []*model.Item) []*model.Item {
	return slices.DeleteFunc(slices.Clone(items), func(item *model.Item) bool { return !w.Shows(item.Function) })
}

// Functions returns the definitions to show of a module.
func (w *Workspace) Functions(m *model.Module) []*model.Function {
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !f.Defined || !w.Shows(f) })
}

func (w *Workspace) count(s *Snapshot, m *model.Module, sign int) {
	for _, f := range w.Functions(m) {
		if s.Instructions += sign * f.InstructionCount; f.Kind == model.Entry {
			s.Kernels += sign
		} else {
			s.Functions += sign
		}
	}
}

func (w *Workspace) publish(change func(*Snapshot)) {
	w.mutex.Lock()
	change(&w.latest)
	w.mutex.Unlock()
	select {
	case w.Changed <- struct{}{}:
	default:
	}
}

// Snapshot returns what has been loaded so far.
func (w *Workspace) Snapshot() Snapshot {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	s := w.latest
	s.Modules = slices.Clone(s.Modules)
	return s
}

// Wait returns the last snapshot. It takes what Changed would have received.
func (w *Workspace) Wait(ctx context.Context) Snapshot {
	w.Resume()
	for {
		s := w.Snapshot()
		if !s.Loading || ctx.Err() != nil {
			return s
		}
		select {
		case <-w.Changed:
		case <-ctx.Done():
		}
	}
}

// Table returns the symbols of the module in a slot.
func (w *Workspace) Table(slot int, m *model.Module) *scope.Table { return w.Analysed(slot, m).Table() }

// Analysed returns the module in a slot with its analyses.
func (w *Workspace) Analysed(slot int, m *model.Module) *analysis.Module {
	w.mutex.Lock()
	table := w.tables[slot]
	w.mutex.Unlock()
	if table == nil || table.Module != m {
		table = analysis.New(m)
		w.mutex.Lock()
		w.tables[slot] = table
		w.mutex.Unlock()
	}
	return table
}

// SameText reports whether two snapshots hold the same modules, to the byte.
func (s Snapshot) SameText(other Snapshot) bool {
	return len(s.Failures) == len(other.Failures) && slices.EqualFunc(s.Modules, other.Modules, func(a, b *model.Module) bool {
		return a.Input == b.Input && slices.EqualFunc(a.Items, b.Items, func(x, y *model.Item) bool {
			if x.Extent != y.Extent {
				return false
			}
			textX, errX := a.Loader.Text(x.Extent)
			textY, errY := b.Loader.Text(y.Extent)
			return textX == textY && errX == nil && errY == nil
		})
	})
}

// SlotOf returns the slot of a module, or of a later snapshot of it, or -1.
func (s Snapshot) SlotOf(m *model.Module) int {
	return slices.IndexFunc(s.Modules, func(other *model.Module) bool { return other.Index == m.Index && other.Input == m.Input })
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
