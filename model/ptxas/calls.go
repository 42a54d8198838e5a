package ptxas

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
)

// calls says which kernels of a module can run which of its device functions.
type calls struct {
	callees map[*model.Function][]*model.Function // of a kernel, at any depth
	callers map[*model.Function][]*model.Function // the kernels of a device function
}

func findCalls(ctx context.Context, m *analysis.Module) (calls, error) {
	c := calls{map[*model.Function][]*model.Function{}, map[*model.Function][]*model.Function{}}
	graph, err := m.Calls(ctx)
	if err != nil {
		return c, err
	}
	direct := map[*model.Function][]*model.Function{}
	for _, site := range graph.Sites() {
		direct[site.Caller] = append(direct[site.Caller], site.Callees...)
	}
	for _, kernel := range kernelsAmong(m.Functions) {
		seen := map[*model.Function]bool{}
		for queue := slices.Clone(direct[kernel]); len(queue) > 0; queue = queue[1:] {
			if f := queue[0]; f != nil && f.Defined && f.Kind == model.Func && !seen[f] {
				seen[f] = true
				c.callees[kernel] = append(c.callees[kernel], f)
				c.callers[f] = append(c.callers[f], kernel)
				queue = append(queue, direct[f]...)
			}
		}
	}
	return c, nil
}

// kernelsOf returns a kernel itself, or those that can run a device function.
func (c calls) kernelsOf(f *model.Function) []*model.Function {
	if f.Kind == model.Entry {
		return []*model.Function{f}
	}
	return c.callers[f]
}

// kernelsFor returns those that must be assembled to learn of some functions: the kernels
// among them, and the callers of each device function that none of those can run.
func (c calls) kernelsFor(functions []*model.Function) []*model.Function {
	kernels := kernelsAmong(functions)
	asked, added := map[*model.Function]bool{}, map[*model.Function]bool{}
	for _, kernel := range kernels {
		asked[kernel] = true
	}
	for _, f := range functions {
		if slices.ContainsFunc(c.callers[f], func(kernel *model.Function) bool { return asked[kernel] }) {
			continue
		}
		for _, kernel := range c.callers[f] {
			if !added[kernel] {
				added[kernel] = true
				kernels = append(kernels, kernel)
			}
		}
	}
	return kernels
}

func kernelsAmong(functions []*model.Function) []*model.Function {
	return slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool {
		return f.Kind != model.Entry || !f.Defined
	})
}
