package program

import (
	"math"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// builder turns one statement's operands into registers, and takes its instructions.
type builder struct {
	*registers
	names   *scope.Names
	symbols symbols
	first   []Reg // each symbol's register, or its first one

	statement int
	guard     Reg
	unless    bool
	// written holds the statement's targets if it has several, so that no source is overwritten too early.
	written []Reg
}

var (
	u32 = integer.Format{Bits: 32}
	u64 = integer.Format{Bits: 64}
)

// start turns to a statement.
func (b *builder) start(statement int) *model.Statement {
	s := &b.names.Body.Statements[statement]
	b.statement, b.guard, b.written = statement, 0, b.written[:0]
	if s.Guard != nil {
		b.guard, b.unless = b.named(s.Guard), s.Guard.Not
	}
	if len(s.Operands) > 0 && (s.Operands[0].Kind == model.Vector || s.Operands[0].Kind == model.Pair) {
		written := b.targets(b.written, &s.Operands[0])
		if slices.Contains(written, b.guard) && b.guard != 0 {
			guard := b.guard
			b.guard = 0
			b.guard = b.emit(Instruction{Op: OpMove, From: [4]Reg{guard}})
		}
		b.written = written
	}
	return s
}

// emit adds an instruction under the statement's guard, and returns the new temporary that it writes.
func (b *builder) emit(in Instruction) Reg {
	bits := uint8(64)
	if OpCompare <= in.Op && in.Op <= OpInSpace || in.Op == OpMove && b.all[in.From[0]].bits == 1 {
		bits = 1
	}
	in.To = b.add(bits)
	b.do(in)
	return in.To
}

// do adds an instruction under the statement's guard.
func (b *builder) do(in Instruction) {
	in.Guard, in.Unless, in.Line = b.guard, b.unless, int32(b.names.Body.Statements[b.statement].Line)
	in.IsTest = b.all[in.To].bits == 1
	b.code = append(b.code, in)
}

// set adds an instruction that writes one of the function's own registers.
func (b *builder) set(to Reg, in Instruction) {
	if to == 0 {
		return
	}
	in.To = to
	if b.guard != 0 {
		in.Keeps = b.all[to].bits
	}
	b.do(in)
}

// setWide is [builder.set] for a result that is extended to fill a wider register.
func (b *builder) setWide(to Reg, f integer.Format, in Instruction) {
	if b.all[to].bits > f.Bits {
		in = unary(OpExtend, f, b.emit(in))
	}
	b.set(to, in)
}

func unary(op Op, f integer.Format, a Reg) Instruction {
	return Instruction{Op: op, In: f, Out: f, From: [4]Reg{a}}
}

func binary(op Op, f integer.Format, a, b Reg) Instruction {
	return Instruction{Op: op, In: f, Out: f, From: [4]Reg{a, b}}
}

func (in Instruction) of(kind uint8) Instruction {
	in.Kind = kind
	return in
}

func lose(cause value.Cause) Instruction { return Instruction{Op: OpLose, Kind: uint8(cause)} }

// extend reads a register in a format.
func (b *builder) extend(a Reg, f integer.Format) Reg {
	if b.all[a].isConstant {
		return b.number(f.Extend(b.all[a].constant))
	}
	return b.emit(unary(OpExtend, f, a))
}

// register returns the first register of a symbol, and how many it has.
func (b *builder) register(id scope.ID) (first Reg, count int) {
	symbol := &b.names.Symbols[id]
	count, bits := 1, 64
	if symbol.Variable != nil {
		count = min(max(symbol.Variable.Vector, 1), 8)
	}
	if symbol.Type != nil && symbol.Type.Bits > 0 {
		bits = min(symbol.Type.Bits, 64)
	}
	if b.first[id] == 0 {
		b.first[id] = Reg(len(b.all))
		for range count {
			b.add(uint8(bits))
		}
	}
	return b.first[id], count
}

// registersOf returns the registers that an operand names: one, a whole vector, or none.
func (b *builder) registersOf(o *model.Operand) (first Reg, count int) {
	id := b.names.Of(b.statement, o)
	if id == scope.None || !b.names.Symbols[id].IsRegister() {
		return 0, 0
	}
	first, count = b.register(id)
	if count > 1 && len(o.Selector) == 2 {
		part := max(strings.IndexByte("xyzwrgba", o.Selector[1]), 0) % 4
		return first + Reg(min(part, count-1)), 1
	}
	return first, count
}

// target returns the register that an operand writes, or 0.
func (b *builder) target(o *model.Operand) Reg {
	first, _ := b.registersOf(o)
	return first
}

// targets appends the registers that an operand writes, with 0 for "_".
func (b *builder) targets(to []Reg, o *model.Operand) []Reg {
	if o.Kind == model.Vector || o.Kind == model.Pair || o.Kind == model.List {
		for i := range o.Parts {
			to = append(to, b.target(&o.Parts[i]))
		}
		return to
	}
	first, count := b.registersOf(o)
	for i := range max(count, 1) {
		to = append(to, first+Reg(i))
	}
	return to
}

// sources appends the elements of an operand.
func (b *builder) sources(to []Reg, o *model.Operand, t isa.Type) []Reg {
	if o.Kind == model.Vector {
		for i := range o.Parts {
			to = append(to, b.source(&o.Parts[i], t))
		}
		return to
	}
	first, count := b.registersOf(o)
	if count < 2 {
		return append(to, b.source(o, t))
	}
	for i := range count {
		to = append(to, first+Reg(i))
	}
	return to
}

// source returns the register that holds an operand's value. t is the type that a literal is to have.
func (b *builder) source(o *model.Operand, t isa.Type) Reg {
	if o.Kind == model.Immediate {
		return b.literal(o, t)
	}
	reg := b.named(o)
	if o.Value != 0 {
		reg = b.emit(binary(OpAdd, u64, reg, b.number(uint64(o.Value))))
	}
	if o.Not {
		reg = b.emit(unary(OpNot, u64, reg))
	}
	return reg
}

// test is [builder.source] for a predicate.
func (b *builder) test(o *model.Operand) Reg {
	return b.source(o, isa.Type{Class: isa.ClassPredicate})
}

func (b *builder) literal(o *model.Operand, t isa.Type) Reg {
	float, isFloat := o.Float()
	switch {
	case t.Class == isa.ClassPredicate && o.Value != 0:
		return b.number(uint64(value.AllLanes))
	case isFloat && t.Bits == 32:
		return b.number(uint64(math.Float32bits(float32(float))))
	case isFloat && t.Bits == 64:
		return b.number(math.Float64bits(float))
	}
	return b.number(uint64(o.Value))
}

// named returns the value of a name, without any offset: a register's contents or a symbol's address.
func (b *builder) named(o *model.Operand) Reg {
	id := b.names.Of(b.statement, o)
	if id == scope.None {
		return b.emit(lose(value.Opaque))
	}
	switch symbol := &b.names.Symbols[id]; {
	case symbol.IsRegister():
		reg := b.target(o)
		if slices.Contains(b.written, reg) {
			return b.emit(unary(OpMove, u64, reg))
		}
		return reg
	case symbol.Kind == scope.Special:
		return b.special(o.Name, o.Selector)
	case symbol.Variable == nil && symbol.Kind != scope.Function:
		return b.emit(lose(value.Opaque))
	}
	address := b.emit(Instruction{Op: OpAddress, Index: b.symbols.index(id)})
	if v := b.names.Symbols[id].Variable; o.Kind == model.Element && len(o.Parts) == 1 && v != nil {
		index := b.extend(b.source(&o.Parts[0], isa.Type{}), integer.Format{Bits: 32, Signed: true})
		offset := b.emit(binary(OpMultiply, u64, index, b.number(uint64(v.ElementSize()))))
		return b.emit(binary(OpAdd, u64, address, offset))
	}
	return address
}

var specials = map[string]Special{
	"%tid": ThreadIndex, "%ntid": BlockSize, "%ctaid": BlockIndex, "%nctaid": GridSize, "%laneid": Lane,
	"%dynamic_smem_size": DynamicShared,
	"%clusterid":         ClusterIndex, "%cluster_ctaid": ClusterIndex, "%cluster_ctarank": ClusterIndex,
}

var laneMasks = map[string]integer.Func{
	"%lanemask_eq": func(lane, _, _, _ uint64) uint64 { return 1 << lane },
	"%lanemask_lt": func(lane, _, _, _ uint64) uint64 { return 1<<lane - 1 },
	"%lanemask_le": func(lane, _, _, _ uint64) uint64 { return 2<<lane - 1 },
	"%lanemask_gt": func(lane, _, _, _ uint64) uint64 { return -(2 << lane) },
	"%lanemask_ge": func(lane, _, _, _ uint64) uint64 { return -(1 << lane) },
}

func (b *builder) special(name, selector string) Reg {
	axis := max(strings.Index("xyzwrgba", strings.TrimPrefix(selector, ".")), 0) % 4
	special, isKnown := specials[name]
	switch {
	case axis == 3:
		return 0
	case isKnown:
		return b.emit(Instruction{Op: OpSpecial, Kind: uint8(special), Index: int32(axis)})
	case name == "WARP_SZ":
		return b.number(value.Size)
	case laneMasks[name] != nil:
		lane := b.emit(Instruction{Op: OpSpecial, Kind: uint8(Lane)})
		return b.emit(Instruction{Op: OpApply, In: u32, Out: u32, Func: laneMasks[name], From: [4]Reg{lane}, Index: 1})
	}
	return b.emit(Instruction{Op: OpObscure, Kind: uint8(value.Opaque)})
}

// address returns the base and the offset of an address in a state space.
func (b *builder) address(o *model.Operand, space isa.Space) (base Reg, offset int64) {
	if o.Kind == model.Address && len(o.Parts) > 0 {
		o = &o.Parts[0]
	}
	if o.Kind == model.Immediate {
		return 0, o.Value
	}
	base = b.named(o)
	if symbol := b.names.Symbol(b.statement, o); space == isa.Generic && symbol != nil && symbol.Variable != nil && !symbol.IsRegister() {
		// A generic access may name a variable, and means its generic address.
		base = b.emit(Instruction{Op: OpToGeneric, Space: isa.ParseSpace(symbol.Variable.Space), From: [4]Reg{base}})
	}
	return base, o.Value
}
