package ptxas

import (
	"ptxview/model"
	"ptxview/model/figure"
)

// Figures is the overlay of what the assembler says of one kernel.
type Figures struct {
	Resources
	Result *Result // of the run that gave them
}

// Kind implements [figure.Overlay].
func (*Figures) Kind() figure.Kind { return figure.Assembled }

// Figures returns those of a function of the assembled module, or nil.
func (r *Result) Figures(f *model.Function) *Figures {
	resources, ok := r.Kernels[f.Name]
	if !ok || f.Kind != model.Entry {
		return nil
	}
	return &Figures{resources, r}
}

// Columns are the assembler's part of the kernel table.
var Columns = figure.Table{
	column("registers", "regs", "registers per thread", figure.Other,
		func(f *Figures) int64 { return int64(f.Registers) }),
	column("stack_bytes", "stack", "the stack frame, in bytes", figure.Bytes,
		func(f *Figures) int64 { return f.StackBytes }),
	column("spill_store_bytes", "spill-st", "bytes that spill stores write", figure.Bytes,
		func(f *Figures) int64 { return f.SpillStoreBytes }),
	column("spill_load_bytes", "spill-ld", "bytes that spill loads read", figure.Bytes,
		func(f *Figures) int64 { return f.SpillLoadBytes }),
}

func column(key, heading, help string, unit figure.Unit, field func(*Figures) int64) *figure.Column {
	return &figure.Column{
		Key: key, Group: "ptxas", Heading: heading, Help: help + ", from ptxas",
		Kind: figure.Assembled, Unit: unit, Always: true,
		Value: figure.Reading(func(f *Figures) (int64, bool) { return field(f), true }),
	}
}
