// Package graph finds the dominators and loops of a directed graph, in close to
// linear time and without recursion.
package graph

import "slices"

// None stands for no node.
const None = -1

// Edge leads from one node to another. Nodes count from 0, and 0 is the entry.
type Edge struct{ From, To int32 }

// Graph is a directed graph with its depth-first search from the entry.
type Graph struct {
	successors, predecessors adjacency

	order  []int32 // the reachable nodes, in preorder
	number []int32 // each node's place in order, or None
	parent []int32 // in the search tree
	// meetings holds each edge under the lowest common ancestor of its ends.
	meetings adjacency
	edges    []Edge
}

// adjacency is a list of values for each node, in one array.
type adjacency struct{ start, values []int32 }

func (a adjacency) of(node int32) []int32 { return a.values[a.start[node]:a.start[node+1]] }

// gather sorts count pairs by their node, keeping their order. It skips None.
func gather(nodes, count int, pair func(i int) (node, value int32)) adjacency {
	start := make([]int32, nodes+2)
	for i := range count {
		if node, _ := pair(i); node != None {
			start[node+2]++
		}
	}
	for i := 2; i < len(start); i++ {
		start[i] += start[i-1]
	}
	values := make([]int32, start[nodes+1])
	for i := range count {
		if node, value := pair(i); node != None {
			values[start[node+1]] = value
			start[node+1]++
		}
	}
	return adjacency{start[:nodes+1], values}
}

func nones(n int) []int32 { return slices.Repeat([]int32{None}, n) }

// New builds a graph of at least one node. The search takes each node's edges in
// the order given.
func New(nodes int, edges []Edge) *Graph {
	g := &Graph{
		successors:   gather(nodes, len(edges), func(i int) (int32, int32) { return edges[i].From, edges[i].To }),
		predecessors: gather(nodes, len(edges), func(i int) (int32, int32) { return edges[i].To, edges[i].From }),
		order:        make([]int32, 1, nodes),
		number:       nones(nodes),
		parent:       nones(nodes),
		edges:        make([]Edge, 0, len(edges)),
	}
	g.search()
	return g
}

// Successors returns the nodes that node has an edge to.
func (g *Graph) Successors(node int32) []int32 { return g.successors.of(node) }

// Predecessors returns the nodes that have an edge to node.
func (g *Graph) Predecessors(node int32) []int32 { return g.predecessors.of(node) }

// Reachable reports whether a path leads from the entry to node.
func (g *Graph) Reachable(node int32) bool { return g.number[node] != None }

func (g *Graph) search() {
	nodes := len(g.number)
	taken := make([]int32, nodes)
	// A finished node joins its parent's set, so the root of any visited node's
	// set is its lowest ancestor on the current path.
	onPath := newSets(nodes)
	ancestors := make([]int32, 0, cap(g.edges))
	g.number[0] = 0
	for node := int32(0); node != None; {
		next := g.Successors(node)
		if int(taken[node]) == len(next) {
			if g.parent[node] != None {
				onPath.join(node, g.parent[node])
			}
			node = g.parent[node]
			continue
		}
		to := next[taken[node]]
		taken[node]++
		g.edges = append(g.edges, Edge{node, to})
		if g.Reachable(to) {
			ancestors = append(ancestors, onPath.root(to))
			continue
		}
		ancestors = append(ancestors, node)
		g.number[to], g.parent[to] = int32(len(g.order)), node
		g.order = append(g.order, to)
		node = to
	}
	g.meetings = gather(nodes, len(g.edges), func(i int) (int32, int32) { return ancestors[i], int32(i) })
}

// sets is a union-find forest: each node's link, or None at a root.
type sets []int32

func newSets(n int) sets { return nones(n) }

func (s sets) join(root, to int32) { s[root] = to }

func (s sets) root(node int32) int32 {
	root := node
	for s[root] != None {
		root = s[root]
	}
	for node != root {
		node, s[node] = s[node], root
	}
	return root
}
