package profile

import (
	"maps"
	"slices"
	"strings"
)

// recoverPositions finds the source position of each line of a module.
//
// A cubin's PTX has a blank line where each .loc stood. So the lines between two blank
// ones have one position, which is that of the machine code that they became. Where
// its instructions disagree, most win. Lines with no machine code near them get none.
func (c *Code) recoverPositions(module string, lines []string) []*Position {
	starts := make([]int32, len(lines)) // of each line's run of lines
	for i := 1; i < len(lines); i++ {
		starts[i] = starts[i-1]
		if isBlank(lines[i-1]) {
			starts[i] = int32(i)
		}
	}
	type candidate struct {
		start  int32
		file   string
		line   int
		caller *Position
	}
	votes, most := map[candidate]int{}, map[int32]int{}
	positions := make([]*Position, len(lines))
	for _, section := range slices.Sorted(maps.Keys(c.ptx.Rows)) {
		for _, row := range c.ptx.Rows[section] {
			in, line := c.inPTX(row.Position)
			at := c.SourceAt(section, row.Offset)
			// What sets a function up is tied to its brace, and has the position of whatever is near.
			if in != module || line == 0 || at == nil || strings.TrimSpace(lines[line-1]) == "{" && row.Offset > 0 {
				continue
			}
			one := candidate{starts[line-1], at.File, at.Line, at.Caller}
			votes[one]++
			if votes[one] > most[one.start] {
				most[one.start], positions[one.start] = votes[one], at
			}
		}
	}
	for i := range positions {
		positions[i] = positions[starts[i]]
	}
	return positions
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }
