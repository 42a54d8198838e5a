package stats

import (
	"slices"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// notes says what deserves a look and where it tends to come from. None of these
// is a mistake in itself.
func notes(names *scope.Names, g *flow.Graph) []Finding {
	body := names.Body
	trig, doubles := splitTrigonometry(body, selected(body, has(isa.F64)))
	if len(selected(body, isSingle)) == 0 {
		doubles = nil // a kernel that works in double means to
	}
	prints := names.Find("vprintf") != scope.None

	f64 := "In C a literal such as 0.5, or sqrt for sqrtf, makes an expression double. So does a Python float in Numba."
	local := "An array indexed at run time, or a variable whose address is taken, lives here. Spills show only in ptxas."
	generic := "The compiler did not know which memory these pointers lead to. ptxas may still work it out."
	switch {
	case names.Table.Module.IsDebug():
		local = "A debug build keeps variables in local memory."
		generic = "A debug build leaves the state space to be found at run time."
	case len(trig) > 0:
		local = "sinf, cosf and tanf keep a small array here for very large arguments. " + local
	case prints:
		local = "printf passes its arguments here. " + local
	}
	if prints {
		f64 = "printf takes its floats as doubles. " + f64
	}
	narrow := insideLoops(g, selected(body, func(op *isa.Mnemonic, bits int) bool {
		return op.Effects&(isa.Load|isa.Store|isa.Copy) != 0 && (op.Reads|op.Writes)&isa.Global != 0 && 0 < bits && bits <= 32
	}))
	return slices.DeleteFunc([]Finding{
		{"f64 beside f32", f64, doubles},
		{"f64 from sinf, cosf or tanf", "They reduce very large arguments in double precision. Ordinary arguments skip this path.", trig},
		{"local memory", local, selected(body, usesLocal)},
		{"narrow global accesses in a loop", "Each moves 32 bits or fewer per thread. Wider ones need aligned, adjacent elements.", narrow},
		{"integer division", "It becomes a sequence of instructions, unless the divisor is a constant.", selected(body, has(isa.IntDivision))},
		{"calls that were not inlined", "Recursion, function pointers, __noinline__ and library routines stay calls.", workingCalls(names)},
		{"generic accesses", generic, selected(body, touches(isa.Generic))},
	}, func(note Finding) bool { return len(note.Statements) == 0 })
}

// workingCalls leaves out those that report a failure: the thread ends there, so they cost nothing.
func workingCalls(names *scope.Names) []int {
	reportsFailure := func(ref scope.Ref) bool {
		symbol := &names.Symbols[ref.Symbol]
		f := symbol.Function()
		return symbol.Name == "__assertfail" || f != nil && f.Directive(".noreturn") != nil
	}
	return slices.DeleteFunc(selected(names.Body, has(isa.Call)), func(call int) bool {
		return slices.ContainsFunc(names.In(call), reportsFailure)
	})
}

// isSingle reports whether an instruction has a floating-point type narrower than f64.
func isSingle(op *isa.Mnemonic, _ int) bool {
	return slices.ContainsFunc(op.Types, func(t isa.RoleType) bool { return t.Class == isa.ClassFloat && t.Name != "f64" })
}

// halfPiScaled is π/2 × 2⁻⁶⁴. CUDA's single-precision trigonometry ends its slow
// path with a conversion to f64, a product with this, and a conversion back.
const halfPiScaled = 0x3BF921FB54442D19

// splitTrigonometry divides f64 instructions into that path's and the rest.
func splitTrigonometry(body *model.Body, doubles []int) (trig, rest []int) {
	converts := func(i int) bool { return body.Statements[i].Op.Opcode == "cvt" }
	for len(doubles) > 0 {
		if len(doubles) >= 3 && converts(doubles[0]) && converts(doubles[2]) &&
			slices.ContainsFunc(body.Statements[doubles[1]].Operands, func(o model.Operand) bool {
				return o.Kind == model.Immediate && o.Value == halfPiScaled
			}) {
			trig, doubles = append(trig, doubles[:3]...), doubles[3:]
		} else {
			rest, doubles = append(rest, doubles[0]), doubles[1:]
		}
	}
	return trig, rest
}
