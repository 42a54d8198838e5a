package warp

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/value"
)

// Lanes is the number of lanes in a warp.
const Lanes = value.Size

// Finding is what a block does at one access or one branch.
type Finding struct {
	Place
	IsBranch bool
	// Space is where an access goes: global, shared or local memory, or 0 if that is not known.
	Space isa.Space
	// Runs counts the warps' executions with a lane active, and Lanes the active lanes in them.
	// Runs is 0 for a statement that was not reached, and that another block or launch might reach.
	Runs, Lanes int64

	// Count is the sectors of a global access, the wavefronts of a shared one, or the runs
	// of a branch that split the warp. Ideal is the sectors or wavefronts that would do.
	Count, Ideal int64
	// Taken counts the lanes that a branch sends to its target. It is -1 if that is not known.
	Taken int64
	// Merged is set if ptxas joins the access with others. The figures are then those of the whole.
	Merged *Merged
	// Request is the costliest one, if [Options.Requests] asked for it and its addresses are known.
	Request *Request

	// Unknown says why there are no figures, and Assumes what they hold under. Both are "" for a sure verdict.
	Unknown, Assumes string
	// Elsewhere says why another block or launch may come to another verdict.
	Elsewhere string
	// Settle is the flag that would remove one of those three, or "".
	Settle string

	// spaces is all that a generic access can go to, or 0.
	spaces isa.Space
}

// Merged is one wide access that takes the place of several.
type Merged struct {
	Lines []int // of all of them
	Bytes int
}

// HasFigures reports whether the finding has a verdict, sure or not.
func (f *Finding) HasFigures() bool {
	return f.Runs > 0 && f.Unknown == "" && (f.IsBranch || f.Space&(isa.Global|isa.Shared) != 0)
}

// waste returns the trait that the finding has if it is wasteful.
func (f *Finding) waste() figure.Trait {
	switch {
	case f.IsBranch:
		return figure.Divergent
	case f.Space == isa.Global:
		return figure.Uncoalesced
	case f.Space == isa.Shared:
		return figure.Conflict
	case f.Space == 0:
		return figure.Uncoalesced | figure.Conflict
	}
	return 0
}

// IsWasteful reports whether the figures are those of an uncoalesced access, a conflict or a divergent branch.
func (f *Finding) IsWasteful() bool {
	switch {
	case !f.HasFigures():
		return false
	case f.Space == isa.Global:
		return f.Count >= 2*f.Ideal
	}
	return f.Count > f.Ideal
}

// IsUnjudged reports whether the verdict is unknown, or holds only under an assumption.
func (f *Finding) IsUnjudged() bool { return f.Runs > 0 && (f.Unknown != "" || f.Assumes != "") }

// Traits returns what a query can find of the statement.
func (f *Finding) Traits() (traits figure.Trait) {
	if f.IsWasteful() {
		traits = f.waste()
	}
	if f.IsUnjudged() {
		traits |= figure.Unjudged
	}
	return traits
}

// Level says how much the finding matters.
func (f *Finding) Level() figure.Level {
	switch {
	case f.Runs == 0 || f.Unknown != "":
		return figure.Unknown
	case !f.IsWasteful():
		return figure.Sound
	case f.IsBranch:
		return figure.Notable
	case f.Assumes != "":
		return figure.Doubtful
	}
	return figure.Wasteful
}

// CompareCost orders findings with the costliest first: accesses by the sectors or wavefronts
// that they waste, the sure ones before the others, and then branches.
func CompareCost(a, b *Finding) int {
	return cmp.Or(cmp.Compare(b.Level(), a.Level()), cmp.Compare(b.Count-b.Ideal, a.Count-a.Ideal))
}

// ratio writes how many times the ideal an access takes: "32", "1.3".
func (f *Finding) ratio() string {
	ratio := float64(f.Count) / float64(f.Ideal)
	if ratio >= 10 {
		return strconv.Itoa(int(math.Round(ratio)))
	}
	return strconv.FormatFloat(max(math.Round(ratio*10)/10, 1.1), 'f', -1, 64)
}

// Mark returns a few characters that sum up the finding. One that is not sure ends in "?".
func (f *Finding) Mark() string {
	mark := "ok"
	switch {
	case f.Runs == 0 || f.Unknown == "" && !f.HasFigures():
		return ""
	case f.Unknown != "":
		return "?"
	case f.IsBranch && f.Count > 0:
		mark = "div"
	case f.IsWasteful():
		mark = f.ratio() + "×"
	}
	if f.Assumes != "" {
		return mark + "?"
	}
	return mark
}

// Verdict returns the finding in a few words.
func (f *Finding) Verdict() string {
	switch {
	case f.Runs == 0:
		return "not reached"
	case f.Unknown != "":
		return "unknown"
	case f.IsBranch && f.Count > 0:
		return "divergent"
	case f.IsBranch:
		return "uniform"
	case !f.HasFigures():
		return f.Space.String() + " memory"
	case f.Space == isa.Global && f.IsWasteful():
		return "uncoalesced"
	case f.Space == isa.Global:
		return "coalesced"
	case f.IsWasteful():
		return f.ratio() + "-way bank conflict"
	}
	return "no bank conflict"
}

// Figures returns those behind the verdict, for an average run, or "" if there are none.
func (f *Finding) Figures() string {
	each := func(total int64) string {
		return strconv.FormatFloat(math.Round(10*float64(total)/float64(f.Runs))/10, 'f', -1, 64)
	}
	switch {
	case !f.HasFigures():
		return ""
	case f.IsBranch && f.Count > 0 && f.Taken >= 0:
		return fmt.Sprintf("splits %d of %d runs; on average %s of %s lanes stay", f.Count, f.Runs, each(f.Lanes-f.Taken), each(f.Lanes))
	case f.IsBranch && f.Count > 0:
		return fmt.Sprintf("splits %d of %d runs", f.Count, f.Runs)
	case f.IsBranch:
		return ""
	}
	unit := "wavefront"
	if f.Space == isa.Global {
		unit = "sector"
	}
	if f.Count != f.Runs {
		unit += "s"
	}
	if f.Count == f.Ideal {
		return fmt.Sprintf("%s %s a request", each(f.Count), unit)
	}
	return fmt.Sprintf("%s %s a request, where %s would do", each(f.Count), unit, each(f.Ideal))
}

// Remarks returns the sentences that go with the verdict.
func (f *Finding) Remarks() (remarks []string) {
	if f.Merged != nil && len(f.Merged.Lines) == 1 {
		remarks = append(remarks, fmt.Sprintf("ptxas widens the access to %d bytes.", f.Merged.Bytes))
	} else if f.Merged != nil {
		remarks = append(remarks, fmt.Sprintf("ptxas merges %d accesses here into one of %d bytes.", len(f.Merged.Lines), f.Merged.Bytes))
	}
	settle := "."
	if f.Settle != "" {
		settle = " (" + f.Settle + ")."
	}
	switch {
	case f.Unknown != "":
		remarks = append(remarks, capital(f.Unknown)+".")
	case f.Assumes != "":
		remarks = append(remarks, capital(f.Assumes)+settle)
	case f.Runs == 0:
		remarks = append(remarks, capital(f.Elsewhere)+settle)
	case f.Request != nil && f.Request.Cure != "":
		remarks = append(remarks, f.Request.Cure)
	}
	return remarks
}

func capital(sentence string) string { return strings.ToUpper(sentence[:1]) + sentence[1:] }

// Source names the source line of a place in code, or returns "" if it has none or lies in another function.
func (p Place) Source(code *analysis.Function) string {
	if p.Function != code.Outline || !p.Function.HasLineInfo {
		return ""
	}
	location := code.Source().At(p.Statement)
	if location == nil {
		return ""
	}
	return location.Brief()
}

// Alike groups the findings of which the same would be said, as in an unrolled loop. Those in code are
// also kept apart by their source lines. The groups keep the order of their first findings.
func Alike(code *analysis.Function, findings []*Finding) (groups [][]*Finding) {
	type saying struct {
		function                 *model.Function
		space                    isa.Space
		runs, count, ideal, kept int64
		merged                   int
		unknown, assumes, source string
	}
	index := map[saying]int{}
	for _, f := range findings {
		key := saying{f.Function, f.Space, f.Runs, f.Count, f.Ideal, f.Taken, 0, f.Unknown, f.Assumes, f.Source(code)}
		if f.Merged != nil {
			key.merged = f.Merged.Bytes
		}
		i, known := index[key]
		if !known {
			i, index[key] = len(groups), len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// Lines lists where some findings are: "line 7", "lines 7, 9 and 11", or the first few and how many more.
func Lines(findings []*Finding) string {
	const most = 8
	var lines []string
	for _, f := range findings[:min(len(findings), most)] {
		lines = append(lines, strconv.Itoa(f.Line))
	}
	if len(findings) > most {
		lines = append(lines, fmt.Sprint(len(findings)-most, " more"))
	}
	if len(lines) == 1 {
		return "line " + lines[0]
	}
	return "lines " + prose.List(lines)
}
