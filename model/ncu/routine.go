package ncu

import (
	"cmp"
	"slices"
	"sync"

	"ptxview/model/profile"
)

// Routine is one section of machine code in a launch: a kernel with the callees that were
// compiled into it, or a device function that stands alone.
type Routine struct {
	Name   string
	Binary *profile.Binary

	code    *profile.Code
	symbol  profile.Symbol
	start   uint64 // the section's address
	counted map[uint64]*Instruction
	machine func() *machine
}

// routinesOf returns them by address.
func routinesOf(l *profile.Launch) (routines []*Routine, err error) {
	for _, f := range l.Functions {
		code := f.Binary.Code()
		err = cmp.Or(err, code.Err)
		symbol, ok := code.Symbol(f)
		if !ok {
			continue
		}
		r := &Routine{Name: symbol.Name, Binary: f.Binary, code: code, symbol: symbol, start: symbol.Address - symbol.Offset}
		r.counted = map[uint64]*Instruction{}
		r.machine = sync.OnceValue(func() *machine { return decode(code, symbol) })
		routines = append(routines, r)
	}
	slices.SortFunc(routines, func(a, b *Routine) int {
		return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.symbol.Offset, b.symbol.Offset))
	})
	return slices.CompactFunc(routines, func(a, b *Routine) bool { return a.start == b.start }), err
}

// place ties an instruction to the routine and its lines, if it lies within it.
func (r *Routine) place(in *Instruction) {
	offset := in.Address - r.start
	if offset >= r.symbol.Size {
		return
	}
	in.Routine, in.Offset = r, offset
	in.Source = r.code.SourceAt(r.symbol.Section, offset)
	if module, line := r.code.PTXAt(r.symbol.Section, offset); line > 0 {
		in.Place = Place{profile.PTX{Binary: r.Binary, Section: module}, line}
	}
}
