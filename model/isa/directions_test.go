package isa

import (
	"slices"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

// The assembler's verdicts hardly tell an operand that is written from one that
// is read, yet all that follows values depends on it. So every form's are pinned.
func TestOperandDirections(t *testing.T) {
	var lines []string
	for _, f := range allForms() {
		var operands []string
		for _, p := range f.operands {
			direction := p.access.String()
			if p.shape[0] == '[' {
				direction = "[" + direction + "]"
			}
			operands = append(operands, direction+" "+p.role)
		}
		lines = append(lines, strings.TrimSpace(f.name+": "+strings.Join(operands, ", "))+"\n")
	}
	slices.Sort(lines)
	const heading = "# Each form's operands. In brackets is what happens to the memory at an address.\n"
	fixture.Golden(t, "testdata/directions.txt", heading+strings.Join(slices.Compact(lines), ""))
}
