package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model/isa"
)

// Lane is one lane of a SIMD video instruction. The elements of its two sources
// are numbered together, those of a first: bytes 0 to 7, or half-words 0 to 3.
type Lane struct {
	A, B   int  // the elements that the two selectors pick
	Active bool // the destination's mask names the lane
}

// videoOperations holds, for each operation, its formula in x and y and a form of
// it that fits one cell of the picture.
var videoOperations = map[isa.Operation]struct{ formula, cell string }{
	isa.OpAdd:     {"x + y", "x+y"},
	isa.OpSub:     {"x - y", "x-y"},
	isa.OpAverage: {"(x + y) / 2, rounded away from zero", "avg"},
	isa.OpAbsDiff: {"|x - y|", "diff"},
	isa.OpMin:     {"min(x, y)", "min"},
	isa.OpMax:     {"max(x, y)", "max"},
	isa.OpShl:     {formula: "x << y"},
	isa.OpShr:     {formula: "x >> y"},
}

type video struct {
	*instruction
	op            *isa.Semantics
	count         int // of lanes
	formula, cell string
	d, a, b       isa.Type
}

func (in *instruction) video() *video {
	op, types := &in.Op.Semantics, in.Op.Types
	v := &video{instruction: in, op: op, count: op.Lanes}
	v.formula, v.cell = videoOperations[op.Video].formula, videoOperations[op.Video].cell
	v.d, v.a, v.b = op.Type, types[len(types)-2].Type, types[len(types)-1].Type
	if op.Video == isa.OpSet {
		sign := comparisonSigns[op.Compare]
		v.formula, v.cell = "1 if x "+sign+" y, else 0", "x"+sign+"y"
		v.d, _ = isa.LookupType("u32")
	}
	return v
}

// selector returns what follows operand i of a SIMD instruction, or its default.
func (v *video) selector(i int) string {
	defaults := [...]string{".b3210", ".b3210", ".b7654"}
	if v.count == 2 {
		defaults = [...]string{".h10", ".h10", ".h32"}
	}
	return cmp.Or(v.operand(i).Selector, defaults[i])
}

func (in *instruction) lanes() []Lane {
	if in.Op.Semantics.Lanes < 2 {
		return nil
	}
	v := in.video()
	mask, a, b := v.selector(0), v.selector(1), v.selector(2)
	if len(a) != len(".b")+v.count || len(b) != len(a) {
		return nil
	}
	lanes := make([]Lane, v.count)
	for i := range lanes {
		digit := len(a) - 1 - i // A selector names the highest lane first.
		lanes[i] = Lane{int(a[digit] - '0'), int(b[digit] - '0'), strings.Contains(mask, fmt.Sprint(i))}
	}
	return lanes
}

func (v *video) section() Section {
	if v.count == 1 {
		return v.scalarSection()
	}
	element := map[int]string{2: "half-words", 4: "bytes"}[v.count]
	s := Section{Title: "Lanes", Picture: v.picture()}
	s.add("a, b", "%s and %s; a0 and b0 are their lowest %s", cmp.Or(v.operand(1).Name, "the first"), cmp.Or(v.operand(2).Name, "second source"), element)
	s.add("x", "%s picked by %s, read as %s (.%s)", element, v.selectorText(1), signedness(v.a), v.a.Name)
	s.add("y", "%s picked by %s, read as %s (.%s)", element, v.selectorText(2), signedness(v.b), v.b.Name)
	s.add("each lane", "%s%s", v.formula, v.overflow(32/v.count))
	if c := v.text(3, "c"); v.op.Combine == isa.OpAdd {
		s.add("accumulate", "d = %s + the whole results of the lanes in %s", c, v.selectorText(0))
	} else {
		s.add("merge", "d takes the lanes in %s, and any other from %s", v.selectorText(0), c)
	}
	return s
}

func (v *video) selectorText(i int) string {
	if v.operand(i).Selector == "" {
		return v.selector(i) + " (the default)"
	}
	return v.selector(i)
}

func (v *video) picture() []string {
	rows := []string{"lane", "x", "y", "d"}
	if v.op.Combine == isa.OpAdd {
		rows[3] = "d=c+"
	}
	for i := range rows {
		rows[i] = fmt.Sprintf("%-4s", rows[i])
	}
	for i, lane := range slices.Backward(v.lanes()) {
		result := v.cell
		if !lane.Active && v.op.Combine == isa.OpAdd {
			result = "0"
		} else if !lane.Active {
			result = fmt.Sprint("c", i)
		}
		for row, cell := range []string{fmt.Sprint(i), elementName(lane.A, v.count), elementName(lane.B, v.count), result} {
			rows[row] += fmt.Sprintf("%5s", cell)
		}
	}
	return rows
}

// elementName names one of the elements of a and b, which hold perSource each.
func elementName(element, perSource int) string {
	return fmt.Sprintf("%c%d", 'a'+element/perSource, element%perSource)
}

// overflow says what becomes of a result that does not fit its bits.
func (v *video) overflow(bits int) string {
	switch {
	case v.op.Is(isa.Saturate):
		return fmt.Sprintf(", clamped to %s (.sat with .%s)", integerRange(bits, v.d.Class == isa.ClassSigned), v.d.Name)
	case v.op.Video == isa.OpSet || v.op.Combine != 0:
		return ""
	}
	return fmt.Sprintf(", cut to %d bits", bits)
}

func (v *video) scalarSection() Section {
	s := Section{Title: "Steps"}
	for i, t := range []isa.Type{v.a, v.b} {
		source := v.operand(1 + i)
		part, _ := subword(source.Selector)
		s.add("xy"[i:i+1], "%s of %s, read as %s (.%s)", part, cmp.Or(source.Name, "ab"[i:i+1]), signedness(t), t.Name)
	}
	if v.op.Video == isa.OpMad {
		s.add("d", "%s", v.multiplyAdd())
		return s
	}
	switch v.op.Mode {
	case isa.ModeClamp:
		s.add("shift", "a count above 32 counts as 32")
	case isa.ModeWrap:
		s.add("shift", "only the low 5 bits of y count")
	}
	part, bits := subword(v.operand(0).Selector)
	s.add("result", "%s%s", v.formula, v.overflow(bits))
	switch c, second := v.text(3, "c"), v.withRole("second operation").Text; {
	case second == ".add":
		s.add("accumulate", "d = result + %s", c)
	case second != "":
		s.add("accumulate", "d = %s(result, %s), both %s", second[1:], c, signedness(v.d))
	case bits < 32:
		s.add("merge", "d takes the result as its %s, and the rest from %s", part, c)
	}
	return s
}

func (v *video) multiplyAdd() string {
	formula, signed := "x * y", v.a.Class == isa.ClassSigned || v.b.Class == isa.ClassSigned
	if v.operand(1).Minus != v.operand(2).Minus {
		formula, signed = "-(x * y)", true
	}
	if c := v.text(3, "c"); v.operand(3).Minus {
		formula, signed = formula+" - "+strings.TrimPrefix(c, "-"), true
	} else {
		formula += " + " + c
	}
	if v.Op.Has(".po") {
		formula += " + 1"
	}
	if scale := v.choice(".shr7", ".shr15").Text; scale != "" {
		formula = "(" + formula + ") >> " + strings.TrimPrefix(scale, ".shr")
	}
	if v.op.Is(isa.Saturate) {
		// The sources and their signs choose the range, whatever the first type says.
		formula += ", clamped to " + integerRange(32, signed)
	}
	return formula
}

// subword names the part of a register that a scalar selector picks.
func subword(selector string) (name string, bits int) {
	if index, ok := strings.CutPrefix(selector, ".b"); ok {
		return "byte " + index, 8
	}
	if index, ok := strings.CutPrefix(selector, ".h"); ok {
		return "half-word " + index, 16
	}
	return "all 32 bits", 32
}

func signedness(t isa.Type) string {
	if t.Class == isa.ClassSigned {
		return "signed"
	}
	return "unsigned"
}

func integerRange(bits int, signed bool) string {
	highest := uint64(1)<<bits - 1
	if signed {
		return fmt.Sprintf("-%d…%d", highest/2+1, highest/2)
	}
	return fmt.Sprintf("0…%d", highest)
}
