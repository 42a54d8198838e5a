package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
)

// OpcodeChange is how often a machine opcode occurs in each build.
type OpcodeChange struct {
	Opcode   string
	Old, New int
}

func (c OpcodeChange) size() int { return max(c.New-c.Old, c.Old-c.New) }

// OpcodeChanges lists them, the largest first.
type OpcodeChanges []OpcodeChange

// MachineChanges returns the opcodes whose count differs, if both builds have been assembled.
func (f *Function) MachineChanges() (changes OpcodeChanges) {
	old, new := mixOf(f.Old.Stats), mixOf(f.New.Stats)
	if old == nil || new == nil {
		return nil
	}
	for opcode, count := range old {
		if new[opcode] != count {
			changes = append(changes, OpcodeChange{opcode, count, new[opcode]})
		}
	}
	for opcode, count := range new {
		if old[opcode] == 0 {
			changes = append(changes, OpcodeChange{opcode, 0, count})
		}
	}
	slices.SortFunc(changes, func(a, b OpcodeChange) int { return cmp.Or(b.size()-a.size(), cmp.Compare(a.Opcode, b.Opcode)) })
	return changes
}

func mixOf(r *figure.Row) sass.Mix {
	if r == nil {
		return nil
	}
	if figures, ok := figure.Of[*ptxas.Figures](r); ok && figures.SASS != nil {
		return figures.SASS.Mix()
	}
	return nil
}

// String gives the largest few: "FFMA 40 → 8, MUFU.RCP 0 → 2, and 5 more".
func (changes OpcodeChanges) String() string {
	const most = 8
	var parts []string
	for _, c := range changes[:min(len(changes), most)] {
		parts = append(parts, fmt.Sprint(c.Opcode, " ", c.Old, " → ", c.New))
	}
	if len(changes) > most {
		parts = append(parts, fmt.Sprint("and ", len(changes)-most, " more"))
	}
	return strings.Join(parts, ", ")
}
