package flow

import (
	"ptxview/model"
	"ptxview/model/internal/graph"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// NoBlock stands for the function's end.
const NoBlock = graph.None

// Targets returns the labels that a branch can jump to: one for bra, and for brx.idx
// those of its list, by index. It is empty for any other statement.
func (g *Graph) Targets(statement int) []int {
	s := &g.names.Body.Statements[statement]
	if s.Kind != model.Instruction || s.Op.Effects&isa.Branch == 0 {
		return nil
	}
	if list := g.listOf(statement); list >= 0 {
		statement = list
	}
	return g.labelsIn(statement)
}

// listOf returns the .branchtargets directive that a statement names, or -1.
func (g *Graph) listOf(statement int) int {
	for _, ref := range g.names.In(statement) {
		if symbol := &g.names.Symbols[ref.Symbol]; symbol.Kind == scope.BranchTargets {
			return int(symbol.Statement)
		}
	}
	return -1
}

func (g *Graph) labelsIn(statement int) (labels []int) {
	for _, ref := range g.names.In(statement) {
		if symbol := &g.names.Symbols[ref.Symbol]; symbol.Kind == scope.Label {
			labels = append(labels, int(symbol.Statement))
		}
	}
	return labels
}

// PostDominator returns the nearest block that every path from the end of a block
// passes on its way out of the function, or [NoBlock]. Lanes that split there meet
// again in it. A path that traps, or that loops for ever, is no way out.
func (g *Graph) PostDominator(block int) int { return int(g.postDominators()[block]) }

// findPostDominators finds the dominators of the reversed graph. Its node 0 is the
// way out, node b+1 is block b, and each list of branch targets gets one more, so
// that many brx.idx can share a long list.
func (g *Graph) findPostDominators() []int32 {
	const wayOut = 0
	var reversed []graph.Edge
	lead := func(from, to int32) { reversed = append(reversed, graph.Edge{From: to, To: from}) }
	leadToLabels := func(from int32, statement int) {
		for _, label := range g.labelsIn(statement) {
			lead(from, int32(g.BlockOf(label))+1)
		}
	}

	blocks := int32(len(g.Blocks))
	listNodes := map[int]int32{}
	for b, block := range g.Blocks {
		node := int32(b) + 1
		if block.FallsThrough {
			lead(node, node+1)
		}
		last := int(block.last)
		effects := g.effectsAt(last)
		if node == blocks || effects&(isa.Return|isa.Exit) != 0 {
			lead(node, wayOut)
		}
		if effects&isa.Branch == 0 {
			continue
		}
		list := g.listOf(last)
		if list < 0 {
			leadToLabels(node, last)
			continue
		}
		if listNodes[list] == 0 {
			listNodes[list] = blocks + int32(len(listNodes)) + 1
			leadToLabels(listNodes[list], list)
		}
		lead(node, listNodes[list])
	}

	nearest := graph.New(int(blocks)+len(listNodes)+1, reversed).ImmediateDominators()
	result := make([]int32, blocks)
	for b := range result {
		node := nearest[b+1]
		for node > blocks {
			node = nearest[node]
		}
		result[b] = max(node-1, NoBlock)
	}
	return result
}

// effectsAt returns those of an instruction, and none for any other statement or for -1.
func (g *Graph) effectsAt(statement int) isa.Effects {
	if statement < 0 || g.names.Body.Statements[statement].Kind != model.Instruction {
		return 0
	}
	return g.names.Body.Statements[statement].Op.Effects
}

// BlockDominates reports whether every path from the entry to block b passes block a.
func (g *Graph) BlockDominates(a, b int) bool { return g.dominators().Dominates(int32(a), int32(b)) }
