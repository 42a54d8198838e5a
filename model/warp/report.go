package warp

import (
	"cmp"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/fault"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/tally"
	"ptxview/model/warp/internal/value"
	"ptxview/model/warp/pipeline"
)

// Report is what one block of a kernel does. It outlives the kernel's body.
type Report struct {
	Kernel *model.Function
	Setting
	// Complete says that the totals are those of the whole block. Otherwise a loop was
	// cut short or a branch was followed both ways, and only the ratios hold.
	Complete bool
	// Budget is a sentence if the budget ran out.
	Budget string

	// Findings has one for each access and each branch of the kernel and its callees, by line.
	// A copy has one for each space. What no block of the launch can reach is left out.
	Findings []Finding
	Loops    []Loop
	Faults   []Fault
	Watched  []Watched
	// Reuse is nil for a kernel with no loop that loads and multiplies.
	Reuse *Reuse
	// Pipeline is nil for a kernel that has none.
	Pipeline *pipeline.Pipeline

	// Instructions is how many the warps went through.
	Instructions int64
	// entered lists the device functions that were followed.
	entered []*model.Function
	// lostCall is the line of a call into the module that was not followed, or 0.
	lostCall int
	stopped  bool // by the budget
}

// Place is a statement of the kernel or of a function that it calls.
type Place struct {
	Function  *model.Function
	Statement int
	Line      int
	// Via is the kernel's own statement that leads there: the same one, or a call.
	Via int
}

// Loop says how often a loop runs each time that a warp comes to it.
type Loop struct {
	Place
	Known        bool
	Fewest, Most int
	// steady is its count in each visit that the budget did not cut short, or 0 if there is no one such count.
	steady int
}

// Fault is something that a GPU would not let pass, or a warning that it might not.
type Fault struct {
	Place
	model.Diagnostic
}

func (s *Setting) isBlockDoubtful() bool { return s.doubtful&value.Thread != 0 }

func newReport(kernel *model.Function, setting Setting, outcome *run.Outcome, counts *tally.Tally, faults []fault.Fault) *Report {
	r := &Report{Kernel: kernel, Setting: setting, Instructions: outcome.Instructions, stopped: outcome.StoppedAt != 0}
	switch {
	case outcome.StoppedAt != 0:
		r.Budget = fmt.Sprintf("The budget ran out at line %d, and the rest was not followed.", outcome.StoppedAt)
	case outcome.CutAt != 0:
		r.Budget = fmt.Sprintf("The loop on line %d was cut short, to stay within the budget.", outcome.CutAt)
	case outcome.TooDeepAt != 0:
		r.Budget = fmt.Sprintf("The call on line %d goes too deep for the budget, and was not followed to its end.", outcome.TooDeepAt)
	case r.Block.Count() > run.MaxThreads:
		r.Budget = fmt.Sprintf("The budget covers the first %d threads of the block.", run.MaxThreads)
	}
	r.Complete = !outcome.Forked && r.Budget == ""

	j := judge{wording: newWording(kernel, outcome.Fields), setting: &r.Setting, stopped: r.stopped, complete: r.Complete}
	sites := 0
	for _, f := range counts.Functions {
		sites += len(f.Sites)
	}
	r.Findings = make([]Finding, 0, sites)
	for _, f := range counts.Functions {
		r.addFunction(&j, counts, f)
	}
	for _, found := range faults {
		site := &found.Program.Sites[found.Site]
		r.Faults = append(r.Faults, Fault{placeIn(counts, counts.Of(found.Program), site.Statement, site.Line), found.Diagnostic})
	}
	byPlace := func(a, b *Place) int { return cmp.Or(a.Line-b.Line, a.Statement-b.Statement) }
	isBefore := func(a, b Finding) int { return byPlace(&a.Place, &b.Place) }
	if !slices.IsSortedFunc(r.Findings, isBefore) {
		slices.SortStableFunc(r.Findings, isBefore)
	}
	slices.SortFunc(r.Loops, func(a, b Loop) int { return byPlace(&a.Place, &b.Place) })
	slices.SortFunc(r.Faults, func(a, b Fault) int { return byPlace(&a.Place, &b.Place) })

	if outcome.Used&value.GridShape != 0 {
		r.Assumed = append(r.Assumed, "The grid is taken to be one block.")
	}
	if counts.Bounds != 0 {
		r.Assumed = append(r.Assumed, "Every lane is taken to pass the bounds checks on "+j.names(counts.Bounds)+".")
	}
	if j.tookRound {
		r.Assumed = append(r.Assumed, "Offsets that are not known are counted as aligned, where that changes no verdict.")
	}
	return r
}

func placeIn(counts *tally.Tally, f *tally.Function, statement, line int) Place {
	place := Place{Function: f.Program.Function, Statement: statement, Line: line, Via: statement}
	if kernel := counts.Functions[0]; f != kernel {
		place.Via = kernel.Program.Sites[f.Via].Statement
	}
	return place
}

func (r *Report) addFunction(j *judge, counts *tally.Tally, f *tally.Function) {
	if f != counts.Functions[0] {
		r.entered = append(r.entered, f.Program.Function)
	}
	closed := f.OtherWays()
	for i := range f.Sites {
		site := &f.Program.Sites[i]
		switch {
		case site.Kind == program.Barrier || site.Space == isa.Local:
		case site.Kind == program.Calling:
			isMissed := f.Sites[i].Runs == 0 && (closed[i] != 0 || j.stopped)
			if isMissed && callsModule(f.Program, i) || f.Sites[i].Skipped > run.External {
				r.lostCall = cmp.Or(r.lostCall, site.Line)
			}
		case f.Sites[i].Runs > 0 || closed[i] != 0 || j.stopped:
			finding := j.judge(f, i, closed[i])
			finding.Place = placeIn(counts, f, site.Statement, site.Line)
			r.Findings = append(r.Findings, finding)
		}
	}
	for i, counted := range f.Loops {
		if loop := &f.Program.Loops[i]; counted.Entries > 0 {
			place := placeIn(counts, f, loop.Statement, loop.Line)
			r.Loops = append(r.Loops, Loop{place, !counted.Unknown && !j.stopped, counted.Fewest, counted.Most, max(counted.Steady, 0)})
		}
	}
}

// callsModule reports whether the call at a site may run a function of the module.
func callsModule(p *program.Program, site int) bool {
	i, _ := slices.BinarySearchFunc(p.Calls, site, func(c program.Call, site int) int { return int(c.Site) - site })
	return p.Calls[i].Callee == nil || p.Calls[i].Callee.Defined
}

// Diagnostics returns the faults.
func (r *Report) Diagnostics() (all []model.Diagnostic) {
	for _, fault := range r.Faults {
		all = append(all, fault.Diagnostic)
	}
	return all
}

// Entered reports whether the kernel was followed into a device function.
func (r *Report) Entered(f *model.Function) bool { return slices.Contains(r.entered, f) }

// Worst returns the findings of waste, the costliest first.
func (r *Report) Worst() (worst []*Finding) {
	for i := range r.Findings {
		if r.Findings[i].IsWasteful() {
			worst = append(worst, &r.Findings[i])
		}
	}
	slices.SortStableFunc(worst, CompareCost)
	return worst
}

// Times says how often the loop runs: "4 times", "1 to 32 times", or "" if that is not known.
func (l *Loop) Times() string {
	switch {
	case !l.Known:
		return ""
	case l.Fewest != l.Most:
		return fmt.Sprintf("%d to %d times", l.Fewest, l.Most)
	case l.Most == 1:
		return "once"
	}
	return fmt.Sprintf("%d times", l.Most)
}
