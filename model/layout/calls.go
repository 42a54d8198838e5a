package layout

import (
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// node is a function in the call graph.
type node struct {
	usage   *Usage
	missing bool // it has a body that was not scanned
	callers []*node
	// callees has only the edges that lead to shared memory or to a missing body,
	// so that most kernels walk none.
	callees []*node
	visitor *node // the last kernel to reach it
}

func (n *node) matters() bool {
	return n.missing || n.usage != nil && len(n.usage.shared)+len(n.usage.own[isa.Shared]) > 0
}

// reach is the bodies whose shared memory counts for a function.
type reach struct {
	usages     []*Usage
	incomplete bool
}

// reaches follows the calls of each kernel. A device function counts only itself.
func reaches(table *scope.Table, usages map[*model.Function]*Usage) map[*model.Function]reach {
	all := map[*model.Function]reach{}
	var queue []*node
	for f, start := range callGraph(table, usages) {
		var r reach
		queue = append(queue[:0], start)
		for i := 0; i < len(queue); i++ {
			n := queue[i]
			if n.missing {
				r.incomplete = true
			} else if n.matters() {
				r.usages = append(r.usages, n.usage)
			}
			for _, callee := range n.callees {
				if f.Kind == model.Entry && callee.visitor != start {
					callee.visitor, queue = start, append(queue, callee)
				}
			}
		}
		all[f] = r
	}
	return all
}

// callGraph links the functions as ptxas does. To it, a body that calls through a
// pointer or gets hold of a function's address may run every function whose
// address is taken anywhere in the module.
func callGraph(table *scope.Table, usages map[*model.Function]*Usage) map[*model.Function]*node {
	nodes := make(map[*model.Function]*node, len(table.Module.Functions))
	var queue []*node
	for _, f := range table.Module.Functions {
		n := &node{usage: usages[f], missing: f.Defined && usages[f] == nil}
		if nodes[f] = n; n.matters() {
			queue = append(queue, n)
		}
	}
	link := func(caller *node, callees []*model.Function) {
		for _, callee := range callees {
			if callee != nil && callee.Kind != model.Entry {
				nodes[callee].callers = append(nodes[callee].callers, caller)
			}
		}
	}
	anyAddressed := new(node)
	holdsFunctions := map[*model.Variable]bool{}
	for _, v := range table.Module.Variables {
		if functions := functionsIn(table, v.Init); len(functions) > 0 {
			holdsFunctions[v] = true
			link(anyAddressed, functions)
		}
	}
	for _, f := range table.Module.Functions {
		u := usages[f]
		if u == nil {
			continue
		}
		link(nodes[f], u.calls)
		link(anyAddressed, u.takes)
		if u.anyCall || len(u.takes) > 0 || slices.ContainsFunc(u.tables, func(v *model.Variable) bool { return holdsFunctions[v] }) {
			anyAddressed.callers = append(anyAddressed.callers, nodes[f])
		}
	}
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		for _, caller := range n.callers {
			caller.callees, queue = append(caller.callees, n), append(queue, caller)
		}
		n.callers = nil
	}
	// A chain of functions that only pass a call on is walked once, here.
	for _, n := range queue {
		if len(n.callees) == 1 && !n.callees[0].matters() && len(n.callees[0].callees) == 1 {
			n.callees = n.callees[0].callees
		}
	}
	return nodes
}

func functionsIn(table *scope.Table, init *model.Initializer) (functions []*model.Function) {
	init.EachName(func(name string) {
		if f := table.Callee(name); f != nil {
			functions = append(functions, f)
		}
	})
	return functions
}
