package run

import (
	"slices"

	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/value"
)

// loops follows the loops that a frame is in.
type loops struct {
	m     *machine
	code  *program.Program
	known []drifts // by loop
	open  []visit  // outermost first
}

// visit is one stay in a loop.
type visit struct {
	index   int32
	entered int // when
	turns   int
	// decided says that this turn has passed a known test that could have ended the loop.
	decided bool
	// wholeLastTurn says that the lanes that left last did so at the end of a turn.
	wholeLastTurn bool
	// doubtful says that an open test has had a say in how long the loop runs.
	doubtful bool
	// starts holds the states in which the turns began since the loop was first loosened.
	starts  []start
	cutting bool
}

// patience is how many turns a loop gets that has a known test as well as an open one.
const patience = 32

// reach opens and closes loops so that they are those around a path's step.
func (ls *loops) reach(p *path, alone bool) {
	for len(ls.open) > 0 && !ls.code.Loops[ls.top().index].Holds(p.at) {
		ls.close()
	}
	innermost := ls.code.Steps[p.at].Loop
	if innermost == program.None || len(ls.open) > 0 && ls.top().index == innermost {
		return
	}
	depth, outer := len(ls.open), int32(program.None)
	if depth > 0 {
		outer = ls.top().index
	}
	for loop := innermost; loop != outer; loop = ls.code.Loops[loop].Parent {
		ls.open = append(ls.open, visit{index: loop, entered: ls.m.now()})
	}
	slices.Reverse(ls.open[depth:])
	ls.m.budget.spent += len(ls.open) - depth

	// What an earlier visit had to learn turn by turn is applied at once.
	if known := &ls.known[innermost]; known.cut && alone && !ls.m.Sampling && ls.code.Loops[innermost].Head == p.at {
		ls.top().cutting = true
		ls.begin(p)
	}
}

func (ls *loops) top() *visit { return &ls.open[len(ls.open)-1] }

func (ls *loops) close() {
	v := ls.top()
	event := &ls.m.loop
	*event = Loop{Program: ls.code, Index: v.index, Known: !v.doubtful && !v.cutting}
	event.WasCut = !event.Known && ls.m.outcome.CutAt != 0
	if event.Known {
		event.Turns = v.turns
		if v.wholeLastTurn {
			event.Turns++
		}
	}
	for _, o := range ls.m.observers {
		o.Loop(event)
	}
	for _, s := range v.starts {
		ls.m.paths.release(s.path)
	}
	ls.open = ls.open[:len(ls.open)-1]
}

func (ls *loops) closeAll() {
	for len(ls.open) > 0 {
		ls.close()
	}
}

// decide notes that the test at the end of a step was known.
func (ls *loops) decide(step *program.Step) {
	if step.Loop == program.None {
		return
	}
	loop := &ls.code.Loops[step.Loop]
	if !loop.Holds(step.Taken) || !loop.Holds(step.Next) {
		ls.top().decided = true
	}
}

// pass is told that a path goes to a step, which may be outside some loops.
func (ls *loops) pass(p *path, to int32, endsTurn bool) {
	for i := len(ls.open) - 1; i >= 0; i-- {
		v := &ls.open[i]
		loop := &ls.code.Loops[v.index]
		if loop.Holds(to) {
			return
		}
		v.wholeLastTurn = endsTurn
		doubts := p.doubtsSince(v.entered)
		v.doubtful = v.doubtful || doubts.found
		if to != program.None && (doubts.presence > IfRun || doubts.test.Openness()&value.PerLane != 0) {
			ls.unsettle(p, to, v, &doubts.test)
		}
	}
}

// unsettle is for lanes that may each leave a loop in a turn of their own. What the
// loop has written need not be alike in them, even though it is in any one turn.
func (ls *loops) unsettle(p *path, to int32, v *visit, by *value.Test) {
	x := &ls.m.Algebra
	for _, reg := range ls.code.Steps[to].Live {
		switch held := &p.carried[reg]; {
		case !ls.code.Carried[reg].WrittenIn(&ls.code.Loops[v.index]):
		case ls.code.Carried[reg].Bits == 1:
			*held = value.Value(x.UnsettleTest((*value.Test)(held), by))
		default:
			*held = x.Unsettle(held, by)
		}
	}
	for i := range p.stack.cells {
		if p.stack.cells[i].written > v.entered {
			p.stack.own()
			p.stack.cells[i].value = x.Unsettle(&p.stack.cells[i].value, by)
		}
	}
	ls.m.budget.spent += len(ls.code.Steps[to].Live) + len(p.stack.cells)
}

// turn counts a turn of the innermost loop, and reports whether the loop is being cut short.
func (ls *loops) turn(arrived []*path) bool {
	v, outcome := ls.top(), &ls.m.outcome
	v.turns++
	isOpen := slices.ContainsFunc(arrived, func(p *path) bool { return p.doubt != nil && p.doubt.born > v.entered })
	switch {
	case v.cutting:
	case isOpen && ls.m.Sampling && v.doubtful:
	case isOpen && (!v.decided || v.turns >= patience):
		v.cutting = true
	case ls.m.budget.tight(outcome.Forked && ls.m.Prober == nil || outcome.CutAt != 0):
		v.cutting = true
		if outcome.CutAt == 0 && !isOpen {
			outcome.CutAt = ls.code.Loops[v.index].Line
		}
	}
	v.decided = false
	return v.cutting
}

// covers reports whether a turn that begins with a path would only repeat an earlier one.
// If not, it loosens the path by what has changed.
func (ls *loops) covers(p *path) bool {
	v := ls.top()
	known := &ls.known[v.index]
	known.cut = true
	ls.m.Active, ls.m.Line = p.lanes, ls.code.Loops[v.index].Line
	if known.learn(&ls.m.Algebra, ls.code, v.starts, p) {
		return true
	}
	ls.begin(p)
	return false
}

// begin loosens a path that is about to take a turn, and notes its state.
func (ls *loops) begin(p *path) {
	v := ls.top()
	known, loop := &ls.known[v.index], &ls.code.Loops[v.index]
	live := ls.code.Steps[loop.Head].Live
	ls.m.Active, ls.m.Line = p.lanes, loop.Line
	known.loosen(&ls.m.Algebra, p)
	v.starts = append(v.starts, start{ls.m.paths.copy(p, live), known.version})
	ls.m.budget.spent += len(v.starts) * (len(live) + len(p.stack.cells))
}
