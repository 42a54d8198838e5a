package export

import (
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
	Line             int  `json:"line"`
	EndLine          int  `json:"end_line"`
	InstructionCount int  `json:"instruction_count"`
	Unreachable      bool `json:"unreachable,omitempty"`
}

// Loop is the record of a [flow.Loop].
type Loop struct {
	Line             int `json:"line"`
	Depth            int `json:"depth"`
	InstructionCount int `json:"instruction_count"`
}

// LoopsOf returns the records of loops.
func LoopsOf(loops []flow.Loop) []Loop {
	records := make([]Loop, len(loops))
	for i, loop := range loops {
		records[i] = Loop{loop.Line, loop.Depth, loop.Instructions}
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
	for _, b := range graph.Blocks {
		current := block{InstructionCount: b.Instructions}
		for i := b.Start; i < b.End; i++ {
			s := &statements[i]
			if s.Kind != model.Instruction {
				continue
			}
			if current.EndLine = s.Line; current.Line == 0 {
				current.Line, current.Unreachable = s.Line, graph.Unreachable(i)
			}
			if s.Op.Effects&isa.Call != 0 {
				record.Calls = append(record.Calls, callOf(s.Line, flow.CallAt(f.Names(), i)))
			}
		}
		if b.Instructions > 0 {
			record.Blocks = append(record.Blocks, current)
		}
	}
	return record
}

func callOf(line int, c flow.Call) call {
	record := call{line, c.String(), c.Indirect, []string{}}
	for _, callee := range c.Callees {
		record.Callees = append(record.Callees, callee.Name)
	}
	return record
}
