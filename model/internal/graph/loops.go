package graph

import "slices"

// Loop is a strongly connected set of nodes. Its header is the node that the
// search reached first, and its inner loops are those of the set without it.
type Loop struct {
	Header int32
	Parent int32 // a loop, or None
	End    int32 // the loops inside follow this one, up to End
}

// Loops returns the loops, each before those inside it and otherwise in the order
// of their headers, and the innermost loop of each node, or None.
func (g *Graph) Loops() (loops []Loop, innermost []int32) {
	enclosing, size := g.nest()
	// A header's entry starts as its loop's offset among its siblings.
	innermost = nones(len(g.number))
	placed := make([]int32, len(g.number)+1)
	for node, outer := range enclosing {
		if size[node] > 0 {
			innermost[node] = placed[outer+1]
			placed[outer+1] += size[node]
		}
	}
	loops = make([]Loop, placed[0])
	for _, node := range g.order {
		parent := int32(None)
		if outer := enclosing[node]; outer != None {
			parent = innermost[outer]
		}
		if size[node] == 0 {
			innermost[node] = parent
			continue
		}
		innermost[node] += parent + 1
		loops[innermost[node]] = Loop{node, parent, innermost[node] + size[node]}
	}
	return loops, innermost
}

// nest returns the header of the loop around each node, not counting one that it
// heads, and for each header the number of loops in its own, itself included.
//
// It is Havlak's algorithm, which collapses loops from the inside out. An edge
// comes into view only at the common ancestor of its ends (Ramalingam's change),
// so that a jump into a deep nest is not handled again at every level.
func (g *Graph) nest() (enclosing, size []int32) {
	nodes := len(g.number)
	enclosing, size = nones(nodes), make([]int32, nodes)
	collapsed := newSets(nodes)
	incoming, next := nones(nodes), make([]int32, len(g.edges))
	var work []int32
	for _, header := range slices.Backward(g.order) {
		for _, e := range g.meetings.of(header) {
			if edge := g.edges[e]; edge.To == header {
				size[header] = 1
				work = append(work, edge.From)
			} else {
				to := collapsed.root(edge.To)
				next[e], incoming[to] = incoming[to], e
			}
		}
		for len(work) > 0 {
			member := collapsed.root(work[len(work)-1])
			work = work[:len(work)-1]
			if member == header {
				continue
			}
			collapsed.join(member, header)
			enclosing[member] = header
			size[header] += size[member]
			for e := incoming[member]; e != None; e = next[e] {
				work = append(work, g.edges[e].From)
			}
		}
	}
	return enclosing, size
}
