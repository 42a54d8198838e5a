package program

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/value"
)

// Probe is a statement that has a part in a pipeline. The sources of its
// [OpProbe] are the operands that it describes.
type Probe struct {
	Kind         ProbeKind
	Op           *isa.Mnemonic
	Statement    int
	Line, Column int
	Step         int32
	Operands     [4]Operand
	// Blocks says that a wait is repeated until it succeeds.
	Blocks bool
}

// ProbeKind says what a probed statement does.
type ProbeKind uint8

// The kinds of probe.
const (
	Enters  ProbeKind = iota // the start of a block, whatever its first statement is
	Posts                    // a store to shared memory
	Encodes                  // a shift or a mask that may turn an address into the field of a descriptor
	Garbled                  // a statement that does not decode

	Initialises
	Retires
	Arrives // on an mbarrier, perhaps expecting bytes
	Expects // bytes, without arriving
	Waits
	Meets // at a named barrier

	Transfers // an asynchronous copy, or anything else that completes bytes
	Multiplies
	Allocates // tensor memory
	Moves     // to, from or within tensor memory
	Commits   // a group of asynchronous operations
	Drains    // waits for such groups
	SetsRegisters
)

// Operand is what one source of a probe is.
type Operand struct {
	Use Use
	// Index is its place among the statement's operands, or None if it is implied.
	Index int
	// Name is the register that a descriptor or an address in tensor memory is in.
	Name string
}

// Use is what an operand is for.
type Use uint8

// The uses.
const (
	MbarrierAddress Use = 1 + iota
	SharedAddress
	BarrierNumber
	Amount // of arrivals, threads, registers or groups; a parity; or the value that is stored
	Bytes
	MatrixDescriptor
	InstructionDescriptor
	TensorAddress
)

// Find returns the place of the first source with a use, or None.
func (p *Probe) Find(use Use) int {
	return slices.IndexFunc(p.Operands[:], func(o Operand) bool { return o.Use == use })
}

// RankShift is where an address in a cluster's shared memory has its block's rank.
const RankShift = 24

// isPipelined reports whether a statement is one that only a pipeline has.
func isPipelined(s *model.Statement) bool {
	switch op := s.Op.Semantics.Op; op {
	case isa.OpBarrierSync, isa.OpBarrierArrive:
		return len(s.Operands) > 1
	case isa.OpMbarrierInit, isa.OpMbarrierTestWait, isa.OpMbarrierTryWait, isa.OpCopyBulk, isa.OpCopyTensor,
		isa.OpSetMaxRegisters, isa.OpWgmma:
		return true
	default:
		return isa.OpTmemAlloc <= op && op <= isa.OpTmemMma
	}
}

// probing is a probe in the making.
type probing struct {
	*lowering
	s     *model.Statement
	probe Probe
	from  [4]Reg
	count int
}

func (l *lowering) newProbe(s *model.Statement) *probing {
	p := &probing{lowering: l, s: s, probe: Probe{Op: s.Op, Statement: l.statement, Step: l.step}}
	p.probe.Line, p.probe.Column = l.names.Body.Position(s, s.Span.Start)
	return p
}

// take adds an operand, if the statement has it.
func (p *probing) take(use Use, index int) *probing {
	if index < 0 || index >= len(p.s.Operands) {
		return p
	}
	o := &p.s.Operands[index]
	if o.Kind != model.Address {
		return p.with(use, index, p.source(o, isa.Type{}))
	}
	base, offset := p.address(o, isa.Shared)
	return p.with(use, index, p.emit(binary(OpAdd, u64, base, p.number(uint64(offset)))))
}

// takeOr adds an operand, or the number that stands for it where it is left out.
func (p *probing) takeOr(use Use, index int, implied uint64) *probing {
	if index >= len(p.s.Operands) {
		return p.imply(use, implied)
	}
	return p.take(use, index)
}

func (p *probing) imply(use Use, n uint64) *probing { return p.with(use, None, p.number(n)) }

func (p *probing) with(use Use, index int, reg Reg) *probing {
	p.probe.Operands[p.count], p.from[p.count] = Operand{Use: use, Index: index}, reg
	if use >= MatrixDescriptor {
		p.s.Operands[index].Walk(func(o *model.Operand) { p.probe.Operands[p.count].Name = strings.Clone(o.Name) })
	}
	p.count++
	return p
}

// as adds the probe to the program.
func (p *probing) as(kind ProbeKind) {
	p.probe.Kind = kind
	p.do(Instruction{Op: OpProbe, From: p.from, Index: int32(len(p.program.Probes))})
	p.program.Probes = append(p.program.Probes, p.probe)
}

// probeEntry notes which lanes enter the block that a statement starts.
func (l *lowering) probeEntry(s *model.Statement) {
	guard := l.guard
	l.guard = 0
	l.newProbe(s).as(Enters)
	l.guard = guard
}

// probe comes before a statement's own lowering, which may overwrite its operands.
func (l *lowering) probe(s *model.Statement) {
	meaning := &s.Op.Semantics
	switch {
	case s.Broken || len(s.Op.Problems) > 0:
		l.newProbe(s).as(Garbled)
	case l.probeBarrier(s), l.probeCopy(s), l.probeTensor(s):
	case meaning.Op == isa.OpSetMaxRegisters:
		l.newProbe(s).take(Amount, 0).as(SetsRegisters)
	case meaning.Op == isa.OpStore && meaning.Space == isa.Shared && len(s.Operands) == 2:
		l.probeStore(s)
	case dropsFourBits(s):
		l.newProbe(s).take(SharedAddress, 1).as(Encodes)
	}
}

// dropsFourBits reports whether a statement shifts or masks away just the lowest four bits of its source.
func dropsFourBits(s *model.Statement) bool {
	if len(s.Operands) < 3 || s.Operands[2].Kind != model.Immediate {
		return false
	}
	op, by := s.Op.Semantics.Op, s.Operands[2].Value
	return (op == isa.OpShr || op == isa.OpBfe) && by == 4 || op == isa.OpAnd && by&0xffff == 0xfff0
}

func (l *lowering) probeBarrier(s *model.Statement) bool {
	meaning, last := &s.Op.Semantics, len(s.Operands)-1
	at := slices.IndexFunc(s.Operands, func(o model.Operand) bool { return o.Kind == model.Address })
	switch meaning.Op {
	case isa.OpMbarrierInit:
		l.newProbe(s).take(MbarrierAddress, at).take(Amount, 1).as(Initialises)
	case isa.OpMbarrierInval:
		l.newProbe(s).take(MbarrierAddress, at).as(Retires)
	case isa.OpMbarrierExpect:
		l.newProbe(s).take(MbarrierAddress, at).take(Bytes, 1).as(Expects)
	case isa.OpMbarrierArrive, isa.OpMbarrierArriveDrop:
		p := l.newProbe(s).take(MbarrierAddress, at)
		switch {
		case meaning.Is(isa.ExpectBytes):
			p.imply(Amount, 1).take(Bytes, at+1)
		case meaning.Is(isa.Multicast) && last == at+1:
			p.imply(Amount, 1)
		default:
			p.takeOr(Amount, at+1, 1)
		}
		p.as(Arrives)
	case isa.OpTmemCommit:
		l.newProbe(s).take(MbarrierAddress, at).imply(Amount, 1).as(Arrives)
	case isa.OpCopyArrive:
		// Without .noinc it raises the count by the one arrival that it makes.
		arrivals := uint64(0)
		if meaning.Is(isa.NoIncrement) {
			arrivals = 1
		}
		l.newProbe(s).take(MbarrierAddress, at).imply(Amount, arrivals).as(Arrives)
	case isa.OpMbarrierTestWait, isa.OpMbarrierTryWait:
		p := l.newProbe(s).take(MbarrierAddress, at)
		if meaning.Is(isa.Parity) {
			p.take(Amount, at+1)
		}
		p.as(Waits)
	case isa.OpBarrierSync, isa.OpBarrierArrive:
		l.newProbe(s).take(BarrierNumber, 0).takeOr(Amount, 1, 0).as(Meets)
	case isa.OpBarrierReduce:
		p := l.newProbe(s).take(BarrierNumber, 1)
		if last == 3 {
			p.take(Amount, 2).as(Meets)
		} else {
			p.imply(Amount, 0).as(Meets)
		}
	default:
		return false
	}
	return true
}

func (l *lowering) probeCopy(s *model.Statement) bool {
	const cancelResponseBytes = 16
	meaning := &s.Op.Semantics
	// An mbarrier is the last address of a statement that completes on one.
	mbarrier := None
	for i := 1; i < len(s.Operands) && meaning.Completion == isa.ByBytes; i++ {
		if s.Operands[i].Kind == model.Address {
			mbarrier = i
		}
	}
	switch {
	case meaning.Op == isa.OpMbarrierComplete:
		l.newProbe(s).take(MbarrierAddress, 0).take(Bytes, 1).as(Transfers)
	case meaning.Op == isa.OpCopyBulk:
		l.newProbe(s).take(MbarrierAddress, mbarrier).take(Bytes, 2).as(Transfers)
	case meaning.Op == isa.OpCopyTensor, meaning.Op == isa.OpCopyAsync:
		l.newProbe(s).take(MbarrierAddress, mbarrier).as(Transfers)
	case meaning.Op == isa.OpTryCancel:
		l.newProbe(s).take(MbarrierAddress, mbarrier).imply(Bytes, cancelResponseBytes).as(Transfers)
	case meaning.Op == isa.OpFabric, mbarrier == None && meaning.Completion == isa.ByBytes:
		l.newProbe(s).as(Garbled)
	case mbarrier != None:
		l.newProbe(s).take(MbarrierAddress, mbarrier).imply(Bytes, uint64(s.Op.Bits/8)).as(Transfers)
	case meaning.Op == isa.OpCopyCommit, meaning.Op == isa.OpBulkCommit, meaning.Op == isa.OpWgmmaCommit:
		l.newProbe(s).as(Commits)
	case meaning.Op == isa.OpCopyWait, meaning.Op == isa.OpBulkWait, meaning.Op == isa.OpWgmmaWait,
		meaning.Op == isa.OpTmemWait:
		l.newProbe(s).take(Amount, 0).as(Drains)
	default:
		return false
	}
	return true
}

func (l *lowering) probeTensor(s *model.Statement) bool {
	meaning := &s.Op.Semantics
	is := func(index int, kind model.OperandKind) bool {
		return index < len(s.Operands) && s.Operands[index].Kind == kind
	}
	switch meaning.Op {
	case isa.OpMma, isa.OpWmma:
		l.newProbe(s).as(Multiplies)
	case isa.OpWgmma:
		p := l.newProbe(s)
		if !is(1, model.Vector) {
			p.take(MatrixDescriptor, 1)
		}
		p.take(MatrixDescriptor, 2).as(Multiplies)
	case isa.OpTmemMma:
		p := l.newProbe(s).take(TensorAddress, 0)
		if is(1, model.Address) {
			p.take(TensorAddress, 1)
		} else {
			p.take(MatrixDescriptor, 1)
		}
		// Metadata and tables lie between B and the instruction descriptor.
		instruction := 3
		for is(instruction, model.Address) {
			instruction++
		}
		p.take(MatrixDescriptor, 2).take(InstructionDescriptor, instruction).as(Multiplies)
	case isa.OpTmemAlloc:
		l.newProbe(s).take(SharedAddress, 0).take(Amount, 1).as(Allocates)
	case isa.OpTmemCopy:
		l.newProbe(s).take(TensorAddress, 0).take(MatrixDescriptor, 1).as(Moves)
	case isa.OpTmemLoad, isa.OpTmemStore, isa.OpTmemShift:
		at := slices.IndexFunc(s.Operands, func(o model.Operand) bool { return o.Kind == model.Address })
		l.newProbe(s).take(TensorAddress, at).as(Moves)
	default:
		return false
	}
	return true
}

// probeStore adds a probe for each element, in a function that hands out work through shared memory.
func (l *lowering) probeStore(s *model.Statement) {
	if !l.program.Dispatches {
		return
	}
	element := s.Op.Semantics.Type
	base, offset := l.address(&s.Operands[0], isa.Shared)
	var room [8]Reg
	for i, source := range l.sources(room[:0], &s.Operands[1], element) {
		address := l.emit(binary(OpAdd, u64, base, l.number(uint64(offset)+uint64(i*element.Bits/8))))
		l.newProbe(s).with(SharedAddress, 0, address).with(Amount, 1, source).as(Posts)
	}
}

// dispatches reports whether a function looks like a kernel that Triton has specialised:
// its warps meet at unaligned barriers, and read from a byte of shared memory what to do next.
func dispatches(f *model.Function) bool {
	var meets, readsByte bool
	for _, used := range f.Mnemonics {
		meaning := &used.Op.Semantics
		meets = meets || meaning.Op == isa.OpBarrierSync && !meaning.Is(isa.Aligned)
		readsByte = readsByte || meaning.Op == isa.OpLoad && meaning.Space == isa.Shared && used.Op.Bits == 8
	}
	return meets && readsByte
}

// mapAddress lowers mapa, so that the place in the other block stays known.
func (l *lowering) mapAddress(s *model.Statement) {
	from := l.operands(s)
	rank := l.emit(binary(OpShiftLeft, u64, l.extend(from[1], u32), l.number(RankShift)))
	l.set(l.target(&s.Operands[0]), binary(OpAdd, u64, from[0], rank))
}

// markBlocking finds the waits whose loop has one way out, which only their result opens.
func markBlocking(p *Program) {
	for i := range p.Probes {
		probe := &p.Probes[i]
		if probe.Kind != Waits || p.Steps[probe.Step].Loop == None {
			continue
		}
		loop := &p.Loops[p.Steps[probe.Step].Loop]
		exit := onlyExit(p, loop)
		probe.Blocks = exit != nil && exit.Table == nil && comesFromWait(p, loop, exit.Guard, probe.Line)
	}
}

// onlyExit returns the one step that leaves a short loop, or nil.
func onlyExit(p *Program, loop *Loop) (exit *Step) {
	const longestSpin = 16
	if loop.Latch-loop.Head > longestSpin {
		return nil
	}
	for i := loop.Head; i < loop.Latch; i++ {
		step := &p.Steps[i]
		if loop.Holds(step.Taken) && (step.Guard == 0 || loop.Holds(step.Next)) {
			continue
		}
		if exit != nil {
			return nil
		}
		exit = step
	}
	return exit
}

// comesFromWait reports whether a loop makes a register of constants and the result of the wait on a line.
func comesFromWait(p *Program, loop *Loop, reg Reg, line int) bool {
	found := false
	seen := map[Reg]bool{}
	for work := []Reg{reg}; len(work) > 0; work = work[1:] {
		reg := work[0]
		if seen[reg] || reg >= 0 && p.Common[reg] != value.Unset {
			continue
		}
		for _, step := range p.Steps[loop.Head:loop.Latch] {
			for _, in := range step.Code {
				switch {
				case in.To != reg:
					continue
				case in.Op == OpObscure && int(in.Line) == line:
					found = true
				case slices.Contains([]Op{OpMove, OpNot, OpCompare, OpSelect, OpExtend, OpBitwise, OpCombine}, in.Op):
					work = append(append(work, in.From[:]...), in.Guard)
				default:
					return false
				}
				seen[reg] = true
			}
		}
		if !seen[reg] {
			return false
		}
	}
	return found
}
