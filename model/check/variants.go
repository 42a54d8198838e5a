package check

import (
	"maps"
	"slices"

	"ptxview/model"
)

// Variants judges the modules of fat binaries on a platform. They hold the same code
// for several targets, of which one that loads is enough. The zero value is ready.
type Variants struct {
	loading map[variant]bool
	misfits []misfit
}

// variant is a function of one binary, or with no name any of its modules.
type variant struct{ input, member, function string }

// Misfit is a module that does not load, and that no other stands in for.
type Misfit struct {
	Module      *model.Module // has only its place
	Diagnostics []model.Diagnostic
}

type misfit struct {
	Misfit
	holds []variant
}

// Add notes some functions of a module, and what [Platform.Check] found in it.
func (v *Variants) Add(m *model.Module, functions []*model.Function, found []model.Diagnostic) {
	holds := map[variant]bool{{m.Input, m.Member, ""}: true}
	for _, f := range functions {
		// Which device functions are left after inlining differs between targets.
		if f.Kind == model.Entry && f.Defined {
			holds[variant{m.Input, m.Member, f.Name}] = true
		}
	}
	if slices.ContainsFunc(found, func(d model.Diagnostic) bool { return d.Severity == model.Error }) {
		v.misfits = append(v.misfits, misfit{Misfit{m.Bare(), found}, slices.Collect(maps.Keys(holds))})
		return
	}
	if v.loading == nil {
		v.loading = map[variant]bool{}
	}
	maps.Copy(v.loading, holds)
}

// Misfits returns, in order, the modules with a kernel of which no variant loads.
func (v *Variants) Misfits() (misfits []Misfit) {
	for _, m := range v.misfits {
		if slices.ContainsFunc(m.holds, func(kernel variant) bool { return !v.loading[kernel] }) {
			misfits = append(misfits, m.Misfit)
		}
	}
	return misfits
}
