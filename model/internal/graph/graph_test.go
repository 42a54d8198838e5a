package graph

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// anyGraph draws edges freely, so that most graphs with a cycle are irreducible.
func anyGraph(t *rapid.T) *Graph {
	nodes := rapid.Int32Range(1, 14).Draw(t, "nodes")
	node := rapid.Int32Range(0, nodes-1)
	var edges []Edge
	for from := range nodes {
		if from+1 < nodes && rapid.IntRange(0, 3).Draw(t, "falls") < 3 {
			edges = append(edges, Edge{from, from + 1})
		}
		for _, to := range rapid.SliceOfN(node, 0, 2).Draw(t, "targets") {
			edges = append(edges, Edge{from, to})
		}
	}
	return New(int(nodes), edges)
}

// reached returns the nodes at the end of a path of one or more edges through allowed nodes.
func reached(g *Graph, from int32, allowed func(int32) bool) map[int32]bool {
	seen := map[int32]bool{}
	var visit func(int32)
	visit = func(node int32) {
		for _, to := range g.Successors(node) {
			if allowed(to) && !seen[to] {
				seen[to] = true
				visit(to)
			}
		}
	}
	visit(from)
	return seen
}

func TestDominatorsAgreeWithRemovingEachNode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t)
		dominators := g.Dominators()
		all := reached(g, 0, func(int32) bool { return true })
		for a := range int32(len(g.number)) {
			without := reached(g, 0, func(node int32) bool { return node != a })
			for b := range int32(len(g.number)) {
				reachable := b == 0 || all[b]
				want := reachable && (a == 0 || b != 0 && !without[b])
				if got := dominators.Dominates(a, b); got != want || g.Reachable(b) != reachable {
					t.Fatalf("Dominates(%d, %d) = %v, want %v; Reachable = %v", a, b, got, want, g.Reachable(b))
				}
			}
		}
	})
}

// naiveLoops splits nodes, given in preorder, into strongly connected sets, and
// then splits each again without its header.
func naiveLoops(g *Graph, nodes []int32, parent int32, loops *[]Loop, innermost []int32) {
	inside := func(node int32) bool { return slices.Contains(nodes, node) }
	for _, header := range slices.Sorted(slices.Values(nodes)) {
		forward := reached(g, header, inside)
		members := slices.DeleteFunc(slices.Clone(nodes), func(node int32) bool {
			return !forward[node] || !reached(g, node, inside)[header]
		})
		if len(members) == 0 || members[0] != header {
			continue
		}
		index := int32(len(*loops))
		*loops = append(*loops, Loop{Header: header, Parent: parent})
		for _, member := range members {
			innermost[member] = index
		}
		naiveLoops(g, members[1:], index, loops, innermost)
		(*loops)[index].End = int32(len(*loops))
	}
}

func TestLoopsAgreeWithNestedComponents(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t)
		var want []Loop
		wantInnermost := nones(len(g.number))
		naiveLoops(g, g.order, None, &want, wantInnermost)
		if got, innermost := g.Loops(); !slices.Equal(got, want) || !slices.Equal(innermost, wantInnermost) {
			t.Fatalf("Loops() = %v, %v, want %v, %v", got, innermost, want, wantInnermost)
		}
	})
}
