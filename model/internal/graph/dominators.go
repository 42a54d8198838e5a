package graph

import "slices"

// Dominators is the dominator tree, numbered so that each subtree is a range.
type Dominators struct{ first, size []int32 }

// Dominates reports whether every path from the entry to b passes a. It is false
// when either is unreachable.
func (d Dominators) Dominates(a, b int32) bool {
	return d.size[b] > 0 && d.first[a] <= d.first[b] && d.first[b] < d.first[a]+d.size[a]
}

// Dominators builds the dominator tree.
func (g *Graph) Dominators() Dominators {
	idom := g.immediateDominators()
	d := Dominators{make([]int32, len(g.number)), make([]int32, len(g.number))}
	// first starts as the offset from the node's dominator.
	for i, node := range slices.Backward(g.order) {
		d.size[node]++
		if i > 0 {
			above := g.order[idom[i]]
			d.first[node] = d.size[above] + 1
			d.size[above] += d.size[node]
		}
	}
	for i, node := range g.order[1:] {
		d.first[node] += d.first[g.order[idom[i+1]]]
	}
	return d
}

// ImmediateDominators returns each node's nearest strict dominator, or None for the
// entry and for what is unreachable.
func (g *Graph) ImmediateDominators() []int32 {
	nearest := nones(len(g.number))
	for i, above := range g.immediateDominators() {
		if i > 0 {
			nearest[g.order[i]] = g.order[above]
		}
	}
	return nearest
}

// immediateDominators is the algorithm of Lengauer and Tarjan, with path
// compression. It works on preorder numbers throughout.
func (g *Graph) immediateDominators() []int32 {
	n := len(g.order)
	f := semiForest{ancestor: nones(n), best: make([]int32, n), semi: make([]int32, n)}
	for v := range int32(n) {
		f.best[v], f.semi[v] = v, v
	}
	idom := make([]int32, n)
	bucket, next := nones(n), make([]int32, n)
	for w := int32(n - 1); w > 0; w-- {
		for _, from := range g.Predecessors(g.order[w]) {
			if v := g.number[from]; v != None {
				f.semi[w] = min(f.semi[w], f.semi[f.eval(v)])
			}
		}
		next[w], bucket[f.semi[w]] = bucket[f.semi[w]], w
		parent := g.number[g.parent[g.order[w]]]
		f.ancestor[w] = parent
		for v := bucket[parent]; v != None; v = next[v] {
			idom[v] = parent
			if u := f.eval(v); f.semi[u] < f.semi[v] {
				idom[v] = u
			}
		}
		bucket[parent] = None
	}
	for w := 1; w < n; w++ {
		if idom[w] != f.semi[w] {
			idom[w] = idom[idom[w]]
		}
	}
	return idom
}

type semiForest struct{ ancestor, best, semi, path []int32 }

// eval returns the node with the least semidominator between v and its root.
func (f *semiForest) eval(v int32) int32 {
	f.path = f.path[:0]
	for u := v; f.ancestor[u] != None && f.ancestor[f.ancestor[u]] != None; u = f.ancestor[u] {
		f.path = append(f.path, u)
	}
	for _, u := range slices.Backward(f.path) {
		above := f.ancestor[u]
		if f.semi[f.best[above]] < f.semi[f.best[u]] {
			f.best[u] = f.best[above]
		}
		f.ancestor[u] = f.ancestor[above]
	}
	return f.best[v]
}
