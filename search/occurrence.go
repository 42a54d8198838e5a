package search

import (
	"slices"
	"strings"

	"ptxview/model"
)

// MayOccurIn reports, from the outline alone, whether an item can hold the name.
// declared says whether the item's module has the name at its top level.
func (n *Name) MayOccurIn(item *model.Item, declared bool) bool {
	f := item.Function
	named := func(v model.Variable) bool { return v.Name == n.Name }
	switch {
	case n.Kind == Function || n.Kind == Variable:
		return declared || f != nil && slices.ContainsFunc(f.Variables, named)
	case f == nil:
		return false
	case n.Kind == Opcode:
		return slices.ContainsFunc(f.Mnemonics, func(use model.MnemonicCount) bool { return use.Op.Text == n.Name })
	case n.Kind == Parameter:
		return slices.ContainsFunc(f.Params, named)
	}
	return slices.ContainsFunc(f.Labels, func(label model.Label) bool { return label.Name == n.Name })
}

// Occurrences returns the indexes of the statements that declare or use the name.
func (n *Name) Occurrences(body *model.Body) []int {
	if n.Kind != Opcode && !strings.Contains(body.Text, n.Name) {
		return nil
	}
	var found []int
	for i := range body.Statements {
		if n.occursIn(&body.Statements[i]) {
			found = append(found, i)
		}
	}
	return found
}

func (n *Name) occursIn(s *model.Statement) bool {
	if n.Kind == Opcode || s.Kind != model.Instruction && s.Name == n.Name {
		return s.Name == n.Name && (n.Kind == Opcode) == (s.Kind == model.Instruction)
	}
	return namesAny(s.Operands, n.Name) || slices.ContainsFunc(s.Variables(), func(v model.Variable) bool {
		return v.Name == n.Name || v.Init != nil && namesAny(v.Init.Values, n.Name)
	})
}

func namesAny(operands []model.Operand, name string) bool {
	for i := range operands {
		if operands[i].Name == name || namesAny(operands[i].Parts, name) {
			return true
		}
	}
	return false
}
