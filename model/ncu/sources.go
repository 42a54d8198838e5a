package ncu

import (
	"slices"

	"ptxview/model/profile"
	"ptxview/model/source"
)

// SourceLine is a line of source with the sum of its machine instructions.
type SourceLine struct {
	source.Line
	profile.Counts
	// Caller is the function's own line that all of them were inlined at, or the zero Line.
	Caller       source.Line
	Instructions []*Instruction
}

// Location returns the line, as inlined at its caller.
func (s *SourceLine) Location() *source.Location {
	return source.Group{Line: s.Line, Caller: s.Caller}.Location()
}

// Sources returns the source lines that have figures, the hottest first. Inlined code counts
// where it is written, but that of a library's header counts at its call.
func (r *Run) Sources() (lines []*SourceLine) {
	found := map[source.Line]*SourceLine{}
	var locator source.Locator
	for _, in := range r.Instructions {
		at := locator.Of(in.Source).Own()
		if at == nil {
			continue
		}
		var caller source.Line
		if at.InlinedAt != nil {
			caller = at.Outermost().Line
		}
		line := found[at.Line]
		if line == nil {
			line = &SourceLine{Line: at.Line, Caller: caller}
			found[at.Line], lines = line, append(lines, line)
		}
		if line.Caller != caller {
			line.Caller = source.Line{}
		}
		line.Add(&in.Counts)
		line.Instructions = append(line.Instructions, in)
	}
	slices.SortStableFunc(lines, func(a, b *SourceLine) int { return hotterFirst(&a.Counts, &b.Counts) })
	return lines
}

// SharesBySource returns the share of each source line, with that of what was inlined at it.
func (r *Run) SharesBySource() map[source.Line]float64 {
	shares, counted := map[source.Line]float64{}, map[source.Line]*Instruction{}
	var locator source.Locator
	for _, in := range r.Instructions {
		for at := range locator.Of(in.Source).Chain() {
			// A line can be twice in one chain.
			if counted[at.Line] != in {
				counted[at.Line] = in
				shares[at.Line] += r.Share(&in.Counts)
			}
		}
	}
	return shares
}
