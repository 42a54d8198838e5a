package ptxas

import (
	"fmt"
	"slices"

	"ptxview/model"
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
	Dropped      // one that nothing calls, and so has no code at all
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

// HasFrame reports whether the function has [Resources] of its own.
func (f *Figures) HasFrame() bool { return f.Form < Inlined }

// The assembler's columns.
var (
	registersColumn = ofKernels(column("registers", "regs", "registers per thread", figure.Other,
		func(f *Figures) (int64, bool) { return int64(f.Registers), f.Form == Kernel }))
	StackColumn = column("stack_bytes", "stack", "the stack frame, in bytes", figure.Bytes,
		func(f *Figures) (int64, bool) { return f.StackBytes, f.HasFrame() })
	SpillStoresColumn = column("spill_store_bytes", "spill-st", "bytes that spill stores write, with a kernel's callees",
		figure.Bytes, func(f *Figures) (int64, bool) { return f.TotalSpillStoreBytes, f.HasFrame() })
	SpillLoadsColumn = column("spill_load_bytes", "spill-ld", "bytes that spill loads read, with a kernel's callees",
		figure.Bytes, func(f *Figures) (int64, bool) { return f.TotalSpillLoadBytes, f.HasFrame() })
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

// DetailFor returns what it takes to fill one of [Columns].
func DetailFor(c *figure.Column) Detail {
	if c == sassColumn {
		return WithTally
	}
	return ResourcesOnly
}

func column(key, heading, help string, unit figure.Unit, value func(*Figures) (int64, bool)) *figure.Column {
	return &figure.Column{
		Key: key, Group: "ptxas", Heading: heading, Help: help + ", from ptxas",
		Kind: figure.Assembled, Unit: unit, Always: true, Value: figure.Reading(value),
		Exempt: func(r *figure.Row) bool {
			f, ok := figure.Of[*Figures](r)
			return ok && !f.HasFrame()
		},
	}
}

// ofKernels makes the column of registers, which linking can raise.
func ofKernels(c *figure.Column) *figure.Column {
	c.Exempt = func(r *figure.Row) bool { return r.Function.Kind != model.Entry }
	c.Doubt = func(r *figure.Row, limit int64) string {
		if f, _ := figure.Of[*Figures](r); int64(f.CalleeRegisters) > limit {
			return fmt.Sprint("linking will give it the ", f.CalleeRegisters, " registers of a function that it calls")
		}
		return ""
	}
	return c
}
