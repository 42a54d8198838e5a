package warp

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"

	"ptxview/model/warp/internal/value"
)

// A random kernel is made twice over: as PTX, and as Go that runs one warp on plain numbers.

const variables = 3

// plainWarp is the state of that Go.
type plainWarp struct {
	index     int
	n, m      uint32
	registers [variables][Lanes]uint32
	slots     [2][Lanes]uint32 // local memory
	// gone is the lanes that have returned, and broken those that have left the innermost loop.
	gone, broken value.Mask
	// overflowed says that a number was read whose sign matters, and that is negative.
	overflowed bool
	seen       map[int]*plainTotals // by line
	moments    []moment
}

// moment is the variables of some lanes as they pass a probe.
type moment struct {
	line      int
	lanes     value.Mask
	registers [variables][Lanes]uint32
}

// plainTotals counts sectors, wavefronts or splits.
type plainTotals struct{ runs, lanes, count, ideal int64 }

func (w *plainWarp) note(line int, lanes value.Mask, count, ideal int) {
	if w.seen[line] == nil {
		w.seen[line] = new(plainTotals)
	}
	if totals := w.seen[line]; lanes != 0 {
		*totals = plainTotals{totals.runs + 1, totals.lanes + int64(lanes.Count()), totals.count + int64(count), totals.ideal + int64(ideal)}
	}
}

// small notes a number that the evaluator takes not to have overflowed.
func (w *plainWarp) small(n uint32) uint32 {
	w.overflowed = w.overflowed || n >= 1<<28
	return n
}

type (
	action  func(w *plainWarp, lanes value.Mask)
	operand func(w *plainWarp, lane int) uint32
)

type generator struct {
	*rapid.T
	// random makes the choices. Rapid's own lean to the small, and so to kernels with nothing in them.
	random *rand.Rand
	text   strings.Builder
	line   int
	labels int
	probes []int
	// exit is the label after the innermost loop.
	exit string
	// reads says that the kernel reads memory, and jumps that it has a break or a return.
	reads, jumps bool
}

func (g *generator) pick(n int) int { return g.random.IntN(n) }

func (g *generator) emit(format string, args ...any) (line int) {
	fmt.Fprintf(&g.text, format+"\n", args...)
	g.line++
	return g.line
}

func (g *generator) label() string {
	g.labels++
	return fmt.Sprint("L", g.labels)
}

func (g *generator) operand() (string, operand) {
	switch i := g.pick(variables + 5); i - variables {
	case 0:
		return "%t", func(w *plainWarp, lane int) uint32 { return uint32(Lanes*w.index + lane) }
	case 1:
		return "%n", func(w *plainWarp, _ int) uint32 { return w.n }
	case 2:
		return "%m", func(w *plainWarp, _ int) uint32 { return w.m }
	case 3, 4:
		n := []uint32{1, 2, 3, 4, 8, 31, 32, 33, 64, 0}[g.pick(10)]
		return fmt.Sprint(n), func(*plainWarp, int) uint32 { return n }
	default:
		return variable(i)
	}
}

func variable(i int) (string, operand) {
	return fmt.Sprint("%r", i), func(w *plainWarp, lane int) uint32 { return w.registers[i][lane] }
}

// test sets %p0, and returns what finds the lanes where it holds.
func (g *generator) test() func(*plainWarp, value.Mask) value.Mask {
	holds := g.comparison("%p0")
	if g.pick(4) > 0 {
		return holds
	}
	other, op := g.comparison("%p1"), g.pick(3)
	g.emit("%s.pred %%p0, %%p0, %%p1;", []string{"and", "or", "xor"}[op])
	return func(w *plainWarp, lanes value.Mask) value.Mask {
		a, b := holds(w, lanes), other(w, lanes)
		return []value.Mask{a & b, a | b, a ^ b}[op]
	}
}

func (g *generator) comparison(predicate string) func(*plainWarp, value.Mask) value.Mask {
	left, a := g.operand()
	right, b := g.operand()
	op := g.pick(4)
	g.emit("setp.%s %s, %s, %s;", []string{"lt.u32", "ge.s32", "eq.u32", "ne.u32"}[op], predicate, left, right)
	return func(w *plainWarp, lanes value.Mask) (holds value.Mask) {
		for lane := range lanes.All() {
			x, y := w.small(a(w, lane)), w.small(b(w, lane))
			if []bool{x < y, x >= y, x == y, x != y}[op] {
				holds |= 1 << lane
			}
		}
		return holds
	}
}

var arithmetic = []struct {
	form    string
	compute func(w *plainWarp, a, b uint32) uint32
}{
	{"add.u32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a + b }},
	{"add.u32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a + b }},
	{"mov.u32 D, A;", func(_ *plainWarp, a, _ uint32) uint32 { return a }},
	{"sub.u32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a - b }},
	{"mul.lo.u32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a * b }},
	{"mad.lo.u32 D, A, 32, B;", func(_ *plainWarp, a, b uint32) uint32 { return 32*a + b }},
	{"and.b32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a & b }},
	{"and.b32 D, A, -4;", func(_ *plainWarp, a, _ uint32) uint32 { return a &^ 3 }},
	{"or.b32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a | b }},
	{"xor.b32 D, A, B;", func(_ *plainWarp, a, b uint32) uint32 { return a ^ b }},
	{"shr.u32 D, A, 2;", func(w *plainWarp, a, _ uint32) uint32 { return w.small(a) >> 2 }},
	{"shr.s32 D, A, 5;", func(w *plainWarp, a, _ uint32) uint32 { return w.small(a) >> 5 }},
	{"div.u32 D, A, 4;", func(w *plainWarp, a, _ uint32) uint32 { return w.small(a) / 4 }},
	{"rem.s32 D, A, 8;", func(w *plainWarp, a, _ uint32) uint32 { return w.small(a) % 8 }},
	{"min.u32 D, A, B;", func(w *plainWarp, a, b uint32) uint32 { return min(w.small(a), w.small(b)) }},
	{"max.s32 D, A, B;", func(w *plainWarp, a, b uint32) uint32 { return max(w.small(a), w.small(b)) }},
	{"bfi.b32 D, A, B, 3, 8;", func(_ *plainWarp, a, b uint32) uint32 { return b&^0x7f8 | a<<3&0x7f8 }},
	{"cvt.u32.u8 D, A;", func(_ *plainWarp, a, _ uint32) uint32 { return a & 0xff }},
	// Memory holds a scramble of each address.
	{"mad.wide.u32 %rd0, A, 4, %g; ld.const.u32 D, [%rd0];", func(w *plainWarp, a, _ uint32) uint32 { return w.small(a) * 2654435761 >> 26 }},
}

func (g *generator) assignment() action {
	to, op := g.pick(variables), arithmetic[g.pick(len(arithmetic))]
	left, a := g.operand()
	right, b := g.operand()
	if g.pick(2) == 0 {
		left, a = variable(to)
	}
	g.reads = g.reads || strings.Contains(op.form, "ld.")
	guard := func(_ *plainWarp, lanes value.Mask) value.Mask { return lanes }
	form := op.form
	if g.pick(6) == 0 {
		guard, form = g.test(), "@%p0 "+strings.ReplaceAll(form, "; ", "; @%p0 ")
	}
	g.emit("%s", strings.NewReplacer("D", fmt.Sprint("%r", to), "A", left, "B", right).Replace(form))
	return func(w *plainWarp, lanes value.Mask) {
		for lane := range guard(w, lanes).All() {
			w.registers[to][lane] = op.compute(w, a(w, lane), b(w, lane))
		}
	}
}

func (g *generator) local() action {
	register, slot, isStore := g.pick(variables), g.pick(2), g.pick(2) == 0
	if isStore {
		g.emit("st.local.u32 [depot+%d], %%r%d;", 4*slot, register)
	} else {
		g.emit("ld.local.u32 %%r%d, [depot+%d];", register, 4*slot)
	}
	return func(w *plainWarp, lanes value.Mask) {
		for lane := range lanes.All() {
			if isStore {
				w.slots[slot][lane] = w.registers[register][lane]
			} else {
				w.registers[register][lane] = w.slots[slot][lane]
			}
		}
	}
}

func (g *generator) access() action {
	name, index := g.operand()
	isGlobal := g.pick(2) == 0
	form := "mad.lo.u32 %%r9, %s, 4, %%s; st.volatile.shared.u32 [%%r9], 0;"
	if isGlobal {
		form = "mad.wide.u32 %%rd0, %s, 4, %%g; st.global.u32 [%%rd0], 0;"
	}
	line := g.emit(form, name)
	return func(w *plainWarp, lanes value.Mask) {
		words, sectors := map[uint32]bool{}, map[uint32]bool{}
		var banks [Banks]int
		deepest := 0
		for lane := range lanes.All() {
			word := w.small(index(w, lane))
			if !words[word] {
				banks[word%Banks]++
			}
			words[word], sectors[word/8], deepest = true, true, max(deepest, banks[word%Banks])
		}
		if isGlobal {
			w.note(line, lanes, len(sectors), min(len(sectors), (lanes.Count()+7)/8))
		} else {
			w.note(line, lanes, deepest, 1)
		}
	}
}

// branch emits a jump on a new test, and returns what finds the lanes that take it.
func (g *generator) branch(statement string) func(*plainWarp, value.Mask) value.Mask {
	test := g.test()
	line := g.emit("@%%p0 %s;", statement)
	return func(w *plainWarp, lanes value.Mask) value.Mask {
		taken := test(w, lanes)
		w.note(line, lanes, min(taken.Count(), (lanes&^taken).Count(), 1), 0)
		return taken
	}
}

func (g *generator) choice(depth int) action {
	other, end := g.label(), g.label()
	jumps := g.branch("bra " + other)
	first := g.block(depth - 1)
	g.emit("bra %s; %s:", end, other)
	second := g.block(depth - 1)
	g.emit("%s: mov.u32 %%r8, 0;", end)
	return func(w *plainWarp, lanes value.Mask) {
		taken := jumps(w, lanes)
		first(w, lanes&^taken)
		second(w, taken)
	}
}

// loop runs a body once, and then again while its counter is below the low bits of an operand.
func (g *generator) loop(depth int) action {
	name, bound := g.operand()
	head, outer, counter, limit := g.label(), g.exit, fmt.Sprint("%r", 10+depth), fmt.Sprint("%r", 13+depth)
	g.exit = g.label()
	g.emit("mov.u32 %s, 0; and.b32 %s, %s, 7; %s:", counter, limit, name, head)
	body := g.block(depth - 1)
	line := g.emit("add.u32 %s, %[1]s, 1; setp.lt.u32 %%p2, %[1]s, %s; @%%p2 bra %s;", counter, limit, head)
	g.emit("%s: mov.u32 %%r8, 0;", g.exit)
	g.exit = outer
	return func(w *plainWarp, lanes value.Mask) {
		var limits [Lanes]uint32
		for lane := range lanes.All() {
			limits[lane] = bound(w, lane) & 7
		}
		broken := w.broken
		for turn := uint32(1); lanes != 0; turn++ {
			body(w, lanes)
			lanes &^= w.gone | w.broken
			before := lanes
			for lane := range lanes.All() {
				if turn >= limits[lane] {
					lanes &^= 1 << lane
				}
			}
			w.note(line, before, min(lanes.Count(), (before&^lanes).Count(), 1), 0)
		}
		w.broken = broken
	}
}

func (g *generator) leave() action {
	g.jumps = true
	if g.exit != "" {
		jumps := g.branch("bra " + g.exit)
		return func(w *plainWarp, lanes value.Mask) { w.broken |= jumps(w, lanes) }
	}
	jumps := g.branch("ret")
	return func(w *plainWarp, lanes value.Mask) { w.gone |= jumps(w, lanes) }
}

// probe emits a statement that names all the variables, in order.
func (g *generator) probe() action {
	line := g.emit("lop3.b32 _, %%r0, %%r1, %%r2, 0;")
	g.probes = append(g.probes, line)
	return func(w *plainWarp, lanes value.Mask) {
		if lanes != 0 {
			w.moments = append(w.moments, moment{line, lanes, w.registers})
		}
	}
}

func (g *generator) block(depth int) action {
	var actions []action
	for range 1 + g.pick(3+depth) {
		switch kind := g.pick(16); {
		case kind < 7:
			actions = append(actions, g.assignment())
		case kind < 10 || depth == 0 && kind > 11:
			actions = append(actions, g.access())
		case kind == 10:
			actions = append(actions, g.local())
		case kind == 11:
			actions = append(actions, g.leave())
		case kind < 14:
			actions = append(actions, g.choice(depth))
		default:
			actions = append(actions, g.loop(depth))
		}
	}
	actions = append(actions, g.probe())
	return func(w *plainWarp, lanes value.Mask) {
		for _, act := range actions {
			act(w, lanes&^(w.gone|w.broken))
		}
	}
}

// kernel returns the PTX and the Go.
func (g *generator) kernel() (text string, run action) {
	g.line = strings.Count(kernelOf(""), "\n") - 3
	g.emit(".local .align 4 .b8 depot[8]; st.local.v2.u32 [depot], {%%t, %%t};")
	for i := range variables {
		g.emit("mov.u32 %%r%d, %%t;", i)
	}
	body := g.block(2)
	return kernelOf(g.text.String()), func(w *plainWarp, lanes value.Mask) {
		for lane := range Lanes {
			thread := uint32(Lanes*w.index + lane)
			w.slots[0][lane], w.slots[1][lane] = thread, thread
			for i := range variables {
				w.registers[i][lane] = thread
			}
		}
		body(w, lanes)
	}
}
