package explain

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/isa"
)

// kindTypes gives the types of the inputs and of D that each kind of tcgen05.mma
// lets its instruction descriptor choose from.
var kindTypes = map[string]struct{ inputs, result string }{
	".kind::f16":      {"f16 or bf16", "f16 or f32"},
	".kind::tf32":     {"tf32", "f32"},
	".kind::f8f6f4":   {"8-bit, 6-bit or 4-bit floats", "f16 or f32"},
	".kind::i8":       {"s8 or u8", "s32"},
	".kind::mxf8f6f4": {"8-bit, 6-bit or 4-bit floats, scaled by block", "f32"},
	".kind::mxf4":     {"e2m1, scaled by block", "f32"},
	".kind::mxf4nvf4": {"e2m1, scaled by block", "f32"},
}

func (in *instruction) tensorMemoryProduct() Section {
	s := Section{Title: "Matrices", Picture: []string{"D = A · B + D"}}
	kinds := in.modifiers(".kind::")
	if len(kinds) == 0 {
		return s
	}
	types := kindTypes[kinds[0].Text]
	place := func(i int) string {
		switch {
		case i >= len(in.Operands):
			return ""
		case in.Operands[i].Kind == model.Address:
			return ", in tensor memory at " + in.text(i, "")
		}
		return ", in shared memory, by the descriptor " + in.text(i, "")
	}
	descriptor, sparse := 3, ""
	if in.sparse() {
		descriptor, sparse = 4, ", sparse"
	}
	s.add("D", "M×N %s%s", types.result, place(0))
	s.add("A", "M×K %s%s%s", types.inputs, sparse, place(1))
	s.add("B", "K×N %s%s", types.inputs, place(2))
	if bits, ok := in.constant(descriptor); ok {
		s.add("shape", "M = %d and N = %d, from the instruction descriptor", bits>>24&0x1F<<4, bits>>17&0x3F<<3)
	} else {
		s.add("shape", "M, N, the exact types and the layouts are in %s", in.text(descriptor, "the instruction descriptor"))
	}
	team := "its own block"
	if in.Op.Has(".cta_group::2") {
		team = "a pair of blocks"
	}
	s.add("done by", "one thread, for %s; tcgen05.commit tells an mbarrier when it has ended", team)
	return s
}

// tensorMemoryTransfer describes tcgen05.ld and tcgen05.st.
func (in *instruction) tensorMemoryTransfer() Section {
	s := Section{Title: "Tensor memory"}
	var lanes, bits int
	for _, m := range in.modifiers(".16x", ".32x") {
		_, _ = fmt.Sscanf(m.Text, ".%dx%db", &lanes, &bits) // The table knows no other spelling.
	}
	bits *= in.repeats()
	if in.Op.Has(".16x32bx2") {
		bits *= 2
	}
	registers, wait := 0, "ld"
	if in.Op.Writes&isa.TensorMemory != 0 {
		registers, wait = len(in.Operands)-1, "st"
	}
	if len(in.modifiers(".pack", ".unpack")) > 0 {
		s.add("tile", "%d lanes by %d columns, of which 16 bits each", lanes, bits/16)
	} else {
		s.add("tile", "%d lanes by %d columns of 32 bits", lanes, bits/32)
	}
	s.add("registers", "%d a thread, in %s", lanes*bits/32/warpSize, in.text(registers, "a vector"))
	s.add("completion", "asynchronous: wait with tcgen05.wait::%s", wait)
	return s
}
