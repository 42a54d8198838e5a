package export

import (
	"ptxview/model/sass"
	"ptxview/model/source"
)

// MachineInstruction is the record of a [sass.Instruction].
type MachineInstruction struct {
	Address  int      `json:"address"`
	Labels   []string `json:"labels,omitempty"`
	Guard    string   `json:"guard,omitempty"`
	Opcode   string   `json:"opcode"`
	Operands string   `json:"operands"`
	Line     int      `json:"line,omitempty"`
	Source   *Source  `json:"source,omitempty"`
	Spill    bool     `json:"spill,omitempty"`
	Live     *int     `json:"live,omitempty"`
}

// MachineInstructionOf returns the record of one instruction in some code. from may be nil.
func MachineInstructionOf(code *sass.Code, index int, from *source.Location) MachineInstruction {
	in := &code.Instructions[index]
	record := MachineInstruction{
		Address: in.Address, Labels: in.Labels, Guard: in.Guard, Opcode: in.Opcode, Operands: in.Operands,
		Line: in.Line, Source: SourceOf(from), Spill: in.Spill,
	}
	if code.Lives != nil {
		record.Live = new(code.Lives[index].Live.Count())
	}
	return record
}

// MachineCode is the record of a function's machine code, or of a part of it.
type MachineCode struct {
	Place
	Name         string               `json:"name"`
	Demangled    string               `json:"demangled"`
	Instructions []MachineInstruction `json:"instructions"`
}
