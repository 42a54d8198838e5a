package pipeline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/formula"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
)

// Users are the operations on a barrier.
type Users struct {
	Inits, Arrivals, Expects, Copies, Waits []*Operation
}

func (u *Users) add(op *Operation) {
	switch op.site.Kind {
	case program.Initialises:
		u.Inits = addOnce(u.Inits, op)
	case program.Arrives:
		u.Arrivals = addOnce(u.Arrivals, op)
	case program.Expects:
		u.Expects = addOnce(u.Expects, op)
	case program.Transfers:
		u.Copies = addOnce(u.Copies, op)
	case program.Waits:
		u.Waits = addOnce(u.Waits, op)
	}
}

// Mbarrier is the one at an address.
type Mbarrier struct {
	// Symbol is the variable as the PTX names it, or "" for a bare address.
	Symbol string
	Offset int64
	// Count is the arrivals that end a phase, and Expected its bytes. Each is 0 if there is no one known number.
	Count, Expected int64
	Users

	address int64
	ring    *Ring
}

// Ring is some mbarriers that the same code takes in turn, one for each stage. It may be just one.
type Ring struct {
	// Name is its variable's if it has that to itself, and otherwise says what it is used for.
	Name string
	// Address is a formula: "smem + 1024 + 8·i".
	Address string
	Stages  []*Mbarrier
	Users
}

func (r *reading) findRings() {
	barriers := r.findMbarriers()
	for _, op := range r.Operations {
		if op.site.Kind != program.Initialises && op.site.Kind != program.Retires {
			joinStages(touched(op, barriers))
		}
	}
	var rings []*Ring
	for _, address := range slices.Sorted(maps.Keys(barriers)) {
		rings = addOnce(rings, barriers[address].ring)
	}
	for _, op := range r.Operations {
		r.enrol(op, barriers)
	}
	for _, ring := range rings {
		for _, m := range ring.Stages {
			m.Count = r.countOf(m)
			m.Expected = r.expectedBy(m)
		}
		last := len(r.Rings) - 1
		if last >= 0 && (continues(r.Rings[last], ring) || isUnseenStage(r.Rings[last], ring)) {
			joinStages([]*Mbarrier{r.Rings[last].Stages[0], ring.Stages[0]})
		} else {
			r.Rings = append(r.Rings, ring)
		}
	}
	for _, op := range r.Operations {
		r.enrol(op, barriers)
		for _, m := range touched(op, barriers) {
			op.Rings = addOnce(op.Rings, m.ring)
			m.ring.add(op)
		}
	}
	for _, ring := range r.Rings {
		addresses := map[int64]trace.Warps{}
		for _, m := range ring.Stages {
			addresses[m.address] = 1
		}
		ring.Address = formulaOf(addresses, r.memory.name)
	}
}

// findMbarriers returns one for each address that is seen, each in a ring of its own.
func (r *reading) findMbarriers() map[int64]*Mbarrier {
	barriers := map[int64]*Mbarrier{}
	for _, op := range r.Operations {
		for _, site := range []*trace.Site{op.site, op.sound} {
			addresses := site.Of(program.MbarrierAddress)
			for number := range addresses.Numbers {
				m := &Mbarrier{address: int64(number), Offset: int64(number)}
				if variable := r.memory.variableAt(m.address); variable != nil && addresses.Placed {
					m.Symbol, m.Offset = variable.Name, m.address-variable.Offset
				}
				if barriers[m.address] == nil {
					m.ring = &Ring{Stages: []*Mbarrier{m}}
					barriers[m.address] = m
				}
			}
		}
	}
	return barriers
}

// touched returns the mbarriers that an operation was seen to use, or else is likely to.
func touched(op *Operation, barriers map[int64]*Mbarrier) (found []*Mbarrier) {
	seen, sound := op.site.Of(program.MbarrierAddress), op.sound.Of(program.MbarrierAddress)
	addresses := slices.Concat(slices.Sorted(maps.Keys(seen.Numbers)), slices.Sorted(maps.Keys(sound.Numbers)))
	if len(addresses) == 0 && seen.Placed {
		addresses = slices.Sorted(maps.Keys(seen.Likely))
	}
	for _, address := range addresses {
		if m := barriers[int64(address)]; m != nil {
			found = addOnce(found, m)
		}
	}
	return found
}

// enrol adds an operation to the users of its mbarriers. One whose stage cannot be told may use any of its ring.
func (r *reading) enrol(op *Operation, barriers map[int64]*Mbarrier) {
	varies := op.sound.Of(program.MbarrierAddress).Unknown && op.site.Kind != program.Initialises
	for _, m := range touched(op, barriers) {
		m.add(op)
		for _, stage := range m.ring.Stages {
			if varies {
				stage.add(op)
			}
		}
	}
}

// joinStages puts mbarriers of one variable in one ring.
func joinStages(stages []*Mbarrier) {
	for _, m := range stages {
		ring := stages[0].ring
		if m.ring == ring || m.Symbol != stages[0].Symbol {
			continue
		}
		ring.Stages = append(ring.Stages, m.ring.Stages...)
		slices.SortFunc(ring.Stages, func(a, b *Mbarrier) int { return int(a.address - b.address) })
		for _, stage := range ring.Stages {
			stage.ring = ring
		}
	}
}

const mbarrierBytes = 8

// isUnseenStage reports whether an mbarrier that lacks its arrivals or its waits belongs to the ring before it.
// That is so if the ring's users move on by a test that the sample never saw pass, as at the end of a tile.
func isUnseenStage(before, next *Ring) bool {
	first, last, m := before.Stages[0], before.Stages[len(before.Stages)-1], next.Stages[0]
	neverMoved := func(op *Operation) bool {
		return op.sound.Of(program.MbarrierAddress).Unknown && len(op.site.Of(program.MbarrierAddress).Numbers) == 1
	}
	return len(next.Stages) == 1 && m.address == last.address+mbarrierBytes && m.Symbol == last.Symbol && m.Count == last.Count &&
		(len(m.Arrivals) == 0 || len(m.Waits) == 0) &&
		slices.ContainsFunc(slices.Concat(first.Arrivals, first.Waits), neverMoved)
}

// continues reports whether a ring is more stages of the one before, in a loop that was unrolled.
// Each statement then has its own stage, or every other one.
func continues(before, next *Ring) bool {
	a, b := before.Stages[len(before.Stages)-1], next.Stages[0]
	sameUse := func(x, y *Operation) bool {
		return x.site.Op == y.site.Op && x.site.Lanes == y.site.Lanes && x.sharesLoops(y)
	}
	sameUsers := func(x, y []*Operation) bool {
		lacksOne := func(ours, theirs []*Operation) bool {
			return slices.ContainsFunc(ours, func(op *Operation) bool {
				return !slices.ContainsFunc(theirs, func(other *Operation) bool { return sameUse(op, other) })
			})
		}
		return !lacksOne(x, y) || !lacksOne(y, x)
	}
	isFixed := func(m *Mbarrier) bool {
		return len(m.Waits) > 0 && !slices.ContainsFunc(m.Waits, func(op *Operation) bool {
			return len(op.site.Of(program.MbarrierAddress).Numbers) != 1
		})
	}
	isNext := b.address < a.address || b.address == a.address+mbarrierBytes && isFixed(a) && isFixed(b)
	return isNext && a.Symbol == b.Symbol && a.Count == b.Count && a.Expected == b.Expected && len(b.Arrivals) > 0 &&
		len(a.Arrivals) > 0 && sameUsers(a.Arrivals, b.Arrivals) && sameUsers(a.Waits, b.Waits)
}

// countOf returns the one count that an mbarrier is set up with, or 0.
func (r *reading) countOf(m *Mbarrier) int64 {
	var counts []int64
	for _, events := range r.sound.Events {
		for _, e := range events {
			if e.Kind == program.Initialises && e.Barrier == m.address {
				counts = addOnce(counts, e.Amount)
			}
		}
	}
	for _, op := range m.Inits {
		if count, ok := op.number(program.Amount); ok {
			counts = addOnce(counts, count)
		}
	}
	if len(counts) != 1 {
		return 0
	}
	return max(counts[0], 0)
}

// share is what one warp gives to an mbarrier up to and with one of its arrivals.
type share struct{ arrivals, bytes int64 }

// expectedBy returns the bytes of each of an mbarrier's phases, or 0 if they differ or are not known.
func (r *reading) expectedBy(m *Mbarrier) int64 {
	var warps [][]share
	var arrivals int64
	for _, events := range r.sample.Events {
		shares, ok := r.sharesOf(events, m.address)
		if !ok {
			return 0
		}
		if len(shares) > 0 {
			warps, arrivals = append(warps, shares), arrivals+shares[0].arrivals
		}
	}
	// A phase may take several arrivals of the same threads, as for the two operands of a product.
	rounds := 1
	if arrivals > 0 && m.Count > arrivals && expectsRemotely(m) {
		return 0 // the other blocks add bytes of their own
	}
	if arrivals > 0 && m.Count > arrivals && m.Count%arrivals == 0 && !r.cluster.arrives {
		rounds = int(m.Count / arrivals)
	}
	var total int64
	for _, shares := range warps {
		for i := range shares {
			if i < rounds {
				total += shares[i].bytes
			} else if shares[i].bytes != shares[i%rounds].bytes && shares[i].bytes != 0 {
				return 0
			}
		}
		if m.Count > 0 && shares[0].arrivals >= m.Count && total > 0 {
			break // warps that can each end a phase take turns
		}
	}
	return total
}

// expectsRemotely reports whether bytes are announced to an mbarrier by an address that may be another block's.
func expectsRemotely(m *Mbarrier) bool {
	return slices.ContainsFunc(slices.Concat(m.Arrivals, m.Expects), func(op *Operation) bool {
		return op.expects() && op.site.Op.Semantics.Is(isa.ClusterShared)
	})
}

func (r *reading) sharesOf(events []trace.Event, address int64) (shares []share, ok bool) {
	var next share
	for _, e := range events {
		if e.Barrier != address || e.Kind != program.Arrives && e.Kind != program.Expects {
			continue
		}
		// Where all go to other blocks, as many are taken to come from there.
		lanes := int64(cmp.Or(e.Lanes&^e.Remote, e.Lanes).Count())
		if e.Kind == program.Expects || e.Op.Semantics.Is(isa.ExpectBytes) {
			sound := r.sound.Site(e.Key)
			if e.Bytes == trace.Unknown || sound == nil || sound.Of(program.Bytes).Unknown || e.Vague != 0 {
				return nil, false
			}
			next.bytes += lanes * e.Bytes
		}
		if e.Kind == program.Arrives && e.Amount != 0 {
			next.arrivals = lanes * max(e.Amount, 1)
			shares, next = append(shares, next), share{}
		}
	}
	if len(shares) == 0 && next.bytes > 0 {
		// Without arrivals between them, the turns cannot be told apart.
		i := slices.IndexFunc(events, func(e trace.Event) bool { return e.Barrier == address && e.Kind == program.Expects })
		return []share{{bytes: next.bytes}}, r.operations[events[i].Key].Loops() == 0
	}
	return shares, true
}

// nameRings calls a ring after its variable or, if it shares that, after its use.
func (r *reading) nameRings() {
	const mostInVariable = 256 // bytes; a larger one is a struct that holds tiles too
	inVariable, named := map[string]int{}, map[string][]*Ring{}
	for _, ring := range r.Rings {
		inVariable[ring.Stages[0].Symbol]++
	}
	for _, ring := range r.Rings {
		first := ring.Stages[0]
		ring.Name = r.useOf(ring)
		variable := r.memory.variableAt(first.address)
		if first.Symbol != "" && inVariable[first.Symbol] == 1 && !variable.Dynamic && variable.Size <= mostInVariable {
			ring.Name = formula.SymbolName(first.Symbol)
		}
		named[ring.Name] = append(named[ring.Name], ring)
	}
	for _, same := range named {
		for i := 0; i < len(same) && len(same) > 1; i++ {
			same[i].Name += fmt.Sprint(i + 1)
		}
	}
}

func (r *reading) useOf(ring *Ring) string {
	// A producer waits for room in the loop in which it copies.
	guardsCopy := func(wait *Operation) bool {
		next := r.Operations[slices.Index(r.Operations, wait)+1:]
		i := slices.IndexFunc(next, func(op *Operation) bool {
			return op.site.Ran()&wait.site.Ran() != 0 && (op.Kind == Copy || op.Kind == Tensor)
		})
		return i >= 0 && next[i].Kind == Copy && next[i].site.Op.Semantics.Space != isa.Global && next[i].sharesLoops(wait)
	}
	switch {
	case len(ring.Copies) > 0 || slices.ContainsFunc(ring.Arrivals, func(op *Operation) bool { return op.is(isa.OpCopyArrive) }):
		return "full"
	case slices.ContainsFunc(ring.Waits, guardsCopy):
		return "empty"
	case slices.ContainsFunc(ring.Arrivals, func(op *Operation) bool { return op.is(isa.OpTmemCommit) }):
		return "done"
	}
	return "bar"
}
