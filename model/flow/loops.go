package flow

import "ptxview/model/internal/graph"

// NoLoop is the index of the loop around code that is in none.
const NoLoop = graph.None

// Loop is a set of blocks that can each run again after any other. Branches back
// to one label make one loop.
type Loop struct {
	Head int // the label where an iteration starts
	Line int // of that label
	// First and Last are the loop's outermost statements. Compilers move blocks,
	// so Head may come after First, and code between them may be outside the loop.
	First, Last  int
	Parent       int // the loop around it, or NoLoop
	Depth        int // 1 for an outermost loop
	Instructions int // those of inner loops included

	header, end int32 // its first block; the first later loop that is not inside it
}

// LoopOf returns the index of the innermost loop that holds a statement, or [NoLoop].
func (g *Graph) LoopOf(statement int) int {
	loop := int(g.innermost[g.BlockOf(statement)])
	if loop != NoLoop && statement < g.Loops[loop].First {
		return g.Loops[loop].Parent
	}
	return loop
}

func (g *Graph) findLoops() {
	var found []graph.Loop
	found, g.innermost = g.edges.Loops()
	if len(found) == 0 {
		return
	}
	g.Loops = make([]Loop, len(found))
	for i, l := range found {
		head := int(g.Blocks[l.Header].first)
		g.Loops[i] = Loop{Head: head, First: head, Last: head, Parent: int(l.Parent), Depth: 1, header: l.Header, end: l.End}
		if l.Parent != NoLoop {
			g.Loops[i].Depth += g.Loops[l.Parent].Depth
		}
	}
	for b, block := range g.Blocks {
		if loop := g.innermost[b]; loop != NoLoop {
			g.Loops[loop].take(int(block.first), int(block.last), block.Instructions)
		}
	}
	// Of several labels in a row, the one that a later branch names is the loop's.
	for _, j := range g.jumps {
		if j.from > j.to {
			b := g.BlockOf(int(j.to))
			if loop := g.innermost[b]; loop != NoLoop && int(g.Loops[loop].header) == b {
				g.Loops[loop].Head = int(j.to)
			}
		}
	}
	for i := len(g.Loops) - 1; i >= 0; i-- {
		l := &g.Loops[i]
		l.Line = g.names.Body.Statements[l.Head].Line
		if l.Parent != NoLoop {
			g.Loops[l.Parent].take(l.First, l.Last, l.Instructions)
		}
	}
}

func (l *Loop) take(first, last, instructions int) {
	l.First, l.Last = min(l.First, first), max(l.Last, last)
	l.Instructions += instructions
}
