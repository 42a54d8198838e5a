// Package analysis is the one way to ask about a module or a function. Each answer
// (names, control flow, source lines, memory, calls) is worked out when it is first
// asked for, and then kept.
package analysis

import (
	"context"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/scope"
)

// Module is a module with what is known of it as a whole. It is safe for concurrent use.
type Module struct {
	*model.Module

	table func() *scope.Table
}

// New wraps a module, and does no work yet.
func New(m *model.Module) *Module {
	return &Module{Module: m, table: sync.OnceValue(func() *scope.Table { return scope.NewTable(m) })}
}

// Table returns the symbols at the module's top level.
func (m *Module) Table() *scope.Table { return m.table() }

// Memory lays out the module's variables, reading on all cores the bodies that can
// affect that. Given some functions, it leaves out the other kernels.
func (m *Module) Memory(ctx context.Context, only ...*model.Function) (*layout.Memory, error) {
	usages, unread := layout.FromOutline(m.Module, only)
	scanned, err := Collect(ctx, m, unread, (*Function).Usage)
	if err != nil {
		return nil, err
	}
	return layout.NewMemory(m.Table(), append(usages, scanned...)), nil
}

// Calls finds the calls in the module. It reads only the functions that hold one,
// unless a call goes through a prototype.
func (m *Module) Calls(ctx context.Context) (*flow.CallGraph, error) {
	callers := slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !f.Does(isa.Call) })
	scan := func(f *Function) flow.Calls { return flow.ScanCalls(f.Outline, f.Names()) }
	calls, err := Collect(ctx, m, callers, scan)
	if err == nil && slices.ContainsFunc(calls, flow.Calls.UsePrototype) {
		// Any function may take the address that such a call runs.
		calls, err = Collect(ctx, m, m.Functions, scan)
	}
	if err != nil {
		return nil, err
	}
	return flow.NewCallGraph(m.Table(), calls), nil
}
