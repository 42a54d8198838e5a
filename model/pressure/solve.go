package pressure

import (
	"container/heap"
	"slices"

	"ptxview/model/flow"
)

// run says that some units of a batch are live after each statement from start to before end,
// or with a sign of -1 takes that back.
type run struct {
	start, end int
	units      uint64
	sign       int
}

// blockState is one block's part in the batch at hand.
type blockState struct {
	in, out, killed uint64
	queued, used    bool
}

// solve calls visit with runs whose sum is the answer.
func (l *liveness) solve(visit func(r run, batch []unit)) {
	s := solver{graph: l.graph, blocks: make([]blockState, len(l.graph.Blocks))}
	for _, units := range l.byWidth {
		for batch := range slices.Chunk(units, 64) {
			s.seed(batch)
			s.spread()
			s.report(batch, func(r run) { visit(r, batch) })
		}
	}
}

type solver struct {
	graph  *flow.Graph
	blocks []blockState
	used   []int32 // the blocks whose state is not zero
	queue  lastFirst
}

func (s *solver) state(block int32) *blockState {
	state := &s.blocks[block]
	if !state.used {
		state.used = true
		s.used = append(s.used, block)
	}
	return state
}

// seed notes what each block does on its own.
func (s *solver) seed(batch []unit) {
	for i, u := range batch {
		bit := uint64(1) << i
		for _, t := range u.touches {
			state := s.state(t.block)
			if t.reads && state.killed&bit == 0 {
				s.makeLive(t.block, bit)
			}
			if t.kills {
				state.killed |= bit
			}
		}
	}
}

// makeLive adds to what is live into a block.
func (s *solver) makeLive(block int32, units uint64) {
	state := &s.blocks[block]
	if units&^state.in == 0 {
		return
	}
	state.in |= units
	if !state.queued {
		state.queued = true
		heap.Push(&s.queue, block)
	}
}

// spread carries lives backwards, from the last block, until nothing changes.
func (s *solver) spread() {
	for len(s.queue) > 0 {
		block, _ := heap.Pop(&s.queue).(int32)
		s.blocks[block].queued = false
		for _, before := range s.graph.Predecessors(int(block)) {
			state := s.state(before)
			state.out |= s.blocks[block].in
			s.makeLive(before, state.out&^state.killed)
		}
	}
}

// report gives each block what is live out of it, corrects that above each touch, and clears the batch.
func (s *solver) report(batch []unit, visit func(run)) {
	for i, u := range batch {
		bit := uint64(1) << i
		block, live := int32(None), false
		for _, t := range slices.Backward(u.touches) {
			if t.block != block {
				block, live = t.block, s.blocks[t.block].out&bit != 0
			}
			above := t.reads || live && !t.kills
			switch start := s.graph.Blocks[block].Start; {
			case above && !live:
				visit(run{start, int(t.statement), bit, +1})
			case live && !above:
				visit(run{start, int(t.statement), bit, -1})
			}
			live = above
		}
	}
	for _, block := range s.used {
		visit(run{s.graph.Blocks[block].Start, s.graph.Blocks[block].End, s.blocks[block].out, +1})
		s.blocks[block] = blockState{}
	}
	s.used = s.used[:0]
}

// lastFirst is a heap of blocks.
type lastFirst []int32

func (h lastFirst) Len() int           { return len(h) }
func (h lastFirst) Less(i, j int) bool { return h[i] > h[j] }
func (h lastFirst) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *lastFirst) Push(block any)    { *h = append(*h, block.(int32)) }

func (h *lastFirst) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
