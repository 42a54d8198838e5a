package export

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
)

// maxRepeats bounds the entries of one module that its functions repeat. A kernel lists all the
// shared variables of all that it can call, and a call all that it can run, so a small
// module could ask for gigabytes.
const maxRepeats = 1 << 20

// checkRepeats refuses a module before any of it is written.
func checkRepeats(ctx context.Context, m *analysis.Module, functions []*model.Function, memory *layout.Memory, withCalls bool) error {
	repeats := 0
	for _, f := range functions {
		repeats += max(memory.Shared(f).Count()-len(f.Variables), 0)
	}
	if withCalls {
		callers := slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool { return !f.Does(isa.Call) })
		counts, err := analysis.Collect(ctx, m, callers, indirectCallees)
		if err != nil {
			return err
		}
		for _, count := range counts {
			repeats += count
		}
	}
	if repeats > maxRepeats {
		return fmt.Errorf("%s: its functions would list %d shared variables and callees, past the limit of %d: "+
			"select fewer, as with --function", m.Name(), repeats, maxRepeats)
	}
	return nil
}

func indirectCallees(f *analysis.Function) (count int) {
	for i := range f.Body.Statements {
		if s := &f.Body.Statements[i]; s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0 {
			count += max(len(flow.CallAt(f.Names(), i).Callees)-1, 0)
		}
	}
	return count
}
