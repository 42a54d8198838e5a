package sass

import (
	"cmp"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/source"
)

// SourceShare is the machine code of one source line.
type SourceShare struct {
	source.Group // its Statements are those that have code
	Mix          Mix
}

// BySource sorts the tally of a function by its source lines, the largest first. It leaves out
// the prologue and what the function calls, and has nothing without line information.
func (t *Tally) BySource(f *analysis.Function) (shares []SourceShare) {
	var statements []int
	line := 0
	for i := range f.Body.Statements {
		// The first instruction on a line stands for all of them.
		if s := &f.Body.Statements[i]; s.Kind == model.Instruction && s.Line != line {
			line = s.Line
			if t.On(line) != nil {
				statements = append(statements, i)
			}
		}
	}
	for _, group := range f.Source().Group(statements) {
		if group.Line.File == "" {
			continue
		}
		share := SourceShare{group, Mix{}}
		for _, statement := range group.Statements {
			share.Mix.add(MixOf(t.On(f.Body.Statements[statement].Line)))
		}
		shares = append(shares, share)
	}
	slices.SortStableFunc(shares, func(a, b SourceShare) int { return cmp.Compare(b.Mix.Count(), a.Mix.Count()) })
	return shares
}
