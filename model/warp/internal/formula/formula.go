// Package formula writes out how a register is computed: "tile + 128·tid.x + 4·tid.y + 32·i".
//
// It reads the code, and runs nothing. Sums and products are multiplied out, a loop's
// counters are given by its turn (i, then j for a loop inside it), and a value that comes
// from memory or from more than one place stays the name of its register.
package formula

import (
	"cmp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

// Formulas holds those of a function. One that would only repeat a register's name is "".
type Formulas struct {
	// Addresses is by site. Registers is by watch, and then as the watch lists them.
	Addresses []string
	Registers [][]string
}

type writer struct {
	program *program.Program
	block   [3]int
	// writes lists the instructions that write each register, and names holds what each is called.
	writes map[program.Reg][]place
	names  map[program.Reg]string
	known  map[place]polynomial
	depth  int
	// stepping says that a counter's step is being worked out. All counters then stand for themselves.
	stepping bool
	steps    map[program.Reg]polynomial
}

// place is an instruction: its step, and its index there.
type place struct{ step, index int32 }

func (a place) before(b place) bool { return a.step < b.step || a.step == b.step && a.index < b.index }

// The most that a formula, and a part of it that is no sum, may take. More would not be read.
const (
	longest     = 120
	longestPart = 44
	deepest     = 64
)

// unnamed stands for a temporary that cannot be written out.
const unnamed = "?"

// Write works out the formulas of a function, of which every statement must be watched.
// A size in block that is not 0 takes the place of %ntid.
func Write(p *program.Program, block [3]int) Formulas {
	w := &writer{
		program: p, block: block, writes: map[program.Reg][]place{}, names: map[program.Reg]string{},
		known: map[place]polynomial{}, steps: map[program.Reg]polynomial{},
	}
	for _, watch := range p.Watches {
		for _, watched := range watch.Registers {
			w.names[watched.Reg] = watched.Name
		}
	}
	w.each(func(at place, in *program.Instruction) {
		if in.To != 0 {
			w.writes[in.To] = append(w.writes[in.To], at)
		}
	})

	all := Formulas{make([]string, len(p.Sites)), make([][]string, len(p.Watches))}
	w.each(func(at place, in *program.Instruction) {
		switch in.Op {
		case program.OpAccess:
			address := w.read(in.From[0], at).plus(number(in.Offset))
			if in.Space&(isa.Shared|isa.Local) != 0 {
				address = address.narrowed(32)
			}
			all.Addresses[in.Index] = finish(address, w.names[in.From[0]])
		case program.OpWatch:
			for _, watched := range p.Watches[in.Index].Registers {
				all.Registers[in.Index] = append(all.Registers[in.Index], w.register(watched, at))
			}
		}
	})
	return all
}

func (w *writer) register(watched program.Watched, at place) string {
	if watched.Bits == 1 {
		return ""
	}
	return finish(w.read(watched.Reg, at).narrowed(watched.Bits), watched.Name)
}

func finish(p polynomial, name string) string {
	text := p.String()
	if len(p) == 1 && len(p[0].atoms) == 1 && text[0] == '(' {
		text = text[1 : len(text)-1]
	}
	if text == name || "%"+text == name || strings.Contains(text, unnamed) {
		return ""
	}
	return text
}

func (w *writer) each(visit func(place, *program.Instruction)) {
	for step := range w.program.Steps {
		for i := range w.program.Steps[step].Code {
			visit(place{int32(step), int32(i)}, &w.program.Steps[step].Code[i])
		}
	}
}

func (w *writer) name(reg program.Reg) polynomial {
	return single(atom{cmp.Or(w.names[reg], unnamed), other, true})
}

// read returns what a register holds just before an instruction.
func (w *writer) read(reg program.Reg, at place) polynomial {
	writes := w.writes[reg]
	if reg >= 0 && len(writes) == 0 {
		if n, ok := w.program.Common[reg].Number(); ok {
			return number(int64(n))
		}
	}
	next := sort.Search(len(writes), func(i int) bool { return !writes[i].before(at) })
	switch {
	case next > 0 && (writes[next-1].step == at.step || reg >= 0):
		return w.result(writes[next-1])
	case next == 1 && len(writes) == 1 && w.program.Steps[writes[0].step].Loop == program.None:
		return w.result(writes[0])
	case len(writes) == 2 && reg < 0 && !w.stepping:
		return w.counter(reg, writes[0], writes[1], at)
	}
	return w.name(reg)
}

// counter returns the value of a register that is set before a loop and moves on by a fixed step in it.
func (w *writer) counter(reg program.Reg, first, again, at place) polynomial {
	index := w.program.Steps[again.step].Loop
	if index == program.None {
		return w.name(reg)
	}
	loop := &w.program.Loops[index]
	if first.step >= loop.Head || !loop.Holds(at.step) || w.program.Steps[first.step].Loop != loop.Parent {
		return w.name(reg)
	}
	step, isKnown := w.steps[reg]
	if !isKnown {
		step = w.step(reg, again)
		w.steps[reg] = step
	}
	if step.holdsRegister() {
		return w.name(reg) // the step may change from turn to turn
	}
	counted := w.result(first).plus(step.times(named(w.turnName(index), turn)))
	if again.before(at) {
		return counted.plus(step)
	}
	return counted
}

func (w *writer) step(reg program.Reg, write place) polynomial {
	if !w.program.RunsEveryTurn(write.step) {
		return w.name(reg)
	}
	// What is worked out meanwhile is good for nothing else.
	known := w.known
	w.stepping, w.known = true, map[place]polynomial{}
	step := w.result(write).minus(w.name(reg))
	w.stepping, w.known = false, known
	if len(step) == 0 {
		return w.name(reg) // the write could only be named
	}
	return step.narrowed(w.program.Carried[^reg].Bits)
}

func (w *writer) turnName(loop int32) string {
	const letters = "ijklm"
	depth := 0
	for parent := w.program.Loops[loop].Parent; parent != program.None; parent = w.program.Loops[parent].Parent {
		depth++
	}
	if depth < len(letters) {
		return letters[depth : depth+1]
	}
	return "i" + strconv.Itoa(depth+1)
}

// result returns what an instruction writes.
func (w *writer) result(at place) polynomial {
	in := &w.program.Steps[at.step].Code[at.index]
	p, isKnown := w.known[at]
	if isKnown {
		return p
	}
	if w.depth > deepest || in.Keeps != 0 {
		return w.name(in.To)
	}
	w.depth++
	p = w.compute(in, at)
	w.depth--
	text := p.String()
	if strings.Contains(text, unnamed) || utf8.RuneCountInString(text) > longest || !w.stepping && w.namesItself(p, in.To) {
		p = w.name(in.To)
	}
	w.known[at] = p
	return p
}

// namesItself reports whether a formula holds the old value of the register that it is for.
func (w *writer) namesItself(p polynomial, reg program.Reg) bool {
	return len(w.writes[reg]) > 1 && p.holdsRegister() && strings.Contains(p.String(), w.names[reg])
}
