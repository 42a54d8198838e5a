package warp

import (
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
)

// Reuse is the arithmetic that a thread gets out of what it loads, in one turn of a kernel's main loop.
// Tiling raises it, and shows in no single access. Code that some lane reaches counts as if all ran it.
type Reuse struct {
	// Statement and Line are those of the loop's label.
	Statement, Line int
	// Products is the fma instructions. Global and Shared are the bytes that are read there.
	Products, Global, Shared int64
}

// PerKiB returns the products for each 1,024 of so many bytes, or 0 for no bytes.
func (r *Reuse) PerKiB(bytes int64) int64 {
	if bytes == 0 {
		return 0
	}
	return (r.Products<<10 + bytes/2) / bytes
}

// turn is what one turn of a loop does, with its inner loops.
type turn struct {
	Reuse
	// isVague says that something in it cannot be counted.
	isVague bool
}

// reuseOf takes the loop with the most products in a turn, among those that can be counted. It may find none.
func reuseOf(kernel *analysis.Function, r *Report) (best *Reuse) {
	usesProducts := slices.ContainsFunc(kernel.Outline.Mnemonics, func(used model.MnemonicCount) bool {
		return used.Op.Semantics.Op == isa.OpFma
	})
	if !usesProducts || len(r.Loops) == 0 {
		return nil
	}
	counts := map[int]int64{}
	for _, loop := range r.Loops {
		if loop.Function == kernel.Outline {
			counts[loop.Statement] = int64(loop.steady)
		}
	}
	turns := ownWork(kernel, idleBlocks(kernel, r.Findings))
	// Inner loops come after the one around them.
	for i, loop := range slices.Backward(kernel.Graph().Loops) {
		t := &turns[i]
		t.Statement, t.Line = loop.Head, loop.Line
		if !t.isVague && t.Products > 0 && t.Global+t.Shared > 0 && (best == nil || t.Products >= best.Products) {
			best = new(t.Reuse)
		}
		if loop.Parent != flow.NoLoop {
			turns[loop.Parent].addLoop(t, counts[loop.Head])
		}
	}
	return best
}

// idleBlocks returns those that no lane came to, as far as their accesses tell. An unrolled loop's remainder is often one.
func idleBlocks(kernel *analysis.Function, findings []Finding) []bool {
	ran := make([]bool, len(kernel.Body.Statements))
	for i := range findings {
		if f := &findings[i]; f.Function == kernel.Outline && f.Runs > 0 {
			ran[f.Statement] = true
		}
	}
	graph := kernel.Graph()
	idle := make([]bool, len(graph.Blocks))
	for i := range kernel.Body.Statements {
		s := &kernel.Body.Statements[i]
		isPlainLoad := s.Kind == model.Instruction && s.Guard == nil && s.Op.Semantics.Op == isa.OpLoad
		if isPlainLoad && !ran[i] && s.Op.Reads&(isa.Global|isa.Shared) != 0 {
			idle[graph.BlockOf(i)] = true
		}
	}
	return idle
}

// ownWork returns a turn of each loop, without its inner loops.
func ownWork(kernel *analysis.Function, idle []bool) []turn {
	graph := kernel.Graph()
	turns := make([]turn, len(graph.Loops))
	for i := range kernel.Body.Statements {
		s := &kernel.Body.Statements[i]
		if s.Kind != model.Instruction || s.Op.Semantics.Op != isa.OpFma && s.Op.Effects == 0 {
			continue
		}
		if loop := graph.LoopOf(i); loop != flow.NoLoop && !idle[graph.BlockOf(i)] {
			turns[loop].add(s)
		}
	}
	return turns
}

func (t *turn) add(s *model.Statement) {
	bytes := int64(s.Bits() / 8)
	switch {
	case s.Op.Semantics.Op == isa.OpFma:
		t.Products++
	case s.Op.Effects&(isa.Call|isa.Tensor) != 0:
		t.isVague = true
	case s.Op.Reads&(isa.Global|isa.Shared|isa.Generic) == 0 || s.Op.Effects&(isa.Load|isa.Copy) == 0:
	case bytes == 0 || s.Op.Reads&isa.Generic != 0:
		t.isVague = true
	case s.Op.Reads&isa.Global != 0:
		t.Global += bytes
	default:
		t.Shared += bytes
	}
}

// addLoop adds the turns of an inner loop. Their count is 0 if it is not known.
func (t *turn) addLoop(inner *turn, count int64) {
	const most = 1 << 40 // keeps every product far from overflow
	work := inner.Products + inner.Global + inner.Shared
	if inner.isVague || work > 0 && (count == 0 || count > most/work) {
		t.isVague = true
		return
	}
	t.Products += count * inner.Products
	t.Global += count * inner.Global
	t.Shared += count * inner.Shared
}
