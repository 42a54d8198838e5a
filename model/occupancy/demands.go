package occupancy

import (
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Demands are what a kernel's own code asks for, which no limit on its registers can change.
type Demands struct {
	// DynamicShared says that it uses shared memory whose size the launch chooses. Clear it
	// once that size is in the [Launch].
	DynamicShared bool

	setsRegisters  bool // with setmaxnreg, which is written for one count at entry
	leastRegisters int  // the operands of its widest instruction
	tensorColumns  int  // the most that it allocates at once
}

const allTensorColumns = 512

// DemandsOf reads a kernel.
func DemandsOf(f *analysis.Function) Demands {
	d := Demands{DynamicShared: usesDynamicShared(f)}
	for i := range f.Body.Statements {
		s := &f.Body.Statements[i]
		if s.Kind != model.Instruction {
			continue
		}
		switch s.Op.Semantics.Op {
		case isa.OpSetMaxRegisters:
			d.setsRegisters = true
		case isa.OpTmemAlloc:
			d.tensorColumns = max(d.tensorColumns, columnsOf(s))
		}
		for _, operand := range s.Operands {
			if operand.Kind == model.Vector {
				d.leastRegisters = max(d.leastRegisters, len(operand.Parts))
			}
		}
	}
	return d
}

// usesDynamicShared takes a kernel that calls anything to use all that its module declares.
func usesDynamicShared(f *analysis.Function) bool {
	return slices.ContainsFunc(f.Module.Variables, func(v *model.Variable) bool {
		isDynamic := v.Space == "shared" && v.Linkage == "extern"
		return isDynamic && (f.Outline.Does(isa.Call) || f.Names().Find(v.Name) != scope.None)
	})
}

// columnsOf takes an allocation whose size is in a register to be the largest.
func columnsOf(alloc *model.Statement) int {
	if len(alloc.Operands) < 2 || alloc.Operands[1].Kind != model.Immediate {
		return allTensorColumns
	}
	return int(min(max(alloc.Operands[1].Value, 0), allTensorColumns))
}

// Advise is [GPU.FewerRegisters] for a kernel whose code is known. It is not ok where the
// kernel's demands rule that out, or may.
func (g GPU) Advise(launch Launch, d Demands) (better Result, ok bool) {
	// ptxas keeps two registers, and a wide instruction needs at least an address beside its operands.
	const spare = 4
	better, ok = g.FewerRegisters(launch)
	if !ok || d.DynamicShared || d.setsRegisters {
		return Result{}, false
	}
	return better, better.Registers >= d.leastRegisters+spare && better.Blocks*d.tensorColumns <= allTensorColumns
}
