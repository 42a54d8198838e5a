// Package layout places parameters and variables in memory, as ptxas does.
//
// [Params] needs only a function's outline. The other maps depend on what the
// bodies declare and name: [Scan] notes that for one body, and [NewMemory] joins
// the notes of a module.
package layout

import (
	"math"
	"strconv"
	"strings"

	"ptxview/model"
)

// Slot is the place of one parameter or variable.
type Slot struct {
	Name  string
	Type  string // as declared: "f32", "v4.u32", "b8[16]"
	Line  int
	Owner *model.Function // whose body declares it, or nil

	Offset  int64
	Size    int64
	Align   int64
	Padding int64 // the unused bytes before it

	Dynamic bool // shared memory that the launch sizes: it follows all static variables
	Unused  bool // shared memory that no instruction names, which takes room all the same
	Opaque  bool // a texture, sampler or surface parameter, which has no offset
	// Unknown marks a variable whose declaration gives no size. It counts as
	// empty, so the offsets after it are too low.
	Unknown bool
}

// Map is the contents of one state space, by rising offset.
type Map struct {
	Slots []Slot
	Bytes int64
	// Unknown says that a slot's size is unknown, or a body could not be read:
	// Bytes is then only a lower bound.
	Unknown bool
}

// slotOf copies what it takes from v, whose strings may belong to a body.
func slotOf(v *model.Variable) Slot {
	size, known := v.Size()
	return Slot{
		Name: strings.Clone(v.Name), Type: typeText(v), Line: v.Line, Size: size, Unknown: !known,
		// An .align below the type's own is ignored.
		Align: max(v.Alignment(), v.ElementSize()),
	}
}

func typeText(v *model.Variable) string {
	if v.Vector > 0 {
		return "v" + strconv.Itoa(v.Vector) + "." + v.Type + v.Shape()
	}
	return strings.Clone(v.Type + v.Shape())
}

// place gives offsets to slots in their order. Alignment counts from base bytes
// before the map's start.
func place(slots []Slot, base int64) Map {
	m := Map{Slots: slots}
	for i := range slots {
		s := &slots[i]
		s.Padding = padding(base+m.Bytes, s.Align)
		if room := math.MaxInt64 - base - m.Bytes; s.Padding > room || s.Size > room-s.Padding {
			s.Padding, s.Size, s.Unknown = 0, 0, true
		}
		s.Offset = m.Bytes + s.Padding
		m.Bytes, m.Unknown = s.Offset+s.Size, m.Unknown || s.Unknown
	}
	return m
}

func padding(offset, align int64) int64 { return (align - offset%align) % align }
