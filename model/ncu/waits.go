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
func (r *Routine) awaited(waiter *Instruction, reason string, knowsExecuted bool) (found []*Instruction) {
	m, start := r.machine(), int(waiter.Offset/instructionSize)
	if start >= len(m.steps) {
		return nil
	}
	if reason == atBarrier {
		return r.barrierBefore(start)
	}
	if reason != longScoreboard && reason != shortScoreboard {
		return nil
	}
	type visit struct {
		index int
		open  uint8 // the scoreboards that are still looked for
	}
	queue, seen := []visit{{start, m.steps[start].waits}}, map[int]uint8{}
	// The wait of a DEPBAR is charged to what follows it.
	if start > 0 && m.steps[start-1].class == dependency {
		queue = append(queue, visit{start - 1, m.steps[start-1].waits})
	}
	for ; len(queue) > 0 && len(seen) < farthest; queue = queue[1:] {
		for _, index := range m.before(queue[0].index) {
			s, open := m.steps[index], queue[0].open&^seen[index]
			in := r.at(index)
			if open == 0 || knowsExecuted && in.Of[profile.Executed] == 0 {
				continue
			}
			seen[index] |= open
			if s.holds&open != 0 && (s.class == memory) == (reason == longScoreboard) {
				found = append(found, in)
			}
			queue = append(queue, visit{index, open &^ s.waits})
		}
	}
	// In a loop that loads ahead, the load before the loop is the nearer and the rarer.
	slices.SortStableFunc(found, func(a, b *Instruction) int { return cmp.Compare(b.Of[profile.Executed], a.Of[profile.Executed]) })
	return found
}

func (r *Routine) barrierBefore(start int) (found []*Instruction) {
	m := r.machine()
	if m.steps[start].class == barrier && (start == 0 || m.steps[start-1].class != barrier) {
		return []*Instruction{r.at(start)}
	}
	for _, index := range m.before(start) {
		if m.steps[index].class == barrier {
			found = append(found, r.at(index))
		}
	}
	return found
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
