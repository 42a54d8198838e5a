// Package slice cuts functions out of a module, with all that they need to assemble.
//
// A slice is made of the module's own text, in its order, so that ptxas makes the
// same machine code of it.
package slice

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
)

// Slice is the part of a module that some functions need.
type Slice struct {
	// Functions holds the definitions and prototypes in the slice, in file order.
	Functions []*model.Function

	module *analysis.Module
	code   map[*model.Item]bool // the functions, variables and aliases in it; nil for all
	// untaken holds its functions whose address is taken only outside it.
	untaken []*model.Function
}

// Whole returns the slice that leaves nothing out.
func Whole(m *analysis.Module) *Slice { return &Slice{Functions: m.Functions, module: m} }

// Cut returns the slice for some of a module's functions.
func Cut(ctx context.Context, m *analysis.Module, functions []*model.Function) (*Slice, error) {
	wanted := map[*model.Function]bool{}
	for _, f := range functions {
		wanted[f] = true
		wanted[m.Table().Callee(f.Name)] = true
	}
	s, err := closure(ctx, m, wanted)
	if err != nil {
		return nil, err
	}
	return s.withPointedAt(ctx, wanted)
}

// closure returns some functions with all that they call and name.
func closure(ctx context.Context, m *analysis.Module, wanted map[*model.Function]bool) (*Slice, error) {
	reach, err := analysis.Follow(ctx, []*analysis.Module{m}, func(f *model.Function) bool { return wanted[f] })
	if err != nil {
		return nil, err
	}
	s := &Slice{module: m, code: withDeclarations(m, reach)}
	for _, item := range m.Items {
		if item.Function != nil && s.code[item] {
			s.Functions = append(s.Functions, item.Function)
		}
	}
	return s, nil
}

// withDeclarations returns the items that are reached, with their earlier declarations and their aliases.
func withDeclarations(m *analysis.Module, reach *analysis.Reach) map[*model.Item]bool {
	isReached := func(name string) bool {
		symbol := m.Table().Lookup(name)
		return symbol != nil && reach.Has(symbol.Item)
	}
	items := map[*model.Item]bool{}
	for _, item := range m.Items {
		switch {
		case reach.Has(item):
			items[item] = true
		case item.Function != nil:
			items[item] = isReached(item.Function.Name)
		case item.Name == ".alias":
			items[item] = len(item.Args) > 0 && isReached(item.Args[0])
		default:
			items[item] = slices.ContainsFunc(item.Variables, func(v *model.Variable) bool { return isReached(v.Name) })
		}
	}
	return items
}

// Damage returns the first syntax error that may hide a part of the slice, or nil.
func (s *Slice) Damage() *model.Gap {
	for _, d := range s.module.Damage(s.Functions) {
		if d.Severity == model.Error {
			return s.module.GapAt(d.Line, d.Column, d.Message)
		}
	}
	return nil
}

// has reports whether a function, a variable or an alias is in the slice.
func (s *Slice) has(item *model.Item) bool { return s.code == nil || s.code[item] }
