// Package stats measures functions: a [Row] of the kernel table for each, and a
// [Profile] of one.
//
// Every count is static. It says how many instructions are written, and not how
// often they run. Each [Column] leads back to the instructions that it counts.
package stats

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/scope"
)

// Row holds the figures of one function. Read them through [Column.Value].
type Row struct {
	Module    *model.Module
	Function  *model.Function
	Loops     []flow.Loop
	Assembled *Assembled // for the caller to set

	counts                []int32 // by column
	open                  uint64  // the columns whose counts wait for the body
	params, shared, local size
	parsed                bool
}

// Assembled is what only the assembler knows of a kernel.
type Assembled struct {
	Registers, StackBytes, SpillStoreBytes, SpillLoadBytes int64
}

type size struct {
	bytes int64
	known bool
}

func sizeOf(m layout.Map) size { return size{m.Bytes, !m.Unknown} }

func (s size) get() (int64, bool) { return s.bytes, s.known }

// Outline returns the row that a function's outline gives at once. Its loops and
// memory sizes are unknown, and so are the widths of copies.
func Outline(m *model.Module, f *model.Function) *Row {
	r := &Row{Module: m, Function: f, counts: make([]int32, len(columns)), params: sizeOf(layout.Params(m, f))}
	for _, used := range f.Mnemonics {
		if !SizedByOperand(used.Op) {
			r.add(used.Op, used.Op.Bits, used.Count)
			continue
		}
		for _, c := range columns {
			if c.value == nil && slices.ContainsFunc([]int{0, 8, 32, 64, 128, 256}, func(bits int) bool { return c.selects(used.Op, bits) }) {
				r.open |= 1 << c.index
			}
		}
	}
	return r
}

func (r *Row) add(op *isa.Mnemonic, bits, count int) {
	// Most instructions are plain arithmetic, which no column counts.
	if op.Effects == 0 && op.Reads|op.Writes == 0 {
		return
	}
	for _, c := range columns {
		if c.value == nil && c.selects(op, bits) {
			r.counts[c.index] += int32(count)
		}
	}
}

func (r *Row) readBody(names *scope.Names) {
	for i := 0; r.open != 0 && i < len(names.Body.Statements); i++ {
		if s := &names.Body.Statements[i]; s.Kind == model.Instruction && SizedByOperand(s.Op) {
			r.add(s.Op, Bits(s), 1)
		}
	}
	if len(r.Function.Labels) > 0 {
		r.Loops = flow.New(names).Loops
	}
	r.open, r.parsed = 0, true
}

// Rows measures those of a module's functions that have a body, on all cores.
// With an error, a function that could not be read has its [Outline] row.
func Rows(ctx context.Context, m *model.Module, functions []*model.Function) ([]*Row, error) {
	var rows []*Row
	var toRead []*model.Function
	rowOf := map[*model.Function]*Row{}
	for _, f := range functions {
		if f.Defined {
			rowOf[f] = Outline(m, f)
			rows, toRead = append(rows, rowOf[f]), append(toRead, f)
		}
	}
	// A kernel's shared memory takes in that of its callees.
	for _, f := range m.Functions {
		if len(rows) > 0 && f.Defined && f.Kind == model.Func && rowOf[f] == nil {
			toRead = append(toRead, f)
		}
	}
	table, registersOnly := scope.NewTable(m), onlyRegistersLookSo(m)
	var usages []*layout.Usage
	var failed error
	for usage, err := range model.Map(ctx, m, toRead, func(f *model.Function, body *model.Body) *layout.Usage {
		if registersOnly && !slices.ContainsFunc(f.Variables, func(v model.Variable) bool { return looksLikeRegister(v.Name) }) {
			dropRegisters(body)
		}
		names := table.Resolve(body)
		defer names.Release()
		if r := rowOf[f]; r != nil {
			r.readBody(names)
		}
		return layout.Scan(f, names)
	}) {
		if usages = append(usages, usage); failed == nil {
			failed = err
		}
	}
	memory := layout.NewMemory(table, usages)
	for _, r := range rows {
		r.shared, r.local = sizeOf(memory.Shared(r.Function)), sizeOf(memory.Local(r.Function))
	}
	return rows, failed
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
