package slice

import (
	"context"
	"maps"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
)

// withPointedAt keeps the functions whose address is taken as ptxas sees them in the
// whole module. To ptxas, code that takes an address or calls through a pointer may run
// any of those, and needs their registers. It also calls them by another convention.
func (s *Slice) withPointedAt(ctx context.Context, wanted map[*model.Function]bool) (*Slice, error) {
	m := s.module
	taken, callsPointer, err := s.addressesTaken(ctx)
	usesPointers := callsPointer || len(taken) > 0
	hasCallee := slices.ContainsFunc(s.Functions, func(f *model.Function) bool { return f.Kind == model.Func })
	if err != nil || !usesPointers && !hasCallee {
		return s, err
	}
	takenAnywhere, _, err := Whole(m).addressesTaken(ctx)
	if err != nil {
		return nil, err
	}
	if usesPointers {
		maps.Copy(wanted, takenAnywhere)
		s, err = closure(ctx, m, wanted)
		if err != nil {
			return nil, err
		}
		taken, _, err = s.addressesTaken(ctx)
	}
	s.untaken = slices.DeleteFunc(slices.Clone(s.Functions), func(f *model.Function) bool {
		return taken[f] || !takenAnywhere[f]
	})
	return s, err
}

// addressesTaken finds the functions whose address the slice takes, and whether it calls through a pointer.
func (s *Slice) addressesTaken(ctx context.Context) (taken map[*model.Function]bool, callsPointer bool, err error) {
	var variables []*model.Variable
	for _, item := range s.module.Items {
		if s.has(item) {
			variables = append(variables, item.Variables...)
		}
	}
	calls, err := analysis.Collect(ctx, s.module, s.Functions, func(f *analysis.Function) flow.Calls {
		return flow.ScanCalls(f.Outline, f.Names())
	})
	taken = map[*model.Function]bool{}
	for _, f := range flow.AddressTaken(s.module.Table(), calls, variables) {
		taken[f] = true
	}
	return taken, slices.ContainsFunc(calls, flow.Calls.UsePrototype), err
}
