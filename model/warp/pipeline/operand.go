package pipeline

import (
	"fmt"
	"strings"

	"ptxview/model/warp/internal/descriptor"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
)

// Operand is a descriptor, or an address in tensor memory.
type Operand struct {
	// Index is its place among the statement's operands, from 0, and Name its text.
	Index int
	Name  string
	// Of is "A", "B" or "D" for a matrix of a product.
	Of string
	// Start is the formula of its address, or "" if that is not known.
	Start string
	// At most one of these is set. With neither, it is an address in tensor memory.
	Matrix      *descriptor.Matrix
	Instruction *descriptor.Instruction

	source int // among those of the probe
}

// String writes all that is known: "tile + 16384, 128-byte swizzle, leading 16, stride 1024".
func (o *Operand) String() string {
	var fields []string
	if o.Start != "" {
		fields = append(fields, o.Start)
	}
	switch {
	case o.Matrix != nil && o.Start == "" && len(o.Matrix.Fields()) > 0:
		fields = append([]string{"address unknown"}, o.Matrix.Fields()...)
	case o.Matrix != nil:
		fields = append(fields, o.Matrix.Fields()...)
	case o.Instruction != nil:
		fields = o.Instruction.Fields()
	}
	if len(fields) == 0 {
		return "unknown"
	}
	return strings.Join(fields, ", ")
}

func (r *reading) findOperands() {
	code := map[*program.Program]*descriptor.Code{}
	for _, op := range r.Operations {
		for i, operand := range op.site.Operands {
			if operand.Use < program.MatrixDescriptor {
				continue
			}
			if code[op.site.Program] == nil {
				code[op.site.Program] = descriptor.Index(op.site.Program)
			}
			op.Operands = append(op.Operands, r.operandOf(op, i, code[op.site.Program]))
		}
	}
	r.arithmetic = code
}

func (r *reading) operandOf(op *Operation, source int, code *descriptor.Code) *Operand {
	written, seen := op.site.Operands[source], &op.site.Values[source]
	o := &Operand{Index: written.Index, Name: written.Name, source: source}
	if op.site.Kind == program.Multiplies && written.Use != program.InstructionDescriptor {
		o.Of = []string{"D", "A", "B"}[written.Index]
	}
	bits := bitsOf(seen)
	if len(seen.Numbers) == 0 {
		bits = code.Bits(op.site.Probe, source)
	}
	switch written.Use {
	case program.InstructionDescriptor:
		o.Instruction = new(descriptor.DecodeInstruction(op.site.Op, bits))
	case program.MatrixDescriptor:
		o.Matrix, o.Start = new(descriptor.DecodeMatrix(op.site.Op, bits)), r.matrixStart(r.widened(op, source))
	default:
		o.Start = tensorStart(seen)
	}
	return o
}

// widened returns what an operand holds. One that follows a loop was seen in only the stage
// at which the sample left that loop, so it takes the stages of one inside.
func (r *reading) widened(op *Operation, source int) *trace.Values {
	seen := &op.site.Values[source]
	own := seen.Numbers
	if len(own) == 0 {
		own = seen.Likely
	}
	for _, other := range r.Operations {
		wider := &other.site.Values[source]
		if !op.sound.Values[source].Unknown || other.site.Op != op.site.Op || other.site.Entered != op.site.Entered ||
			len(wider.Numbers) <= len(seen.Numbers) {
			continue
		}
		holdsAll := len(own) > 0
		for n := range own {
			holdsAll = holdsAll && wider.Numbers[n] != 0
		}
		if holdsAll {
			seen = wider
		}
	}
	return seen
}

// bitsOf returns those that all the numbers share.
func bitsOf(seen *trace.Values) descriptor.Bits {
	bits, isFirst := descriptor.Unknown, true
	for n := range seen.Numbers {
		if isFirst {
			bits, isFirst = descriptor.Bits{Ones: n}, false
		}
		bits = bits.Or(descriptor.Bits{Ones: n})
	}
	return bits
}

// part returns a part of each number that was seen.
func part(seen *trace.Values, of func(uint64) int64) map[int64]trace.Warps {
	parts := map[int64]trace.Warps{}
	for n, warps := range seen.Numbers {
		parts[of(n)] |= warps
	}
	return parts
}

func plainNumber(n int64) string { return fmt.Sprint(n) }

func (r *reading) matrixStart(seen *trace.Values) string {
	switch {
	case len(seen.Numbers) == 0:
		return ""
	case !seen.Placed:
		return formulaOf(part(seen, descriptor.Start), plainNumber)
	}
	return formulaOf(part(seen, descriptor.Start), r.memory.name)
}

// tensorStart writes "lane 32·w, column 64". The upper half of an address is its lane.
func tensorStart(seen *trace.Values) string {
	if len(seen.Numbers) == 0 {
		return ""
	}
	formula := func(of func(uint64) int64) string {
		return strings.TrimPrefix(formulaOf(part(seen, of), plainNumber), "0 + ")
	}
	text := "lane " + formula(func(n uint64) int64 { return int64(n >> 16) })
	text += ", column " + formula(func(n uint64) int64 { return int64(n & 0xffff) })
	if seen.Placed {
		return text + " of the allocation"
	}
	return text
}
