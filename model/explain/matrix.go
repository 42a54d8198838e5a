package explain

import (
	"cmp"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

const warpSize = 32

// sizeOf returns the size of A, B, C or D.
func sizeOf(s isa.Shape, matrix string) (rows, columns int) {
	switch matrix {
	case "A":
		return s.M, s.K
	case "B":
		return s.K, s.N
	}
	return s.M, s.N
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

func (in *instruction) sparse() bool { return in.Op.Semantics.Is(isa.Sparse) }

func (in *instruction) is(op isa.Operation) bool { return in.Op.Semantics.Op == op }

// elementType returns the type of A, B, C or D. Only the forms of wmma with f16 inputs leave one out.
func (in *instruction) elementType(matrix string) isa.Type {
	half, _ := isa.LookupType("f16")
	return cmp.Or(in.typeOf(matrix), half)
}

// product returns the formula that the modifiers and constant operands make, and
// what to say of an operand that decides at run time whether the old D counts.
func (in *instruction) product() (formula string, facts []Fact) {
	formula = "A · B"
	if in.withRole("scaling").Text != "" {
		formula = "(sA·A)·(sB·B)"
	}
	signA, _ := in.constant(in.find("sign of A"))
	signB, _ := in.constant(in.find("sign of B"))
	if signA*signB < 0 {
		formula = "-" + formula
	}
	keep := in.find("add the old D")
	if keep < 0 {
		return "D = " + formula + " + C", nil
	}
	added := " + D"
	if halvings, _ := in.constant(in.find("halvings of D")); halvings > 0 {
		added = fmt.Sprint(" + D/", 1<<halvings)
	}
	switch value, isConstant := in.constant(keep); {
	case !isConstant:
		facts = []Fact{{"old D", fmt.Sprintf("counts only if %s is true; otherwise D = %s", in.text(keep, ""), formula)}}
	case value == 0:
		added = ""
	}
	return "D = " + formula + added, facts
}

// quadPairs reports whether a warp does four products at once, eight threads each.
func (in *instruction) quadPairs() bool {
	return in.is(isa.OpMma) && in.Op.Semantics.Shape == isa.Shape{M: 8, N: 8, K: 4} && in.typeOf("A").Name == "f16"
}

func (in *instruction) matrixProduct() []Section {
	size := in.Op.Semantics.Shape
	s := Section{Title: "Matrices"}
	matrices, threads, team := []string{"D", "A", "B", "C"}, warpSize, "one warp"
	switch {
	case in.is(isa.OpWgmma):
		matrices, threads, team = matrices[:3], 4*warpSize, "four warps, 16 rows each"
	case in.quadPairs():
		threads, team = 8, "8 threads, so a warp does four of these at once"
	}
	dimensions := func(matrix string) string {
		rows, columns := sizeOf(size, matrix)
		return fmt.Sprintf("%d×%d", rows, columns)
	}
	formula, oldD := in.product()
	s.Picture = []string{formula, dimensions("D") + " = " + dimensions("A") + " · " + dimensions("B")}
	layouts := in.layouts()
	for i, matrix := range matrices {
		words := []string{dimensions(matrix) + " " + in.elementType(matrix).Name}
		if (i == 1 || i == 2) && len(layouts) == 2 {
			words = append(words, layouts[i-1])
		}
		rows, columns := sizeOf(size, matrix)
		if matrix == "A" && in.sparse() {
			words, columns = append(words, "sparse, with half of each row stored"), columns/2
		}
		s.add(matrix, "%s", strings.Join(append(words, in.holder(i, rows*columns/threads)...), ", "))
	}
	s.Facts = append(s.Facts, oldD...)
	if logic := operationNames[in.Op.Semantics.Combine]; logic != "" {
		s.add("product", "each element counts the bits set in a row %s a column", logic)
	}
	s.add("done by", "%s", team)
	return []Section{s, in.fragmentLayout(matrices, threads)}
}

// holder says where the fragment in operand i lies.
func (in *instruction) holder(i, values int) []string {
	switch {
	case i >= len(in.Operands):
		return nil
	case in.is(isa.OpWgmma) && i > 0 && in.Operands[i].Kind != model.Vector:
		return []string{"in shared memory, by the descriptor " + in.text(i, "")}
	case in.is(isa.OpWmma) || values == 1:
		// The fragments of wmma may hold an element more than once.
		return []string{"in " + in.text(i, "")}
	}
	return []string{fmt.Sprintf("%d values a thread in %s", values, in.text(i, ""))}
}

// fragmentLayout says which elements each register holds.
func (in *instruction) fragmentLayout(matrices []string, threads int) Section {
	s := Section{Title: "Elements in each register"}
	if in.is(isa.OpWmma) || in.quadPairs() {
		return s // wmma leaves it to the GPU.
	}
	const shown = 4
	for i, matrix := range matrices[:3] {
		registers := in.operand(i).Parts
		rows, columns := sizeOf(in.Op.Semantics.Shape, matrix)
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
	if len(s.Facts) > 0 && in.is(isa.OpWgmma) {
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
	size := in.Op.Semantics.Shape
	if in.is(isa.OpLoadMatrix) || in.is(isa.OpStoreMatrix) {
		count := in.Op.Semantics.Repeat
		s.add("matrices", "%d of %d×%d, spread over the warp in %s", count, size.M, size.N, in.text(registers, "registers"))
		if size.M == 8 {
			s.add("rows", "lanes 0 to %d each give the address of one row in %s, 8 lanes a matrix", 8*count-1, in.text(address, "memory"))
		}
		if size == (isa.Shape{M: 8, N: 8}) {
			element := map[bool]string{false: "[g][2t+0…1]", true: "[2t+0…1][g]"}[in.Op.Semantics.Is(isa.Transpose)]
			s.add("register i", "the elements %s of matrix i, where g is lane / 4 and t is lane %% 4", element)
		}
		return s
	}
	matrix := strings.ToUpper(strings.TrimPrefix(in.choice(".a", ".b", ".c", ".d").Text, "."))
	rows, columns := sizeOf(size, matrix)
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
