package program

import (
	"math"
	"slices"
	"sync"

	"ptxview/model/warp/internal/value"
)

// registers numbers the registers, temporaries and constants of a function, from 1,
// until [allocate] gives them their places. It also holds the code until it is pruned.
type registers struct {
	all       []register
	constants map[uint64]Reg
	code      []Instruction
	ends      []int32 // where each step's code ends
}

type register struct {
	bits       uint8
	isConstant bool
	needed     bool
	constant   uint64
	lastWrite  int32 // in code, plus 1

	// What allocate finds.
	writes, step int32 // how many instructions write it, and the last step that does
	fresh        int32 // the step in which it was last written in all lanes, plus 1
	carried      bool
	place        Reg
}

var spareRegisters = sync.Pool{New: func() any { return &registers{constants: map[uint64]Reg{}} }}

func newRegisters() *registers {
	r, _ := spareRegisters.Get().(*registers)
	clear(r.constants)
	r.all = append(r.all[:0], register{bits: 64, isConstant: true})
	r.code, r.ends = r.code[:0], r.ends[:0]
	return r
}

func (r *registers) release() { spareRegisters.Put(r) }

func (r *registers) add(bits uint8) Reg {
	r.all = append(r.all, register{bits: bits})
	return Reg(len(r.all) - 1)
}

func (r *registers) number(n uint64) Reg {
	reg, known := r.constants[n]
	if !known && n != 0 {
		reg = r.add(64)
		r.all[reg].isConstant, r.all[reg].constant = true, n
		r.constants[n] = reg
	}
	return reg
}

// reads calls visit with each place where an instruction names a register that it reads.
func (p *Program) reads(in *Instruction, visit func(*Reg)) {
	if in.Guard != 0 {
		visit(&in.Guard)
	}
	for i := range in.From {
		if in.From[i] != 0 {
			visit(&in.From[i])
		}
	}
	switch in.Op {
	case OpCall:
		eachRegister(p.Calls[in.Index].Arguments, visit)
	case OpWatch:
		for i := range p.Watches[in.Index].Registers {
			visit(&p.Watches[in.Index].Registers[i].Reg)
		}
	}
}

// readsAtEnd is [Program.reads] for the end of a step.
func (p *Program) readsAtEnd(step int32, visit func(*Reg)) {
	visit(&p.Steps[step].Guard)
	visit(&p.Steps[step].Index)
	if step == p.Out() {
		eachRegister(p.Results, visit)
	}
}

func eachRegister(passed []Passed, visit func(*Reg)) {
	for i := range passed {
		if passed[i].Symbol == None {
			visit(&passed[i].Reg)
		}
	}
}

// prune gives each step the part of its code that something depends on.
func prune(p *Program, r *registers) {
	earlierWrite := make([]int32, len(r.code))
	var work []Reg
	need := func(reg *Reg) {
		if !r.all[*reg].needed {
			r.all[*reg].needed = true
			work = append(work, *reg)
		}
	}
	for i := range r.code {
		in := &r.code[i]
		if in.Op >= OpAccess {
			p.reads(in, need)
			p.Size++
		} else if in.To != 0 {
			earlierWrite[i], r.all[in.To].lastWrite = r.all[in.To].lastWrite, int32(i+1)
		}
	}
	for step := range p.Steps {
		p.readsAtEnd(int32(step), need)
	}
	for len(work) > 0 {
		reg := work[len(work)-1]
		work = work[:len(work)-1]
		for at := r.all[reg].lastWrite; at != 0; at = earlierWrite[at-1] {
			p.reads(&r.code[at-1], need)
			p.Size++
		}
	}

	kept, start := make([]Instruction, 0, p.Size), int32(0)
	for step, end := range r.ends {
		first := len(kept)
		for i := start; i < end; i++ {
			if in := &r.code[i]; in.Op >= OpAccess || in.To != 0 && r.all[in.To].needed {
				kept = append(kept, *in)
			}
		}
		p.Steps[step].Code, start = kept[first:len(kept):len(kept)], end
	}
}

// exposed is a read of what an earlier step, or an earlier turn, may have written.
type exposed struct {
	reg  Reg
	step int32
}

// allocate decides which registers are carried, and renames them all.
//
// A register can be common if whoever reads it is sure to see the last write: it is
// written in the same block, or by one instruction that every path passes, and that
// is in no loop which the reader is outside of.
func allocate(p *Program, r *registers, o *order) {
	reads, kills := scan(p, r)
	for _, read := range reads {
		reg := &r.all[read.reg]
		if reg.carried || reg.writes == 0 {
			continue
		}
		loop := p.Steps[reg.step].Loop
		reg.carried = reg.writes > 1 || o.tangled || reg.step == read.step ||
			loop != None && !p.Loops[loop].Holds(read.step) || !o.dominates(reg.step, read.step)
	}
	for i := range r.all {
		reg := &r.all[i]
		switch {
		case reg.carried:
			reg.place = ^Reg(len(p.Carried))
			p.Carried = append(p.Carried, Carried{Bits: reg.bits})
		case i == 0 || reg.needed && reg.isConstant:
			reg.place = Reg(len(p.Common))
			p.Common = append(p.Common, value.Number(reg.constant))
		case reg.needed:
			reg.place = Reg(len(p.Common))
			p.Common = append(p.Common, value.Unset)
		}
	}
	findLive(p, r, reads, kills)
	rename(p, r)
}

// scan counts each register's writes. It returns the exposed reads, and the writes that leave nothing of the old value.
func scan(p *Program, r *registers) (reads, kills []exposed) {
	var step int32
	read := func(reg *Reg) {
		if found := &r.all[*reg]; !found.isConstant && found.fresh != step+1 {
			reads = append(reads, exposed{*reg, step})
		}
	}
	write := func(reg Reg, partly bool) {
		if partly {
			read(&reg)
		}
		found := &r.all[reg]
		if found.fresh != step+1 && !partly {
			kills = append(kills, exposed{reg, step})
			found.fresh = step + 1
		}
		found.writes++
		found.step = step
	}
	eachRegister(p.Params, func(reg *Reg) { r.all[*reg].writes += 2 })
	for step = range int32(len(p.Steps)) {
		for i := range p.Steps[step].Code {
			in := &p.Steps[step].Code[i]
			p.reads(in, read)
			if in.To != 0 {
				write(in.To, in.Keeps != 0)
			}
			if in.Op == OpCall {
				eachRegister(p.Calls[in.Index].Results, func(reg *Reg) { write(*reg, true) })
			}
		}
		p.readsAtEnd(step, read)
	}
	return reads, kills
}

// findLive walks back from each read of a carried register to its writes.
func findLive(p *Program, r *registers, reads, kills []exposed) {
	if len(p.Carried) == 0 {
		return
	}
	byRegister := func(all []exposed) [][]int32 {
		lists := make([][]int32, len(p.Carried))
		for _, e := range all {
			if reg := &r.all[e.reg]; reg.carried {
				lists[^reg.place] = append(lists[^reg.place], e.step)
			}
		}
		return lists
	}
	budget := 1<<20 + 64*(p.Size+len(p.Steps))
	before := predecessors(p, &budget)
	killed, seen := make([]int32, len(p.Steps)), make([]int32, len(p.Steps))
	killsOf := byRegister(kills)
	for carried, work := range byRegister(reads) {
		mark := int32(carried + 1)
		for _, step := range killsOf[carried] {
			killed[step] = mark
		}
		for len(work) > 0 && budget > 0 {
			step := work[len(work)-1]
			work = work[:len(work)-1]
			if seen[step] == mark {
				continue
			}
			seen[step] = mark
			p.Steps[step].Live = append(p.Steps[step].Live, int32(carried))
			budget -= 1 + len(before[step])
			for _, earlier := range before[step] {
				if killed[earlier] != mark {
					work = append(work, earlier)
				}
			}
		}
	}
	if budget > 0 {
		return
	}
	// The function is too tangled to tell, so everything is live everywhere.
	all := make([]int32, len(p.Carried))
	for i := range all {
		all[i] = int32(i)
	}
	for step := range p.Steps {
		p.Steps[step].Live = all
	}
}

func predecessors(p *Program, budget *int) [][]int32 {
	before := make([][]int32, len(p.Steps))
	for step := range p.Steps {
		for to := range p.Steps[step].Successors {
			*budget--
			if *budget <= 0 {
				*budget = math.MinInt32
				return before
			}
			before[to] = append(before[to], int32(step))
		}
	}
	return before
}

func rename(p *Program, r *registers) {
	var step int32
	place := func(reg *Reg) { *reg = r.all[*reg].place }
	placeWrite := func(reg *Reg) {
		place(reg)
		if *reg >= 0 {
			return
		}
		writes := &p.Carried[^*reg].Writes
		if len(*writes) == 0 || (*writes)[len(*writes)-1] != step {
			*writes = append(*writes, step)
		}
	}
	eachRegister(p.Params, place)
	for step = range int32(len(p.Steps)) {
		for i := range p.Steps[step].Code {
			in := &p.Steps[step].Code[i]
			p.reads(in, place)
			placeWrite(&in.To)
			if in.Op == OpCall {
				eachRegister(p.Calls[in.Index].Results, placeWrite)
			}
		}
		p.readsAtEnd(step, place)
	}
}

// WrittenIn reports whether a loop writes the register.
func (c *Carried) WrittenIn(loop *Loop) bool {
	i, _ := slices.BinarySearch(c.Writes, loop.Head)
	return i < len(c.Writes) && c.Writes[i] <= loop.Latch
}
