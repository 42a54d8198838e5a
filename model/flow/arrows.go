package flow

import (
	"cmp"
	"slices"
	"sort"
)

// NoLane is the lane of an arrow that found none free. Only its ends are drawn.
const NoLane = -1

// Arrow joins a label and every branch to it, so that a hundred jumps to one
// exit take one lane.
type Arrow struct {
	Target      int  // the label
	Top, Bottom int  // the first and last of its ends
	Lane        int  // 0 is next to the code
	Loop        bool // the label is a loop's head
}

// Arrows is the branches of a function, laid out in lanes.
type Arrows struct {
	arrows []Arrow
	lanes  [][]int32 // the arrows in each, from the top
	ends   []end     // in text order
}

// end is a statement where an arrow starts or points.
type end struct{ statement, arrow int32 }

// Arrows lays the branches out in at most the given number of lanes. An arrow
// that spans another lies outside it. Where lanes run short, loops and short
// jumps keep theirs.
func (g *Graph) Arrows(lanes int) *Arrows {
	a := &Arrows{ends: make([]end, 0, 2*len(g.jumps))}
	arrowTo := make([]int32, len(g.names.Body.Statements)) // each plus one
	for _, j := range g.jumps {
		if arrowTo[j.to] == 0 {
			target := int(j.to)
			loop := g.LoopOf(target)
			a.arrows = append(a.arrows, Arrow{target, target, target, NoLane, loop != NoLoop && g.Loops[loop].Head == target})
			arrowTo[j.to] = int32(len(a.arrows))
			a.ends = append(a.ends, end{j.to, arrowTo[j.to] - 1})
		}
		arrow := &a.arrows[arrowTo[j.to]-1]
		arrow.Top, arrow.Bottom = min(arrow.Top, int(j.from)), max(arrow.Bottom, int(j.from))
		a.ends = append(a.ends, end{j.from, arrowTo[j.to] - 1})
	}
	slices.SortFunc(a.ends, func(x, y end) int { return int(cmp.Or(x.statement-y.statement, y.arrow-x.arrow)) })
	for _, e := range a.ends {
		if arrow := &a.arrows[e.arrow]; arrow.Bottom == int(e.statement) && arrow.Lane == NoLane {
			a.place(e.arrow, lanes-min(g.loopsAround(arrow), lanes/2))
		}
	}
	return a
}

// loopsAround counts the loops whose arrows will need a lane outside this one.
func (g *Graph) loopsAround(arrow *Arrow) int {
	if loop := g.LoopOf(arrow.Bottom); loop != NoLoop && !arrow.Loop {
		return g.Loops[loop].Depth
	}
	return 0
}

// place gives an arrow the innermost free lane. Arrows come in the order of their
// lower ends, which fits the most of them.
func (a *Arrows) place(index int32, lanes int) {
	arrow := &a.arrows[index]
	for lane := range lanes {
		if lane == len(a.lanes) {
			a.lanes = append(a.lanes, nil)
		}
		if taken := a.lanes[lane]; len(taken) == 0 || a.arrows[taken[len(taken)-1]].Bottom < arrow.Top {
			arrow.Lane, a.lanes[lane] = lane, append(taken, index)
			return
		}
	}
}

// Lanes returns the number of lanes in use.
func (a *Arrows) Lanes() int { return len(a.lanes) }

// Crossing returns the arrows with a lane that pass any of the statements from
// first to last, by lane and then from the top. Its cost follows their number.
func (a *Arrows) Crossing(first, last int) []Arrow {
	var crossing []Arrow
	for _, lane := range a.lanes {
		i := sort.Search(len(lane), func(i int) bool { return a.arrows[lane[i]].Bottom >= first })
		for ; i < len(lane) && a.arrows[lane[i]].Top <= last; i++ {
			crossing = append(crossing, a.arrows[lane[i]])
		}
	}
	return crossing
}

// EndingAt returns the arrows that start from a branch or point at a label, those
// with no lane included. Only a brx.idx has several.
func (a *Arrows) EndingAt(statement int) []Arrow {
	var ending []Arrow
	i := sort.Search(len(a.ends), func(i int) bool { return int(a.ends[i].statement) >= statement })
	for ; i < len(a.ends) && int(a.ends[i].statement) == statement; i++ {
		if i == 0 || a.ends[i] != a.ends[i-1] {
			ending = append(ending, a.arrows[a.ends[i].arrow])
		}
	}
	return ending
}
