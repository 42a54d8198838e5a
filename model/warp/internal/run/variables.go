package run

import (
	"math/bits"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// Variable is a symbol where it lies in one run.
type Variable struct {
	*program.Symbol
	// Start is its address in its space, and Bytes its size, or -1.
	Start, Bytes int64
	// Placed says that Start is where ptxas puts it. Otherwise only its alignment is known.
	Placed bool
}

// variables gives symbols their addresses.
type variables struct {
	kernel *Kernel
	x      *value.Algebra
	// all is by the number in a [value.Place], less 1.
	all       []*Variable
	addresses map[variableKey]value.Value
	// escaped says that a local variable's address has been made generic.
	escaped bool
}

type variableKey struct {
	name  string
	line  int
	stack int64
}

// code is the state space that stands for a function's address.
const code = isa.Reg

func newVariables(k *Kernel, x *value.Algebra) variables {
	return variables{kernel: k, x: x, addresses: map[variableKey]value.Value{}}
}

// address returns that of a symbol, for a function whose stack starts at the given address.
func (vs *variables) address(symbol *program.Symbol, stack int64) value.Value {
	key := variableKey{name: symbol.Name, line: symbol.Line}
	if symbol.OnStack {
		key.stack = stack
	}
	address, known := vs.addresses[key]
	if !known {
		address = vs.place(symbol, stack)
		vs.addresses[key] = address
	}
	return address
}

func (vs *variables) place(symbol *program.Symbol, stack int64) value.Value {
	v := &Variable{Symbol: symbol, Bytes: symbol.Size}
	space := symbol.Space
	switch {
	case symbol.Function != nil:
		space, v.Start = code, int64(len(vs.all)+1)<<8
	case symbol.OnStack:
		space, v.Start = isa.Local, stack+symbol.Offset
	case space == isa.Global:
		address := vs.x.Pointer(bits.TrailingZeros64(uint64(symbol.Align)))
		address.Place = value.In(isa.Global, 0)
		return address
	case space == isa.Shared:
		vs.placeShared(v)
	case space != isa.Const && space != isa.Param:
		return value.Lose(value.Because(value.Opaque, vs.x.Line))
	}
	number := 0
	if len(vs.all) < value.MaxVariable {
		vs.all = append(vs.all, v)
		number = len(vs.all)
	}
	return value.Value{Row: value.Row{Base: uint64(v.Start)}, Place: value.In(space, number), Rests: value.Layout}
}

func (vs *variables) placeShared(v *Variable) {
	slot, found := vs.kernel.Shared.Find(v.Name, v.Line)
	if !found {
		return
	}
	v.Start, v.Placed = slot.Offset, !vs.kernel.Shared.Unknown
	if slot.Dynamic {
		v.Bytes = vs.kernel.DynamicShared
	}
}

// Offset returns how far an address in the variable's own space, or a generic one, is into it.
func (v *Variable) Offset(address uint64, place value.Place) int64 {
	if place.IsGeneric() {
		address -= window(place.Space())
	}
	return int64(int32(address - uint64(v.Start)))
}

// at returns the variable of a place, or nil.
func (vs *variables) at(place value.Place) *Variable {
	if place.Variable() == 0 {
		return nil
	}
	return vs.all[place.Variable()-1]
}

// function returns the one whose address some lanes all hold, or nil.
func (vs *variables) function(address *value.Value) *model.Function {
	v := vs.at(address.Place)
	if n, ok := address.Number(); ok && v != nil && n == uint64(v.Start) {
		return v.Function
	}
	return nil
}

// window returns where a state space lies among the generic addresses. The real
// places are the driver's choice. These are as aligned, and fit in 32 bits.
func window(space isa.Space) uint64 {
	if space == isa.Global {
		return 0
	}
	return uint64(bits.TrailingZeros16(uint16(space))) << 28
}

// toGeneric computes cvta.
func (vs *variables) toGeneric(address value.Value, space isa.Space) value.Value {
	if space == isa.Param && address.Place.Space() == isa.Local {
		space = isa.Local // a device function's parameter
	}
	if address.Place.Space() != space {
		address.Place = value.In(space, 0)
	}
	vs.escaped = vs.escaped || space == isa.Local
	address.Base += window(space)
	address.Place = address.Place.Generic()
	if space != isa.Global {
		address.Rests |= value.Layout
	}
	return address
}

// fromGeneric computes cvta.to.
func (vs *variables) fromGeneric(address value.Value, space isa.Space) value.Value {
	if space == isa.Global {
		address.LearnPointer()
	}
	if address.Place.Space() != space {
		address.Place = value.In(space, 0)
	}
	address.Base -= window(space)
	address.Place = address.Place.Specific()
	return address
}

// spaceOf returns the state space that a generic address leads to, or 0.
func spaceOf(place value.Place) isa.Space {
	switch {
	case place == value.Argument || place.Space() == isa.Global:
		return isa.Global
	case place.IsGeneric():
		return place.Space()
	}
	return 0
}

// resolve returns the state space of an instruction's access, or 0, and the address in it.
func resolve(in *program.Instruction, base *value.Value) (isa.Space, value.Value) {
	space, address := in.Space, *base
	address.Base += uint64(in.Offset)
	if space == isa.Generic {
		space = spaceOf(address.Place)
		address.Place = address.Place.Specific()
		if space != 0 {
			address.Base -= window(space)
		}
	}
	if space == isa.Param && address.Place.Space() == isa.Local {
		space = isa.Local // the parameters of calls are kept on the stack
	}
	return space, address
}
