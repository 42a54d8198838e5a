package program

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// lowering adds a function's statements to its program.
type lowering struct {
	builder
	purpose
	program *Program
	step    int32
	stretch int32
	carry   Reg
	// hasStack says that a generic store may reach a local variable.
	hasStack bool
	funcs    map[*isa.Mnemonic]integer.Func
}

// lowerBlocks returns the code of all steps, and gives the program its sites, calls and symbols.
func lowerBlocks(p *Program, f *analysis.Function, o *order, wanted purpose) *registers {
	names := f.Names()
	l := &lowering{purpose: wanted, program: p, funcs: map[*isa.Mnemonic]integer.Func{}}
	l.builder = builder{registers: newRegisters(), names: names, first: make([]Reg, len(names.Symbols))}
	l.symbols = symbols{names: names, found: map[scope.ID]int32{}}
	l.carry = l.add(32)
	l.hasStack = f.Outline.Kind != model.Entry || f.Outline.Does(isa.Call) ||
		slices.ContainsFunc(f.Outline.Variables, func(v model.Variable) bool { return v.Space == "local" })
	l.signature(f.Outline)

	for step, block := range o.block {
		l.step = int32(step)
		if block != None {
			l.block(o.graph.Blocks[block].Start, o.graph.Blocks[block].End)
		}
		l.ends = append(l.ends, int32(len(l.code)))
	}
	l.markPointers()
	p.CallArea, p.StackBytes = l.symbols.layOut()
	p.Symbols = l.symbols.list
	return l.registers
}

func (l *lowering) signature(f *model.Function) {
	ids := map[string]scope.ID{}
	for id := range l.names.Symbols {
		if symbol := &l.names.Symbols[id]; symbol.Kind == scope.Parameter {
			ids[symbol.Name] = scope.ID(id)
		}
	}
	var passed []Passed
	for i, v := range slices.Concat(f.Params, f.Returns) {
		id, found := ids[v.Name]
		one := Passed{Symbol: None}
		if found {
			one = l.passed(id)
		}
		if one.Symbol != None {
			l.symbols.list[one.Symbol].Param = i
		}
		passed = append(passed, one)
	}
	l.program.Params, l.program.Results = passed[:len(f.Params)], passed[len(f.Params):]
}

func (l *lowering) passed(id scope.ID) Passed {
	if !l.names.Symbols[id].IsRegister() {
		return Passed{Symbol: l.symbols.index(id)}
	}
	reg, _ := l.register(id)
	return Passed{Reg: reg, Symbol: None, Bits: l.all[reg].bits}
}

func (l *lowering) block(start, end int) {
	isFirst := true
	for i := start; i < end; i++ {
		if other := &l.names.Body.Statements[i]; other.Kind != model.Instruction {
			l.pragma(other)
			continue
		}
		s := l.start(i)
		l.program.Pipelined = l.program.Pipelined || isPipelined(s)
		if l.probes {
			if isFirst {
				l.probeEntry(s)
			}
			l.probe(s)
		}
		isFirst = false
		isWatched := l.watched != nil && l.watched(s.Line)
		if isWatched && l.guard != 0 {
			// The statement may change its own guard.
			guard := l.guard
			l.guard = 0
			l.guard = l.emit(unary(OpMove, u64, guard))
		}
		l.instruction(s)
		if endsStretch(s.Op) {
			l.stretch++
		}
		if isWatched {
			l.watch(s)
		}
	}
}

func (l *lowering) pragma(s *model.Statement) {
	loop := l.program.Steps[l.step].Loop
	if s.Name == ".pragma" && loop != None && len(s.Operands) > 0 && s.Operands[0].Name == "nounroll" {
		l.program.Loops[loop].Rolled = true
	}
}

// endsStretch reports whether a statement orders shared memory, or becomes a call in machine code.
func endsStretch(op *isa.Mnemonic) bool {
	meaning := &op.Semantics
	isExactFloat := meaning.Type.Class == isa.ClassFloat && meaning.Rounding != 0 && meaning.Rounding != isa.Approximate
	switch meaning.Op {
	case isa.OpLoad, isa.OpStore:
		return false
	case isa.OpDiv, isa.OpFloatFunction:
		return isExactFloat
	}
	return op.Effects&(isa.Barrier|isa.Fence|isa.Call) != 0 || op.Writes&(isa.Shared|isa.Generic) != 0 ||
		meaning.Op == isa.OpWarpSync || meaning.Op == isa.OpCopyWait
}

func (l *lowering) instruction(s *model.Statement) {
	switch {
	case s.Op.Effects&(isa.Branch|isa.Return|isa.Exit|isa.Trap) != 0:
		l.control(s)
	case s.Broken || len(s.Op.Problems) > 0:
		l.opaque(s)
	case l.memory(s), l.arithmetic(s), l.choice(s), l.collective(s):
	default:
		l.opaque(s)
	}
}

// site adds one for the statement.
func (l *lowering) site(site Site) int32 {
	s := &l.names.Body.Statements[l.statement]
	site.Statement, site.Step, site.Stretch = l.statement, l.step, l.stretch
	site.Line, site.Column = l.names.Body.Position(s, s.Span.Start)
	l.program.Sites = append(l.program.Sites, site)
	return int32(len(l.program.Sites) - 1)
}

func (l *lowering) control(s *model.Statement) {
	step := &l.program.Steps[l.step]
	step.Guard, step.Unless = l.guard, l.unless
	if step.Table != nil && len(s.Operands) > 0 {
		step.Index = l.source(&s.Operands[0], isa.Type{})
	}
	if step.Table != nil || step.Guard != 0 {
		step.Site = l.site(Site{Kind: Branches})
	}
}

func (l *lowering) call(s *model.Statement) {
	call := Call{Site: l.site(Site{Kind: Calling})}
	in := Instruction{Op: OpCall, Index: int32(len(l.program.Calls))}
	rest := s.Operands
	if len(rest) > 0 && rest[0].Kind == model.List {
		call.Results, rest = l.passedList(&rest[0]), rest[1:]
	}
	if len(rest) > 0 {
		if symbol := l.names.Symbol(l.statement, &rest[0]); symbol != nil && !symbol.IsRegister() {
			call.Callee = l.names.Table.Callee(symbol.Name)
		}
		if call.Callee == nil {
			in.From[0] = l.named(&rest[0])
		}
	}
	if len(rest) > 1 && rest[1].Kind == model.List {
		call.Arguments = l.passedList(&rest[1])
	}
	l.program.Calls = append(l.program.Calls, call)
	l.do(in)
}

func (l *lowering) passedList(list *model.Operand) (passed []Passed) {
	for i := range list.Parts {
		id := l.names.Of(l.statement, &list.Parts[i])
		if id != scope.None && l.names.Symbols[id].Variable != nil {
			passed = append(passed, l.passed(id))
		} else {
			passed = append(passed, Passed{Reg: l.source(&list.Parts[i], isa.Type{}), Symbol: None, Bits: 64})
		}
	}
	return passed
}

// opaque lowers a statement whose results are not worked out.
func (l *lowering) opaque(s *model.Statement) {
	hasAddress := slices.ContainsFunc(s.Operands, func(o model.Operand) bool { return o.Kind == model.Address })
	if hasAddress && (s.Broken || len(s.Op.Problems) > 0) {
		l.do(Instruction{Op: OpAccess, Index: l.site(Site{Kind: Unfollowed, Space: s.Op.Semantics.Space})})
	}
	result := l.opaqueResult(s, hasAddress)
	for i := range s.Operands {
		if s.Op.Access(i, len(s.Operands))&isa.Write == 0 || s.Operands[i].Kind == model.Address {
			continue
		}
		var room [8]Reg
		for _, to := range l.targets(room[:0], &s.Operands[i]) {
			if l.all[to].bits == 1 {
				l.set(to, l.nonzero(result))
			} else {
				l.set(to, result)
			}
		}
	}
}

func (l *lowering) nonzero(result Instruction) Instruction {
	return binary(OpCompare, u64, l.emit(result), 0).of(uint8(isa.Less | isa.Greater))
}

// opaqueResult keeps, where it can, that a result is the same in all lanes.
func (l *lowering) opaqueResult(s *model.Statement, hasAddress bool) Instruction {
	meaning := &s.Op.Semantics
	cause := value.Opaque
	switch {
	case s.Op.Reads != 0:
		cause = value.Load
	case meaning.Type.Class == isa.ClassFloat || meaning.Source.Class == isa.ClassFloat:
		cause = value.Float
	}
	result := Instruction{Op: OpObscure, Kind: uint8(cause), In: u64}
	switch meaning.Op {
	case isa.OpBarrierReduce, isa.OpQueryCancel:
		return result
	case isa.OpMbarrierTestWait, isa.OpMbarrierTryWait:
		if len(s.Operands) > 1 {
			result.From[0], _ = l.address(&s.Operands[1], meaning.Space)
			result.Index = 1
			return result
		}
	}
	isPure := s.Op.Effects&^(isa.F64|isa.IntDivision) == 0 && meaning.Op != 0 && !hasAddress && !s.Broken
	if !isPure || len(s.Operands) > len(result.From)+1 {
		return lose(cause)
	}
	for i := 1; i < len(s.Operands); i++ {
		operand := &s.Operands[i]
		if operand.Kind == model.Immediate {
			continue
		}
		reg := l.named(operand)
		if l.all[reg].bits == 1 {
			return lose(cause)
		}
		result.From[result.Index] = reg
		result.Index++
	}
	return result
}

func (l *lowering) watch(s *model.Statement) {
	watch := Watch{Statement: l.statement, Line: s.Line}
	l.written = nil
	note := func(o *model.Operand) {
		name := o.Name + o.Selector
		symbol := l.names.Symbol(l.statement, o)
		if symbol == nil || slices.ContainsFunc(watch.Registers, func(w Watched) bool { return w.Name == name }) {
			return
		}
		if symbol.IsRegister() || symbol.Kind == scope.Special {
			reg := l.named(o)
			watch.Registers = append(watch.Registers, Watched{strings.Clone(name), reg, l.all[reg].bits})
		}
	}
	if s.Guard != nil {
		note(s.Guard)
	}
	for i := range s.Operands {
		s.Operands[i].Walk(note)
	}
	if s.Op.Effects&isa.Branch != 0 {
		// Lanes that do not jump have run the branch too.
		l.guard = 0
	}
	l.do(Instruction{Op: OpWatch, Index: int32(len(l.program.Watches))})
	l.program.Watches = append(l.program.Watches, watch)
}

// markPointers marks the loads whose result goes to cvta.to.global, so that a
// parameter is known to be a pointer even before that.
func (l *lowering) markPointers() {
	converted := map[Reg]bool{}
	for i := range l.code {
		if in := &l.code[i]; in.Op == OpFromGeneric && in.Space == isa.Global {
			converted[in.From[0]] = true
		}
	}
	for i := range l.code {
		if in := &l.code[i]; in.Op == OpLoad && in.Space == isa.Param && converted[in.To] {
			in.Kind = 1
		}
	}
}
