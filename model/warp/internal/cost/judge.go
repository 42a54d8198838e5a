package cost

import (
	"cmp"

	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/value"
)

// Cost is the sectors or the wavefronts of a request whose addresses may hold unknowns.
type Cost struct {
	// Count is for the unknowns' stand-ins, with lanes that differ by an unknown taken to be far apart.
	Count int
	// Least and Most bound it, whatever the unknowns are.
	Least, Most int
	// Need is what the lanes' bytes would fill.
	Need int
	// Pieces is how many separate stretches of global memory the lanes touch.
	Pieces int
}

// Ideal returns the best that the request could do. Lanes that share an address can do better than fill.
func (c Cost) Ideal() int { return min(c.Need, c.Count) }

// Judge counts requests. It remembers the last few, since unrolled code makes the same one again and again.
type Judge struct {
	recent    [4]remembered
	oldest    int
	stretches stretches
}

// Forget must be called when the storage of values is recycled.
func (j *Judge) Forget() { clear(j.recent[:]) }

type remembered struct {
	question
	Cost
}

// question is all that a cost depends on, if the lanes have the same unknowns.
type question struct {
	offsets *value.Offsets
	lanes   value.Mask
	shape   Shape
	// start is what is added to all the offsets, and step the least that unknowns can change it by.
	start, step uint64
	isGlobal    bool
}

// Global counts the sectors of a request.
func (j *Judge) Global(address *value.Value, lanes value.Mask, s Shape) Cost {
	u64 := integer.Format{Bits: 64}
	if address.TermsUniform(lanes, u64) {
		return j.answer(ask(address, lanes, s, true))
	}
	// Lanes with the same unknowns form a class. How two classes lie to each other is not known.
	total := Cost{Need: Need(lanes, s.Bytes, SectorBytes)}
	if allDiffer(address, lanes) {
		total.Count, total.Least, total.Most = lanes.Count(), 1, lanes.Count()
		total.Pieces = lanes.Count()
		return total
	}
	for rest := lanes; rest != 0; {
		class := classOf(address, rest)
		rest &^= class
		one := j.count(ask(address, class, s, true))
		total.Count += one.Count
		total.Most += one.Most
		total.Pieces += one.Pieces
		total.Least = max(total.Least, one.Least)
	}
	return total
}

// allDiffer reports whether some unknown's multiple rises from lane to lane, as it does in most strided accesses.
func allDiffer(address *value.Value, lanes value.Mask) bool {
	for _, term := range address.Terms() {
		rest := lanes & (lanes - 1)
		for before := lanes.First(); rest != 0 && term.Times.At(before) < term.Times.At(rest.First()); rest &= rest - 1 {
			before = rest.First()
		}
		if rest == 0 {
			return true
		}
	}
	return false
}

// classOf returns those of some lanes that have the same unknowns as the first.
func classOf(address *value.Value, lanes value.Mask) value.Mask {
	for _, term := range address.Terms() {
		if term.Times.Extra == nil {
			continue
		}
		times := &term.Times.Extra.Lanes
		first := times[lanes.First()]
		for rest := lanes; rest != 0; rest &= rest - 1 {
			if times[rest.First()] != first {
				lanes &^= rest & -rest
			}
		}
	}
	return lanes
}

// Shared counts the wavefronts of a request.
func (j *Judge) Shared(address *value.Value, lanes value.Mask, s Shape) Cost {
	if address.TermsUniform(lanes, integer.Format{Bits: 32}) {
		return j.answer(ask(address, lanes, s, false))
	}
	addresses := StandIns(address)
	return Cost{Count: Wavefronts(&addresses, lanes, s), Least: 1, Most: lanes.Count(), Need: idealWavefronts(lanes, s)}
}

// StandIns returns each lane's address, with the unknowns' stand-ins.
func StandIns(address *value.Value) (addresses value.Lanes) {
	for lane := range addresses {
		addresses[lane] = address.StandIn(lane)
	}
	return addresses
}

func ask(address *value.Value, lanes value.Mask, s Shape, isGlobal bool) question {
	// Moving all lanes by a sector, or by a word, changes no count.
	period := uint64(SectorBytes)
	if !isGlobal {
		period = uint64(max(s.Bytes, BankBytes))
	}
	first := lanes.First()
	q := question{offsets: address.Extra, lanes: lanes, shape: s, isGlobal: isGlobal}
	q.start = (address.StandIn(first) - address.At(first) + address.Base) & (period - 1)
	// An access is aligned to its width, or it faults.
	q.step = min(max(1<<min(address.Zeros(1<<first), 5), uint64(s.Bytes)), period)
	if q.step == period {
		q.step = 0
	}
	return q
}

func (j *Judge) answer(q question) Cost {
	for i := range j.recent {
		if j.recent[i].offsets == q.offsets && j.recent[i].question == q {
			return j.recent[i].Cost
		}
	}
	c := j.count(q)
	j.recent[j.oldest], j.oldest = remembered{q, c}, (j.oldest+1)%len(j.recent)
	return c
}

var noOffsets value.Offsets

func (j *Judge) count(q question) Cost {
	offsets := &cmp.Or(q.offsets, &noOffsets).Lanes
	c, period := Cost{Need: idealWavefronts(q.lanes, q.shape)}, uint64(BankBytes)
	if q.isGlobal {
		c.Need, period = Need(q.lanes, q.shape.Bytes, SectorBytes), SectorBytes
		j.stretches.gather(offsets, q.lanes)
		c.Pieces = j.stretches.count
	}
	countAt := func(start uint64) int {
		if q.isGlobal {
			return j.stretches.sectors(start)
		}
		var addresses value.Lanes
		for lane := range addresses {
			addresses[lane] = start + offsets[lane]
		}
		return Wavefronts(&addresses, q.lanes, q.shape)
	}
	// The stand-ins may not fit the access, where an unknown makes up for an odd offset.
	start := q.start
	if q.step != 0 {
		start -= (start + offsets[q.lanes.First()]) % uint64(q.shape.Bytes)
	}
	c.Count = countAt(start)
	c.Least, c.Most = c.Count, c.Count
	for moved := q.step; moved != 0 && moved < period; moved += q.step {
		n := countAt(start + moved)
		c.Least, c.Most = min(c.Least, n), max(c.Most, n)
	}
	return c
}
