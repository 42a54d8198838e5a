package layout

import (
	"slices"

	"ptxview/model"
	"ptxview/model/scope"
)

// reach is the shared memory that counts for a function.
type reach struct {
	variables  *set
	incomplete bool // it may call a body that was not scanned
}

// node is a function in the call graph.
type node struct {
	reach   reach // its own at first, and with its callees' once it is done
	callees []*node

	// These are for finding the functions that call each other, by Tarjan's method.
	number, lowest int // from 1
	done           bool
}

// callGraph links the functions as ptxas does. To it, a body that calls through a
// pointer or gets hold of a function's address may run every function whose
// address is taken anywhere in the module.
type callGraph struct {
	sets     *sets
	nodes    map[*model.Function]*node
	open     []*node // visited, and not done
	numbered int
}

func newCallGraph(table *scope.Table, usages []*Usage, all *sets, own func(*Usage) *set) *callGraph {
	g := &callGraph{sets: all, nodes: make(map[*model.Function]*node, len(usages))}
	for _, u := range usages {
		g.nodes[u.function] = &node{reach: reach{variables: own(u)}}
	}
	holdsFunctions := func(v *model.Variable) bool { return len(table.FunctionsIn(v)) > 0 }
	anyAddressed, needed := new(node), false
	for _, u := range usages {
		n := g.nodes[u.function]
		g.link(n, u.calls)
		g.link(anyAddressed, u.takes)
		if u.anyCall || len(u.takes) > 0 || slices.ContainsFunc(u.tables, holdsFunctions) {
			n.callees = append(n.callees, anyAddressed)
			needed = true
		}
	}
	if needed {
		for _, v := range table.Module.Variables {
			g.link(anyAddressed, table.FunctionsIn(v))
		}
	}
	return g
}

func (g *callGraph) link(caller *node, callees []*model.Function) {
	for _, callee := range callees {
		switch {
		case callee == nil || callee.Kind == model.Entry:
		case g.nodes[callee] != nil:
			caller.callees = append(caller.callees, g.nodes[callee])
		case callee.Defined:
			caller.reach.incomplete = true
		}
	}
}

// reachOf follows the calls of a function that was scanned.
func (g *callGraph) reachOf(f *model.Function) reach {
	g.visit(g.nodes[f])
	return g.nodes[f].reach
}

func (g *callGraph) visit(n *node) {
	if n.number != 0 {
		return
	}
	g.numbered++
	n.number, n.lowest = g.numbered, g.numbered
	first := len(g.open)
	g.open = append(g.open, n)
	for _, callee := range n.callees {
		g.visit(callee)
		if !callee.done {
			n.lowest = min(n.lowest, callee.lowest)
		}
		n.reach.variables = g.sets.union(n.reach.variables, callee.reach.variables)
		n.reach.incomplete = n.reach.incomplete || callee.reach.incomplete
	}
	if n.lowest < n.number {
		return
	}
	// All that is still open above n calls it back, and n has gathered what they reach.
	for _, member := range g.open[first:] {
		member.reach, member.done = n.reach, true
	}
	g.open = g.open[:first]
}
