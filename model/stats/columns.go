package stats

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
)

// Unit says what a column measures.
type Unit uint8

// The units.
const (
	Instructions Unit = iota // the value is the number of the column's statements
	Bytes
	Other
)

// Column is one figure of the kernel table.
type Column struct {
	Key     string // its name in JSON and for sorting
	Group   string // a heading that it shares with its neighbours, or ""
	Heading string
	Help    string
	Unit    Unit
	// Query finds the column's statements. It is "" when they are all of the
	// function's instructions, or none.
	Query string

	total   bool // a sum of other columns, which tables leave out
	always  bool // shown even when it is 0 in every row
	inLoop  bool
	selects predicate
	value   func(*Row) (int64, bool) // nil for a count of the selected instructions
	index   int
}

// predicate selects instructions by their mnemonic and their [Bits].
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
func usesLocal(op *isa.Mnemonic, _ int) bool { return op.Has(".local") }

const sharedQuery = "from:shared|to:shared"

var columns = numbered(slices.Concat(
	[]*Column{{Key: "instruction_count", Heading: "instr", Help: "instructions as written, not as executed", always: true,
		selects: everything, value: func(r *Row) (int64, bool) { return int64(r.Function.InstructionCount), true }}},
	// A copy that reduces into global memory reads it too, but is a store.
	byWidth("loads", "ld", "is:load|is:copy from:global !to:global", func(op *isa.Mnemonic) bool {
		return op.Effects&(isa.Load|isa.Copy) != 0 && op.Reads&^op.Writes&isa.Global != 0
	}),
	byWidth("stores", "st", "is:store|is:copy to:global", func(op *isa.Mnemonic) bool {
		return op.Effects&(isa.Store|isa.Copy) != 0 && op.Writes&isa.Global != 0
	}),
	[]*Column{
		{Key: "generic", Group: "accesses", Heading: "generic", Help: "accesses that name no state space, as -G builds emit",
			Query: "generic", selects: touches(isa.Generic)},
		{Key: "shared_accesses", Group: "accesses", Heading: "shared", Help: "instructions that read or write shared memory",
			Query: sharedQuery, selects: touches(isa.Shared)},
		{Key: "local_accesses", Group: "accesses", Heading: "local", Help: "instructions that read or write local memory",
			Query: "from:local|to:local", selects: touches(isa.Local)},
		{Key: "texture", Group: "accesses", Heading: "tex", Help: "texture and surface accesses",
			Query: "from:tex|to:tex|from:surf|to:surf", selects: touches(isa.Texture | isa.Surface)},

		{Key: "shared_bytes", Group: "bytes", Heading: "shared", Help: "static shared memory, with that of a kernel's callees", Unit: Bytes,
			Query: "shared|" + sharedQuery, value: func(r *Row) (int64, bool) { return r.shared.get() },
			selects: func(op *isa.Mnemonic, _ int) bool {
				return (op.Reads|op.Writes)&isa.Shared != 0 || strings.Contains(op.Text, ".shared")
			}},
		{Key: "local_bytes", Group: "bytes", Heading: "local", Help: "the function's own .local variables, before ptxas adds spills", Unit: Bytes,
			Query: "local", selects: usesLocal, value: func(r *Row) (int64, bool) { return r.local.get() }},
		{Key: "param_bytes", Group: "bytes", Heading: "param", Help: "parameters, with their padding", Unit: Bytes, always: true,
			Query: "from:param", selects: func(op *isa.Mnemonic, _ int) bool { return op.Reads&isa.Param != 0 },
			value: func(r *Row) (int64, bool) { return r.params.get() }},

		{Key: "f64", Heading: "f64", Help: "arithmetic, comparisons and conversions in double precision", Query: "is:f64", selects: has(isa.F64)},
		{Key: "tensor", Heading: "tensor", Help: "matrix multiplications on the tensor cores", Query: "is:tensor", selects: has(isa.Tensor)},
		{Key: "atomics", Heading: "atomic", Help: "atomics and reductions", Query: "is:atomic", selects: has(isa.Atomic)},
		{Key: "barriers", Heading: "barrier", Help: "arrivals at and waits on a barrier", Query: "is:barrier", selects: has(isa.Barrier)},
		{Key: "calls", Heading: "calls", Help: "calls that were not inlined", Query: "is:call", selects: has(isa.Call)},
		{Key: "loops", Heading: "loops", Help: "loops, inner ones included", Unit: Other, always: true,
			Query: "in:loop", selects: everything, inLoop: true, value: func(r *Row) (int64, bool) { return int64(len(r.Loops)), r.parsed }},

		assembled("registers", "regs", "registers per thread", Other, func(a *Assembled) int64 { return a.Registers }),
		assembled("stack_bytes", "stack", "the stack frame, in bytes", Bytes, func(a *Assembled) int64 { return a.StackBytes }),
		assembled("spill_store_bytes", "spill-st", "bytes that spill stores write", Bytes, func(a *Assembled) int64 { return a.SpillStoreBytes }),
		assembled("spill_load_bytes", "spill-ld", "bytes that spill loads read", Bytes, func(a *Assembled) int64 { return a.SpillLoadBytes }),
	}))

func numbered(list []*Column) []*Column {
	for i, c := range list {
		c.index = i
	}
	return list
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

func byWidth(name, short, query string, moves func(*isa.Mnemonic) bool) []*Column {
	list := []*Column{{Key: name, Heading: name, Help: "all global " + name + ", copies included", Query: query, total: true,
		selects: func(op *isa.Mnemonic, _ int) bool { return moves(op) }}}
	for _, w := range widths {
		list = append(list, &Column{
			Key: name + "_" + w.key, Group: "global " + short, Heading: w.heading, Help: "global " + name + " " + w.help,
			Query: query + " " + w.query, always: w.key == "32" || w.key == "128",
			selects: func(op *isa.Mnemonic, bits int) bool { return moves(op) && w.holds(bits) },
		})
	}
	return list
}

const assembledGroup = "ptxas"

func assembled(key, heading, help string, unit Unit, field func(*Assembled) int64) *Column {
	return &Column{Key: key, Group: assembledGroup, Heading: heading, Help: help + ", from ptxas", Unit: unit, always: true,
		value: func(r *Row) (int64, bool) {
			if r.Assembled == nil {
				return 0, false
			}
			return field(r.Assembled), true
		}}
}

// Columns returns every column, in the table's order.
func Columns() []*Column { return slices.Clone(columns) }

// Shown returns the columns that tell something about the rows: a few that every
// table has, and those that are not 0 throughout.
func Shown(rows []*Row) []*Column {
	return slices.DeleteFunc(Columns(), func(c *Column) bool {
		return c.total || !slices.ContainsFunc(rows, func(r *Row) bool {
			value, known := c.Value(r)
			return known && (value != 0 || c.always)
		})
	})
}

// FindColumn returns the column with a key, or the only sensible one for a
// shorter word such as "instructions", "local" or "atomic".
func FindColumn(word string) (*Column, error) {
	key := strings.ReplaceAll(strings.ToLower(word), "-", "_")
	key = cmp.Or(map[string]string{"instructions": "instruction_count", "params": "param_bytes", "spills": "spill_store_bytes"}[key], key)
	var keys []string
	for _, c := range columns {
		if key == c.Key || key+"s" == c.Key || key+"_bytes" == c.Key || key == c.Heading && (c.Group == "" || c.NeedsAssembler()) {
			return c, nil
		}
		keys = append(keys, c.Key)
	}
	if near := isa.Suggest(key, keys); near != "" {
		return nil, fmt.Errorf("unknown column %q; did you mean %q?", word, near)
	}
	return nil, fmt.Errorf("unknown column %q; the columns are %s", word, strings.Join(keys, ", "))
}

// NeedsAssembler reports whether the column's figures come from [Row.Assembled].
func (c *Column) NeedsAssembler() bool { return c.Group == assembledGroup }

// Value returns the column's figure for a row, if that is known.
func (c *Column) Value(r *Row) (value int64, known bool) {
	if c.value != nil {
		return c.value(r)
	}
	return int64(r.counts[c.index]), r.open&(1<<c.index) == 0
}

// Statements returns the instructions behind the column's figure, as indexes in
// the function's body: those counted, or those that use the bytes or make the loops.
func (c *Column) Statements(body *model.Body, g *flow.Graph) []int {
	if c.selects == nil {
		return nil
	}
	found := selected(body, c.selects)
	if c.inLoop {
		found = insideLoops(g, found)
	}
	return found
}

func selected(body *model.Body, selects predicate) (found []int) {
	for i := range body.Statements {
		if s := &body.Statements[i]; s.Kind == model.Instruction && selects(s.Op, Bits(s)) {
			found = append(found, i)
		}
	}
	return found
}

func insideLoops(g *flow.Graph, statements []int) []int {
	return slices.DeleteFunc(statements, func(i int) bool { return g.LoopOf(i) == flow.NoLoop })
}

// Sort orders rows by the column, largest first and unknown last. Equal rows keep their order.
func (c *Column) Sort(rows []*Row) {
	// Reading each figure once spares the comparisons their cache misses.
	type ranked struct {
		value int64
		index int
		row   *Row
	}
	order := make([]ranked, len(rows))
	for i, r := range rows {
		value, known := c.Value(r)
		if !known {
			value = -1
		}
		order[i] = ranked{value, i, r}
	}
	slices.SortFunc(order, func(a, b ranked) int { return cmp.Or(cmp.Compare(b.value, a.value), a.index-b.index) })
	for i := range order {
		rows[i] = order[i].row
	}
}
