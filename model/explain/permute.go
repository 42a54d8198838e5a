package explain

import (
	"fmt"
	"math/bits"
)

// permuteModes gives the plain selector that each mode of prmt stands for, by
// the low two bits of its last operand.
var permuteModes = map[string][4]int64{
	".f4e":  {0x3210, 0x4321, 0x5432, 0x6543},
	".b4e":  {0x5670, 0x6701, 0x7012, 0x0123},
	".rc8":  {0x0000, 0x1111, 0x2222, 0x3333},
	".ecl":  {0x3210, 0x3211, 0x3222, 0x3333},
	".ecr":  {0x0000, 0x1110, 0x2210, 0x3210},
	".rc16": {0x1010, 0x3232, 0x1010, 0x3232},
}

func (in *instruction) permutation() Section {
	s := Section{Title: "Bytes"}
	s.add("a, b", "%s and %s; a0 and b0 are their lowest bytes", in.text(1, "the first"), in.text(2, "second source"))
	selector, constant := in.constant(3)
	mode, hasMode := permuteModes[in.choice(".f4e", ".b4e", ".rc8", ".ecl", ".ecr", ".rc16").Text]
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

const lastLane = 31

func (in *instruction) shuffle() Section {
	s := Section{Title: "Lanes"}
	mode, b := in.choice(".up", ".down", ".bfly", ".idx").Text, in.text(2, "b")
	if value, ok := in.constant(2); ok {
		b = fmt.Sprint(value & lastLane)
	}
	from := map[string]string{".up": "lane - %s", ".down": "lane + %s", ".bfly": "lane xor %s", ".idx": "lane %s of its segment"}
	if from[mode] == "" {
		return s
	}
	s.add("source", from[mode], b)
	if packed, ok := in.constant(3); ok {
		describeSegments(&s, mode, uint8(packed>>8&lastLane), uint8(packed&lastLane))
	} else {
		s.add(in.text(3, "c"), "bits 8 to 12 hold 32 minus the width of a segment, and bits 0 to 4 the last lane to read (the first, for .up)")
	}
	if mask, ok := in.constant(4); ok && int32(mask) == -1 {
		s.add("members", "the whole warp")
	} else if ok {
		s.add("members", "%d lanes, by the mask 0x%08x", bits.OnesCount32(uint32(mask)), uint32(mask))
	}
	return s
}

// describeSegments unpacks shfl's third source.
func describeSegments(s *Section, mode string, segmentMask, clamp uint8) {
	width := lastLane + 1 - int(segmentMask)
	switch {
	case segmentMask == 0:
		s.add("segment", "the whole warp of 32 lanes")
	case bits.OnesCount(uint(width)) == 1:
		s.add("segment", "%d of %d lanes each, which shuffle apart", (lastLane+1)/width, width)
	default:
		s.add("segment", "the lanes that agree in the bits %#x of their number", segmentMask)
	}
	side := "above"
	if mode == ".up" {
		side = "below"
	}
	s.add("limit", "a thread keeps its own value if the source is %s lane %d of its segment", side, clamp&^segmentMask)
}
