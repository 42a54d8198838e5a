// Package align lines up two versions of a function whose names mean nothing.
//
// Which lines belong together and which names do are each easy to find given
// the other. So it guesses at the lines, lets the paired lines vote on the
// names, pairs the lines again with those names filled in, and repeats while
// that helps. Because a name's partner is chosen by all its appearances, one
// edit is outvoted and stays one changed line.
package align

import "slices"

// Result is how two functions correspond.
type Result struct {
	Lines []Match // rising on both sides; see [Partners.Same]
	Moved []Match // lines outside Lines that stand unchanged somewhere else
	Names Partners
}

// Same reports whether two lines say the same of the same names.
func (p Partners) Same(old, new *Code, m Match) bool {
	a, b := old.uses(m.Old), new.uses(m.New)
	if old.Lines[m.Old].Shape != new.Lines[m.New].Shape || len(a) != len(b) {
		return false
	}
	for i := range a {
		if p.OfOld[a[i].Name] != b[i].Name {
			return false
		}
	}
	return true
}

// cost counts the lines that a reader must look at.
func (a *aligner) cost(r *Result) int {
	cost := len(a.old.Lines) + len(a.new.Lines)
	for _, m := range r.Lines {
		if r.Names.Same(a.old, a.new, m) {
			cost -= 2
		}
	}
	return cost
}

// leastCost is a cost that no guess can beat by much: that of the lines whose
// shape the other side lacks, or of one changed line.
func (a *aligner) leastCost() int {
	surplus := map[uint64]int{}
	for _, shape := range a.oldShapes {
		surplus[shape]++
	}
	for _, shape := range a.newShapes {
		surplus[shape]--
	}
	cost := 0
	for _, n := range surplus {
		cost += max(n, -n)
	}
	return max(cost, 2)
}

const maxRounds = 4

type aligner struct {
	old, new             *Code
	oldShapes, newShapes []uint64
	oldKin, newKin       []uint64
	goodEnough           int // a cost
}

// Align compares two functions, in about linear time.
func Align(old, new *Code) *Result {
	a := &aligner{old: old, new: new}
	shapes := func(c *Code) []uint64 { return c.hashes(func(i int32) uint64 { return c.Lines[i].Shape }) }
	kin := func(c *Code) []uint64 { return c.hashes(func(i int32) uint64 { return c.Lines[i].Kin }) }
	a.oldShapes, a.newShapes, a.oldKin, a.newKin = shapes(old), shapes(new), kin(old), kin(new)
	a.goodEnough = a.leastCost()

	// Data flow sees through repetition and reordering, but follows swapped
	// operands into the wrong subtrees. The order of the text does neither.
	best := a.refine(a.guessByDataFlow())
	if a.cost(best) > a.goodEnough {
		if other := a.refine(a.guessByShape()); a.cost(other) < a.cost(best) {
			best = other
		}
	}
	a.pinLabels(best)
	best.Moved = slices.DeleteFunc(best.Moved, func(m Match) bool { return !best.Names.Same(old, new, m) })
	return best
}

// The weight of a vote, by how sure the pairing of its lines is.
const (
	akin   = 1
	likely = 3
	sure   = 6
)

// vote lets two lines vote for the pairs of their names. A definition counts for
// a little more, so that a single rewired use is blamed on the use.
func (a *aligner) vote(e *Election, m Match, weight int32) {
	x, y := a.old.uses(m.Old), a.new.uses(m.New)
	for i := range min(len(x), len(y)) {
		switch {
		case x[i].Defines && y[i].Defines:
			e.Vote(Match{x[i].Name, y[i].Name}, weight+1)
		case x[i].Defines == y[i].Defines && len(x) == len(y):
			e.Vote(Match{x[i].Name, y[i].Name}, weight)
		}
	}
}

// guessByShape pairs the names of the lines that look alike, in order.
func (a *aligner) guessByShape() Partners {
	e := NewElection(a.old.Names, a.new.Names)
	for _, m := range Common(a.oldShapes, a.newShapes) {
		a.vote(e, m, sure)
	}
	return e.Result()
}

func (a *aligner) refine(guess Partners) *Result {
	best := a.round(guess)
	for range maxRounds - 1 {
		cost := a.cost(best)
		if cost <= a.goodEnough {
			break
		}
		next := a.round(best.Names)
		if a.cost(next) >= cost {
			break
		}
		best = next
	}
	return best
}

// round pairs the lines under the given names, and elects the names again.
func (a *aligner) round(names Partners) *Result {
	// Names with no partner yet all look alike, so that their lines can find them one.
	oldKeys := a.old.keys(func(name int32) int32 { return names.OfOld[name] })
	newKeys := a.new.keys(func(name int32) int32 {
		if names.OfNew[name] == None {
			return None
		}
		return name
	})
	r := &Result{Lines: Common(oldKeys, newKeys)}
	r.Moved = unique(without(oldKeys, newKeys, r.Lines))
	r.Lines = r.fill(a.oldShapes, a.newShapes, Common)
	r.Lines = r.fill(a.oldKin, a.newKin, Common)
	r.Lines = r.fill(a.old.kinds(), a.new.kinds(), loneReplacement)

	e := NewElection(a.old.Names, a.new.Names)
	for _, m := range r.Lines {
		switch {
		case oldKeys[m.Old] == newKeys[m.New]:
			a.vote(e, m, sure)
		case a.oldShapes[m.Old] == a.newShapes[m.New]:
			a.vote(e, m, sure-1)
		default:
			a.vote(e, m, akin)
		}
	}
	for _, m := range r.Moved {
		a.vote(e, m, likely)
	}
	r.Names = e.Result()
	return r
}

// fill adds matches by other keys to the gaps, leaving the moved lines out.
func (r *Result) fill(x, y []uint64, match func(x, y []uint64) []Match) []Match {
	x, y = without(x, y, r.Moved)
	return fill(r.Lines, x, y, match)
}

// without returns copies of the keys in which the matched ones equal no other.
func without(x, y []uint64, matches []Match) (_, _ []uint64) {
	x, y = slices.Clone(x), slices.Clone(y)
	for _, m := range matches {
		x[m.Old], y[m.New] = Mix(1, uint64(m.Old)), Mix(2, uint64(m.New))
	}
	return x, y
}

func (c *Code) kinds() []uint64 {
	return c.hashes(func(i int32) uint64 { return uint64(c.Lines[i].Kind) })
}

// loneReplacement pairs one line with the one that took its place.
func loneReplacement(x, y []uint64) []Match {
	if len(x) == 1 && len(y) == 1 && x[0] == y[0] {
		return []Match{{}}
	}
	return nil
}

// pinLabels overrules the vote on labels. A label means its place, so when
// branches and place disagree, it is the branches that changed.
func (a *aligner) pinLabels(r *Result) {
	for i, line := range a.old.Lines {
		if line.Kind == Label {
			r.Names.part(a.old.uses(int32(i))[0].Name)
		}
	}
	pin := func(m Match) {
		if a.old.Lines[m.Old].Kind == Label && a.new.Lines[m.New].Kind == Label {
			r.Names.Join(Match{a.old.uses(m.Old)[0].Name, a.new.uses(m.New)[0].Name})
		}
	}
	for _, m := range r.Lines {
		pin(m)
	}
	for i, m := range r.Moved {
		if withItsBlock := i+1 < len(r.Moved) && r.Moved[i+1] == (Match{m.Old + 1, m.New + 1}); withItsBlock {
			pin(m)
		}
	}
}
