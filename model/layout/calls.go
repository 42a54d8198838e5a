package layout

import (
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// callGraph says which bodies bring their shared memory into a kernel. To ptxas,
// a body that calls through a pointer or gets hold of a function's address may
// run every function whose address is taken anywhere in the module.
type callGraph struct {
	usages map[*model.Function]*Usage
	// callees has only the edges that lead to shared memory or to a body that is
	// missing, so that most kernels walk none.
	callees map[*model.Function][]*model.Function
}

// anyAddressed is the node that stands between such bodies and those functions.
var anyAddressed = new(model.Function)

func newCallGraph(table *scope.Table, usages map[*model.Function]*Usage) callGraph {
	callers := map[*model.Function][]*model.Function{}
	link := func(caller *model.Function, callees []*model.Function) {
		for _, callee := range callees {
			if callee != nil && callee.Kind != model.Entry {
				callers[callee] = append(callers[callee], caller)
			}
		}
	}
	holdsFunctions := map[*model.Variable]bool{}
	for _, v := range table.Module.Variables {
		if functions := appendFunctions(nil, table, v.Init); len(functions) > 0 {
			holdsFunctions[v] = true
			link(anyAddressed, functions)
		}
	}
	var queue []*model.Function
	for _, f := range table.Module.Functions {
		u := usages[f]
		if u == nil && f.Defined || u != nil && len(u.shared)+len(u.own[isa.Shared]) > 0 {
			queue = append(queue, f)
		}
		if u == nil {
			continue
		}
		link(f, u.calls)
		link(anyAddressed, u.takes)
		if u.anyCall || len(u.takes) > 0 || slices.ContainsFunc(u.tables, func(v *model.Variable) bool { return holdsFunctions[v] }) {
			callers[anyAddressed] = append(callers[anyAddressed], f)
		}
	}
	g := callGraph{usages, map[*model.Function][]*model.Function{}}
	for i := 0; i < len(queue); i++ {
		for _, caller := range callers[queue[i]] {
			g.callees[caller] = append(g.callees[caller], queue[i])
			queue = append(queue, caller)
		}
		delete(callers, queue[i])
	}
	return g
}

func appendFunctions(functions []*model.Function, table *scope.Table, init *model.Initializer) []*model.Function {
	if init == nil {
		return functions
	}
	for i := range init.Values {
		init.Values[i].Walk(func(o *model.Operand) {
			if f := table.Callee(o.Name); f != nil {
				functions = append(functions, f)
			}
		})
	}
	for i := range init.Lists {
		functions = appendFunctions(functions, table, &init.Lists[i])
	}
	return functions
}

// reach returns the usage of f and, for a kernel, of the bodies that count for
// it. It is complete if none of them is missing.
func (g callGraph) reach(f *model.Function) (reached []*Usage, complete bool) {
	complete = true
	queue, seen := []*model.Function{f}, map[*model.Function]bool{f: true}
	for i := 0; i < len(queue); i++ {
		if u := g.usages[queue[i]]; u != nil {
			reached = append(reached, u)
		} else if queue[i].Defined {
			complete = false
		}
		if f.Kind != model.Entry {
			break
		}
		for _, callee := range g.callees[queue[i]] {
			if !seen[callee] {
				seen[callee], queue = true, append(queue, callee)
			}
		}
	}
	return reached, complete
}
