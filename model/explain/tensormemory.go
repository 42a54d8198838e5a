package explain

import (
	"fmt"

	"ptxview/model"
)

// kindTypes gives the types of the inputs and of D that each kind of tcgen05.mma
// lets its instruction descriptor choose from.
var kindTypes = map[string]struct{ inputs, result string }{
	".kind::f16":      {"f16 or bf16", "f16 or f32"},
	".kind::tf32":     {"tf32", "f32"},
	".kind::f8f6f4":   {"8-bit, 6-bit or 4-bit floats", "f16 or f32"},
	".kind::ti16":     {"16-bit integers", "s32"},
	".kind::i8":       {"s8 or u8", "s32"},
	".kind::mxf8f6f4": {"8-bit, 6-bit or 4-bit floats, scaled by block", "f32"},
	".kind::mxf4":     {"e2m1, scaled by block", "f32"},
	".kind::mxf4nvf4": {"e2m1, scaled by block", "f32"},
}

func (in *instruction) tensorMemoryProduct() Section {
	formula, oldD := in.product()
	s := Section{Title: "Matrices", Picture: []string{formula}}
	types := kindTypes[in.withRole("kind").Text]
	place := func(i int) string {
		switch {
		case i >= len(in.Operands):
			return ""
		case in.Operands[i].Kind == model.Address:
			return ", in tensor memory at " + in.text(i, "")
		}
		return ", in shared memory, by the descriptor " + in.text(i, "")
	}
	descriptor, sparse := in.find("instruction descriptor"), ""
	if in.sparse() {
		sparse = ", sparse"
	}
	s.add("D", "M×N %s%s", types.result, place(0))
	s.add("A", "M×K %s%s%s", types.inputs, sparse, place(1))
	s.add("B", "K×N %s%s", types.inputs, place(2))
	s.Facts = append(s.Facts, oldD...)
	if bits, ok := in.constant(descriptor); ok {
		rows := (bits >> 24 & 0x1F) * 16
		if in.withRole("scaling").Text != "" {
			rows = (bits >> 27 & 3) * 128
		}
		s.add("shape", "M = %d and N = %d, from the instruction descriptor", rows, (bits>>17&0x3F)*8)
	} else {
		s.add("shape", "M, N, the exact types and the layouts are in %s", in.text(descriptor, "the instruction descriptor"))
	}
	return s
}

// tensorMemoryTransfer describes tcgen05.ld and tcgen05.st.
func (in *instruction) tensorMemoryTransfer() Section {
	s := Section{Title: "Tensor memory"}
	var lanes, bits int
	_, _ = fmt.Sscanf(in.withRole("shape").Text, ".%dx%db", &lanes, &bits) // The table knows no other spelling.
	bits *= in.Op.Semantics.Repeat
	if in.Op.Has(".16x32bx2") {
		bits *= 2
	}
	if in.withRole("packing").Text != "" {
		s.add("tile", "%d lanes by %d columns, of which 16 bits each", lanes, bits/16)
	} else {
		s.add("tile", "%d lanes by %d columns of 32 bits", lanes, bits/32)
	}
	if registers := max(in.find("destination"), in.find("values")); registers >= 0 {
		s.add("registers", "%d a thread, in %s", lanes*bits/32/warpSize, in.text(registers, ""))
	}
	s.add("address", "bits 16 to 31 are the lane, and bits 0 to 15 the column")
	return s
}
