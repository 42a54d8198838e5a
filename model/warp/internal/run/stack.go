package run

import (
	"slices"
	"sort"

	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// stack is what is known of the lanes' local memory, which debug builds keep their
// variables in, and of the parameters of calls. It holds only what lies at one address
// in all lanes. Copies of a stack share their cells until one of them is written.
type stack struct {
	cells []cell // by address, with no overlap
	owned bool
}

type cell struct {
	start, end int64
	written    int // when
	value      value.Value
}

func (c *cell) format() integer.Format { return integer.Format{Bits: uint8(8 * (c.end - c.start))} }

// share returns a copy.
func (s *stack) share() stack {
	s.owned = false
	return *s
}

func (s *stack) own() {
	if !s.owned {
		s.cells, s.owned = slices.Clone(s.cells), true
	}
}

// overlapping returns the range of cells that hold any of the bytes.
func (s *stack) overlapping(start, end int64) (first, last int) {
	first = sort.Search(len(s.cells), func(i int) bool { return s.cells[i].end > start })
	for last = first; last < len(s.cells) && s.cells[last].start < end; {
		last++
	}
	return first, last
}

// find returns the cell with exactly the same bytes as another, or nil.
func (s *stack) find(like *cell) *cell {
	first, last := s.overlapping(like.start, like.end)
	if last > first && s.cells[first].start == like.start && s.cells[first].end == like.end {
		return &s.cells[first]
	}
	return nil
}

func (s *stack) forget(start, end int64) {
	first, last := s.overlapping(start, end)
	if last > first {
		s.own()
		s.cells = slices.Delete(s.cells, first, last)
	}
}

// store writes a cell. What it leaves of a wider one is forgotten.
func (s *stack) store(c cell) {
	// A lost value is worth keeping only for the space that it points to.
	if c.value.Lost == value.AllLanes && c.value.Place.Space() == 0 && c.value.Place != value.Argument {
		s.forget(c.start, c.end)
		return
	}
	s.own()
	first, last := s.overlapping(c.start, c.end)
	s.cells = slices.Replace(s.cells, first, last, c)
}

// load reads some bytes, from one cell or from several.
func (s *stack) load(x *value.Algebra, start, end int64) value.Value {
	first, last := s.overlapping(start, end)
	if first == last {
		return value.Lose(value.Because(value.Load, x.Line))
	}
	switch c := &s.cells[first]; {
	case c.start == start && end <= c.end:
		return c.value
	case c.start < start && end <= c.end:
		by := value.Number(uint64(8 * (start - c.start)))
		return x.ShiftRight(c.format(), &c.value, &by)
	}
	half := (end - start) / 2
	low, high := s.load(x, start, start+half), s.load(x, start+half, end)
	return join(x, &low, &high, half)
}

// merge makes the stack that of two paths together, with choice telling them apart.
func (s *stack) merge(x *value.Algebra, choice *value.Test, other *stack) {
	if len(s.cells) == len(other.cells) && (len(s.cells) == 0 || &s.cells[0] == &other.cells[0]) {
		s.owned = false
		return
	}
	missing := value.Lose(value.Because(value.Load, x.Line))
	merged := stack{owned: true, cells: make([]cell, 0, len(s.cells))}
	for _, c := range s.cells {
		theirs := &missing
		if twin := other.find(&c); twin != nil {
			theirs, c.written = &twin.value, max(c.written, twin.written)
		}
		if c.value != *theirs {
			c.value = choose(x, choice, c.format(), &c.value, theirs, theirs == &missing)
		}
		merged.store(c)
	}
	for _, c := range other.cells {
		if first, last := s.overlapping(c.start, c.end); first == last {
			c.value = choose(x, choice, c.format(), &missing, &c.value, true)
			merged.store(c)
		}
	}
	*s = merged
}

// choose selects between two cells' values. What a missing cell held may point anywhere.
func choose(x *value.Algebra, choice *value.Test, f integer.Format, a, b *value.Value, oneMissing bool) value.Value {
	v := x.Select(choice, f, a, b)
	if oneMissing && v.Lost&x.Active == x.Active {
		v.Place = value.Nowhere
	}
	return v
}
