package stats

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/flow"
	"ptxview/model/isa"
)

// predicate selects instructions by their mnemonic and their [model.Statement.Bits].
type predicate func(op *isa.Mnemonic, bits int) bool

func everything(*isa.Mnemonic, int) bool { return true }

func has(effect isa.Effects) predicate {
	return func(op *isa.Mnemonic, _ int) bool { return op.Effects&effect != 0 }
}

func touches(space isa.Space) predicate {
	return func(op *isa.Mnemonic, _ int) bool { return (op.Reads|op.Writes)&space != 0 }
}

// usesLocal takes in cvta.local, the only trace of a local array that is then
// reached through generic addresses.
func usesLocal(op *isa.Mnemonic, _ int) bool { return op.Has(".local") || op.Opcode == "alloca" }

func usesShared(op *isa.Mnemonic, _ int) bool {
	return (op.Reads|op.Writes)&isa.Shared != 0 || strings.Contains(op.Text, ".shared")
}

func readsParams(op *isa.Mnemonic, _ int) bool { return op.Reads&isa.Param != 0 }

// statements makes the predicate a [figure.Column.Statements].
func (p predicate) statements(_ *figure.Row, f *analysis.Function) []int { return selected(f.Body, p) }

func selected(body *model.Body, selects predicate) (found []int) {
	for i := range body.Statements {
		if s := &body.Statements[i]; s.Kind == model.Instruction && selects(s.Op, s.Bits()) {
			found = append(found, i)
		}
	}
	return found
}

func insideLoops(g *flow.Graph, statements []int) []int {
	return slices.DeleteFunc(statements, func(i int) bool { return g.LoopOf(i) == flow.NoLoop })
}
