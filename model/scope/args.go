package scope

import (
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
)

// Args describes operands to [isa.Mnemonic.Bind]. The zero value is ready for
// use. It reuses its storage, so a result is valid until the next call.
type Args struct {
	list    []isa.Arg
	symbols []Symbol
	refs    []Ref // those of the statement that are still to come
}

// Of describes the operands of a statement by what their names are declared as.
func (a *Args) Of(names *Names, statement int) []isa.Arg {
	s := &names.Body.Statements[statement]
	a.symbols, a.refs = names.Symbols, names.In(statement)
	for len(a.refs) > 0 && a.refs[0].Operand == Guard {
		a.refs = a.refs[1:]
	}
	a.list = a.list[:0]
	return a.describeAll(s.Operands)
}

func (a *Args) describeAll(operands []model.Operand) []isa.Arg {
	start, end := len(a.list), len(a.list)+len(operands)
	a.list = slices.Grow(a.list, len(operands))[:end]
	args := a.list[start:end:end]
	for i := range operands {
		a.describe(&args[i], &operands[i])
	}
	return args
}

var (
	numberKinds = [...]isa.ArgKind{
		model.Signed: isa.ArgInteger, model.Unsigned: isa.ArgInteger,
		model.Float32: isa.ArgFloat32, model.Float64: isa.ArgFloat64,
	}
	compoundKinds = [256]isa.ArgKind{
		model.Address: isa.ArgAddress, model.Vector: isa.ArgVector, model.Pair: isa.ArgPair,
		model.List: isa.ArgList, model.Sink: isa.ArgSink,
	}
)

func (a *Args) describe(arg *isa.Arg, o *model.Operand) {
	*arg = isa.Arg{}
	arg.Not, arg.Minus, arg.HasOffset, arg.Selector, arg.Value = o.Not, o.Minus, o.HasOffset, o.Selector, o.Value
	switch {
	case named(o):
		a.describeName(arg, o)
	case o.Kind == model.Immediate:
		arg.Kind = numberKinds[o.Number]
	default:
		arg.Kind, arg.Parts = compoundKinds[o.Kind], a.describeAll(o.Parts)
	}
}

func (a *Args) describeName(arg *isa.Arg, o *model.Operand) {
	if o.Kind == model.Element {
		arg.HasOffset = true
		// The index is no operand of the instruction, but its names are among refs.
		defer a.describeAll(o.Parts)
	}
	if len(a.refs) == 0 {
		describeUndeclared(arg, o)
		return
	}
	symbol := &a.symbols[a.refs[0].Symbol]
	a.refs = a.refs[1:]
	switch symbol.Kind {
	case Undeclared, Special:
		describeUndeclared(arg, o)
	case Register, Parameter, Variable:
		v := symbol.Variable
		arg.Kind, arg.Vector = isa.ArgRegister, uint8(v.Vector)
		if symbol.Type != nil {
			arg.Type = *symbol.Type
		}
		if symbol.Kind != Register && v.Space != "reg" {
			arg.Kind, arg.Space = isa.ArgVariable, isa.ParseSpace(v.Space)
		}
	case Function:
		arg.Kind = isa.ArgFunction
		if f := symbol.Function(); f != nil && f.Kind == model.Entry {
			arg.Kind = isa.ArgKernel
		}
	case Label:
		arg.Kind = isa.ArgLabel
	default:
		arg.Kind = isa.ArgTargets
	}
}

func describeUndeclared(arg *isa.Arg, o *model.Operand) {
	switch o.Kind {
	case model.Register:
		arg.Kind = isa.ArgRegister
	case model.Special:
		arg.Kind = isa.ArgSpecial
		if special, ok := isa.LookupSpecial(o.Name + o.Selector); ok {
			arg.Special, arg.Selector = special, ""
		} else if arg.Special, ok = isa.LookupSpecial(o.Name); !ok {
			arg.Kind = isa.ArgName
		}
	}
}
