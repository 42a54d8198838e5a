package run

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

func (f *frame) register(reg program.Reg) *value.Value {
	if reg < 0 {
		return &f.path.carried[^reg]
	}
	return &f.common[reg]
}

func (f *frame) test(reg program.Reg) *value.Test { return (*value.Test)(f.register(reg)) }

func (f *frame) guard(reg program.Reg, unless bool) value.Test {
	if unless {
		return f.test(reg).Not()
	}
	return *f.test(reg)
}

// execute runs a step's code for the running path.
func (f *frame) execute(code []program.Instruction) {
	x := &f.m.Algebra
	for i := 0; i < len(code) && f.path.lanes != 0; i++ {
		in := &code[i]
		x.Active, x.Line = f.path.lanes, int(in.Line)
		switch {
		case in.Guard != 0 || in.Op >= program.OpAccess || f.crowd != 0:
			f.executeSlowly(in)
		case in.To < 0:
			f.path.carried[^in.To] = f.compute(in, nil)
		default:
			f.common[in.To] = f.compute(in, nil)
		}
	}
}

// executeSlowly is for an instruction that has a guard or an effect, or that must leave other lanes alone.
func (f *frame) executeSlowly(in *program.Instruction) {
	x := &f.m.Algebra
	var guard *value.Test
	if in.Guard != 0 {
		guard = &f.guardTest
		*guard = f.guard(in.Guard, in.Unless)
		x.Active &^= guard.False()
	}
	switch {
	case in.Op >= program.OpAccess:
		f.effect(in, guard)
	case x.Active != 0:
		result := f.compute(in, guard)
		f.write(in.To, in.Keeps, guard, result, in.IsTest)
	case in.Keeps != 0:
		f.register(in.To).Rests |= guard.Rests & value.Launch
	}
}

// write sets a register. If keeps is not 0 it is the register's width, and lanes that the guard stops keep their values.
func (f *frame) write(to program.Reg, keeps uint8, guard *value.Test, result value.Value, isTest bool) {
	x, target := &f.m.Algebra, f.register(to)
	if keeps != 0 && guard != nil {
		x.Active = f.path.lanes
		result = selectAny(x, guard, keeps, &result, target)
	}
	if f.crowd != 0 && to > 0 {
		ours, bits := value.Holds(f.path.lanes), uint8(64)
		if isTest {
			bits = 1
		}
		x.Active = f.path.lanes | f.crowd
		result = selectAny(x, &ours, bits, &result, target)
	}
	*target = result
}

func (f *frame) effect(in *program.Instruction, guard *value.Test) {
	switch in.Op {
	case program.OpAccess:
		f.access(in, guard)
	case program.OpStore:
		f.store(in, guard)
	case program.OpBarrier:
		f.barrier(in, guard)
	case program.OpProbe:
		f.probe(in, guard)
	case program.OpCall:
		f.call(in, guard)
	default:
		f.watch(in, guard)
	}
}

func (f *frame) compute(in *program.Instruction, guard *value.Test) value.Value {
	x := &f.m.Algebra
	a, b := f.register(in.From[0]), f.register(in.From[1])
	switch in.Op {
	case program.OpMove:
		return *a
	case program.OpAdd:
		return x.Add(a, b)
	case program.OpSubtract:
		return x.Subtract(a, b)
	case program.OpMultiply:
		return x.Multiply(a, b)
	case program.OpShiftLeft:
		return x.ShiftLeft(a, b)
	case program.OpShiftRight:
		return x.ShiftRight(in.In, a, b)
	case program.OpBitwise:
		return x.Bitwise(isa.Operation(in.Kind), in.In, a, b)
	case program.OpDivide, program.OpRemainder:
		return x.Divide(in.In, a, b, in.Op == program.OpRemainder)
	case program.OpExtreme:
		return x.Extreme(isa.Comparison(in.Kind), in.In, a, b)
	case program.OpExtend:
		return x.Extend(a, in.In)
	case program.OpApply:
		sources := [4]*value.Value{a, b, f.register(in.From[2]), f.register(in.From[3])}
		return x.Apply(in.Func, in.In, in.Out, sources[:in.Index]...)
	case program.OpObscure:
		sources := [4]*value.Value{a, b, f.register(in.From[2]), f.register(in.From[3])}
		return x.Obscure(value.Because(value.Cause(in.Kind), x.Line), in.In, sources[:in.Index]...)
	case program.OpLose:
		lost := value.Lose(value.Because(value.Cause(in.Kind), x.Line))
		lost.Place = value.Anywhere
		return lost
	case program.OpSelect:
		// A test on data stays open. It may be a wait's result, and to settle that would make its loop endless.
		if f.m.Sampling && (*value.Test)(a).Openness()&value.OnData == 0 {
			return x.Select(new(decided(value.Test(*a))), in.In, b, f.register(in.From[2]))
		}
		return x.Select((*value.Test)(a), in.In, b, f.register(in.From[2]))
	case program.OpCompare:
		return value.Value(x.Compare(isa.Comparison(in.Kind), in.In, a, b))
	case program.OpCombine:
		return value.Value(x.Combine(isa.Operation(in.Kind), (*value.Test)(a), (*value.Test)(b)))
	case program.OpNot:
		return value.Value((*value.Test)(a).Not())
	case program.OpInSpace:
		return value.Value(inSpace(x, a, in.Space))
	case program.OpSpecial:
		return f.m.special(program.Special(in.Kind), in.Index)
	case program.OpAddress:
		return f.address(in.Index)
	case program.OpToGeneric:
		return f.m.variables.toGeneric(*a, in.Space)
	case program.OpFromGeneric:
		return f.m.variables.fromGeneric(*a, in.Space)
	case program.OpLoad:
		return f.load(in, a)
	}
	return f.collective(in, guard)
}

// guarded is [frame.visit] for an instruction that may have a guard.
func (f *frame) guarded(site int32, guard *value.Test) Visit {
	v := f.visit(site, f.m.Active)
	if guard == nil {
		return v
	}
	v.Guard = guard.Rests
	v.Way |= guard.Rests
	if open := guard.Open() & v.Lanes; open != 0 {
		own := presence(way{known: v.Lanes &^ open, open: open, likely: guard.Likely() & open}, guard)
		if own > v.Presence {
			v.Presence, v.Test, v.Line = own, guard, f.m.Line
		}
	}
	return v
}

func (f *frame) barrier(in *program.Instruction, guard *value.Test) {
	event := &f.m.barrier
	*event = Barrier{Visit: f.guarded(in.Index, guard), Alive: f.path.lanes}
	event.Waiting = f.rejoining() | f.path.lanes&^event.Lanes
	for _, other := range f.waiting {
		event.Alive |= other.lanes
	}
	for _, o := range f.m.observers {
		o.Barrier(event)
	}
}

func (f *frame) watch(in *program.Instruction, guard *value.Test) {
	event := &f.m.watch
	event.Visit, event.Values, event.Variables = f.guarded(in.Index, guard), event.Values[:0], event.Variables[:0]
	for _, watched := range f.code.Watches[in.Index].Registers {
		held, variable := f.register(watched.Reg), (*Variable)(nil)
		if watched.Bits > 1 {
			variable = f.m.variables.at(held.Place)
		}
		event.Values, event.Variables = append(event.Values, *held), append(event.Variables, variable)
	}
	for _, o := range f.m.observers {
		o.Watch(event)
	}
}
