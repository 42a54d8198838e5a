package guard

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/search/query"
)

// evidence is what one body shows for a requirement, in the code that can be reached.
type evidence struct {
	function *model.Function
	met      bool
	gaps     []*model.Gap      // instructions that might meet it
	callees  []*model.Function // called by name
}

// require fails each kernel in which nothing matches, nor in a function that it calls by name.
func (found *Findings) require(
	ctx context.Context, guard *query.Query, m *analysis.Module, kernels, bodies []*model.Function,
) error {
	doubter := guard.Doubter(m.Module)
	witnesses := slices.DeleteFunc(slices.Clone(bodies), func(f *model.Function) bool {
		_, most := guard.Bounds(f)
		return most == 0 && !f.Does(isa.Call) && !doubter.MayDoubt(f)
	})
	all, err := analysis.Collect(ctx, m, witnesses, func(f *analysis.Function) evidence { return gather(guard, doubter, f) })
	if err != nil {
		return err
	}
	met := spread(all, func(e *evidence) bool { return e.met })
	open := spread(all, func(e *evidence) bool { return len(e.gaps) > 0 })
	for _, kernel := range kernels {
		if met[kernel] != nil {
			continue
		}
		d := model.Diagnostic{Line: kernel.Line, Column: 1}
		d.Message = fmt.Sprintf("--require `%s` matches nothing in %s", guard, nameOf(kernel))
		if e := open[kernel]; e != nil {
			found.Undecided = append(found.Undecided, Undecided{d, e.gaps[0]})
		} else {
			found.Broken = append(found.Broken, d)
		}
	}
	return nil
}

func gather(guard *query.Query, doubter *query.Doubter, f *analysis.Function) evidence {
	reached := func(statement int) bool { return !f.Graph().Unreachable(statement) }
	e := evidence{function: f.Outline, met: slices.ContainsFunc(doubter.Sure(f), reached)}
	if e.met {
		return e
	}
	e.gaps = gapsIn("--require", guard, doubter, f)
	for i := range f.Body.Statements {
		s := &f.Body.Statements[i]
		if s.Kind != model.Instruction || s.Op.Effects&isa.Call == 0 || !reached(i) {
			continue
		}
		if call := flow.CallAt(f.Names(), i); !call.Indirect {
			e.callees = append(e.callees, call.Callees...)
		}
	}
	return e
}

// spread finds, for each function, evidence with some property in it or in what it calls.
func spread(all []evidence, has func(*evidence) bool) map[*model.Function]*evidence {
	nearest := map[*model.Function]*evidence{}
	callers := map[*model.Function][]*model.Function{}
	var queue []*model.Function
	for i := range all {
		e := &all[i]
		for _, callee := range e.callees {
			callers[callee] = append(callers[callee], e.function)
		}
		if has(e) {
			nearest[e.function] = e
			queue = append(queue, e.function)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, caller := range callers[queue[0]] {
			if nearest[caller] == nil {
				nearest[caller] = nearest[queue[0]]
				queue = append(queue, caller)
			}
		}
	}
	return nearest
}
