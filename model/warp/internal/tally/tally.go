// Package tally adds up what a run meets at each site, and says how sure the sums are.
package tally

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/cost"
	"ptxview/model/warp/internal/merge"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// Tally is a [run.Observer] that counts.
type Tally struct {
	run.Ignore
	// Wide returns the merged accesses of a function.
	Wide func(*program.Program) []merge.Wide
	// IsFinal reports whether those are all: the function is assembled, or built without optimising.
	IsFinal func(*program.Program) bool
	// Samples says to keep each access's costliest request.
	Samples bool

	// Functions are those that the run entered, in that order.
	Functions []*Function
	// Bounds are the parameters whose bounds checks let every lane through to an access.
	Bounds value.Params

	index map[*program.Program]*Function
	last  *Function
	judge cost.Judge
	warp  int // whose requests the judge remembers
	// pieces is those of the last request, which for a copy is its source.
	pieces int
	// via is the kernel's call that is under way.
	via int32
}

// Function holds the counts of one function.
type Function struct {
	Program *program.Program
	Sites   []Site
	Loops   []Loop
	// Via is the site of the kernel's first call that led here.
	Via int32
}

// Site holds the counts of one site. Which of them apply goes by its kind.
type Site struct {
	// Runs counts the warps' arrivals with a lane active, and Lanes those lanes.
	Runs, Lanes int64
	// Unknown says why there is no verdict, and Hinge what a verdict hangs on.
	// Slack is what keeps Least and Most apart, which matters only if their verdicts differ.
	Unknown, Hinge, Slack Hinge
	// Rests is what the address or the test rests on, and Guard what the guard does.
	Rests, Guard value.Basis

	// Spaces is those that an access went to. Generic stands for one that could not be told.
	Spaces                          isa.Space
	Count, Ideal, Least, Most, Need int64
	// MayBeLean and MayWaste say whether some request may cost less than twice its need, and whether some may not.
	MayBeLean, MayWaste bool
	Wide                *merge.Wide
	Sample              *Sample
	// nextSum is that of the addresses at which the last request that conflicted ended.
	nextSum uint64

	// Divergent counts the runs of a branch that split the warp, and Taken the lanes that jumped.
	Divergent, Taken int64
	// Jumped and Fell say which ways were followed, and SurelyDivergent that one split hangs on nothing.
	Jumped, Fell, SurelyDivergent bool
	WasOpen                       bool

	Skipped run.Skip
}

// Sample is one request.
type Sample struct {
	Warp      int
	Lanes     value.Mask
	Addresses value.Lanes
	Shape     cost.Shape
	Cost      cost.Cost
	// Start is the address of the variable, if there is one.
	Start uint64
}

// Loop holds how often a loop ran, each time that a warp entered it.
type Loop struct {
	Entries      int
	Fewest, Most int
	Unknown      bool
	// Steady is the turns of all visits that were not cut short. It is 0 before the first, and -1 if they differ or are not known.
	Steady int
}

// Of returns the counts of a function, which are new if the run has not entered it.
func (t *Tally) Of(p *program.Program) *Function {
	if t.last != nil && t.last.Program == p {
		return t.last
	}
	t.last = t.index[p]
	if t.last != nil {
		return t.last
	}
	t.last = &Function{Program: p, Sites: make([]Site, len(p.Sites)), Loops: make([]Loop, len(p.Loops)), Via: t.via}
	wides := t.Wide(p)
	for i := range wides {
		for _, site := range wides[i].Sites {
			t.last.Sites[site].Wide = &wides[i]
		}
	}
	if t.index == nil {
		t.index = map[*program.Program]*Function{}
	}
	t.index[p] = t.last
	t.Functions = append(t.Functions, t.last)
	return t.last
}

// arrive counts a visit, and returns the site's counts if a lane is there.
func (t *Tally) arrive(v *run.Visit) *Site {
	site := &t.Of(v.Program).Sites[v.Site]
	site.Guard |= v.Guard
	if v.Lanes == 0 {
		return nil
	}
	site.Runs++
	site.Lanes += int64(v.Lanes.Count())
	return site
}

// Call implements [run.Observer].
func (t *Tally) Call(c *run.Call) {
	site := t.arrive(&c.Visit)
	if site == nil {
		return
	}
	site.Skipped = max(site.Skipped, c.Skipped)
	if t.last == t.Functions[0] {
		t.via = c.Site
	}
	if c.Callee != nil {
		t.Of(c.Callee)
	}
}

// Loop implements [run.Observer].
func (t *Tally) Loop(l *run.Loop) {
	loop := &t.Of(l.Program).Loops[l.Index]
	if loop.Entries == 0 {
		loop.Fewest = l.Turns
	}
	loop.Entries++
	loop.Unknown = loop.Unknown || !l.Known
	loop.Fewest, loop.Most = min(loop.Fewest, l.Turns), max(loop.Most, l.Turns)
	switch {
	case l.Known && (loop.Steady == 0 || loop.Steady == l.Turns):
		loop.Steady = l.Turns
	case !l.WasCut:
		loop.Steady = -1
	}
}

// Branch implements [run.Observer].
func (t *Tally) Branch(b *run.Branch) {
	site := t.arrive(&b.Visit)
	site.Rests |= b.Choice.Rests
	site.Jumped = site.Jumped || b.Taken|b.Open != 0
	site.Fell = site.Fell || b.Fallen|b.Open != 0
	likely := b.Taken&^b.Open | b.Open&b.Choice.Likely()
	site.Taken += int64(likely.Count())
	site.WasOpen = site.WasOpen || b.Open != 0

	how := b.Choice.Openness()
	together := b.Open == b.Lanes && how&value.PerLane == 0
	switch {
	case b.Ways > 1 && b.Presence == run.Partial:
		site.Divergent++
		site.Hinge.note(presenceHinge(&b.Visit))
	case b.Ways > 1:
		site.Divergent++
		site.SurelyDivergent = true
	case b.Open == 0 || together || b.Lanes.Count() == 1:
	case how&value.OnData != 0:
		site.Unknown.note(Hinge{Kind: OnData, Why: b.Choice.Why})
	default:
		site.Hinge.note(Hinge{Kind: OnTest, Why: b.Choice.Why, Params: b.Choice.Params})
		if likely != 0 && likely != b.Lanes {
			site.Divergent++
		}
	}
}
