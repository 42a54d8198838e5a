package program

import (
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
)

// order ties steps to the blocks that they come from.
type order struct {
	graph *flow.Graph
	block []int32 // of each step, or None
	step  []int32 // of each block, or None
	// tangled says that some jump leads into the middle of a loop, against the order.
	tangled bool
}

// exits is where control goes from the end of a block.
type exits struct {
	last    int     // the block's last instruction, or -1
	targets []int32 // blocks; for brx.idx those of its list
	falls   bool
}

// orderBlocks fills in the program's loops, and its steps without their code.
func orderBlocks(p *Program, f *analysis.Function) *order {
	g := f.Graph()
	all := findExits(g, f.Body)
	o := &order{graph: g, step: slices.Repeat([]int32{None}, len(g.Blocks))}
	o.place(p, reversePostorder(all))
	o.addStep(p, None, None)

	tables := map[*int32][]int32{}
	for i := range p.Steps {
		if b := o.block[i]; b != None {
			o.link(p, int32(i), f.Body, &all[b], tables)
		}
	}
	for _, loop := range p.Loops {
		p.Steps[loop.Latch].Taken = loop.Head
	}
	return o
}

func findExits(g *flow.Graph, body *model.Body) []exits {
	all := make([]exits, len(g.Blocks))
	// Many brx.idx may share one long list.
	lists := map[string][]int32{}
	for b, block := range g.Blocks {
		e := exits{last: block.End - 1, falls: block.FallsThrough}
		for e.last >= block.Start && body.Statements[e.last].Kind != model.Instruction {
			e.last--
		}
		if e.last < block.Start {
			e.last = -1
		}
		all[b] = e
		if e.last < 0 || body.Statements[e.last].Op.Effects&isa.Branch == 0 {
			continue
		}
		s, list := &body.Statements[e.last], ""
		if s.Op.Semantics.Op == isa.OpBranchIndexed && len(s.Operands) == 2 && s.Depth <= 1 {
			list = s.Operands[1].Name
		}
		all[b].targets = lists[list]
		if all[b].targets != nil {
			continue
		}
		for _, label := range g.Targets(e.last) {
			all[b].targets = append(all[b].targets, int32(g.BlockOf(label)))
		}
		if list != "" {
			lists[list] = all[b].targets
		}
	}
	return all
}

// reversePostorder lists the blocks that can be reached, as close to text order as it can.
func reversePostorder(all []exits) []int32 {
	type visit struct{ block, next int32 }
	seen := make([]bool, len(all))
	seen[0] = true
	stack := []visit{{}}
	var done []int32
	tried := map[*int32]int32{} // of each list of targets, since many brx.idx may share one
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		e := &all[top.block]
		if len(e.targets) > 1 {
			top.next = max(top.next, tried[&e.targets[0]])
			tried[&e.targets[0]] = min(top.next+1, int32(len(e.targets)))
		}
		to := top.block + 1
		switch {
		case int(top.next) < len(e.targets):
			to = e.targets[top.next]
		case int(top.next) > len(e.targets) || !e.falls:
			done = append(done, top.block)
			stack = stack[:len(stack)-1]
			continue
		}
		top.next++
		if !seen[to] {
			seen[to] = true
			stack = append(stack, visit{block: to})
		}
	}
	slices.Reverse(done)
	return done
}

// place makes the steps, with each loop's together where its first block comes.
func (o *order) place(p *Program, blocks []int32) {
	g := o.graph
	// members[loop+1] lists a loop's own blocks, and as ^n its inner loops.
	members := make([][]int32, len(g.Loops)+1)
	for _, b := range blocks {
		member, loop := b, g.LoopOf(max(g.Blocks[b].End-1, 0))
		for {
			members[loop+1] = append(members[loop+1], member)
			if loop == flow.NoLoop || len(members[loop+1]) > 1 {
				break
			}
			member, loop = ^int32(loop), g.Loops[loop].Parent
		}
	}
	var placeAll func(members []int32, parent int32)
	placeAll = func(list []int32, parent int32) {
		for _, member := range list {
			if member >= 0 {
				o.addStep(p, member, parent)
				continue
			}
			found, index := &g.Loops[^member], int32(len(p.Loops))
			p.Loops = append(p.Loops, Loop{Head: int32(len(p.Steps)), Parent: parent, Statement: found.Head, Line: found.Line})
			placeAll(members[^member+1], index)
			p.Loops[index].Latch = int32(len(p.Steps))
			o.addStep(p, None, index)
		}
	}
	p.Steps = make([]Step, 0, len(blocks)+len(g.Loops)+1)
	placeAll(members[0], None)
}

func (o *order) addStep(p *Program, block, loop int32) {
	if block != None {
		o.step[block] = int32(len(p.Steps))
	}
	o.block = append(o.block, block)
	p.Steps = append(p.Steps, Step{Loop: loop, Taken: None, Next: None, Rejoin: None, Site: None})
}

// target returns the step that a jump from a step to a block leads to.
func (o *order) target(p *Program, from, block int32) int32 {
	to := o.step[block]
	if loop := p.Steps[to].Loop; loop != None && p.Loops[loop].Head == to && p.Loops[loop].Holds(from) {
		return p.Loops[loop].Latch
	}
	return to
}

func (o *order) link(p *Program, at int32, body *model.Body, e *exits, tables map[*int32][]int32) {
	step, block := &p.Steps[at], o.block[at]
	step.Statements = int32(o.graph.Blocks[block].Instructions)
	var effects isa.Effects
	if e.last >= 0 {
		effects = body.Statements[e.last].Op.Effects
	}
	next := int32(None)
	if e.falls {
		next = o.target(p, at, block+1)
	}
	switch {
	case effects&isa.Branch != 0 && len(e.targets) > 0 && body.Statements[e.last].Op.Semantics.Op == isa.OpBranchIndexed:
		step.Table, step.Next = o.table(p, at, e.targets, tables), next
	case effects&isa.Branch != 0 && len(e.targets) > 0:
		step.Taken, step.Next = o.target(p, at, e.targets[0]), next
	case effects&isa.Return != 0:
		step.Taken, step.Next = p.Out(), next
	case effects&(isa.Branch|isa.Exit|isa.Trap) != 0:
		step.Next = next
	case int(block) == len(o.graph.Blocks)-1:
		step.Taken = p.Out()
	default:
		step.Taken = next
	}
	if step.Table == nil {
		o.tangled = o.tangled || step.Taken != None && step.Taken <= at
	}
	o.tangled = o.tangled || step.Next != None && step.Next <= at
	if step.Next != None || step.Table != nil {
		step.Rejoin = o.rejoin(p, at, body)
	}
}

// table returns the steps of a list of blocks. Branches in one loop share it.
func (o *order) table(p *Program, at int32, blocks []int32, made map[*int32][]int32) []int32 {
	const loopAt = 0 // the table's own loop is kept in front of it
	if steps := made[&blocks[0]]; steps != nil && steps[loopAt] == p.Steps[at].Loop {
		o.tangled = true // cheaper to assume than to check for each branch
		return steps[1:]
	}
	steps := []int32{p.Steps[at].Loop}
	for _, b := range blocks {
		to := o.target(p, at, b)
		o.tangled = o.tangled || to <= at
		steps = append(steps, to)
	}
	made[&blocks[0]] = steps
	return steps[1:]
}

// rejoin returns the step of a block's post-dominator. One that only returns counts
// as the way out, since a GPU does not wait for lanes that are about to exit.
func (o *order) rejoin(p *Program, at int32, body *model.Body) int32 {
	block := o.graph.PostDominator(int(o.block[at]))
	if block == flow.NoBlock || o.step[block] == None {
		return p.Out()
	}
	meeting := &o.graph.Blocks[block]
	last := &body.Statements[max(meeting.End-1, 0)]
	onlyLeaves := meeting.Instructions == 1 && last.Kind == model.Instruction && last.Op.Effects&(isa.Return|isa.Exit) != 0
	to := o.target(p, at, int32(block))
	if to <= at || onlyLeaves && last.Guard == nil {
		return p.Out()
	}
	return to
}

// dominates reports whether every path to step b passes step a.
func (o *order) dominates(a, b int32) bool {
	if o.block[a] == None || o.block[b] == None {
		return false
	}
	return o.graph.BlockDominates(int(o.block[a]), int(o.block[b]))
}
