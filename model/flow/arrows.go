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
	a := &Arrows{arrows: make([]Arrow, 0, len(g.jumps)), ends: make([]end, 0, 2*len(g.jumps))}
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
	loopEnds := slices.Repeat([]int{-1}, max(lanes, 0)) // the Bottom of each lane's last loop
	for _, e := range a.ends {
		arrow := &a.arrows[e.arrow]
		if arrow.Bottom != int(e.statement) || arrow.Lane != NoLane {
			continue
		}
		if arrow.Loop {
			// Leave a lane for each loop around this one, and the first for jumps.
			a.makeRoom(arrow, max(lanes-g.Loops[g.LoopOf(arrow.Target)].Depth, min(1, lanes-1)), loopEnds)
		}
		if a.place(e.arrow, lanes) && arrow.Loop {
			loopEnds[arrow.Lane] = arrow.Bottom
		}
	}
	for len(a.lanes) > 0 && len(a.lanes[len(a.lanes)-1]) == 0 {
		a.lanes = a.lanes[:len(a.lanes)-1]
	}
	return a
}

// blocker returns the last arrow of a lane if it is in another's way, or nil.
// Arrows are placed in the order of their lower ends, which fits the most.
func (a *Arrows) blocker(lane int, arrow *Arrow) *Arrow {
	if lane < len(a.lanes) && len(a.lanes[lane]) > 0 {
		if last := &a.arrows[a.lanes[lane][len(a.lanes[lane])-1]]; last.Bottom >= arrow.Top {
			return last
		}
	}
	return nil
}

// makeRoom takes their lanes from the jumps beside a loop, from the wanted lane
// outwards, unless a lane further in is free. Other loops keep theirs.
func (a *Arrows) makeRoom(loop *Arrow, wanted int, loopEnds []int) {
	for lane, bottom := range loopEnds {
		if bottom >= loop.Top {
			wanted = max(wanted, lane+1)
		}
	}
	for lane := range a.lanes {
		if lane < wanted && a.blocker(lane, loop) == nil {
			return
		}
		for jump := a.blocker(lane, loop); lane >= wanted && jump != nil; jump = a.blocker(lane, loop) {
			jump.Lane, a.lanes[lane] = NoLane, a.lanes[lane][:len(a.lanes[lane])-1]
		}
	}
}

// place gives an arrow the innermost free lane, if there is one.
func (a *Arrows) place(index int32, lanes int) bool {
	for lane := range lanes {
		if a.blocker(lane, &a.arrows[index]) == nil {
			if lane == len(a.lanes) {
				a.lanes = append(a.lanes, nil)
			}
			a.arrows[index].Lane, a.lanes[lane] = lane, append(a.lanes[lane], index)
			return true
		}
	}
	return false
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
