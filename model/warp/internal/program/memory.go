package program

import (
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// memory lowers a statement if it makes or uses an address.
func (l *lowering) memory(s *model.Statement) bool {
	meaning, count := &s.Op.Semantics, len(s.Operands)
	space, bytes := meaning.Space, s.Op.Bits/8
	switch {
	case count < 2:
		return false
	case meaning.Op == isa.OpToGeneric:
		l.convertAddress(s, OpToGeneric)
	case meaning.Op == isa.OpFromGeneric:
		l.convertAddress(s, OpFromGeneric)
	case meaning.Op == isa.OpMapa && l.probes && count == 3:
		l.mapAddress(s)
	case meaning.Op == isa.OpIsspacep:
		l.convertAddress(s, OpInSpace)
	case meaning.Op == isa.OpLoad:
		l.load(s)
	case meaning.Op == isa.OpStore:
		l.store(s)
	case meaning.Op == isa.OpAtom:
		l.access(&s.Operands[1], Site{Kind: Atomic, Space: space, Bytes: bytes}, 0)
		l.opaque(s)
	case meaning.Op == isa.OpRed:
		l.access(&s.Operands[0], Site{Kind: Atomic, Space: space, Bytes: bytes}, 0)
	case meaning.Op == isa.OpCopyAsync && count >= 3:
		l.copy(s)
	case meaning.Op == isa.OpLoadMatrix:
		l.access(&s.Operands[1], matrixSite(meaning), 0)
		l.opaque(s)
	case meaning.Op == isa.OpStoreMatrix:
		l.access(&s.Operands[0], matrixSite(meaning), 0)
	case meaning.Op == isa.OpWmmaLoad:
		l.access(&s.Operands[1], Site{Kind: Unfollowed, Space: space}, 0)
		l.opaque(s)
	case meaning.Op == isa.OpWmmaStore:
		l.access(&s.Operands[0], Site{Kind: Unfollowed, Space: space}, 0)
	default:
		return false
	}
	return true
}

func (l *lowering) convertAddress(s *model.Statement, op Op) {
	in := unary(op, integer.FormatOf(s.Op.Semantics.Type), l.source(&s.Operands[1], isa.Type{}))
	in.Space = s.Op.Semantics.Space
	l.set(l.target(&s.Operands[0]), in)
}

// matrixSite counts a matrix of 16 rows as two of 8.
func matrixSite(meaning *isa.Semantics) Site {
	const rowBytes = 16
	count := min(meaning.Repeat*max(meaning.Shape.M/8, 1), 4)
	if meaning.Op == isa.OpStoreMatrix {
		count = meaning.Repeat
	}
	return Site{Kind: Matrices, Space: meaning.Space, Bytes: rowBytes, Matrices: count}
}

// access adds a site for an address, unless its space is of no interest. lanes is
// a test of which lanes take part, or 0 for all.
func (l *lowering) access(o *model.Operand, site Site, lanes Reg) (base Reg, offset int64) {
	base, offset = l.address(o, site.Space)
	if l.probes || site.Space&(isa.Generic|isa.Global|isa.Shared|isa.Local) == 0 {
		return base, offset
	}
	if site.Bytes <= 0 || site.Bytes > 32 || site.Bytes&(site.Bytes-1) != 0 {
		site.Kind = Unfollowed
	}
	l.do(Instruction{Op: OpAccess, Space: site.Space, From: [4]Reg{base, lanes}, Offset: offset, Index: l.site(site)})
	return base, offset
}

func plainSite(kind SiteKind, s *model.Statement) Site {
	meaning := &s.Op.Semantics
	isWeak := meaning.Order == 0 || meaning.Order == isa.Weak
	plain := isWeak && s.Guard == nil && s.Op.Effects&isa.Async == 0 && !meaning.Is(isa.ClusterShared)
	return Site{Kind: kind, Space: meaning.Space, Bytes: s.Op.Bits / 8, Plain: plain}
}

func (l *lowering) load(s *model.Statement) {
	meaning := &s.Op.Semantics
	f := integer.FormatOf(meaning.Type)
	base, offset := l.access(&s.Operands[1], plainSite(Loads, s), 0)
	var room [8]Reg
	for i, to := range l.targets(room[:0], &s.Operands[0]) {
		at := offset + int64(i*meaning.Type.Bits/8)
		l.setWide(to, f, Instruction{Op: OpLoad, Space: meaning.Space, Out: f, From: [4]Reg{base}, Offset: at})
	}
}

func (l *lowering) store(s *model.Statement) {
	meaning := &s.Op.Semantics
	base, offset := l.access(&s.Operands[0], plainSite(Stores, s), 0)
	if meaning.Space&(isa.Local|isa.Param) == 0 && (meaning.Space != isa.Generic || !l.hasStack) {
		return
	}
	var room [8]Reg
	sources := l.sources(room[:0], &s.Operands[1], meaning.Type)
	if meaning.Type.Bits > 64 {
		sources = slices.Repeat([]Reg{l.emit(lose(value.Opaque))}, meaning.Type.Bits/64)
	}
	f := integer.FormatOf(meaning.Type)
	for i, source := range sources {
		at := offset + int64(i)*int64(f.Bits/8)
		l.do(Instruction{Op: OpStore, Space: meaning.Space, In: f, From: [4]Reg{base, source}, Offset: at})
	}
}

// copy lowers cp.async. A lane that is told to read nothing fills its bytes with zeros.
func (l *lowering) copy(s *model.Statement) {
	bytes := s.Bits() / 8
	var reads Reg
	if len(s.Operands) > 3 {
		// The operand is the bytes to read, a predicate that says to read none, or a cache policy of 64 bits.
		extra := l.source(&s.Operands[3], isa.Type{})
		isPolicy := s.Op.Has(".L2::cache_hint") && len(s.Operands) == 4
		switch {
		case l.all[extra].bits == 1:
			reads = l.emit(unary(OpNot, u64, extra))
		case !isPolicy:
			reads = l.emit(binary(OpCompare, u32, extra, 0).of(uint8(isa.Less | isa.Greater)))
		}
	}
	l.access(&s.Operands[1], Site{Kind: Loads, Space: isa.Global, Bytes: bytes}, reads)
	l.access(&s.Operands[0], Site{Kind: Copies, Space: isa.Shared, Bytes: bytes}, 0)
}
