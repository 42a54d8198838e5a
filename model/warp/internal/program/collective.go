package program

import (
	"math"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
)

// collective lowers a statement if the lanes of a warp do it together.
func (l *lowering) collective(s *model.Statement) bool {
	meaning, count := &s.Op.Semantics, len(s.Operands)
	f := integer.FormatOf(meaning.Type)
	switch {
	case meaning.Op == isa.OpCall:
		l.call(s)
	case meaning.Op == isa.OpBarrierSync, meaning.Op == isa.OpBarrierArrive, meaning.Op == isa.OpBarrierReduce,
		meaning.Op == isa.OpClusterArrive, meaning.Op == isa.OpClusterWait:
		if meaning.Is(isa.Aligned) && !l.probes {
			l.do(Instruction{Op: OpBarrier, Index: l.site(Site{Kind: Barrier})})
		}
		l.opaque(s)
	case meaning.Op == isa.OpShuffle && count >= 4:
		shuffle := Instruction{Op: OpShuffle, Kind: uint8(meaning.Mode), From: l.operands(s)}
		valid := shuffle
		valid.Op, valid.From[0] = OpShuffleValid, 0
		l.setPair(s, shuffle, valid)
	case meaning.Op == isa.OpVote && count >= 2:
		l.set(l.target(&s.Operands[0]), binary(OpVote, f, l.test(&s.Operands[1]), l.members(s, 2)).of(uint8(meaning.Mode)))
	case meaning.Op == isa.OpMatch && count == 3:
		match := binary(OpMatch, f, l.source(&s.Operands[1], meaning.Type), l.members(s, 2)).of(uint8(meaning.Mode))
		found := l.emit(match)
		l.setPair(s, unary(OpMove, u32, found), binary(OpCompare, u32, found, 0).of(uint8(isa.Less|isa.Greater)))
	case meaning.Op == isa.OpRedux && count == 3 && integer.IsInteger(meaning.Type):
		reduce := binary(OpReduce, f, l.source(&s.Operands[1], meaning.Type), l.members(s, 2))
		reduce.Func = integer.Of(&isa.Mnemonic{Semantics: isa.Semantics{Op: meaning.Combine, Type: meaning.Type, Source: meaning.Type}})
		l.set(l.target(&s.Operands[0]), reduce)
	case meaning.Op == isa.OpElect && count == 2:
		leader := l.emit(binary(OpElect, u32, 0, l.members(s, 1)))
		lane := l.emit(Instruction{Op: OpSpecial, Kind: uint8(Lane)})
		l.setPair(s, unary(OpMove, u32, leader), binary(OpCompare, u32, leader, lane).of(uint8(isa.Equal)))
	case meaning.Op == isa.OpActiveMask && count == 1:
		l.set(l.target(&s.Operands[0]), Instruction{Op: OpActiveMask})
	default:
		return false
	}
	return true
}

// members returns the operand that says which lanes take part. The old forms have none.
func (l *lowering) members(s *model.Statement, at int) Reg {
	if at >= len(s.Operands) {
		return l.number(math.MaxUint32)
	}
	return l.source(&s.Operands[at], isa.Type{})
}
