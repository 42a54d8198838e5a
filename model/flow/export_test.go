package flow

import (
	"iter"

	"ptxview/model"
)

func (g *Graph) Dominates(a, b int) bool { return g.dominates(a, b) }

// Instructions yields those of a loop and its inner loops, in text order.
func (g *Graph) Instructions(loop int) iter.Seq[int] {
	return func(yield func(int) bool) {
		l := &g.Loops[loop]
		for b, last := g.BlockOf(l.First), g.BlockOf(l.Last); b <= last; b++ {
			if inner := g.innermost[b]; int(inner) < loop || inner >= l.end {
				continue
			}
			for i := g.Blocks[b].Start; i < g.Blocks[b].End; i++ {
				if g.names.Body.Statements[i].Kind == model.Instruction && !yield(i) {
					return
				}
			}
		}
	}
}
