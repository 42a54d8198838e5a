// Package stats counts what is written in functions: a row of the kernel table for
// each, and a [Profile] of one.
//
// Every count is static. It says how many instructions are written, and not how
// often they run. Each column leads back to the instructions that it counts.
package stats

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/ncu"
)

// Written is the overlay of static counts. Read it through [Columns].
type Written struct {
	Loops []flow.Loop

	counts                []tally
	params, shared, local size
	parsed                bool
}

// Kind implements [figure.Overlay].
func (*Written) Kind() figure.Kind { return figure.Written }

// tally is one column's count.
type tally struct {
	instructions int32
	needsBody    bool // it may take in copies, whose width is an operand
}

type size struct {
	bytes int64
	known bool
}

func sizeOf(m layout.Map) size { return size{m.Bytes, !m.Unknown} }

func (w *Written) bytes(space isa.Space) (int64, bool) {
	switch space {
	case isa.Shared:
		return w.shared.bytes, w.shared.known
	case isa.Local:
		return w.local.bytes, w.local.known
	}
	return w.params.bytes, w.params.known
}

// Outline returns the row that a function's outline gives at once. Its loops and
// memory sizes are unknown, and so are the widths of copies.
func Outline(m *model.Module, f *model.Function) *figure.Row {
	w := &Written{counts: make([]tally, len(counted)), params: sizeOf(layout.Params(m, f))}
	for _, used := range f.Mnemonics {
		if !used.Op.SizedByOperand() {
			w.add(used.Op, used.Op.Bits, used.Count)
			continue
		}
		for i, selects := range counted {
			if slices.ContainsFunc([]int{0, 8, 32, 64, 128, 256}, func(bits int) bool { return selects(used.Op, bits) }) {
				w.counts[i].needsBody = true
			}
		}
	}
	r := &figure.Row{Module: m, Function: f}
	r.Set(w)
	if launch := m.Profile.Chosen(f.Name, nil); launch != nil {
		r.Set(ncu.NewFigures(launch))
	}
	return r
}

func (w *Written) add(op *isa.Mnemonic, bits, count int) {
	// Most instructions are plain arithmetic, which no column counts.
	if op.Effects == 0 && op.Reads|op.Writes == 0 {
		return
	}
	for i, selects := range counted {
		if selects(op, bits) {
			w.counts[i].instructions += int32(count)
		}
	}
}

func (w *Written) readBody(f *analysis.Function) {
	if slices.ContainsFunc(w.counts, func(t tally) bool { return t.needsBody }) {
		for i := range f.Body.Statements {
			if s := &f.Body.Statements[i]; s.Kind == model.Instruction && s.Op.SizedByOperand() {
				w.add(s.Op, s.Bits(), 1)
			}
		}
	}
	if len(f.Outline.Labels) > 0 {
		w.Loops = f.Graph().Loops
	}
	w.parsed = true
}

// Rows measures those of a module's functions that have a body, on all cores.
// With an error, a function that could not be read has its [Outline] row.
func Rows(ctx context.Context, m *analysis.Module, functions []*model.Function) ([]*figure.Row, error) {
	var rows []*figure.Row
	var toRead []*model.Function
	written := map[*model.Function]*Written{}
	for _, f := range functions {
		if f.Defined {
			r := Outline(m.Module, f)
			written[f], _ = figure.Of[*Written](r)
			rows = append(rows, r)
			toRead = append(toRead, f)
		}
	}
	// A kernel's shared memory takes in that of its callees.
	for _, f := range m.Functions {
		if len(rows) > 0 && f.Defined && f.Kind == model.Func && written[f] == nil {
			toRead = append(toRead, f)
		}
	}
	usages, err := analysis.Collect(ctx, m, toRead, func(f *analysis.Function) *layout.Usage {
		if w := written[f.Outline]; w != nil {
			w.readBody(f)
		}
		return f.Usage()
	})
	memory := layout.NewMemory(m.Table(), usages)
	for f, w := range written {
		shared := memory.Shared(f)
		w.shared = sizeOf(layout.Map{Bytes: shared.Bytes, Unknown: shared.Unknown})
		w.local = sizeOf(memory.Local(f))
	}
	return rows, err
}

// Mix counts a function's opcodes, the commonest first. Each opcode is also the
// query that finds them.
func Mix(f *model.Function) []flow.Share {
	var mix []flow.Share
	index := map[string]int{}
	for _, used := range f.Mnemonics {
		i, ok := index[used.Op.Opcode]
		if !ok {
			i, index[used.Op.Opcode] = len(mix), len(mix)
			mix = append(mix, flow.Share{Opcode: used.Op.Opcode})
		}
		mix[i].Count += used.Count
	}
	flow.SortMix(mix)
	return mix
}
