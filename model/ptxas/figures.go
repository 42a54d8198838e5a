package ptxas

import (
	"slices"

	"ptxview/model/figure"
	"ptxview/model/sass"
)

// Resources are what one function needs once assembled. The stack and the spills
// are its own, without those of the functions it calls. The rest is a kernel's alone.
type Resources struct {
	StackBytes      int64
	SpillStoreBytes int64
	SpillLoadBytes  int64

	Registers   int
	SharedBytes int64 // static only
	Barriers    int   // when HasBarriers
	HasBarriers bool
}

// Form is how a function ends up in the machine code.
type Form uint8

// The forms.
const (
	Kernel  Form = iota
	Apart        // a device function with code of its own, as under -c and -g
	Copied       // one that each kernel which calls it has a copy of
	Inlined      // one that is part of its callers, and so has no [Resources]
)

// Figures is the overlay of what the assembler says of one function.
type Figures struct {
	Resources
	Form Form
	// Host is the kernel whose copy of a device function these are of: the one that spills most.
	Host string
	// A kernel's totals take in the functions that it can call.
	TotalSpillStoreBytes, TotalSpillLoadBytes int64
	// CalleeRegisters is the most that a callee which stands [Apart] takes. Linking gives the kernel as many.
	CalleeRegisters int
	Messages        []Message
	Result          *Result // of the run that gave them

	// The rest needs nvdisasm, and a [Detail] that asks for it.
	SASS          *sass.Tally // nil without
	Spills, Local []Site      // Local is the accesses to the PTX's own variables
	calleeSpills  []Site      // in the callees that stand [Apart]
}

// Kind implements [figure.Overlay].
func (*Figures) Kind() figure.Kind { return figure.Assembled }

// AllSpills returns the sites behind the totals.
func (f *Figures) AllSpills() []Site { return slices.Concat(f.Spills, f.calleeSpills) }

// The assembler's columns.
var (
	registersColumn = column("registers", "regs", "registers per thread", figure.Other,
		func(f *Figures) (int64, bool) { return int64(f.Registers), f.Form == Kernel })
	StackColumn = column("stack_bytes", "stack", "the stack frame, in bytes", figure.Bytes,
		func(f *Figures) (int64, bool) { return f.StackBytes, f.Form != Inlined })
	SpillStoresColumn = column("spill_store_bytes", "spill-st", "bytes that spill stores write, with a kernel's callees",
		figure.Bytes, func(f *Figures) (int64, bool) { return f.TotalSpillStoreBytes, f.Form != Inlined })
	SpillLoadsColumn = column("spill_load_bytes", "spill-ld", "bytes that spill loads read, with a kernel's callees",
		figure.Bytes, func(f *Figures) (int64, bool) { return f.TotalSpillLoadBytes, f.Form != Inlined })
	sassColumn = column("sass_count", "sass", "machine instructions, without NOPs", figure.Other,
		func(f *Figures) (int64, bool) {
			if f.SASS == nil {
				return 0, false
			}
			return int64(f.SASS.Count()), true
		})
)

// Columns are the assembler's part of the kernel table.
var Columns = figure.Table{registersColumn, StackColumn, SpillStoresColumn, SpillLoadsColumn, sassColumn}

func column(key, heading, help string, unit figure.Unit, value func(*Figures) (int64, bool)) *figure.Column {
	return &figure.Column{
		Key: key, Group: "ptxas", Heading: heading, Help: help + ", from ptxas",
		Kind: figure.Assembled, Unit: unit, Always: true, Value: figure.Reading(value),
	}
}
