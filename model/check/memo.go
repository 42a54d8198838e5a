package check

import (
	"math/bits"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// shape is all that the verdict on a plain instruction depends on, within one
// module: its mnemonic, the types of its registers, and its one number.
type shape struct {
	op     *isa.Mnemonic
	parts  uint64 // a byte for each operand, and for each part of one
	number int64
}

// soundShapes remembers shapes that had no fault. Compiled code repeats a few
// hundred of them, and comparing one is much cheaper than binding operands.
type soundShapes [1 << 11]shape

func (m *soundShapes) slot(s shape) *shape {
	text := s.op.Text
	mixed := (s.parts*31+uint64(s.number))*31 + uint64(len(text))<<48 + uint64(text[0])<<40 + uint64(text[len(text)/2])<<32
	return &m[mixed*0x9E3779B97F4A7C15>>53]
}

// The bytes of a shape that are no register's type.
const (
	integerPart = 1 + iota
	addressPart
	offsetAddressPart
	labelPart
)

// shapeOf is not ok for an instruction with anything else than scalar registers,
// a label, an integer, and addresses in a register.
func shapeOf(names *scope.Names, statement int) (result shape, ok bool) {
	s, refs := &names.Body.Statements[statement], names.In(statement)
	if len(s.Operands) > 4 {
		return result, false
	}
	if s.Guard != nil && len(refs) > 0 {
		refs = refs[1:]
	}
	result.op = s.Op
	numbers := 0
	for i := range s.Operands {
		o := &s.Operands[i]
		result.parts <<= 8
		switch {
		case o.Kind == model.Immediate && o.Number <= model.Unsigned:
			result.parts, result.number, numbers = result.parts|integerPart, o.Value, numbers+1
			continue
		case o.Kind == model.Address && len(o.Parts) == 1 && o.Selector == "":
			if o = &o.Parts[0]; o.HasOffset {
				result.parts, result.number, numbers = (result.parts|offsetAddressPart)<<8, o.Value, numbers+1
			} else {
				result.parts = (result.parts | addressPart) << 8
			}
		case o.HasOffset:
			return result, false
		}
		if o.Kind != model.Register && o.Kind != model.Symbol || o.Not || o.Minus || o.Selector != "" {
			return result, false
		}
		symbol := &names.Symbols[refs[0].Symbol]
		refs = refs[1:]
		switch t := symbol.Type; {
		case symbol.Kind == scope.Label:
			result.parts |= labelPart
		case symbol.Kind == scope.Register && t != nil && t.Fundamental && t.Bits > 0 && symbol.Variable.Vector == 0:
			// These three tell all such types apart.
			result.parts |= uint64(t.Class)<<5 | uint64(bits.Len(uint(t.Bits)))<<1 | uint64(t.Lanes&1)
		default:
			return result, false
		}
	}
	return result, numbers <= 1
}
