package sass

import (
	"slices"
	"strings"

	"ptxview/model/internal/graph"
)

// Loop is a loop of the machine code. The PTX's lines cannot stand in for it: ptxas charges what
// it puts just inside a loop to the line before, and what follows the loop to its last line.
type Loop struct {
	Line  int // of the PTX behind the branch that closes it, or 0
	Depth int // 1 for an outermost loop of its routine
	Mix   Mix // with that of the loops inside it
}

// Loops returns the loops, each before those inside it, and the depth of each instruction.
func (c *Code) Loops() (loops []Loop, depths []int) {
	edges := c.edges()
	found, innermost := graph.New(len(c.Instructions)+1, edges).Loops()
	for _, loop := range found {
		depth := 1
		if loop.Parent != graph.None {
			depth += loops[loop.Parent].Depth
		}
		loops = append(loops, Loop{Depth: depth, Mix: Mix{}})
	}
	depths = make([]int, len(c.Instructions))
	for i, loop := range innermost[1:] {
		if loop == graph.None {
			continue
		}
		depths[i] = loops[loop].Depth
		if opcode := c.Instructions[i].Opcode; opcode != "NOP" {
			loops[loop].Mix[opcode]++
		}
	}
	for _, edge := range edges {
		if loop := innermost[edge.To]; loop != graph.None && found[loop].Header == edge.To && edge.From >= edge.To {
			loops[loop].Line = c.Instructions[edge.From-1].Line
		}
	}
	for i, loop := range slices.Backward(found) {
		if loop.Parent != graph.None {
			loops[loop.Parent].Mix.add(loops[i].Mix)
		}
	}
	return loops, depths
}

// edges returns the flow of control. Instruction i is node i+1, and node 0 leads to each routine.
func (c *Code) edges() (edges []graph.Edge) {
	labels := map[string]int32{}
	for i := range c.Instructions {
		in := &c.Instructions[i]
		if i == 0 || in.Routine != "" {
			edges = append(edges, graph.Edge{From: 0, To: int32(i + 1)})
		}
		for j, label := range in.Labels {
			// A call of a routine comes back, and makes no loop.
			if j > 0 || in.Routine == "" {
				labels[label] = int32(i + 1)
			}
		}
	}
	isPunctuation := func(r rune) bool { return strings.ContainsRune("`(), \"*", r) }
	for i := range c.Instructions {
		in, node := &c.Instructions[i], int32(i+1)
		if in.goesOn() && i+1 < len(c.Instructions) && c.Instructions[i+1].Routine == "" {
			edges = append(edges, graph.Edge{From: node, To: node + 1})
		}
		// ptxas leaves a long loop by a CALL of a plain label.
		if !slices.Contains([]string{"BRA", "BRX", "BRXU", "JMP", "JMX", "CALL"}, Stem(in.Opcode)) {
			continue
		}
		for word := range strings.FieldsFuncSeq(in.Operands, isPunctuation) {
			if target, ok := labels[word]; ok {
				edges = append(edges, graph.Edge{From: node, To: target})
			}
		}
	}
	return edges
}

// goesOn reports whether the next instruction can follow.
func (in *Instruction) goesOn() bool {
	switch Stem(in.Opcode) {
	case "BRA", "JMP":
		// A further condition is an operand before the label, or divergence.
		return in.Guard != "" || strings.Contains(in.Operands, ",") || strings.Contains(in.Opcode, ".DIV")
	case "BRX", "BRXU", "JMX", "EXIT", "RET":
		return in.Guard != ""
	}
	return true
}
