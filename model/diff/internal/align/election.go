package align

import (
	"cmp"
	"slices"
)

// None stands for no partner.
const None = -1

// Election pairs things on the old side with things on the new by weighted votes.
type Election struct{ votes map[Match]int32 }

// Vote adds evidence that two things belong together.
func (e *Election) Vote(m Match, weight int32) {
	if e.votes == nil {
		e.votes = map[Match]int32{}
	}
	e.votes[m] += weight
}

// Partners is a pairing, seen from each side.
type Partners struct{ OfOld, OfNew []int32 }

// NoPartners returns a pairing in which nothing is paired yet.
func NoPartners(olds, news int) Partners {
	return Partners{slices.Repeat([]int32{None}, olds), slices.Repeat([]int32{None}, news)}
}

// Join makes two things partners, parting them from any earlier ones.
func (p Partners) Join(m Match) {
	p.part(m.Old)
	if rival := p.OfNew[m.New]; rival != None {
		p.part(rival)
	}
	p.OfOld[m.Old], p.OfNew[m.New] = m.New, m.Old
}

func (p Partners) part(old int32) {
	if partner := p.OfOld[old]; partner != None {
		p.OfOld[old], p.OfNew[partner] = None, None
	}
}

// Result gives each thing at most one partner, the best-supported pairs first.
func (e *Election) Result(olds, news int) Partners {
	type tally struct {
		Match
		weight int32
	}
	tallies := make([]tally, 0, len(e.votes))
	for m, weight := range e.votes {
		tallies = append(tallies, tally{m, weight})
	}
	slices.SortFunc(tallies, func(a, b tally) int {
		return int(cmp.Or(b.weight-a.weight, a.Old-b.Old, a.New-b.New))
	})
	partners := NoPartners(olds, news)
	for _, t := range tallies {
		if partners.OfOld[t.Old] == None && partners.OfNew[t.New] == None {
			partners.Join(t.Match)
		}
	}
	return partners
}
