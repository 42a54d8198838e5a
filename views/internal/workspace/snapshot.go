package workspace

import (
	"slices"

	"ptxview/model"
)

// Snapshot is what has been loaded at one moment. It never changes. A module
// keeps its slot, which is its index in Modules, while it grows.
type Snapshot struct {
	*Store
	Modules  []*model.Module
	Failures []error // inputs that could not be read, or not to their end
	Loading  bool

	Kernels, Functions, Instructions int // of definitions

	serial int
}

func (s *Snapshot) count(m *model.Module, sign int) {
	for _, f := range s.Definitions(m) {
		s.Instructions += sign * f.InstructionCount
		if f.Kind == model.Entry {
			s.Kernels += sign
		} else {
			s.Functions += sign
		}
	}
}

// SoFar follows a count or a "none" that is about less than was asked for.
const SoFar = " so far"

// Caveat returns the words to put after a result about the whole input: none
// when the snapshot has all of it.
func (s Snapshot) Caveat() string {
	switch {
	case s.Loading:
		return SoFar
	case len(s.Failures) > 0:
		return " in what was read"
	}
	return ""
}

// Inputs returns the files that have modules.
func (s Snapshot) Inputs() (names []string) {
	for _, m := range s.Modules {
		names = append(names, m.Input)
	}
	return slices.Compact(names)
}

func sameModule(a, b *model.Module) bool { return a.Index == b.Index && a.Input == b.Input }

// SlotOf returns the slot of a module, or of a later snapshot of it, or -1.
func (s Snapshot) SlotOf(m *model.Module) int {
	return slices.IndexFunc(s.Modules, func(other *model.Module) bool { return sameModule(m, other) })
}

// Opening returns the first kernel, or else the first function, or else the header.
func (s Snapshot) Opening() Place {
	first := Nowhere
	for slot, m := range s.Modules {
		for _, f := range s.Definitions(m) {
			if f.Kind == model.Entry {
				return PlaceOf(slot, f.Extent)
			}
			if first == Nowhere {
				first = PlaceOf(slot, f.Extent)
			}
		}
	}
	if first == Nowhere {
		return PlaceOf(0, s.Modules[0].Extent())
	}
	return first
}
