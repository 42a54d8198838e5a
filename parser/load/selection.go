package load

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

// Selection is what --function and --arch pick: whatever any of the choices
// has, for any of the targets. The zero value picks everything.
type Selection struct {
	choices []Choice
	archs   []string
}

// NewSelection checks the values of the two flags.
func NewSelection(functions, archs []string) (Selection, error) {
	s := Selection{archs: archs}
	for _, text := range functions {
		s.choices = append(s.choices, NewChoice(text))
	}
	for _, arch := range archs {
		if _, ok := isa.ParseTarget(arch); !ok {
			return Selection{}, fmt.Errorf("--arch takes a target such as sm_90, not %q", arch)
		}
	}
	return s, nil
}

// PicksFunctions reports whether some functions may be left out.
func (s Selection) PicksFunctions() bool { return len(s.choices) > 0 }

// Has reports whether a function is selected, by its mangled or its demangled name.
func (s Selection) Has(f *model.Function) bool {
	return !s.PicksFunctions() || slices.ContainsFunc(s.choices, func(c Choice) bool { return c.Has(f) })
}

// Narrowest returns what [Choice.Narrowest] does for any value of --function.
func (s Selection) Narrowest(functions []*model.Function) (chosen []*model.Function) {
	for _, c := range s.choices {
		chosen = append(chosen, c.Narrowest(functions)...)
	}
	return chosen
}

// Functions returns the selected functions of a module, prototypes included.
func (s Selection) Functions(m *model.Module) []*model.Function {
	if !s.PicksFunctions() {
		return m.Functions
	}
	return slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !s.Has(f) })
}

// Items returns all of a module's items, or with --function only those functions.
func (s Selection) Items(m *model.Module) []*model.Item {
	if !s.PicksFunctions() {
		return m.Items
	}
	return slices.DeleteFunc(slices.Clone(m.Items), func(item *model.Item) bool {
		return item.Function == nil || !s.Has(item.Function)
	})
}

// HasTarget reports whether modules for a target are selected.
func (s Selection) HasTarget(target string) bool {
	return len(s.archs) == 0 || slices.ContainsFunc(s.archs, func(arch string) bool { return model.MatchesArch(target, arch) })
}

// hasGPU is HasTarget for machine code, which does not always record a target's suffix.
func (s Selection) hasGPU(target string) bool {
	number := func(name string) string { return strings.TrimRight(name, "af") }
	return len(s.archs) == 0 || slices.ContainsFunc(s.archs, func(arch string) bool { return number(arch) == number(target) })
}
