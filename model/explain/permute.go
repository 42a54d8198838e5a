package explain

import (
	"fmt"

	"ptxview/model/isa"
)

// permuteModes gives the plain selector that each mode of prmt stands for, by
// the low two bits of its last operand.
var permuteModes = map[isa.Mode][4]int64{
	isa.ModeForward4:   {0x3210, 0x4321, 0x5432, 0x6543},
	isa.ModeBackward4:  {0x5670, 0x6701, 0x7012, 0x0123},
	isa.ModeRepeat8:    {0x0000, 0x1111, 0x2222, 0x3333},
	isa.ModeClampLeft:  {0x3210, 0x3211, 0x3222, 0x3333},
	isa.ModeClampRight: {0x0000, 0x1110, 0x2210, 0x3210},
	isa.ModeRepeat16:   {0x1010, 0x3232, 0x1010, 0x3232},
}

func (in *instruction) permutation() Section {
	s := Section{Title: "Bytes"}
	s.add("a, b", "%s and %s; a0 and b0 are their lowest bytes", in.text(1, "the first"), in.text(2, "second source"))
	selector, constant := in.constant(3)
	mode, hasMode := permuteModes[in.Op.Semantics.Mode]
	const heading = "byte    3    2    1    0"
	switch {
	case hasMode && constant:
		s.Picture = []string{heading, permutedRow("d", mode[selector&3])}
	case hasMode:
		s.Picture = []string{heading}
		for low, selector := range mode {
			s.Picture = append(s.Picture, permutedRow(fmt.Sprint("c=", low), selector))
		}
		s.add("c", "the low two bits of %s", in.text(3, "the selector"))
	case constant:
		s.Picture = []string{heading, permutedRow("d", selector)}
		s.add("selector", "0x%04x, a digit for each byte of d", selector&0xFFFF)
		if selector&0x8888 != 0 {
			s.add("±", "the byte's sign, copied into all 8 bits")
		}
	default:
		s.add("selector", "a hex digit for each byte of d: 0 to 3 pick from a, 4 to 7 from b, and adding 8 spreads that byte's sign")
	}
	return s
}

func permutedRow(label string, selector int64) string {
	row := fmt.Sprintf("%-4s", label)
	for shift := 12; shift >= 0; shift -= 4 {
		cell := elementName(int(selector>>shift&7), 4)
		if selector>>shift&8 != 0 {
			cell = "±" + cell
		}
		row += fmt.Sprintf("%5s", cell)
	}
	return row
}
