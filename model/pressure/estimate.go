package pressure

import (
	"math/bits"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Estimate counts the PTX's own registers that are live after each instruction: those that
// some path reads before it writes them again. One of 64 bits counts as two, and a predicate
// as none. A write under a guard may leave the old value, so it ends no life.
func Estimate(f *analysis.Function) *Pressure {
	l := newLiveness(f)
	// Each run of statements adds at its start, and takes away after its end.
	live := make([]int32, len(f.Body.Statements)+1)
	l.solve(func(r run, batch []unit) {
		registers := int32(bits.OnesCount64(r.units) * batch[0].width * r.sign)
		live[r.start] += registers
		live[r.end] -= registers
	})
	sum := int32(0)
	for i := range f.Body.Statements {
		sum += live[i]
		live[i] = None
		if f.Body.Statements[i].Kind == model.Instruction {
			live[i] = sum
		}
	}
	p := &Pressure{Estimated: true, Live: live[:len(live)-1], function: f, values: l.valuesAt}
	p.findPeak()
	return p
}

// unit is what lives or dies as a whole: a register, or one part of a vector.
type unit struct {
	name    string
	width   int // in registers of 32 bits
	touches []touch
}

// touch is all that one statement does to a unit.
type touch struct {
	statement, block int32
	reads, writes    bool
	kills            bool // it certainly writes
}

// liveness solves the flow for 64 units at a time, as the bits of a word. A batch visits only the
// blocks in which one of its units is live, so the work follows the sum of the lives' lengths over
// 64, and never the blocks times the registers.
type liveness struct {
	graph *flow.Graph
	// byWidth keeps each batch to one width. Units are in the order of their first use, so that
	// those of a batch tend to live in the same blocks.
	byWidth [][]unit
}

func newLiveness(f *analysis.Function) *liveness {
	const widest, parts = 4, 4
	l := &liveness{graph: f.Graph(), byWidth: make([][]unit, widest+1)}
	symbols := f.Names().Symbols
	places := make([][parts]int32, len(symbols)) // in the list of their width, plus one
	for b, block := range l.graph.Blocks {
		for i := block.Start; i < block.End; i++ {
			if f.Body.Statements[i].Kind != model.Instruction {
				continue
			}
			for t := range l.graph.Touches(i) {
				if t.Register == flow.Carry {
					continue
				}
				symbol := &symbols[t.Register]
				width := min(widthOf(symbol), widest)
				for part := range parts {
					if width == 0 || t.Parts&(1<<part) == 0 {
						continue
					}
					units, place := &l.byWidth[width], &places[t.Register][part]
					if *place == 0 {
						*units = append(*units, unit{name: nameOf(symbol, part), width: width})
						*place = int32(len(*units))
					}
					(*units)[*place-1].note(int32(i), int32(b), t)
				}
			}
		}
	}
	return l
}

func widthOf(symbol *scope.Symbol) int {
	switch {
	case symbol.Type == nil:
		return 1
	case symbol.Type.Class == isa.ClassPredicate:
		return 0
	}
	return max((symbol.Type.Bits+31)/32, 1)
}

func nameOf(symbol *scope.Symbol, part int) string {
	if symbol.Variable == nil || symbol.Variable.Vector == 0 {
		return symbol.Name
	}
	return symbol.Name + "." + "xyzw"[part:part+1]
}

func (u *unit) note(statement, block int32, t flow.Touch) {
	if len(u.touches) == 0 || u.touches[len(u.touches)-1].statement != statement {
		u.touches = append(u.touches, touch{statement: statement, block: block})
	}
	last, writes := &u.touches[len(u.touches)-1], t.Access&isa.Write != 0
	last.reads = last.reads || t.Access&isa.Read != 0
	last.writes = last.writes || writes
	last.kills = last.kills || writes && !t.Guarded
}

func (l *liveness) valuesAt(statement int) (values []Value) {
	var units []*unit
	sums := map[*unit]int{}
	l.solve(func(r run, batch []unit) {
		for set := r.units; set != 0 && r.start <= statement && statement < r.end; set &= set - 1 {
			u := &batch[bits.TrailingZeros64(set)]
			if _, seen := sums[u]; !seen {
				units = append(units, u)
			}
			sums[u] += r.sign
		}
	})
	for _, u := range units {
		if sums[u] > 0 {
			values = append(values, Value{u.name, u.width, u.makerAt(statement)})
		}
	}
	return values
}

// makerAt returns the last write at or above a statement, or else the first, which a loop brings around.
func (u *unit) makerAt(statement int) int {
	maker := None
	for _, t := range u.touches {
		if t.writes && (maker == None || int(t.statement) <= statement) {
			maker = int(t.statement)
		}
	}
	return maker
}
