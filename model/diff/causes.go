package diff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/layout"
)

// A function can behave otherwise with the same statements. These are the causes.

// setting is something outside a module's text that shapes its machine code or its launch.
type setting struct{ name, value string }

// harmlessOption matches the options of ptxas that leave the code as it is.
var harmlessOption = lazy.Regexp(`^--?(v|verbose|w|disable-warnings|Werror|warning-as-error|warn-.*|lineinfo|generate-line-info)$`)

// settingsOf returns those that a module's origin records.
func settingsOf(m *model.Module) (settings []setting) {
	if m.Build != nil {
		options := slices.DeleteFunc(slices.Clone(m.Build.Options), func(option string) bool { return harmlessOption().MatchString(option) })
		settings = append(settings, setting{"ptxas options", cmp.Or(strings.Join(options, " "), "none")})
	}
	if c := m.Cache; c != nil {
		settings = append(settings,
			setting{"Triton's num_warps", strconv.Itoa(c.Warps)},
			setting{"Triton's num_stages", strconv.Itoa(c.Stages)},
			setting{"Triton's shared", strconv.FormatInt(c.SharedBytes, 10)},
			setting{"Triton's settings", cmp.Or(c.Settings, "none")},
		)
	}
	return settings
}

// changeBecause marks a function that both builds have as changed.
func (f *Function) changeBecause(cause string) {
	f.Status = Changed
	f.Causes = append(f.Causes, cause)
}

// compareSettings compares what both builds record.
func (f *Function) compareSettings() {
	for _, old := range f.Old.unit.settings {
		for _, new := range f.New.unit.settings {
			if old.name == new.name && old.value != new.value {
				f.changeBecause(fmt.Sprintf("%s: %s → %s", old.name, old.value, new.value))
			}
		}
	}
}

// compareShared finds the kernels whose shared memory has another size because its
// variables stand in another order, which changes the padding between them.
func compareShared(ctx context.Context, functions []*Function) error {
	memories := map[*unit]*layout.Memory{}
	reordered := map[[2]*unit]bool{}
	for _, f := range functions {
		if f.Status != Same || f.New.Function.Kind != model.Entry {
			continue
		}
		units := [2]*unit{f.Old.unit, f.New.unit}
		if _, known := reordered[units]; !known {
			reordered[units] = !slices.Equal(units[0].sharedOrder(), units[1].sharedOrder())
		}
		if !reordered[units] {
			continue
		}
		for _, u := range units {
			if memories[u] != nil {
				continue
			}
			memory, err := u.analysed.Memory(ctx)
			if err != nil {
				return err
			}
			memories[u] = memory
		}
		old := memories[f.Old.unit].Shared(f.Old.Function)
		new := memories[f.New.unit].Shared(f.New.Function)
		if old.Bytes != new.Bytes {
			f.changeBecause(fmt.Sprintf("static shared memory: %d → %d bytes", old.Bytes, new.Bytes))
		}
	}
	return nil
}

func (u *unit) sharedOrder() (names []string) {
	for _, v := range u.Module.Variables {
		if v.Space == "shared" {
			names = append(names, u.identity(v.Name))
		}
	}
	return names
}

// CompareAssembled marks a function that is the same as changed, if its rows have the
// assembler's figures and those differ.
func (f *Function) CompareAssembled() {
	differs := func(v Figure) bool { return v.Kind == figure.Assembled && v.HasOld && v.HasNew && v.Old != v.New }
	if f.Status == Same && (slices.ContainsFunc(f.Figures(), differs) || len(f.MachineChanges()) > 0) {
		f.changeBecause("ptxas makes other machine code of the same PTX")
	}
}
