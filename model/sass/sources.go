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
	for _, group := range f.Source().Group(t.withCode(f.Body)) {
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

// CountsBySource returns the machine instructions of each source line, with those of what was inlined at it.
func (t *Tally) CountsBySource(f *analysis.Function) map[source.Line]int {
	counts, counted := map[source.Line]int{}, map[source.Line]int{}
	for _, statement := range t.withCode(f.Body) {
		count := len(t.On(f.Body.Statements[statement].Line))
		for at := range f.Source().At(statement).Chain() {
			// A line can be twice in one chain.
			if counted[at.Line] != statement+1 {
				counted[at.Line] = statement + 1
				counts[at.Line] += count
			}
		}
	}
	return counts
}

// withCode returns the first instruction of each line that has code. It stands for all on its line.
func (t *Tally) withCode(body *model.Body) (statements []int) {
	line := 0
	for i := range body.Statements {
		if s := &body.Statements[i]; s.Kind == model.Instruction && s.Line != line {
			line = s.Line
			if t.On(line) != nil {
				statements = append(statements, i)
			}
		}
	}
	return statements
}
