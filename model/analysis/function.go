package analysis

import (
	"sync"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/layout"
	"ptxview/model/scope"
	"ptxview/model/source"
)

// Function is a parsed function with its analyses. It is safe for concurrent use.
// Statements are named by their index in Body.
type Function struct {
	Module *Module
	// Outline is nil for text that is no function, such as a run of declarations.
	Outline *model.Function
	Body    *model.Body

	names  once[*scope.Names]
	graph  once[*flow.Graph]
	source once[*source.Map]

	spareNames *scope.Names
}

// once is a value that is made on first use.
type once[T any] struct {
	made  sync.Once
	value T
}

func (o *once[T]) get(create func() T) T {
	o.made.Do(func() { o.value = create() })
	return o.value
}

// Open parses a function of the module, to keep.
func (m *Module) Open(f *model.Function) (*Function, error) {
	body, err := m.Body(f.Extent)
	if err != nil {
		return nil, err
	}
	return m.Analyse(f, body), nil
}

// Analyse takes text that is already parsed as part of the module. outline may be nil.
func (m *Module) Analyse(outline *model.Function, body *model.Body) *Function {
	return &Function{Module: m, Outline: outline, Body: body, spareNames: new(scope.Names)}
}

// Names returns what each name in the body stands for.
func (f *Function) Names() *scope.Names {
	return f.names.get(func() *scope.Names { return f.Module.Table().ResolveInto(f.spareNames, f.Body) })
}

// Graph returns the control flow, and with it the flow of values.
func (f *Function) Graph() *flow.Graph {
	return f.graph.get(func() *flow.Graph { return flow.New(f.Names()) })
}

// Source returns the source line of each statement.
func (f *Function) Source() *source.Map {
	return f.source.get(func() *source.Map { return source.Locate(f.Module.Module, f.Body) })
}

// Usage returns what the body declares in memory and names outside itself.
func (f *Function) Usage() *layout.Usage { return layout.Scan(f.Outline, f.Names()) }
