package value

import (
	"math/bits"
	"sync"

	"ptxview/model/warp/internal/integer"
)

var (
	noLanes Lanes
	u64     = integer.Format{Bits: 64}
)

func (r Row) extra() *Lanes {
	if r.Extra == nil {
		return &noLanes
	}
	return &r.Extra.Lanes
}

func (r Row) uniform(lanes Mask, f integer.Format) bool {
	if r.Extra == nil {
		return true
	}
	first, mask := r.Extra.Lanes[lanes.First()], f.Mask()
	if lanes == AllLanes {
		return r.Extra.differ&mask == 0
	}
	for lane := range lanes.All() {
		if (r.Extra.Lanes[lane]-first)&mask != 0 {
			return false
		}
	}
	return true
}

func (r Row) nonzero(f integer.Format) (lanes Mask) {
	mask := f.Mask()
	if r.Extra == nil {
		return -Mask(min(r.Base&mask, 1))
	}
	for lane, extra := range &r.Extra.Lanes {
		lanes |= Mask(min((r.Base+extra)&mask, 1)) << lane
	}
	return lanes
}

// Union returns the bits that are set in any of the given lanes.
func (r Row) Union(lanes Mask) (set uint64) {
	if r.Extra == nil {
		return r.Base
	}
	for lane := range lanes.All() {
		set |= r.Base + r.Extra.Lanes[lane]
	}
	return set
}

// Zeros returns how many low bits are 0 in all the given lanes.
func (r Row) Zeros(lanes Mask) int {
	if r.Extra != nil && lanes == AllLanes {
		return bits.TrailingZeros64(r.At(0) | r.Extra.differ)
	}
	return bits.TrailingZeros64(r.Union(lanes))
}

// rows hands out the storage of rows, many to an allocation.
type rows struct {
	spare []Offsets
	// slabs holds the first few allocations since [rows.Recycle].
	slabs []*slab
}

type slab [30]Offsets

// keptSlabs bounds what is kept for recycling. The rest is left to the garbage collector.
const keptSlabs = 512

var spareSlabs = sync.Pool{New: func() any { return new(slab) }}

// draft returns storage to fill. It is handed out again unless [rows.keep] keeps it.
func (s *rows) draft() *Lanes {
	if len(s.spare) == 0 {
		s.grow()
	}
	return &s.spare[0].Lanes
}

func (s *rows) grow() {
	fresh, _ := spareSlabs.Get().(*slab)
	if len(s.slabs) < keptSlabs {
		s.slabs = append(s.slabs, fresh)
	}
	s.spare = fresh[:]
}

// Recycle gives up the storage of all rows so far. No value with one may be used again.
func (s *rows) Recycle() {
	for _, used := range s.slabs {
		spareSlabs.Put(used)
	}
	s.spare, s.slabs = nil, s.slabs[:0]
}

// keep returns the row of base plus the draft.
func (s *rows) keep(base uint64) Row {
	draft := &s.spare[0]
	first, differ := draft.Lanes[0], uint64(0)
	for lane := 0; lane < Size; lane += 4 {
		four := draft.Lanes[lane : lane+4]
		differ |= (four[0] ^ first) | (four[1] ^ first) | (four[2] ^ first) | (four[3] ^ first)
	}
	if differ == 0 {
		return Row{Base: base + first}
	}
	draft.differ, s.spare = differ, s.spare[1:]
	return Row{base, draft}
}

// Row returns a row with the given number in each lane.
func (s *rows) Row(number func(lane int) uint64) Row {
	draft := s.draft()
	for lane := range draft {
		draft[lane] = number(lane)
	}
	return s.keep(0)
}

func (s *rows) add(a, b Row) Row {
	switch {
	case a.Extra == nil:
		return Row{a.Base + b.Base, b.Extra}
	case b.Extra == nil:
		return Row{a.Base + b.Base, a.Extra}
	}
	draft := s.draft()
	for lane := range draft {
		draft[lane] = a.Extra.Lanes[lane] + b.Extra.Lanes[lane]
	}
	return s.keep(a.Base + b.Base)
}

func (s *rows) subtract(a, b Row) Row {
	switch b.Extra {
	case a.Extra:
		return Row{Base: a.Base - b.Base}
	case nil:
		return Row{a.Base - b.Base, a.Extra}
	}
	draft, left := s.draft(), a.extra()
	for lane := range draft {
		draft[lane] = left[lane] - b.Extra.Lanes[lane]
	}
	return s.keep(a.Base - b.Base)
}

func (s *rows) multiply(a, b Row) Row {
	if a.Extra == nil {
		a, b = b, a
	}
	switch {
	case a.Extra == nil || b == Row{}:
		return Row{Base: a.Base * b.Base}
	case b == Row{Base: 1}:
		return a
	}
	draft, left := s.draft(), a.extra()
	if b.Extra == nil {
		for lane := range draft {
			draft[lane] = left[lane] * b.Base
		}
		return s.keep(a.Base * b.Base)
	}
	for lane, extra := range b.extra() {
		draft[lane] = (a.Base + left[lane]) * (b.Base + extra)
	}
	return s.keep(0)
}

func (s *rows) extend(r Row, f integer.Format) Row {
	if r.Extra == nil {
		return Row{Base: f.Extend(r.Base)}
	}
	// Most numbers are small, and stay as they are.
	if (r.Base|r.Extra.Lanes[0]|r.Extra.differ)>>(f.Bits-2) == 0 {
		return r
	}
	draft := s.draft()
	for lane := range draft {
		draft[lane] = f.Extend(r.Base + r.Extra.Lanes[lane])
	}
	return s.keep(0)
}

// blend takes the given lanes from a, and the others from b.
func (s *rows) blend(lanes Mask, a, b Row) Row {
	if a == b {
		return a
	}
	draft, left := s.draft(), a.extra()
	for lane, extra := range b.extra() {
		draft[lane] = b.Base + extra
	}
	for lane := range lanes.All() {
		draft[lane] = a.Base + left[lane]
	}
	return s.keep(0)
}
