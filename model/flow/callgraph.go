package flow

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"ptxview/model"
	"ptxview/model/isa"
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

// CallGraph holds the calls of one module.
type CallGraph struct {
	table *scope.Table
	sites []Site
}

// NewCallGraph finds the calls in a module. It parses only the functions that
// hold one, unless a call goes through a prototype. The graph is usable even with
// an error, and then lacks the functions that could not be read.
func NewCallGraph(ctx context.Context, table *scope.Table) (*CallGraph, error) {
	g := &CallGraph{table: table}
	callers := slices.DeleteFunc(slices.Clone(table.Module.Functions), func(f *model.Function) bool {
		return !slices.ContainsFunc(f.Mnemonics, func(m model.MnemonicCount) bool { return m.Op.Effects&isa.Call != 0 })
	})
	var err error
	if g.sites, err = collect(ctx, table, callers, sitesIn); !slices.ContainsFunc(g.sites, func(s Site) bool { return s.shape != "" }) {
		return g, err
	}
	byShape, takenErr := addressTaken(ctx, table)
	for i := range g.sites {
		if site := &g.sites[i]; site.shape != "" {
			site.Callees = byShape[site.shape]
		}
	}
	return g, errors.Join(err, takenErr)
}

// From returns the calls in a function, in text order.
func (g *CallGraph) From(f *model.Function) []Site {
	f = g.definition(f)
	return slices.DeleteFunc(slices.Clone(g.sites), func(s Site) bool { return s.Caller != f })
}

// To returns the calls that can run a function, in text order.
func (g *CallGraph) To(f *model.Function) []Site {
	f = g.definition(f)
	return slices.DeleteFunc(slices.Clone(g.sites), func(s Site) bool { return !slices.Contains(s.Callees, f) })
}

func (g *CallGraph) definition(f *model.Function) *model.Function {
	if callee := g.table.Callee(f.Name); callee != nil && !f.Defined {
		return callee
	}
	return f
}

// collect joins what find gives for each function.
func collect[T any](ctx context.Context, table *scope.Table, functions []*model.Function, find func(*model.Function, *scope.Names) []T) (all []T, failed error) {
	for found, err := range model.Map(ctx, table.Module, functions, func(f *model.Function, body *model.Body) []T {
		names := table.Resolve(body)
		defer names.Release()
		return find(f, names)
	}) {
		if all = append(all, found...); failed == nil {
			failed = err
		}
	}
	return all, failed
}

func sitesIn(f *model.Function, names *scope.Names) []Site {
	var sites []Site
	for i := range names.Body.Statements {
		if s := &names.Body.Statements[i]; isCall(s) {
			call, _, _ := callTarget(names, i)
			sites = append(sites, Site{f, s.Line, call.Name, call.Indirect, call.Callees, shapeOf(call.prototype)})
		}
	}
	return sites
}

// addressTaken returns, by shape, the device functions that an initialiser or an
// instruction other than a call names.
func addressTaken(ctx context.Context, table *scope.Table) (map[string][]*model.Function, error) {
	named, err := collect(ctx, table, table.Module.Functions, func(_ *model.Function, names *scope.Names) (named []*model.Function) {
		for _, ref := range names.Refs {
			s := &names.Body.Statements[ref.Statement]
			if symbol := &names.Symbols[ref.Symbol]; symbol.Kind == scope.Function && s.Kind != model.Directive && !isCall(s) {
				named = append(named, table.Callee(symbol.Name))
			}
		}
		return named
	})
	taken := map[*model.Function]bool{}
	for _, f := range named {
		taken[f] = true
	}
	for _, v := range table.Module.Variables {
		namesIn(v.Init, func(name string) { taken[table.Callee(name)] = true })
	}
	byShape := map[string][]*model.Function{}
	for _, f := range table.Module.Functions {
		if taken[f] && f.Kind == model.Func {
			shape := shapeOf(&f.Signature)
			byShape[shape] = append(byShape[shape], f)
		}
	}
	return byShape, err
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
