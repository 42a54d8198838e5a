package stats

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// Nearly every name in a body is a register, and no figure of a row depends on one.

func looksLikeRegister(name string) bool { return strings.HasPrefix(name, "%") }

// onlyRegistersLookSo reports whether nothing at a module's top level is named like a register.
func onlyRegistersLookSo(m *model.Module) bool {
	return !slices.ContainsFunc(m.Variables, func(v *model.Variable) bool { return looksLikeRegister(v.Name) }) &&
		!slices.ContainsFunc(m.Functions, func(f *model.Function) bool { return looksLikeRegister(f.Name) })
}

// dropRegisters takes the operands from those instructions of a scratch body that
// have only registers and numbers, so that they need not be resolved.
func dropRegisters(body *model.Body) {
	for i := range body.Statements {
		s := &body.Statements[i]
		if s.Kind == model.Instruction && s.Op.Effects&(isa.Branch|isa.Call) == 0 && !SizedByOperand(s.Op) && !hasSymbol(s.Operands) {
			s.Operands = nil
		}
	}
}

func hasSymbol(operands []model.Operand) bool {
	for i := range operands {
		if o := &operands[i]; o.Kind == model.Symbol || o.Kind == model.Element || len(o.Parts) > 0 && hasSymbol(o.Parts) {
			return true
		}
	}
	return false
}
