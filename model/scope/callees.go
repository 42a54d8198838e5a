package scope

import (
	"slices"

	"ptxview/model"
)

// Thousands of calls can go through one list of thousands of functions, so each list
// is made once. Callers share it, and must not change it.

// FunctionsIn returns the functions that the initialiser of one of the module's variables names.
func (t *Table) FunctionsIn(v *model.Variable) []*model.Function {
	if v.Init == nil {
		return nil
	}
	functions, known := t.lists.Load(v)
	if !known {
		functions, _ = t.lists.LoadOrStore(v, t.functionsIn(v.Init))
	}
	return functions.([]*model.Function)
}

func (t *Table) functionsIn(init *model.Initializer) (functions []*model.Function) {
	init.EachName(func(name string) { functions = t.appendCallee(functions, name) })
	return slices.Clip(functions)
}

func (t *Table) appendCallee(functions []*model.Function, name string) []*model.Function {
	if f := t.Callee(name); f != nil {
		return append(functions, f)
	}
	return functions
}

// Choices returns the functions in the .calltargets or the table that an indirect call names.
func (n *Names) Choices(list *Symbol) []*model.Function {
	if list.Item != nil && list.Variable != nil {
		return n.Table.FunctionsIn(list.Variable)
	}
	if known, ok := n.lists.Load(list); ok {
		return known.([]*model.Function)
	}
	var functions []*model.Function
	if list.Kind == CallTargets {
		for _, ref := range n.In(int(list.Statement)) {
			functions = n.Table.appendCallee(functions, n.Symbols[ref.Symbol].Name)
		}
	} else if list.Variable != nil {
		functions = n.Table.functionsIn(list.Variable.Init)
	}
	functions = slices.Clip(functions)
	n.lists.Store(list, functions)
	return functions
}
