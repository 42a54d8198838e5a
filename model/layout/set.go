package layout

import "math/bits"

// A set holds some of a module's shared variables, by their turn in the layout. It is a
// binary trie that never changes, so sets share their parts: thousands of kernels can
// each reach thousands of variables, and it still takes little to size them all.
// The empty set is nil.
type set struct {
	low, high *set // both nil in a leaf
	turn      int  // of a leaf
	count     int
	run       run
}

// A run is what placing some variables does to the offset x at which they start: they
// end at x+before, rounded up to align, plus after. Any two runs make one of this form.
type run struct {
	before, align, after int64
	unknown              bool // a size is
	// irregular marks an alignment that is no power of two, or a size that could overflow.
	// The numbers then mean nothing.
	irregular bool
}

var noRun = run{align: 1}

func runOf(s *Slot) run {
	const largest = 1 << 36
	switch {
	case s.Dynamic:
		return noRun
	case bits.OnesCount64(uint64(s.Align)) != 1 || s.Align > largest || s.Size > largest:
		return run{align: 1, irregular: true}
	}
	return run{align: s.Align, after: s.Size, unknown: s.Unknown}
}

func roundUp(offset, align int64) int64 { return offset + padding(offset, align) }

func (r run) then(next run) run {
	both := run{unknown: r.unknown || next.unknown, irregular: r.irregular || next.irregular}
	between := r.after + next.before
	if next.align <= r.align {
		both.before, both.align, both.after = r.before, r.align, roundUp(between, next.align)+next.after
	} else {
		both.before, both.align, both.after = r.before+roundUp(between, r.align), next.align, next.after
	}
	return both
}

// end returns where the variables end if they start at 0.
func (r run) end() int64 { return roundUp(r.before, r.align) + r.after }

func (s *set) whole() run {
	if s == nil {
		return noRun
	}
	return s.run
}

func (s *set) size() int {
	if s == nil {
		return 0
	}
	return s.count
}

func join(low, high *set) *set {
	return &set{low: low, high: high, count: low.size() + high.size(), run: low.whole().then(high.whole())}
}

// each visits the turns in order.
func (s *set) each(visit func(turn int)) {
	switch {
	case s == nil:
	case s.low == nil && s.high == nil:
		visit(s.turn)
	default:
		s.low.each(visit)
		s.high.each(visit)
	}
}

// sets makes those of one module.
type sets struct {
	depth   int
	singles []*set // by turn
	unions  map[[2]*set]*set
}

func newSets(slots []Slot) *sets {
	all := &sets{depth: bits.Len(uint(len(slots))), unions: map[[2]*set]*set{}}
	for turn := range slots {
		s := &set{turn: turn, count: 1, run: runOf(&slots[turn])}
		for level := range all.depth {
			if turn>>level&1 == 0 {
				s = join(s, nil)
			} else {
				s = join(nil, s)
			}
		}
		all.singles = append(all.singles, s)
	}
	return all
}

func (all *sets) union(a, b *set) *set {
	switch {
	case a == nil || a == b:
		return b
	case b == nil:
		return a
	}
	if known := all.unions[[2]*set{a, b}]; known != nil {
		return known
	}
	low, high := all.union(a.low, b.low), all.union(a.high, b.high)
	var both *set
	switch {
	case low == a.low && high == a.high:
		both = a
	case low == b.low && high == b.high:
		both = b
	default:
		both = join(low, high)
	}
	// Adding one variable is quick anyway, and the commonest case.
	if a.count > 1 && b.count > 1 {
		all.unions[[2]*set{a, b}] = both
	}
	return both
}

// before returns the run of a set's variables that come before a turn, and whether it has that turn.
func (all *sets) before(s *set, turn int) (run, bool) {
	r := noRun
	for level := all.depth - 1; level >= 0 && s != nil; level-- {
		if turn>>level&1 == 0 {
			s = s.low
		} else {
			r, s = r.then(s.low.whole()), s.high
		}
	}
	return r, s != nil
}
