package explain

import (
	"cmp"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

const warpSize = 32

// shape is that of a product: A is m×k, B is k×n, and C and D are m×n.
type shape struct{ m, n, k int }

func (in *instruction) shape() shape {
	for _, modifier := range in.modifiers(".m") {
		var s shape
		// ldmatrix has no k.
		if found, _ := fmt.Sscanf(modifier.Text, ".m%dn%dk%d", &s.m, &s.n, &s.k); found >= 2 {
			return s
		}
	}
	return shape{}
}

func (s shape) of(matrix string) (rows, columns int) {
	switch matrix {
	case "A":
		return s.m, s.k
	case "B":
		return s.k, s.n
	}
	return s.m, s.n
}

func (in *instruction) layouts() []string {
	var layouts []string
	for _, m := range in.Op.Modifiers {
		if name := map[string]string{".row": "row-major", ".col": "column-major"}[m.Text]; name != "" {
			layouts = append(layouts, name)
		}
	}
	return layouts
}

func (in *instruction) sparse() bool { return len(in.modifiers(".sp")) > 0 }

// quadPairs reports whether a warp does four products at once, eight threads each.
func (in *instruction) quadPairs() bool {
	return in.Op.Opcode == "mma" && in.shape() == shape{8, 8, 4} && in.typeOf("A").Name == "f16"
}

func (in *instruction) matrixProduct() []Section {
	if in.Op.Opcode == "tcgen05" {
		return []Section{in.tensorMemoryProduct()}
	}
	size := in.shape()
	s := Section{Title: "Matrices"}
	matrices, threads, team := []string{"D", "A", "B", "C"}, warpSize, "one warp"
	switch {
	case in.Op.Opcode == "wgmma":
		matrices, threads, team = matrices[:3], 4*warpSize, "four warps, 16 rows each; the result is there after wgmma.wait_group"
	case in.quadPairs():
		threads, team = 8, "8 threads, so a warp does four of these at once"
	}
	dimensions := func(matrix string) string {
		rows, columns := size.of(matrix)
		return fmt.Sprintf("%d×%d", rows, columns)
	}
	addend := matrices[3%len(matrices)]
	s.Picture = []string{
		"D      = A      · B + " + addend,
		fmt.Sprintf("%-6s   %-6s   %s", dimensions("D"), dimensions("A"), dimensions("B")),
	}
	layouts := in.layouts()
	for i, matrix := range matrices {
		// Only the forms of wmma with f16 inputs leave a type out.
		words := []string{dimensions(matrix) + " " + cmp.Or(in.typeOf(matrix).Name, "f16")}
		if (i == 1 || i == 2) && len(layouts) == 2 {
			words = append(words, layouts[i-1])
		}
		rows, columns := size.of(matrix)
		if matrix == "A" && in.sparse() {
			words, columns = append(words, "sparse, with half of each row stored"), columns/2
		}
		s.add(matrix, "%s", strings.Join(append(words, in.holder(i, rows*columns/threads)...), ", "))
	}
	if len(in.modifiers(".popc")) > 0 {
		s.add("product", "each element counts the bits set in a row %s a column", strings.TrimPrefix(in.choice(".and", ".xor").Text, "."))
	}
	s.add("done by", "%s", team)
	return []Section{s, in.fragmentLayout(matrices, threads)}
}

// holder says where the fragment in operand i lies.
func (in *instruction) holder(i, values int) []string {
	switch {
	case i >= len(in.Operands):
		return nil
	case in.Op.Opcode == "wgmma" && i > 0 && in.Operands[i].Kind != model.Vector:
		return []string{"in shared memory, by the descriptor " + in.text(i, "")}
	case in.Op.Opcode == "wmma" || values == 1:
		// The fragments of wmma may hold an element more than once.
		return []string{"in " + in.text(i, "")}
	}
	return []string{fmt.Sprintf("%d values a thread in %s", values, in.text(i, ""))}
}

// fragmentLayout says which elements each register holds.
func (in *instruction) fragmentLayout(matrices []string, threads int) Section {
	s := Section{Title: "Elements in each register"}
	if in.Op.Opcode == "wmma" || in.quadPairs() {
		return s // wmma leaves it to the GPU.
	}
	const shown = 4
	for i, matrix := range matrices[:3] {
		registers := in.operand(i).Parts
		rows, columns := in.shape().of(matrix)
		if len(registers) == 0 || matrix != "D" && in.sparse() {
			continue
		}
		each := rows * columns / threads / len(registers)
		for r := range min(len(registers), shown) {
			s.add(in.body.Flat(registers[r].Span), "%s", fragmentElements(matrix, r, each))
		}
		if len(registers) > shown {
			s.add("…", "and so on, further along %s's rows", matrix)
		}
	}
	if len(s.Facts) > 0 {
		s.add("g, t", "lane / 4 and lane %% 4")
	}
	if len(s.Facts) > 0 && in.Op.Opcode == "wgmma" {
		s.add("rows", "count from 16 times the warp's place among the four")
	} else if len(s.Facts) > 0 {
		s.add("C", "is laid out like D")
	}
	return s
}

// fragmentElements gives the row and column of the elements in a fragment's
// register, which holds each of them.
func fragmentElements(matrix string, register, each int) string {
	index := func(base string, first, count int) string {
		switch {
		case count > 1:
			return fmt.Sprintf("%s+%d…%d", base, first, first+count-1)
		case first > 0:
			return fmt.Sprintf("%s+%d", base, first)
		}
		return base
	}
	stride := "t"
	if each > 1 {
		stride = fmt.Sprint(each, "t")
	}
	switch matrix {
	case "A":
		return fmt.Sprintf("A[%s][%s]", index("g", register%2*8, 1), index(stride, register/2*4*each, each))
	case "B":
		return fmt.Sprintf("B[%s][g]", index(stride, register*4*each, each))
	}
	value := register * each
	return fmt.Sprintf("D[%s][%s]", index("g", value/2%2*8, 1), index("2t", value/4*8+value%2, each))
}

// fragmentTransfer describes wmma.load, wmma.store, ldmatrix and stmatrix.
func (in *instruction) fragmentTransfer() Section {
	s := Section{Title: "Fragment"}
	registers, address := 0, 1
	if in.Op.Effects&isa.Store != 0 {
		registers, address = 1, 0
	}
	size := in.shape()
	if in.Op.Opcode != "wmma" {
		count := in.repeats()
		s.add("matrices", "%d of %d×%d, spread over the warp in %s", count, size.m, size.n, in.text(registers, "registers"))
		if size.m == 8 {
			s.add("rows", "lanes 0 to %d each give the address of one row in %s, 8 lanes a matrix", 8*count-1, in.text(address, "memory"))
		}
		if size == (shape{m: 8, n: 8}) {
			element := map[bool]string{false: "[g][2t+0…1]", true: "[2t+0…1][g]"}[in.Op.Has(".trans")]
			s.add("register i", "the elements %s of matrix i, where g is lane / 4 and t is lane %% 4", element)
		}
		return s
	}
	matrix := strings.ToUpper(strings.TrimPrefix(in.choice(".a", ".b", ".c", ".d").Text, "."))
	rows, columns := size.of(matrix)
	if len(in.Op.Types) == 0 || len(in.layouts()) == 0 {
		return s
	}
	s.add(matrix, "%d×%d %s, spread over the warp in %s in an order that the GPU chooses", rows, columns, in.Op.Types[0].Name, in.text(registers, "registers"))
	s.add("in memory", "%s at %s", in.layouts()[0], in.text(address, "the address"))
	line, packed := "row", columns
	if in.Op.Has(".col") {
		line, packed = "column", rows
	}
	s.add("stride", "%s elements from one %s to the next", in.text(2, fmt.Sprintf("%d (the default)", packed)), line)
	return s
}

// repeats returns the number in .x1, .x2 and so on.
func (in *instruction) repeats() int {
	count := 1
	for _, m := range in.modifiers(".x") {
		_, _ = fmt.Sscanf(m.Text, ".x%d", &count) // Any other modifier leaves it alone.
	}
	return count
}
