// Package flow follows control and values through a function: its basic blocks,
// loops and branch arrows, where a register's value comes from, and its calls.
//
// Statements are named by their index in the body. Time and memory are close to
// linear in the size of the function, whatever its shape.
package flow

import (
	"sort"
	"sync"

	"ptxview/model"
	"ptxview/model/internal/graph"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Graph is the control flow of one function. It is valid as long as its names
// are, and is safe for concurrent use.
type Graph struct {
	// Blocks partition the body's statements, in order. The first is the entry.
	Blocks []Block
	// Loops holds each loop before those inside it, and otherwise in text order.
	Loops []Loop

	names     *scope.Names
	edges     *graph.Graph
	jumps     []jump
	innermost []int32 // each block's loop

	dominators     func() graph.Dominators
	postDominators func() []int32
	writes         func() [][]write
	mixes          func() mixIndex
}

// Block is a run of statements that control enters only at the top and leaves
// only at the bottom. A label that nothing branches to starts no block.
type Block struct {
	Start, End   int // End is one past the last statement
	Instructions int
	// FallsThrough says that control can go on into the next block without a jump.
	FallsThrough bool
	// first and last are its outermost instructions or branch targets, or -1.
	first, last int32
}

// jump leads from a branch to a label.
type jump struct{ from, to int32 }

// New analyses the function whose names are given.
func New(names *scope.Names) *Graph {
	g := &Graph{names: names}
	g.findJumps()
	g.edges = graph.New(g.splitBlocks())
	g.dominators = sync.OnceValue(g.edges.Dominators)
	g.postDominators = sync.OnceValue(g.findPostDominators)
	g.writes = sync.OnceValue(g.indexWrites)
	g.mixes = sync.OnceValue(g.indexMixes)
	g.findLoops()
	return g
}

// BlockOf returns the index of the block that holds a statement.
func (g *Graph) BlockOf(statement int) int {
	return sort.Search(len(g.Blocks)-1, func(i int) bool { return g.Blocks[i].End > statement })
}

// Predecessors returns the blocks that control can come from. Do not change the list. Where very
// many brx.idx share a list of targets, the later ones count as leading to the first.
func (g *Graph) Predecessors(block int) []int32 { return g.edges.Predecessors(int32(block)) }

// Unreachable reports whether a statement lies among instructions that no path
// from the function's entry leads to.
func (g *Graph) Unreachable(statement int) bool {
	i := g.BlockOf(statement)
	return !g.edges.Reachable(int32(i)) && int(g.Blocks[i].first) <= statement && statement <= int(g.Blocks[i].last)
}

// dominates reports whether every path to statement b passes statement a first,
// or a is b. It is false when b is unreachable.
func (g *Graph) dominates(a, b int) bool {
	above, below := g.BlockOf(a), g.BlockOf(b)
	return g.dominators().Dominates(int32(above), int32(below)) && (above != below || a <= b)
}

func (g *Graph) findJumps() {
	statements := g.names.Body.Statements
	// Many brx.idx can share one long list. Past this budget each leads to the
	// first that used the list, which keeps every path and bounds the edges. Targets
	// and the post-dominators do not go by these edges.
	budget := max(len(g.names.Body.Text), 1<<16)
	firstUser := map[int32]int32{}
	for i := range statements {
		if s := &statements[i]; s.Kind != model.Instruction || s.Op.Effects&isa.Branch == 0 {
			continue
		}
		for _, ref := range g.names.In(i) {
			symbol := &g.names.Symbols[ref.Symbol]
			if symbol.Kind != scope.BranchTargets {
				g.addJump(i, symbol)
				continue
			}
			targets := g.names.In(int(symbol.Statement))
			user, used := firstUser[symbol.Statement]
			if used && budget < len(targets) {
				g.jumps = append(g.jumps, jump{int32(i), user})
				continue
			}
			if !used {
				firstUser[symbol.Statement] = int32(i)
			}
			budget -= len(targets)
			for _, target := range targets {
				g.addJump(i, &g.names.Symbols[target.Symbol])
			}
		}
	}
}

func (g *Graph) addJump(from int, to *scope.Symbol) {
	if to.Kind == scope.Label {
		g.jumps = append(g.jumps, jump{int32(from), to.Statement})
	}
}

// splitBlocks fills in Blocks, and returns their number and the edges between them.
func (g *Graph) splitBlocks() (int, []graph.Edge) {
	statements := g.names.Body.Statements
	// A target's entry is not 0, and becomes its block once that is known.
	target := make([]int32, len(statements))
	for _, j := range g.jumps {
		target[j.to] = 1
	}
	g.Blocks = make([]Block, 0, 2*len(g.jumps)+2)
	edges := make([]graph.Edge, 0, 3*len(g.jumps)+1)
	block := Block{first: -1, last: -1}
	finish := func(end int, fallsThrough bool) {
		if index := int32(len(g.Blocks)); fallsThrough {
			edges = append(edges, graph.Edge{From: index, To: index + 1})
		}
		block.End = end
		block.FallsThrough = fallsThrough
		g.Blocks = append(g.Blocks, block)
		block = Block{Start: end, first: -1, last: -1}
	}
	jumps := g.jumps
	for i := range statements {
		s := &statements[i]
		if target[i] != 0 {
			// The function's header is in no loop.
			if block.Instructions > 0 || len(g.Blocks) == 0 && i > 0 && block.first < 0 {
				finish(i, true)
			}
			target[i] = int32(len(g.Blocks))
		} else if s.Kind != model.Instruction {
			continue
		}
		if block.last = int32(i); block.first < 0 {
			block.first = int32(i)
		}
		if s.Kind != model.Instruction {
			continue
		}
		block.Instructions++
		if s.Op.Effects&(isa.Branch|isa.Return|isa.Exit|isa.Trap) != 0 || s.Op.Effects&isa.Call != 0 && neverReturns(g.names, i) {
			from := int32(len(g.Blocks))
			// Falling through comes first, so that the search follows the text.
			finish(i+1, s.Guard != nil)
			for ; len(jumps) > 0 && int(jumps[0].from) == i; jumps = jumps[1:] {
				edges = append(edges, graph.Edge{From: from, To: ^jumps[0].to})
			}
		}
	}
	finish(len(statements), false)
	for i, edge := range edges {
		if edge.To < 0 {
			edges[i].To = target[^edge.To]
		}
	}
	return len(g.Blocks), edges
}
