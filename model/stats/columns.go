package stats

import (
	"slices"

	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/isa"
)

// counted holds what each counting column selects, in the order of [Written.counts].
var counted []predicate

const sharedQuery = "from:shared|to:shared"

func writtenColumns() figure.Table {
	instructions := &figure.Column{
		Key: "instruction_count", Heading: "instr", Help: "instructions as written, not as executed", Always: true,
		Value:      func(r *figure.Row) (int64, bool) { return int64(r.Function.InstructionCount), true },
		Statements: predicate(everything).statements,
	}
	loops := &figure.Column{
		Key: "loops", Heading: "loops", Help: "loops, inner ones included", Query: "in:loop",
		Unit: figure.Other, Always: true,
		Value: figure.Reading(func(w *Written) (int64, bool) { return int64(len(w.Loops)), w.parsed }),
		Statements: func(_ *figure.Row, f *analysis.Function) []int {
			return insideLoops(f.Graph(), selected(f.Body, everything))
		},
	}
	params := bytesOf("param", "parameters, with their padding", "from:param", readsParams)
	params.Always = true
	return slices.Concat(
		figure.Table{instructions},
		// A copy that reduces into global memory reads it too, but is a store.
		byWidth("loads", "ld", "is:load|is:copy from:global !to:global", func(op *isa.Mnemonic) bool {
			return op.Effects&(isa.Load|isa.Copy) != 0 && op.Reads&^op.Writes&isa.Global != 0
		}),
		byWidth("stores", "st", "is:store|is:copy to:global", func(op *isa.Mnemonic) bool {
			return op.Effects&(isa.Store|isa.Copy) != 0 && op.Writes&isa.Global != 0
		}),
		grouped("accesses",
			count("generic", "generic", "accesses that name no state space, as -G builds emit", "generic", touches(isa.Generic)),
			count("shared_accesses", "shared", "instructions that read or write shared memory", sharedQuery, touches(isa.Shared)),
			count("local_accesses", "local", "instructions that read or write local memory", "from:local|to:local", touches(isa.Local)),
			count("texture", "tex", "texture and surface accesses", "from:tex|to:tex|from:surf|to:surf", touches(isa.Texture|isa.Surface)),
		),
		grouped("bytes",
			bytesOf("shared", "static shared memory, with that of a kernel's callees", "shared|"+sharedQuery, usesShared),
			bytesOf("local", "the function's own .local variables, before ptxas adds spills", "local", usesLocal),
			params,
		),
		figure.Table{
			count("f64", "f64", "arithmetic, comparisons and conversions in double precision", "is:f64", has(isa.F64)),
			count("tensor", "tensor", "matrix multiplications on the tensor cores", "is:tensor", has(isa.Tensor)),
			count("atomics", "atomic", "atomics and reductions", "is:atomic", has(isa.Atomic)),
			count("barriers", "barrier", "arrivals at and waits on a barrier", "is:barrier", has(isa.Barrier)),
			count("calls", "calls", "calls that were not inlined", "is:call", has(isa.Call)),
			loops,
		},
	)
}

// count makes a column that counts the instructions which a predicate selects.
func count(key, heading, help, query string, selects predicate) *figure.Column {
	index := len(counted)
	counted = append(counted, selects)
	return &figure.Column{
		Key: key, Heading: heading, Help: help, Query: query,
		Value: figure.Reading(func(w *Written) (int64, bool) {
			return int64(w.counts[index].instructions), w.parsed || !w.counts[index].needsBody
		}),
		Statements: selects.statements,
	}
}

// bytesOf makes the column for the size of a state space.
func bytesOf(name, help, query string, uses predicate) *figure.Column {
	space := isa.ParseSpace(name)
	return &figure.Column{
		Key: name + "_bytes", Heading: name, Help: help, Query: query, Unit: figure.Bytes,
		Value:      figure.Reading(func(w *Written) (int64, bool) { return w.bytes(space) }),
		Statements: uses.statements,
	}
}

func grouped(group string, columns ...*figure.Column) figure.Table {
	for _, c := range columns {
		c.Group = group
	}
	return columns
}

// widths divides accesses by the bits that one thread moves.
var widths = []struct {
	key, heading, help, query string
	holds                     func(bits int) bool
}{
	{"narrow", "<32", "of 8 or 16 bits", "bits<32", func(bits int) bool { return 0 < bits && bits < 32 }},
	{"32", "32", "of 32 bits", "bits=32", func(bits int) bool { return bits == 32 }},
	{"64", "64", "of 64 bits", "bits=64", func(bits int) bool { return bits == 64 }},
	{"128", "128", "of 128 bits", "bits=128", func(bits int) bool { return bits == 128 }},
	{"256", "256", "of 256 bits", "bits=256", func(bits int) bool { return bits == 256 }},
	{"bulk", "bulk", "of another or an unstated size, such as bulk copies", "!bits<32 !bits=32 !bits=64 !bits=128 !bits=256", func(bits int) bool {
		return bits == 0 || bits > 32 && bits != 64 && bits != 128 && bits != 256
	}},
}

func byWidth(name, short, query string, moves func(*isa.Mnemonic) bool) figure.Table {
	anyWidth := func(op *isa.Mnemonic, _ int) bool { return moves(op) }
	total := count(name, name, "all global "+name+", copies included", query, anyWidth)
	total.Total = true
	columns := figure.Table{total}
	for _, w := range widths {
		thisWidth := func(op *isa.Mnemonic, bits int) bool { return moves(op) && w.holds(bits) }
		c := count(name+"_"+w.key, w.heading, "global "+name+" "+w.help, query+" "+w.query, thisWidth)
		c.Group = "global " + short
		c.Always = w.key == "32" || w.key == "128"
		columns = append(columns, c)
	}
	return columns
}
