package model

import (
	"slices"
	"sync/atomic"

	"ptxview/model/isa"
)

// Signature is what a function or a .callprototype takes and returns.
type Signature struct {
	Returns []Variable
	Params  []Variable
	// Tuning holds the directives between the parameters and the body, such as
	// .maxntid and .noreturn.
	Tuning []Tuning
}

// Tuning is a directive in a function's header.
type Tuning struct {
	Name   string // with its dot
	Values []int64
	Line   int
}

// Product multiplies the directive's numbers. It is 0 for a nil directive, and stays far from overflow.
func (t *Tuning) Product() int {
	const most = 1 << 30
	if t == nil || len(t.Values) == 0 {
		return 0
	}
	product := int64(1)
	for _, value := range t.Values {
		product = min(product*min(max(value, 0), most), most)
	}
	return int(product)
}

// Directive returns the header directive of that name (".maxntid"), or nil.
func (s *Signature) Directive(name string) *Tuning {
	for i := range s.Tuning {
		if s.Tuning[i].Name == name {
			return &s.Tuning[i]
		}
	}
	return nil
}

// FunctionKind tells kernels from device functions.
type FunctionKind uint8

// The kinds of function.
const (
	Entry    FunctionKind = iota // a kernel
	Func                         // a device function
	Fragment                     // statements pasted with no function around them
)

func (k FunctionKind) String() string { return [...]string{"entry", "func", "fragment"}[k] }

// Function is the outline of a kernel, a device function or a prototype.
type Function struct {
	Name    string
	Kind    FunctionKind
	Linkage string // "visible", "extern", "weak" or ""
	Defined bool   // it has a body
	Line    int    // of the .entry or .func keyword
	Extent  Extent
	Signature

	InstructionCount int
	Mnemonics        []MnemonicCount // in order of first appearance
	Labels           []Label
	Variables        []Variable   // those of the body that are in memory: no registers, no call parameters
	Files            []SourceFile // the .file directives that have strayed into the body
	HasLineInfo      bool         // the body holds a .loc

	names atomic.Pointer[Names]
}

// MnemonicCount says how often a function uses one mnemonic.
type MnemonicCount struct {
	Op    *isa.Mnemonic
	Count int
}

// Does reports whether any of the function's instructions has one of the effects.
func (f *Function) Does(effects isa.Effects) bool {
	return slices.ContainsFunc(f.Mnemonics, func(used MnemonicCount) bool { return used.Op.Effects&effects != 0 })
}

// Label is a label and the line that defines it.
type Label struct {
	Name string
	Line int
}

// Names returns the readable forms of the function's name. The first call
// demangles it, which takes tens of microseconds for a template.
func (f *Function) Names() *Names {
	if names := f.names.Load(); names != nil {
		return names
	}
	names := sharedNames(f.Name, f.Kind == Func)
	f.names.Store(names)
	return names
}
