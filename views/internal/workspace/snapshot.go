package workspace

import (
	"slices"

	"ptxview/model"
	"ptxview/parser/input"
)

// Snapshot is what has been loaded at one moment. It never changes. A module
// keeps its slot, which is its index in Modules, while it grows.
type Snapshot struct {
	*Store
	Modules    []*model.Module
	Unselected []*model.Module // which --function hides, and which may hold a callee
	Failures   []error         // inputs that could not be read, or not to their end
	Gaps       []*model.Gap    // what was passed over
	Launches   []input.Launch  // those in a profiler's reports
	Loading    bool
	Surveyed   bool // Gaps is complete: see [Store.Survey]

	Kernels, Functions, Instructions int // of definitions

	serial int
}

func (s *Snapshot) note(err error) {
	if gap := gapOf(err); gap != nil {
		s.Gaps = append(s.Gaps, gap)
	} else {
		s.Failures = append(s.Failures, err)
	}
}

// Errors returns the failures, and the gaps too where they are why there is no module.
func (s Snapshot) Errors() []error {
	errs := slices.Clone(s.Failures)
	for _, gap := range s.Gaps {
		if len(s.Modules) == 0 {
			errs = append(errs, gap)
		}
	}
	return errs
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
	case len(s.Failures)+len(s.Gaps) > 0 || slices.ContainsFunc(s.Modules, isDamaged):
		return " in what was read"
	case !s.Surveyed && slices.ContainsFunc(s.Modules, mayHaveMachineCode):
		return " in the PTX"
	}
	return ""
}

// isDamaged reports whether a module has a syntax error, which can hide code.
func isDamaged(m *model.Module) bool {
	return slices.ContainsFunc(m.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error })
}

func mayHaveMachineCode(m *model.Module) bool { return m.Embedded || m.Folder != "" }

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
