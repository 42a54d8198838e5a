package flow_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// program is a generated function with its control flow, instruction by
// instruction. Branches go anywhere, so many are irreducible.
type program struct {
	names      *scope.Names
	statements []int   // of each instruction
	next       [][]int // the instructions that can follow each
	guards     []string
	leaves     []bool   // the function can end at each
	writes     []string // the register that each sets, or ""
}

func anyProgram(t *rapid.T, guards ...string) *program {
	n := rapid.IntRange(1, 16).Draw(t, "instructions")
	p := &program{next: make([][]int, n), guards: make([]string, n), writes: make([]string, n)}
	target := rapid.IntRange(0, n-1)
	var text strings.Builder
	for i := range n {
		p.guards[i] = strings.ReplaceAll(rapid.SampledFrom(guards).Draw(t, "guard"), "#", fmt.Sprint(i))
		falls := p.guards[i] != ""
		fmt.Fprintf(&text, "T%d: .branchtargets L%d, L%d;\nL%d: %s ", i, i/2, n-1, i, p.guards[i])
		switch kind := rapid.IntRange(0, 9).Draw(t, "kind"); kind {
		case 0, 1, 2, 3:
			p.writes[i], falls = fmt.Sprint("%r", kind/3+1), true
			fmt.Fprintf(&text, "add.s32 %s, %%r1, 1;\n", p.writes[i])
		case 4:
			p.writes[i], falls = "%p1", true
			text.WriteString("setp.eq.s32 %p1, %r1, 0;\n")
		case 5, 6, 7:
			p.next[i] = []int{target.Draw(t, "target")}
			fmt.Fprintf(&text, "bra L%d;\n", p.next[i][0])
		case 8:
			p.next[i] = []int{i / 2, n - 1}
			fmt.Fprintf(&text, "brx.idx %%r2, T%d;\n", i)
		case 9:
			text.WriteString("ret;\n")
		}
		p.leaves = append(p.leaves, strings.HasSuffix(text.String(), "ret;\n") || falls && i+1 == n)
		if falls && i+1 < n {
			p.next[i] = append(p.next[i], i+1)
		}
	}
	t.Log(text.String())
	p.names = function(t, text.String())
	for i, s := range p.names.Body.Statements {
		if s.Kind == model.Instruction {
			p.statements = append(p.statements, i)
		}
	}
	return p
}

// reach returns the instructions that can run from the given ones on. Nothing
// follows one that stops.
func (p *program) reach(from []int, stops func(int) bool) map[int]bool {
	seen := map[int]bool{}
	for open := slices.Clone(from); len(open) > 0; open = open[1:] {
		if i := open[0]; !seen[i] {
			if seen[i] = true; !stops(i) {
				open = append(open, p.next[i]...)
			}
		}
	}
	return seen
}

func never(int) bool { return false }

func TestBlocksPartitionTheFunction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProgram(t, "", "@%p2")
		g, end, total := flow.New(p.names), 0, 0
		for _, block := range g.Blocks {
			if block.Start != end || block.End <= end {
				t.Fatalf("block %+v follows statement %d", block, end)
			}
			end, total = block.End, total+block.Instructions
		}
		if end != len(p.names.Body.Statements) || total != len(p.statements) {
			t.Fatalf("the blocks hold %d statements and %d instructions", end, total)
		}
		for from, next := range p.next {
			for _, to := range next {
				entersMidway := to > 0 && g.BlockOf(p.statements[to-1]) == g.BlockOf(p.statements[to])
				leavesMidway := from+1 < len(p.next) && g.BlockOf(p.statements[from+1]) == g.BlockOf(p.statements[from])
				if to != from+1 && (entersMidway || leavesMidway) {
					t.Fatalf("the edge from %d to %d cuts a block", from, to)
				}
			}
		}
	})
}

func TestControlFlowAgreesWithFollowingEachInstruction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProgram(t, "", "@%p2")
		g, live := flow.New(p.names), p.reach([]int{0}, never)
		for a, statement := range p.statements {
			if inLoop := live[a] && p.reach(p.next[a], never)[a]; g.Unreachable(statement) == live[a] || inLoop != (g.LoopOf(statement) != flow.NoLoop) {
				t.Fatalf("instruction %d: live %v, in a loop %v", a, live[a], inLoop)
			}
			avoiding := p.reach([]int{0}, func(i int) bool { return i == a })
			for b := range p.statements {
				if want := live[b] && (a == b || !avoiding[b]); g.Dominates(statement, p.statements[b]) != want {
					t.Fatalf("Dominates(%d, %d) is not %v", a, b, want)
				}
			}
		}
		for i, loop := range g.Loops {
			members, mix := slices.Collect(g.Instructions(i)), map[string]int{}
			for _, member := range members {
				mix[p.names.Body.Statements[member].Op.Opcode]++
			}
			for _, share := range g.Mix(i) {
				mix[share.Opcode] -= share.Count
			}
			maps.DeleteFunc(mix, func(_ string, count int) bool { return count == 0 })
			if len(members) != loop.Instructions || members[0] < loop.First || slices.Max(members) != loop.Last || len(mix) > 0 ||
				p.names.Body.Statements[loop.Head].Kind != model.LabelDef || g.LoopOf(loop.Head) != i {
				t.Fatalf("loop %+v has the instructions %v, and its mix is off by %v", loop, members, mix)
			}
		}
	})
}

func originsOf(g *flow.Graph, p *program, instruction int) (found []int) {
	for _, origin := range g.Origins(flow.Value{Statement: p.statements[instruction], Register: p.names.Find("%r1")}) {
		found = append(found, slices.Index(p.statements, origin.Statement))
	}
	return found
}

// Each instruction has a predicate of its own, so guards say nothing about each other.
func TestOriginsAgreeWithSearchingForwardFromEachWrite(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProgram(t, "", "@%own#")
		g, live := flow.New(p.names), p.reach([]int{0}, never)
		kills := func(i int) bool { return p.writes[i] == "%r1" && p.guards[i] == "" }
		for use := range p.statements {
			if !live[use] || p.writes[use] == "" {
				continue
			}
			var want []int
			if p.reach([]int{0}, kills)[use] {
				want = append(want, -1)
			}
			for write := range p.statements {
				if live[write] && p.writes[write] == "%r1" && p.reach(p.next[write], kills)[use] {
					want = append(want, write)
				}
			}
			if got := originsOf(g, p, use); !slices.Equal(got, want) {
				t.Fatalf("instruction %d reads %v, want %v", use, got, want)
			}
		}
	})
}

// Running the program with every value of the predicate shows that reasoning
// about guards never drops a write that is really read.
func TestOriginsHoldEveryWriteThatARunCanRead(t *testing.T) {
	type state struct {
		at, lastWrite int
		predicate     bool
	}
	rapid.Check(t, func(t *rapid.T) {
		p := anyProgram(t, "", "@%p1", "@!%p1")
		g, seen := flow.New(p.names), map[state]bool{}
		for open := []state{{0, -1, false}, {0, -1, true}}; len(open) > 0; open = open[1:] {
			s := open[0]
			if seen[s] || s.at == len(p.statements) {
				continue
			}
			seen[s] = true
			if guard := p.guards[s.at]; guard != "" && s.predicate != (guard == "@%p1") {
				open = append(open, state{s.at + 1, s.lastWrite, s.predicate})
				continue
			}
			if p.writes[s.at] != "" && !slices.Contains(originsOf(g, p, s.at), s.lastWrite) {
				t.Fatalf("instruction %d can read the write of %d, but got %v", s.at, s.lastWrite, originsOf(g, p, s.at))
			}
			if p.writes[s.at] == "%r1" {
				s.lastWrite = s.at
			}
			for _, next := range p.next[s.at] {
				open = append(open, state{next, s.lastWrite, s.predicate}, state{next, s.lastWrite, s.predicate != (p.writes[s.at] == "%p1")})
			}
		}
	})
}

func TestArrowsShareNoLaneAndNestOutwards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProgram(t, "", "@%p2")
		lanes := rapid.IntRange(0, 5).Draw(t, "lanes")
		arrows := flow.New(p.names).Arrows(lanes)
		all := map[flow.Arrow]bool{}
		for i, s := range p.names.Body.Statements {
			ending := arrows.EndingAt(i)
			if s.Kind == model.Instruction && (len(ending) > 0) != strings.HasPrefix(s.Name, "br") {
				t.Fatalf("line %d has the arrows %v", s.Line, ending)
			}
			for _, arrow := range ending {
				if all[arrow] = true; arrow.Top > i || arrow.Bottom < i || arrow.Lane >= min(lanes, arrows.Lanes()) {
					t.Fatalf("%+v ends at %d", arrow, i)
				}
			}
		}
		first := rapid.IntRange(0, len(p.names.Body.Statements)).Draw(t, "first")
		last := first + rapid.IntRange(0, 9).Draw(t, "height")
		maps.DeleteFunc(all, func(a flow.Arrow, _ bool) bool { return a.Lane == flow.NoLane })
		for a := range all {
			if want := a.Top <= last && a.Bottom >= first; slices.Contains(arrows.Crossing(first, last), a) != want {
				t.Fatalf("%+v crosses %d to %d: %v", a, first, last, want)
			}
			for b := range all {
				if a != b && a.Top <= b.Bottom && b.Top <= a.Bottom && a.Lane == b.Lane || a.Top < b.Top && b.Bottom < a.Bottom && a.Lane < b.Lane {
					t.Fatalf("%+v clashes with %+v", a, b)
				}
			}
		}
	})
}

func TestPostDominatorsAgreeWithFollowingEachInstruction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := anyProgram(t, "", "@%p2")
		g := flow.New(p.names)
		escapes := func(from, avoiding int) bool {
			reached := p.reach([]int{from}, func(i int) bool { return i == avoiding })
			delete(reached, avoiding)
			return slices.ContainsFunc(slices.Collect(maps.Keys(reached)), func(i int) bool { return p.leaves[i] })
		}
		for a, statement := range p.statements {
			own := g.BlockOf(statement)
			above := map[int]bool{}
			for block := g.PostDominator(own); block != flow.NoBlock; block = g.PostDominator(block) {
				above[block] = true
			}
			for b, other := range p.statements {
				want := escapes(a, -1) && !escapes(a, b)
				if block := g.BlockOf(other); block != own && above[block] != want {
					t.Fatalf("that %d post-dominates %d should be %v", b, a, want)
				}
			}
			for i, label := range g.Targets(statement) {
				if label+1 != p.statements[p.next[a][i]] {
					t.Fatalf("target %d of instruction %d is statement %d", i, a, label)
				}
			}
		}
	})
}

func TestTouchesTakeInGuardsVectorPartsAndTheCarry(t *testing.T) {
	names := function(t, ".reg .v2 .b32 %two; @%p1 addc.cc.u32 %two.y, %two.x, 1;")
	at := slices.IndexFunc(names.Body.Statements, func(s model.Statement) bool { return s.Kind == model.Instruction })
	want := []flow.Touch{
		{Register: names.Find("%p1"), Parts: 1, Access: isa.Read, Guarded: true},
		{Register: names.Find("%two"), Parts: 2, Access: isa.Write, Guarded: true},
		{Register: names.Find("%two"), Parts: 1, Access: isa.Read, Guarded: true},
		{Register: flow.Carry, Parts: 1, Access: isa.ReadWrite, Guarded: true},
	}
	if got := slices.Collect(flow.New(names).Touches(at)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
