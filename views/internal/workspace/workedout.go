package workspace

import (
	"context"
	"maps"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/warp"
)

// WorkedOut follows warps under one launch, for the table and the queries, and keeps what
// they need of it. A new launch gets a new one. It is safe for concurrent use.
type WorkedOut struct {
	Launch warp.Launch

	mutex sync.Mutex
	known warp.Overlays
}

// Of returns the overlays of some functions of a module. It is slow for those that are new to it.
func (w *WorkedOut) Of(ctx context.Context, m *analysis.Module, functions []*model.Function) (warp.Overlays, error) {
	found := warp.Overlays{}
	w.mutex.Lock()
	missing := slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool {
		found[f] = w.known[f]
		return found[f] != nil
	})
	w.mutex.Unlock()

	surveyed, err := warp.NewFollower(m, warp.Options{Launch: w.Launch}).Survey(ctx, missing, missing)
	if err != nil {
		return nil, err
	}
	for _, f := range missing {
		if surveyed[f] != nil {
			found[f] = surveyed[f].Brief()
		}
	}
	if !m.Partial { // or a callee may be yet to come
		w.mutex.Lock()
		defer w.mutex.Unlock()
		if w.known == nil {
			w.known = warp.Overlays{}
		}
		maps.Copy(w.known, found)
	}
	return found, nil
}

// Untaken returns an error if all of the input has come, and no kernel takes one of a launch's arguments.
func (s Snapshot) Untaken(launch *warp.Launch) error {
	if s.Loading || len(s.Modules) == 0 || len(launch.Arguments) == 0 {
		return nil
	}
	offer := warp.NewOffer(launch.Arguments)
	for _, m := range s.Modules {
		offer.To(s.Definitions(m))
	}
	return offer.Untaken()
}
