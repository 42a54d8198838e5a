package run

import (
	"math"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

const (
	maxDepth = 64
	// maxDoubtfulDepth is how often a function may be under way when nothing known would end its recursion.
	maxDoubtfulDepth = 2
)

// harmless are the functions of the driver that write to nothing that they are given.
var harmless = map[string]bool{"vprintf": true, "malloc": true, "free": true, "__assertfail": true}

func (f *frame) call(in *program.Instruction, guard *value.Test) {
	call := &f.code.Calls[in.Index]
	event := Call{Visit: f.guarded(call.Site, guard)}
	function := call.Callee
	if function == nil {
		function = f.m.variables.function(f.register(in.From[0]))
	}
	if function == nil {
		event.Skipped = Indirect
	} else if event.Lanes != 0 {
		event.Callee, event.Skipped = f.m.callee(f.m.Callee(function), event.Presence)
	}
	for _, o := range f.m.observers {
		o.Call(&event)
	}
	switch {
	case event.Lanes == 0:
	case event.Callee != nil:
		f.follow(call, &event, guard)
	default:
		isHarmless := event.Skipped == External && harmless[function.Name]
		f.m.outcome.Forked = f.m.outcome.Forked || !isHarmless
		if !isHarmless && f.m.variables.escaped {
			f.path.stack.forget(0, math.MaxInt64)
		}
		f.path.stack.forget(f.stackStart+f.code.CallArea, math.MaxInt64)
		f.receive(call, nil, guard)
	}
}

// callee returns the program to run for a call, or else why there is none.
func (m *machine) callee(code *program.Program, presence Presence) (*program.Program, Skip) {
	if code == nil {
		return nil, External
	}
	underWay := 0
	for _, f := range m.callStack {
		if f.code == code {
			underWay++
		}
	}
	isDoubtful := presence > Certain || m.budget.tight(false)
	if len(m.callStack) > maxDepth || isDoubtful && underWay >= maxDoubtfulDepth {
		m.outcome.TooDeepAt = m.Line
		return nil, TooDeep
	}
	return code, 0
}

func (f *frame) follow(call *program.Call, event *Call, guard *value.Test) {
	m, p, line := f.m, f.path, f.m.Line
	start := m.paths.start(event.Callee, event.Lanes)
	start.stack, start.way = p.stack, event.Way
	if guard != nil {
		start.stack = p.stack.share()
	}
	passed := f.passAll(call, event.Callee, start)

	callee := m.enter(event.Callee)
	callee.passed, callee.outerWaiting = passed, f.rejoining()|p.lanes&^event.Lanes
	if event.Presence > Certain {
		callee.outer = &doubt{test: *event.Test, line: event.Line, presence: event.Presence}
	}
	if guard != nil && guard.Open()&event.Lanes != 0 {
		m.outcome.Forked = true
	}
	end := callee.run(start)

	m.Line = line
	p.lanes &^= event.Lanes &^ guardOpen(guard)
	if end != nil {
		p.lanes |= end.lanes
		p.way |= end.way
		m.Active = p.lanes
		f.receive(call, callee, guard)
		f.takeStack(call, end, guard)
	}
	m.paths.release(end)
	m.leave(callee)
}

func guardOpen(guard *value.Test) value.Mask {
	if guard == nil {
		return 0
	}
	return guard.Open()
}

// passAll gives a callee its arguments. It returns the addresses of its .param parameters and results.
func (f *frame) passAll(call *program.Call, callee *program.Program, start *path) []value.Value {
	passed := make([]value.Value, len(callee.Params)+len(callee.Results))
	// What the caller has in a register and the callee in memory goes at the end of the caller's stack.
	spare := f.stackStart + f.code.StackBytes - int64(8*len(passed))
	for i := range passed {
		formal, actual := pair(call, callee, i)
		isArgument := i < len(callee.Params)
		held := value.Lose(value.Because(value.Call, f.m.Line))
		switch {
		case actual == nil:
		case actual.Symbol != program.None:
			passed[i] = f.address(actual.Symbol)
			if isArgument && formal.Symbol == program.None {
				held = start.stack.load(&f.m.Algebra, int64(passed[i].Base), int64(passed[i].Base)+int64(formal.Bits+7)/8)
			}
		case isArgument:
			held = *f.register(actual.Reg)
		}
		if formal.Symbol == program.None && isArgument && formal.Reg < 0 {
			start.carried[^formal.Reg] = held
		}
		if formal.Symbol != program.None && (actual == nil || actual.Symbol == program.None) {
			at := spare + int64(8*i)
			passed[i] = value.Value{Row: value.Row{Base: uint64(at)}, Place: value.In(isa.Local, 0)}
			start.stack.store(cell{start: at, end: at + 8, written: f.m.now(), value: held})
		}
	}
	return passed
}

// pair returns a callee's parameter or result, and what the call has for it, or nil.
func pair(call *program.Call, callee *program.Program, i int) (formal, actual *program.Passed) {
	formals, actuals := callee.Params, call.Arguments
	if i >= len(formals) {
		i, formals, actuals = i-len(formals), callee.Results, call.Results
	}
	if i < len(actuals) {
		actual = &actuals[i]
	}
	return &formals[i], actual
}

// receive takes the results that are in registers. callee is nil for a call that was not followed.
func (f *frame) receive(call *program.Call, callee *frame, guard *value.Test) {
	x := &f.m.Algebra
	for i, actual := range call.Results {
		result := value.Lose(value.Because(value.Call, x.Line))
		result.Place = value.Anywhere
		isFollowed := callee != nil && i < len(callee.code.Results)
		inRegister := isFollowed && callee.code.Results[i].Symbol == program.None
		if inRegister {
			result = *callee.register(callee.code.Results[i].Reg)
		}
		switch {
		case actual.Symbol != program.None && inRegister:
			at := int64(f.address(actual.Symbol).Base)
			callee.path.stack.store(cell{at, at + int64(callee.code.Results[i].Bits+7)/8, f.m.now(), result})
		case actual.Symbol != program.None || actual.Reg >= 0 && f.code.Common[actual.Reg] != value.Unset:
		default:
			if isFollowed && !inRegister {
				at := int64(callee.passed[len(callee.code.Params)+i].Base)
				result = callee.path.stack.load(x, at, at+int64(actual.Bits+7)/8)
			}
			if actual.Bits == 1 && !inRegister {
				result = value.Value(x.Nonzero(&result))
			}
			f.write(actual.Reg, actual.Bits, guard, result, actual.Bits == 1)
		}
	}
}

// takeStack takes over the stack from a callee that has returned, less all that was only for the call.
func (f *frame) takeStack(call *program.Call, end *path, guard *value.Test) {
	from := f.stackStart + f.code.CallArea
	for _, result := range call.Results {
		if result.Symbol != program.None && f.code.Symbols[result.Symbol].OnStack {
			symbol := &f.code.Symbols[result.Symbol]
			end.stack.forget(from, f.stackStart+symbol.Offset)
			from = max(from, f.stackStart+symbol.Offset+symbol.Size)
		}
	}
	end.stack.forget(from, math.MaxInt64)
	if guard != nil {
		f.m.Active = f.path.lanes
		end.stack.merge(&f.m.Algebra, guard, &f.path.stack)
	}
	f.path.stack = end.stack
}
