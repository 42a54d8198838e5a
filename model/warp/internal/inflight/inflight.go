// Package inflight finds the statements that touch an accumulator of wgmma before it is waited for.
//
// It follows each accumulator through the control flow, and through the moves that compilers
// put in and ptxas takes out again. Where two ways meet, the one that is nearer to being
// waited for wins. So what is still in flight at a statement is so on every way from its wgmma.
package inflight

import (
	"maps"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Touch is the first statement to touch the result of a wgmma too early.
type Touch struct {
	Statement, Wgmma int
	Register         string
	// Committed says that the wgmma's group has been closed.
	Committed bool
	Access    isa.Access
}

// flight is the state of one register. One that no wgmma has written has none.
type flight struct {
	// commits is how many groups have been closed since the wgmma, or landed.
	commits int
	wgmma   int
	// always says that every way here passes the wgmma.
	always bool
	// isCopy says that a move wrote the register, which is then free to be written again.
	isCopy bool
}

// landed is more commits than any wait leaves pending.
const landed = 16

type state map[scope.ID]flight

// Find returns one touch for each wgmma that has any. It finds none in a function that is too tangled.
func Find(f *analysis.Function) []Touch {
	a := analyser{f: f, graph: f.Graph(), budget: 1 << 23}
	ends := make([]state, len(a.graph.Blocks))
	for changed := true; changed; {
		changed = false
		for b := range a.graph.Blocks {
			end := a.through(b, a.entry(b, ends), nil)
			if a.budget < 0 {
				return nil
			}
			end = join(end, ends[b])
			changed = changed || !maps.Equal(end, ends[b]) || end != nil && ends[b] == nil
			ends[b] = end
		}
	}
	var touches []Touch
	for b := range a.graph.Blocks {
		a.through(b, a.entry(b, ends), func(t Touch) {
			if !slices.ContainsFunc(touches, func(other Touch) bool { return other.Wgmma == t.Wgmma }) {
				touches = append(touches, t)
			}
		})
	}
	return touches
}

type analyser struct {
	f      *analysis.Function
	graph  *flow.Graph
	budget int
}

// entry returns the state at the start of a block, which is nil until a way to it is known.
func (a *analyser) entry(block int, ends []state) (s state) {
	if block == 0 {
		s = state{}
	}
	for _, before := range a.graph.Predecessors(block) {
		a.budget -= 1 + len(ends[before])
		s = join(s, ends[before])
	}
	return s
}

// join changes s to stand for other as well.
func join(s, other state) state {
	if s == nil {
		return maps.Clone(other)
	}
	if other == nil {
		return s
	}
	for id, ours := range s {
		if _, has := other[id]; !has {
			ours.always = false
			s[id] = ours
		}
	}
	for id, theirs := range other {
		ours, has := s[id]
		always, isCopy := has && ours.always && theirs.always, ours.isCopy || theirs.isCopy
		if !has || theirs.commits > ours.commits || theirs.commits == ours.commits && theirs.wgmma > ours.wgmma {
			ours = theirs
		}
		ours.always, ours.isCopy = always, isCopy
		s[id] = ours
	}
	return s
}

// through changes a state by a block's statements. report may be nil.
func (a *analyser) through(block int, s state, report func(Touch)) state {
	for i := a.graph.Blocks[block].Start; s != nil && i < a.graph.Blocks[block].End; i++ {
		statement := &a.f.Body.Statements[i]
		if statement.Kind != model.Instruction {
			continue
		}
		a.budget--
		switch op := statement.Op.Semantics.Op; {
		case op == isa.OpWgmma:
			a.start(i, s)
		case op == isa.OpWgmmaCommit:
			a.age(s, func(commits int) int { return min(commits+1, landed) })
		case op == isa.OpWgmmaWait && len(statement.Operands) == 1:
			a.age(s, func(commits int) int { return afterWait(commits, statement.Operands[0].Value) })
		case op == isa.OpCall || op == 0 || statement.Broken:
			a.age(s, func(int) int { return landed })
		case len(s) > 0:
			a.touch(i, s, report)
		}
	}
	return s
}

func afterWait(commits int, mayStay int64) int {
	if int64(commits) > mayStay {
		return landed
	}
	return commits
}

func (a *analyser) age(s state, change func(commits int) int) {
	a.budget -= len(s)
	for id, f := range s {
		f.commits = change(f.commits)
		s[id] = f
	}
}

func (a *analyser) start(wgmma int, s state) {
	for touch := range a.graph.Touches(wgmma) {
		if touch.Access&isa.Write != 0 && !touch.Guarded {
			s[touch.Register] = flight{wgmma: wgmma, always: true}
		}
	}
}

func (a *analyser) touch(statement int, s state, report func(Touch)) {
	isMove := a.f.Body.Statements[statement].Op.Semantics.Op == isa.OpMov
	var moved *flight
	for touch := range a.graph.Touches(statement) {
		f, has := s[touch.Register]
		switch {
		case !has || isMove && touch.Access&isa.Read == 0:
		case isMove && !touch.Guarded:
			moved = &f
		case touch.Access&isa.Read == 0 && f.isCopy:
		case report != nil && f.commits < landed && !touch.Guarded && (f.always || a.follows(statement, f.wgmma)):
			report(Touch{statement, f.wgmma, a.f.Names().Symbols[touch.Register].Name, f.commits > 0, touch.Access})
		}
	}
	for touch := range a.graph.Touches(statement) {
		switch {
		case touch.Access&isa.Write == 0:
		case moved != nil:
			moved.isCopy = true
			s[touch.Register] = *moved
		default:
			delete(s, touch.Register)
		}
	}
}

// follows reports whether a statement is sure to run after another has.
func (a *analyser) follows(later, earlier int) bool {
	for block := a.graph.BlockOf(earlier); block != flow.NoBlock; block = a.graph.PostDominator(block) {
		if block == a.graph.BlockOf(later) {
			return true
		}
	}
	return false
}
