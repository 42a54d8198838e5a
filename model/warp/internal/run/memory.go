package run

import (
	"math"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// address returns that of one of the function's symbols.
func (f *frame) address(index int32) value.Value {
	symbol := &f.code.Symbols[index]
	if symbol.Param != program.None && len(f.m.callStack) > 1 {
		return f.passed[symbol.Param]
	}
	if f.addresses[index].Place == value.Nowhere {
		f.addresses[index] = f.m.variables.address(symbol, f.stackStart)
	}
	return f.addresses[index]
}

func inSpace(x *value.Algebra, address *value.Value, space isa.Space) value.Test {
	switch spaceOf(address.Place) {
	case space:
		return value.Holds(value.AllLanes)
	case 0:
		unknown := x.Obscure(value.Because(value.Opaque, x.Line), integer.Format{Bits: 64}, address)
		return x.Nonzero(&unknown)
	}
	return value.Holds(0)
}

func (f *frame) access(in *program.Instruction, guard *value.Test) {
	x, event := &f.m.Algebra, &f.m.access
	if in.From[1] != 0 {
		takePart := *f.test(in.From[1])
		if guard != nil {
			takePart = x.Combine(isa.OpAnd, guard, &takePart)
		}
		f.guardTest, guard = takePart, &f.guardTest
		x.Active &^= guard.False()
	}
	event.Visit = f.guarded(in.Index, guard)
	if guard != nil && guard.Open()&x.Active != 0 {
		f.m.outcome.Forked = true
	}
	event.Space, event.Address = resolve(in, f.register(in.From[0]))
	event.Variable = f.m.variables.at(event.Address.Place)
	if event.Space == isa.Global {
		event.Address.LearnPointer()
	}
	// Judging a request takes as long as several other operations.
	f.m.budget.spent += 2
	for _, o := range f.m.observers {
		o.Access(event)
	}
}

// offsetIn returns the one number that an address is in the active lanes.
func offsetIn(x *value.Algebra, address *value.Value) (offset int64, ok bool) {
	u32 := integer.Format{Bits: 32}
	if address.Known(u32)&x.Active != x.Active || !address.Uniform(x.Active, u32) {
		return 0, false
	}
	return int64(uint32(address.At(x.Active.First()))), true
}

func (f *frame) load(in *program.Instruction, base *value.Value) value.Value {
	x := &f.m.Algebra
	why, bytes := value.Because(value.Load, x.Line), int64(in.Out.Bits/8)
	space, address := resolve(in, base)
	var offset int64
	var isOneAddress bool
	if space == isa.Param || space == isa.Local {
		offset, isOneAddress = offsetIn(x, &address)
	}
	if space == isa.Shared && f.m.Prober != nil {
		loaded, isTold := f.loadProbed(&address, bytes)
		if isTold {
			return loaded
		}
	}
	var loaded value.Value
	switch variable := f.m.variables.at(address.Place); {
	case isOneAddress && space == isa.Param && variable != nil && variable.Param != program.None &&
		variable.Param < len(f.m.Program.Params):
		return f.m.arguments.read(Field{variable.Param, offset, bytes}, in.Kind == 1)
	case isOneAddress && space == isa.Local:
		loaded = f.path.stack.load(x, offset, offset+bytes)
		if loaded.Lost != value.AllLanes || loaded.Place != value.Nowhere {
			return loaded
		}
	case space == isa.Local || space == 0 && f.m.variables.escaped:
		// Each lane has local memory of its own, so one address does not mean one value.
		loaded = value.Lose(why)
	default:
		loaded = x.Obscure(why, addressFormat(space), &address)
		loaded.Rests &^= value.Layout
	}
	if int(in.Out.Bits) == f.m.arguments.addressBits() {
		loaded.Place = value.Anywhere
	}
	return loaded
}

// addressFormat returns how much of an address counts in a state space.
func addressFormat(space isa.Space) integer.Format {
	if space == isa.Global || space == 0 {
		return integer.Format{Bits: 64}
	}
	return integer.Format{Bits: 32}
}

// store keeps what goes to the stack. What goes to other memory is not followed.
func (f *frame) store(in *program.Instruction, guard *value.Test) {
	x, stack := &f.m.Algebra, &f.path.stack
	space, address := resolve(in, f.register(in.From[0]))
	if x.Active == 0 || space != isa.Local && (space != 0 || !f.m.variables.escaped) {
		return
	}
	f.m.budget.spent += len(stack.cells) / 8
	offset, isOneAddress := offsetIn(x, &address)
	variable := f.m.variables.at(address.Place)
	switch {
	case space == isa.Local && isOneAddress:
		c := cell{start: offset, end: offset + int64(in.In.Bits/8), written: f.m.now(), value: *f.register(in.From[1])}
		if guard != nil {
			x.Active = f.path.lanes
			old := stack.load(x, c.start, c.end)
			c.value = x.Select(guard, in.In, &c.value, &old)
		}
		stack.store(c)
	case space == isa.Local && address.Known(addressFormat(space))&x.Active == x.Active:
		for lane := range x.Active.All() {
			start := int64(uint32(address.At(lane)))
			stack.forget(start, start+int64(in.In.Bits/8))
		}
	case variable != nil && variable.Bytes >= 0:
		stack.forget(variable.Start, variable.Start+variable.Bytes)
	default:
		stack.forget(0, math.MaxInt64)
	}
}
