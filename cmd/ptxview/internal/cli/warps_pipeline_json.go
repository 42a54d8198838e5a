package cli

import (
	"slices"

	"ptxview/model/warp/pipeline"
)

// pipelineRecord is the part of a kernel's record on its pipeline. Its lists are empty if it has none.
type pipelineRecord struct {
	Stages                 int                   `json:"stages,omitempty"`
	Roles                  []roleRecord          `json:"roles"`
	Mbarriers              []mbarrierRecord      `json:"mbarriers"`
	NamedBarriers          []namedBarrierRecord  `json:"named_barriers"`
	Descriptors            []descriptorRecord    `json:"descriptors"`
	InstructionDescriptors []instructionRecord   `json:"instruction_descriptors"`
	TensorAddresses        []tensorAddressRecord `json:"tensor_addresses"`
	Caveats                []string              `json:"pipeline_caveats"`
}

type roleRecord struct {
	Warps     []int        `json:"warps"`
	Registers int          `json:"registers,omitempty"`
	Line      int          `json:"line"`
	Work      string       `json:"work"`
	Steps     []stepRecord `json:"steps"`
}

type stepRecord struct {
	Text  string `json:"text"`
	Lines []int  `json:"lines"`
	Loops int    `json:"loops"`
}

type mbarrierRecord struct {
	Symbol   string `json:"symbol,omitempty"`
	Offset   int64  `json:"offset"`
	Name     string `json:"name"`
	Stage    int    `json:"stage"`
	Count    int64  `json:"count,omitempty"`
	Expected int64  `json:"expected_bytes,omitempty"`
	Inits    []int  `json:"inits"`
	Arrivals []int  `json:"arrivals"`
	Expects  []int  `json:"expects"`
	Copies   []int  `json:"copies"`
	Waits    []int  `json:"waits"`
}

type namedBarrierRecord struct {
	Number   int   `json:"number"`
	Threads  int   `json:"threads,omitempty"`
	Warps    []int `json:"warps"`
	Arrivals []int `json:"arrivals"`
	Waits    []int `json:"waits"`
}

type operandRecord struct {
	Line     int    `json:"line"`
	Operand  int    `json:"operand"`
	Register string `json:"register,omitempty"`
	Matrix   string `json:"matrix,omitempty"`
}

type descriptorRecord struct {
	operandRecord
	Start      string `json:"start,omitempty"`
	Leading    *int   `json:"leading_bytes,omitempty"`
	Stride     *int   `json:"stride_bytes,omitempty"`
	Swizzle    *int   `json:"swizzle_bytes,omitempty"`
	BaseOffset *int   `json:"base_offset,omitempty"`
}

type instructionRecord struct {
	operandRecord
	M       int      `json:"m,omitempty"`
	N       int      `json:"n,omitempty"`
	A       string   `json:"a_type,omitempty"`
	B       string   `json:"b_type,omitempty"`
	D       string   `json:"d_type,omitempty"`
	Options []string `json:"options"`
}

type tensorAddressRecord struct {
	operandRecord
	Start string `json:"start,omitempty"`
}

func pipelineRecordOf(p *pipeline.Pipeline) pipelineRecord {
	record := pipelineRecord{
		Roles: []roleRecord{}, Mbarriers: []mbarrierRecord{}, NamedBarriers: []namedBarrierRecord{},
		Descriptors: []descriptorRecord{}, InstructionDescriptors: []instructionRecord{},
		TensorAddresses: []tensorAddressRecord{}, Caveats: []string{},
	}
	if p == nil {
		return record
	}
	record.Stages, record.Caveats = p.Stages(), append(record.Caveats, p.Caveats...)
	for _, role := range p.Roles {
		steps := []stepRecord{}
		for _, step := range role.Steps {
			steps = append(steps, stepRecord{step.Text(), pipeline.Lines(step), step[0].Loops()})
		}
		record.Roles = append(record.Roles, roleRecord{role.Warps, role.Registers, role.Line, role.Work, steps})
	}
	for _, ring := range p.Rings {
		for stage, m := range ring.Stages {
			record.Mbarriers = append(record.Mbarriers, mbarrierRecord{
				Symbol: m.Symbol, Offset: m.Offset, Name: ring.Name, Stage: stage, Count: m.Count, Expected: m.Expected,
				Inits: pipeline.Lines(m.Inits), Arrivals: pipeline.Lines(m.Arrivals),
				Expects: pipeline.Lines(m.Expects), Copies: pipeline.Lines(m.Copies), Waits: pipeline.Lines(m.Waits),
			})
		}
	}
	for _, b := range p.NamedBarriers {
		named := namedBarrierRecord{b.Number, b.Threads, b.Warps, pipeline.Lines(b.Arrivals), pipeline.Lines(b.Waits)}
		record.NamedBarriers = append(record.NamedBarriers, named)
	}
	byLine := func(a, b *pipeline.Operation) int { return a.Line - b.Line }
	for _, op := range slices.SortedStableFunc(slices.Values(p.Operations), byLine) {
		for _, operand := range op.Operands {
			record.addOperand(op.Line, operand)
		}
	}
	return record
}

func (r *pipelineRecord) addOperand(line int, o *pipeline.Operand) {
	place := operandRecord{line, o.Index, o.Name, o.Of}
	switch m, d := o.Matrix, o.Instruction; {
	case m != nil:
		r.Descriptors = append(r.Descriptors, descriptorRecord{place, o.Start, m.Leading, m.Stride, m.Swizzle, m.BaseOffset})
	case d != nil:
		decoded := instructionRecord{place, d.M, d.N, d.A, d.B, d.D, append([]string{}, d.Options...)}
		r.InstructionDescriptors = append(r.InstructionDescriptors, decoded)
	default:
		r.TensorAddresses = append(r.TensorAddresses, tensorAddressRecord{place, o.Start})
	}
}
