package explain

import (
	"fmt"
	"math/bits"
	"strings"

	"ptxview/model/isa"
)

const lastLane = 31

// shuffle is a shfl whose packed operand is a constant.
type shuffle struct {
	mode         isa.Mode
	segmentMask  int // the bits of a lane's number that name its segment
	limit, width int
}

var shuffleSources = map[isa.Mode]string{
	isa.ModeUp: "lane - %s", isa.ModeDown: "lane + %s", isa.ModeButterfly: "lane xor %s",
	isa.ModeIndex: "lane %s of its segment",
}

func (in *instruction) shuffle() Section {
	s := Section{Title: "Lanes"}
	mode := in.Op.Semantics.Mode
	packed, isPacked := in.constant(3)
	operand, isConstant := in.constant(2)
	mask := int(packed >> 8 & lastLane)
	sh := shuffle{mode, mask, int(packed&lastLane) &^ mask, warpSize - mask}
	b := int(operand & lastLane)
	switch {
	case isConstant && isPacked && mode == isa.ModeIndex:
		s.add("source", shuffleSources[mode], fmt.Sprint(b&^mask))
	case isConstant && mode != isa.ModeIndex:
		s.add("source", shuffleSources[mode], fmt.Sprint(b))
	case mode == isa.ModeIndex:
		s.add("source", shuffleSources[mode]+", wrapped to the segment's width", in.text(2, "b"))
	default:
		s.add("source", shuffleSources[mode], "("+in.text(2, "b")+" & 31)")
	}
	if !isPacked {
		s.add(in.text(3, "c"), "bits 8 to 12 hold 32 minus the width of a segment, "+
			"and bits 0 to 4 the last lane to read (the first, for .up)")
		return s
	}
	s.add("segment", "%s", sh.segments())
	if isConstant {
		s.add("own value", "%s", sh.keepers(b))
	} else if rule := sh.rule(); rule != "" {
		s.add("own value", "%s", rule)
	}
	return s
}

func (sh shuffle) segments() string {
	switch {
	case sh.segmentMask == 0:
		return "the whole warp of 32 lanes"
	case bits.OnesCount(uint(sh.width)) == 1:
		return fmt.Sprintf("%d of %d lanes each", warpSize/sh.width, sh.width)
	}
	return fmt.Sprintf("the lanes that agree in the bits %#x of their number", sh.segmentMask)
}

// rule says when a thread keeps its own value, whatever the distance.
func (sh shuffle) rule() string {
	switch {
	case sh.mode == isa.ModeUp:
		return fmt.Sprintf("kept if the source is below lane %d of the segment", sh.limit)
	case sh.mode == isa.ModeIndex && sh.limit|sh.segmentMask == lastLane:
		return ""
	case sh.mode == isa.ModeButterfly && sh.segmentMask != 0:
		return fmt.Sprintf("kept if the source is above lane %d of the segment; an earlier segment can be read", sh.limit)
	}
	return fmt.Sprintf("kept if the source is above lane %d of the segment", sh.limit)
}

// inRange reports whether a lane reads from its source, and does not keep its own value.
func (sh shuffle) inRange(lane, b int) bool {
	first := lane & sh.segmentMask
	bound := first | sh.limit
	switch sh.mode {
	case isa.ModeUp:
		return lane-b >= bound
	case isa.ModeDown:
		return lane+b <= bound
	case isa.ModeButterfly:
		return lane^b <= bound
	}
	return first|b&^sh.segmentMask <= bound
}

// keepers lists the lanes whose source is out of range.
func (sh shuffle) keepers(b int) string {
	var runs []string
	for lane := 0; lane <= lastLane; lane++ {
		start := lane
		for lane <= lastLane && !sh.inRange(lane, b) {
			lane++
		}
		if lane == start+1 {
			runs = append(runs, fmt.Sprint(start))
		} else if lane > start {
			runs = append(runs, fmt.Sprint(start, " to ", lane-1))
		}
	}
	if runs == nil {
		return "never: every source is in range"
	}
	text := "kept where the source is out of range, in lanes " + strings.Join(runs, ", ")
	if sh.mode == isa.ModeButterfly && b&sh.segmentMask != 0 {
		text += "; the others read from an earlier segment"
	}
	return text
}
