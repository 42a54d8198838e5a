package export

import (
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
)

type label struct {
	Name string `json:"name"`
	Line int    `json:"line"`
}

type block struct {
	Line             int   `json:"line"`
	EndLine          int   `json:"end_line"`
	InstructionCount int   `json:"instruction_count"`
	Unreachable      bool  `json:"unreachable,omitempty"`
	Successors       []int `json:"successors,omitzero"`
}

// Loop is the record of a [flow.Loop].
type Loop struct {
	Line             int `json:"line"`
	Depth            int `json:"depth"`
	InstructionCount int `json:"instruction_count"`
	// These need the function's body.
	EndLine int   `json:"end_line,omitempty"`
	Blocks  []int `json:"blocks,omitempty"`
}

// LoopsOf returns the records of loops.
func LoopsOf(loops []flow.Loop) []Loop {
	records := make([]Loop, len(loops))
	for i, loop := range loops {
		records[i] = Loop{Line: loop.Line, Depth: loop.Depth, InstructionCount: loop.Instructions}
	}
	return records
}

type call struct {
	Line     int      `json:"line"`
	Text     string   `json:"text"`
	Indirect bool     `json:"indirect,omitempty"`
	Callees  []string `json:"callees"`
}

// flowRecord holds the members that a whole function adds to its instructions.
type flowRecord struct {
	Labels []label `json:"labels"`
	Blocks []block `json:"blocks"`
	Loops  []Loop  `json:"loops"`
	Calls  []call  `json:"calls"`
}

func flowRecordOf(f *analysis.Function) flowRecord {
	graph, statements := f.Graph(), f.Body.Statements
	record := flowRecord{Labels: []label{}, Blocks: []block{}, Loops: LoopsOf(graph.Loops), Calls: []call{}}
	for _, l := range f.Outline.Labels {
		record.Labels = append(record.Labels, label(l))
	}
	var lasts []int // the last instruction of each block of the record
	for _, b := range graph.Blocks {
		current, last := block{InstructionCount: b.Instructions}, 0
		for i := b.Start; i < b.End; i++ {
			s := &statements[i]
			if s.Kind != model.Instruction {
				continue
			}
			current.EndLine, last = s.Line, i
			if current.Line == 0 {
				current.Line, current.Unreachable = s.Line, graph.Unreachable(i)
			}
			if s.Op.Effects&isa.Call != 0 {
				record.Calls = append(record.Calls, callOf(s.Line, flow.CallAt(f.Names(), i)))
			}
		}
		if b.Instructions > 0 {
			record.Blocks = append(record.Blocks, current)
			lasts = append(lasts, last)
		}
	}
	record.addSuccessors(f, lasts)
	record.addLoopExtents(f, lasts)
	return record
}

// addSuccessors leaves out those of a brx.idx once they outnumber the function's bytes:
// thousands of branches can share one list of thousands of labels.
func (r *flowRecord) addSuccessors(f *analysis.Function, lasts []int) {
	graph, budget := f.Graph(), max(len(f.Body.Text), 1<<16)
	for i, last := range lasts {
		if budget < 0 && f.Body.Statements[last].Op.Semantics.Op == isa.OpBranchIndexed {
			continue
		}
		successors := []int{}
		if graph.Blocks[graph.BlockOf(last)].FallsThrough {
			successors = append(successors, i+1)
		}
		for _, label := range graph.Targets(last) {
			next, _ := slices.BinarySearch(lasts, label)
			successors = append(successors, next)
		}
		budget -= len(successors)
		slices.Sort(successors)
		// After the last instruction is only the function's end.
		r.Blocks[i].Successors = slices.DeleteFunc(slices.Compact(successors), func(next int) bool { return next == len(lasts) })
	}
}

// deepestListed bounds the loops that list their blocks, which each loop around them repeats.
const deepestListed = 64

func (r *flowRecord) addLoopExtents(f *analysis.Function, lasts []int) {
	loops := f.Graph().Loops
	listed := make([]int, len(loops)) // the loop itself, or the innermost around it that lists its blocks
	for i, loop := range loops {
		r.Loops[i].EndLine = f.Body.Statements[loop.Last].Line
		listed[i] = i
		if loop.Depth > deepestListed {
			listed[i] = listed[loop.Parent]
		}
	}
	for i, last := range lasts {
		innermost := f.Graph().LoopOf(last)
		if innermost == flow.NoLoop {
			continue
		}
		for loop := listed[innermost]; loop != flow.NoLoop; loop = loops[loop].Parent {
			r.Loops[loop].Blocks = append(r.Loops[loop].Blocks, i)
		}
	}
}

func callOf(line int, c flow.Call) call {
	record := call{line, c.String(), c.Indirect, []string{}}
	for _, callee := range c.Callees {
		record.Callees = append(record.Callees, callee.Name)
	}
	return record
}
