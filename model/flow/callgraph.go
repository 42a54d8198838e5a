package flow

import (
	"slices"
	"strconv"

	"ptxview/model"
	"ptxview/model/scope"
)

// Site is a call as the module sees it.
type Site struct {
	Caller   *model.Function
	Line     int
	Name     string // the function as written, or the register that holds its address
	Indirect bool
	// Callees is what the call can run. Behind a prototype that is each function
	// of the same shape whose address the module takes. Sites may share the list.
	Callees []*model.Function

	shape string // of the prototype, or ""
}

// ThroughPrototype reports whether the call names only the shape of what it runs.
func (s Site) ThroughPrototype() bool { return s.shape != "" }

// CallGraph holds the calls of one module.
type CallGraph struct {
	table *scope.Table
	sites []Site
}

// NewCallGraph joins the calls of a module's functions. If any goes through a
// prototype, it needs those of every function, and otherwise only of the callers.
func NewCallGraph(table *scope.Table, all []Calls) *CallGraph {
	g := &CallGraph{table: table}
	byShape := map[string][]*model.Function{}
	for _, f := range AddressTaken(table, all, table.Module.Variables) {
		shape := shapeOf(&f.Signature)
		byShape[shape] = append(byShape[shape], f)
	}
	for _, calls := range all {
		for _, site := range calls.sites {
			if site.ThroughPrototype() {
				site.Callees = byShape[site.shape]
			}
			g.sites = append(g.sites, site)
		}
	}
	return g
}

// Sites returns every call, in text order.
func (g *CallGraph) Sites() []Site { return g.sites }

// From returns the calls in a function, in text order.
func (g *CallGraph) From(f *model.Function) []Site {
	f = g.definition(f)
	return slices.DeleteFunc(slices.Clone(g.sites), func(s Site) bool { return s.Caller != f })
}

// To returns the calls that can run a function, in text order.
func (g *CallGraph) To(f *model.Function) []Site {
	f = g.definition(f)
	has := map[**model.Function]bool{} // for each list that sites share
	return slices.DeleteFunc(slices.Clone(g.sites), func(s Site) bool {
		if len(s.Callees) == 0 {
			return true
		}
		list := &s.Callees[0]
		if _, known := has[list]; !known {
			has[list] = slices.Contains(s.Callees, f)
		}
		return !has[list]
	})
}

func (g *CallGraph) definition(f *model.Function) *model.Function {
	if callee := g.table.Callee(f.Name); callee != nil && !f.Defined {
		return callee
	}
	return f
}

// Calls is what one body adds to the call graph. It outlives the body.
type Calls struct {
	sites []Site
	taken []*model.Function // named for their address
}

// UsePrototype reports whether a call goes through a prototype.
func (c Calls) UsePrototype() bool {
	return slices.ContainsFunc(c.sites, Site.ThroughPrototype)
}

// ScanCalls notes a body's calls, and the functions that it names in any other way.
func ScanCalls(f *model.Function, names *scope.Names) Calls {
	var c Calls
	for i := range names.Body.Statements {
		if s := &names.Body.Statements[i]; isCall(s) {
			call, _, _ := callTarget(names, i)
			c.sites = append(c.sites, Site{f, s.Line, call.Name, call.Indirect, call.Callees, shapeOf(call.prototype)})
		}
	}
	for _, ref := range names.Refs {
		s := &names.Body.Statements[ref.Statement]
		symbol := &names.Symbols[ref.Symbol]
		if symbol.Kind == scope.Function && s.Kind != model.Directive && !isCall(s) {
			c.taken = append(c.taken, names.Table.Callee(symbol.Name))
		}
	}
	return c
}

// AddressTaken returns, in file order, the device functions that some variables'
// initialisers name, or some bodies' instructions other than calls.
func AddressTaken(table *scope.Table, all []Calls, variables []*model.Variable) []*model.Function {
	taken := map[*model.Function]bool{}
	for _, calls := range all {
		for _, f := range calls.taken {
			taken[f] = true
		}
	}
	for _, v := range variables {
		v.Init.EachName(func(name string) { taken[table.Callee(name)] = true })
	}
	return slices.DeleteFunc(slices.Clone(table.Module.Functions), func(f *model.Function) bool {
		return !taken[f] || f.Kind != model.Func
	})
}

// shapeOf spells the sizes of what a signature returns and takes. Types do not
// count, since a prototype says .b32 for a function's .f32.
func shapeOf(signature *model.Signature) string {
	if signature == nil {
		return ""
	}
	var shape []byte
	for _, list := range [][]model.Variable{signature.Returns, signature.Params} {
		shape = append(shape, '(')
		for i := range list {
			size, _ := list[i].Size()
			shape = append(strconv.AppendInt(shape, size, 10), ',')
		}
	}
	return string(shape)
}
