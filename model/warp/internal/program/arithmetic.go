package program

import (
	"math"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// operands is the sources of a statement that has one target, which is first.
type operands [4]Reg

func (l *lowering) operands(s *model.Statement) (from operands) {
	for i := 1; i < min(len(s.Operands), len(from)+1); i++ {
		from[i-1] = l.source(&s.Operands[i], s.Op.Semantics.Source)
	}
	return from
}

func (l *lowering) function(op *isa.Mnemonic) integer.Func {
	f, known := l.funcs[op]
	if !known {
		f = integer.Of(op)
		l.funcs[op] = f
	}
	return f
}

// arithmetic lowers a statement if it computes with integers in each lane.
func (l *lowering) arithmetic(s *model.Statement) bool {
	meaning := &s.Op.Semantics
	if meaning.Type.Class == isa.ClassFloat || len(s.Operands) < 2 {
		return false
	}
	compute := l.function(s.Op)
	if compute == nil {
		return false
	}
	f, from := integer.FormatOf(meaning.Type), l.operands(s)
	general := Instruction{Op: OpApply, In: u64, Out: f, Func: compute, From: from, Index: int32(min(len(s.Operands)-1, 4))}
	if meaning.Op != isa.OpCvt && meaning.Op != isa.OpCvtPack {
		general.In.Bits = max(f.Bits, 32)
	}
	to := l.target(&s.Operands[0])
	switch {
	case s.Operands[0].Kind == model.Pair:
		l.lookUpAndTest(s, general)
	case s.Op.Effects&(isa.ReadsCarry|isa.WritesCarry) != 0:
		l.withCarry(s, to, general)
	case meaning.Op == isa.OpCvt && !meaning.Is(isa.Saturate):
		l.convert(to, f, integer.FormatOf(meaning.Source), from[0])
	case meaning.Op == isa.OpCvt:
		l.setWide(to, f, general)
	case meaning.Type.Lanes > 1 || meaning.Is(isa.Saturate|isa.Relu) || meaning.Part == isa.High:
		l.set(to, general)
	default:
		l.set(to, l.keepingUnknowns(meaning, general))
	}
	return true
}

// keepingUnknowns returns an operation in operations that can carry an unknown along, if there are such.
func (l *lowering) keepingUnknowns(meaning *isa.Semantics, general Instruction) Instruction {
	f, a, b, c := general.Out, general.From[0], general.From[1], general.From[2]
	switch meaning.Op {
	case isa.OpAdd:
		return binary(OpAdd, f, a, b)
	case isa.OpSub:
		return binary(OpSubtract, f, a, b)
	case isa.OpNeg:
		return binary(OpSubtract, f, 0, a)
	case isa.OpNot:
		return binary(OpSubtract, f, l.number(math.MaxUint64), a)
	case isa.OpMul, isa.OpMad:
		if meaning.Part == isa.Wide {
			a, b = l.extend(a, f), l.extend(b, f)
		}
		if meaning.Op == isa.OpMul {
			return binary(OpMultiply, f, a, b)
		}
		return binary(OpAdd, f, l.emit(binary(OpMultiply, f, a, b)), c)
	case isa.OpShl:
		return binary(OpShiftLeft, f, a, b)
	case isa.OpShr:
		return binary(OpShiftRight, f, a, b)
	case isa.OpAnd, isa.OpOr, isa.OpXor:
		return bitwise(meaning.Op, f, a, b)
	case isa.OpDiv:
		return binary(OpDivide, f, a, b)
	case isa.OpRem:
		return binary(OpRemainder, f, a, b)
	case isa.OpMin:
		return binary(OpExtreme, f, a, b).of(uint8(isa.Less))
	case isa.OpMax:
		return binary(OpExtreme, f, a, b).of(uint8(isa.Greater))
	case isa.OpBfe, isa.OpBfi:
		return l.bitField(meaning.Op, general)
	}
	return general
}

func bitwise(op isa.Operation, f integer.Format, a, b Reg) Instruction {
	return binary(OpBitwise, f, a, b).of(uint8(op))
}

// bitField writes a field at a fixed place as shifts and masks.
func (l *lowering) bitField(op isa.Operation, general Instruction) Instruction {
	f, from := general.Out, general.From
	start, length := l.all[from[(general.Index+2)%4]], l.all[from[(general.Index+3)%4]]
	if !start.isConstant || !length.isConstant || f.Signed {
		return general
	}
	shift, field := l.number(start.constant&0xff), uint64(1)<<(length.constant&0xff)-1
	if op == isa.OpBfe {
		return bitwise(isa.OpAnd, f, l.emit(binary(OpShiftRight, f, from[0], shift)), l.number(field))
	}
	field <<= start.constant & 0xff
	inserted := l.emit(bitwise(isa.OpAnd, f, l.emit(binary(OpShiftLeft, f, from[0], shift)), l.number(field)))
	rest := l.emit(bitwise(isa.OpAnd, f, from[1], l.number(^field)))
	return binary(OpAdd, f, inserted, rest)
}

func (l *lowering) convert(to Reg, result, source integer.Format, a Reg) {
	op := OpMove
	if result.Bits > source.Bits {
		op = OpExtend
	}
	l.setWide(to, result, unary(op, source, a))
}

func (l *lowering) withCarry(s *model.Statement, to Reg, sum Instruction) {
	if s.Op.Effects&isa.ReadsCarry != 0 && int(sum.Index) < len(sum.From) {
		sum.From[sum.Index] = l.carry
		sum.Index++
	}
	result := l.emit(sum)
	if s.Op.Effects&isa.WritesCarry != 0 {
		sum.Func = integer.Carry(s.Op)
		l.set(l.carry, sum)
	}
	l.set(to, unary(OpMove, sum.Out, result))
}

// lookUpAndTest lowers the lop3 that also sets a predicate.
func (l *lowering) lookUpAndTest(s *model.Statement, lookUp Instruction) {
	result := l.emit(lookUp)
	nonzero := l.emit(binary(OpCompare, u32, result, 0).of(uint8(isa.Less | isa.Greater)))
	other := l.test(&s.Operands[len(s.Operands)-1])
	l.setPair(s, unary(OpMove, u32, result), combine(s.Op.Semantics.Combine, nonzero, other))
}

func combine(op isa.Operation, a, b Reg) Instruction {
	return binary(OpCombine, u64, a, b).of(uint8(op))
}

// setPair writes "d|p", or "d" alone.
func (l *lowering) setPair(s *model.Statement, first, second Instruction) {
	var room [2]Reg
	targets := l.targets(room[:0], &s.Operands[0])
	if len(targets) > 0 {
		l.set(targets[0], first)
	}
	if len(targets) > 1 {
		l.set(targets[1], second)
	}
}

// choice lowers a statement if it moves, compares or chooses, or works on predicates.
func (l *lowering) choice(s *model.Statement) bool {
	meaning := &s.Op.Semantics
	f, count := integer.FormatOf(meaning.Type), len(s.Operands)
	isLogic := meaning.Op == isa.OpAnd || meaning.Op == isa.OpOr || meaning.Op == isa.OpXor
	switch {
	case meaning.Op == isa.OpMov && count == 2 && meaning.Type.Bits <= 64:
		l.move(s, f)
	case meaning.Type.Class == isa.ClassPredicate && isLogic && count == 3:
		l.set(l.target(&s.Operands[0]), combine(meaning.Op, l.test(&s.Operands[1]), l.test(&s.Operands[2])))
	case meaning.Type.Class == isa.ClassPredicate && meaning.Op == isa.OpNot && count == 2:
		l.set(l.target(&s.Operands[0]), unary(OpNot, f, l.test(&s.Operands[1])))
	case meaning.Op == isa.OpSetp && count >= 3 && meaning.Source.Lanes == 1:
		l.setTests(s)
	case meaning.Op == isa.OpSet && count >= 3 && meaning.Source.Lanes == 1 && meaning.Type.Lanes == 1 && f.Bits == 32:
		yes := uint64(math.MaxUint32)
		if meaning.Type.Class == isa.ClassFloat {
			yes = uint64(math.Float32bits(1))
		}
		holds := l.emit(l.joined(s, l.compare(s)))
		l.set(l.target(&s.Operands[0]), selecting(f, holds, l.number(yes), 0))
	case meaning.Op == isa.OpSelp && count == 4:
		a, b := l.source(&s.Operands[1], meaning.Type), l.source(&s.Operands[2], meaning.Type)
		l.set(l.target(&s.Operands[0]), selecting(f, l.test(&s.Operands[3]), a, b))
	case meaning.Op == isa.OpSlct && count == 4 && meaning.Source.Class == isa.ClassSigned:
		a, b := l.source(&s.Operands[1], meaning.Type), l.source(&s.Operands[2], meaning.Type)
		sign := binary(OpCompare, integer.FormatOf(meaning.Source), l.source(&s.Operands[3], meaning.Source), 0)
		l.set(l.target(&s.Operands[0]), selecting(f, l.emit(sign.of(uint8(isa.Less))), b, a))
	default:
		return false
	}
	return true
}

func selecting(f integer.Format, test, yes, no Reg) Instruction {
	return Instruction{Op: OpSelect, In: f, Out: f, From: [4]Reg{test, yes, no}}
}

func (l *lowering) compare(s *model.Statement) Instruction {
	meaning := &s.Op.Semantics
	f := integer.FormatOf(meaning.Source)
	a, b := l.source(&s.Operands[1], meaning.Source), l.source(&s.Operands[2], meaning.Source)
	if integer.IsInteger(meaning.Source) {
		return binary(OpCompare, f, a, b).of(uint8(meaning.Compare))
	}
	return l.nonzero(Instruction{Op: OpObscure, Kind: uint8(value.Float), In: f, From: [4]Reg{a, b}, Index: 2})
}

// joined combines a comparison with the predicate that setp and set may end in.
func (l *lowering) joined(s *model.Statement, test Instruction) Instruction {
	if len(s.Operands) < 4 {
		return test
	}
	return combine(s.Op.Semantics.Combine, l.emit(test), l.test(&s.Operands[3]))
}

func (l *lowering) setTests(s *model.Statement) {
	if s.Operands[0].Kind != model.Pair {
		l.set(l.target(&s.Operands[0]), l.joined(s, l.compare(s)))
		return
	}
	holds := l.emit(l.compare(s))
	l.setPair(s, l.joined(s, unary(OpMove, u64, holds)), l.joined(s, unary(OpNot, u64, holds)))
}

// move lowers mov, which also packs and unpacks.
func (l *lowering) move(s *model.Statement, f integer.Format) {
	var targetRoom, sourceRoom [4]Reg
	targets := l.targets(targetRoom[:0], &s.Operands[0])
	sources := l.sources(sourceRoom[:0], &s.Operands[1], s.Op.Semantics.Type)
	switch {
	case len(targets) == len(sources):
		for i, to := range targets {
			l.set(to, unary(OpMove, f, sources[i]))
		}
	case len(targets) == 1 && len(sources) > 0:
		piece := integer.Format{Bits: uint8(int(f.Bits) / len(sources))}
		var whole Reg
		for i, source := range sources {
			shifted := l.emit(binary(OpShiftLeft, f, l.extend(source, piece), l.number(uint64(i)*uint64(piece.Bits))))
			whole = l.emit(binary(OpAdd, f, whole, shifted))
		}
		l.set(targets[0], unary(OpMove, f, whole))
	case len(sources) == 1 && s.Op.Semantics.Vector == 1:
		for i, to := range targets {
			l.set(to, binary(OpShiftRight, f, sources[0], l.number(uint64(i*int(f.Bits)/len(targets)))))
		}
	default:
		for _, to := range targets {
			l.set(to, lose(value.Opaque))
		}
	}
}
