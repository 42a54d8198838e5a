package ncu

import (
	"cmp"
	"slices"

	"ptxview/model/profile"
)

// The reasons for which a warp waits for one certain instruction.
const (
	longScoreboard  = "long_scoreboard"
	shortScoreboard = "short_scoreboard"
	atBarrier       = "barrier"
)

// farthest bounds the instructions that one search looks back over.
const farthest = 4096

// Awaited returns what some instructions wait for when they stall for a reason, the
// likeliest first: the loads that they need, or the barrier before them. A stall is
// charged to the instruction that waits, and this finds the one that made it wait.
func (r *Run) Awaited(waiting []*Instruction, reason string) (awaited []*Instruction) {
	stalled := func(in *Instruction) int64 { return samplesFor(&in.Counts, reason) }
	waiting = slices.SortedStableFunc(slices.Values(waiting), func(a, b *Instruction) int { return cmp.Compare(stalled(b), stalled(a)) })
	const mostSearched = 8
	for _, in := range waiting[:min(len(waiting), mostSearched)] {
		if stalled(in) == 0 || in.Routine == nil {
			continue
		}
		for _, found := range in.Routine.awaited(in, reason, r.Has(profile.Executed)) {
			if !slices.Contains(awaited, found) {
				awaited = append(awaited, found)
			}
		}
	}
	return awaited
}

func samplesFor(c *profile.Counts, reason string) int64 {
	for _, stall := range c.Stalls {
		if stall.Reason == reason {
			return stall.Samples
		}
	}
	return 0
}

// awaited goes back from an instruction along the ways that were taken. A load holds a
// scoreboard until it is done, so the search ends where an earlier wait has freed that.
// A search for a barrier ends at the first on each way.
func (r *Routine) awaited(waiter *Instruction, reason string, knowsExecuted bool) (found []*Instruction) {
	type visit struct {
		index int
		open  uint8 // the scoreboards that are still looked for
	}
	m, start := r.machine(), int(waiter.Offset/instructionSize)
	var queue []visit
	switch {
	case start >= len(m.steps):
	case reason == atBarrier:
		queue = []visit{{start, 1}}
	case reason == longScoreboard || reason == shortScoreboard:
		queue = []visit{{start, m.steps[start].waits}}
		// The wait of a DEPBAR may be charged to what follows it.
		if start > 0 && m.steps[start-1].class == dependency {
			queue = append(queue, visit{start - 1, m.steps[start-1].waits})
		}
	}
	for seen := map[int]uint8{}; len(queue) > 0 && len(seen) < farthest; queue = queue[1:] {
		for _, index := range m.before(queue[0].index) {
			open := queue[0].open &^ seen[index]
			if open == 0 || knowsExecuted && !r.wasExecuted(index) {
				continue
			}
			seen[index] |= open
			isCause, frees := m.steps[index].answers(reason, open)
			if isCause {
				found = append(found, r.at(index))
			}
			queue = append(queue, visit{index, open &^ frees})
		}
	}
	// In a loop that loads ahead, the load before the loop is the nearer and the rarer.
	slices.SortStableFunc(found, func(a, b *Instruction) int {
		return cmp.Compare(b.Of[profile.Executed], a.Of[profile.Executed])
	})
	return found
}

// answers reports whether an instruction can cause a stall on some scoreboards, and
// returns those that nothing before it can still hold.
func (s step) answers(reason string, open uint8) (isCause bool, frees uint8) {
	switch {
	case reason != atBarrier:
		return s.holds&open != 0 && (s.class == memory) == (reason == longScoreboard), s.waits
	case s.class == barrier:
		return true, open
	}
	return false, 0
}

func (r *Routine) wasExecuted(index int) bool {
	in := r.counted[uint64(index)*instructionSize]
	return in != nil && in.Of[profile.Executed] > 0
}

// at returns an instruction by its index, whether or not it has counts.
func (r *Routine) at(index int) *Instruction {
	offset := uint64(index) * instructionSize
	if in := r.counted[offset]; in != nil {
		return in
	}
	in := &Instruction{Counted: &profile.Counted{Address: r.start + offset}}
	r.place(in)
	return in
}

// PlacesOf returns the lines of some instructions, each once.
func PlacesOf(instructions []*Instruction) (places []Place) {
	for _, in := range instructions {
		if in.Place.Number > 0 && !slices.Contains(places, in.Place) {
			places = append(places, in.Place)
		}
	}
	return places
}
