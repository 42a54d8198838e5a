package align

import (
	"cmp"
	"slices"
)

// None stands for no partner.
const None = -1

// Election pairs things on the old side with things on the new by weighted votes.
type Election struct {
	// Most things only ever get votes for one partner, so the first has a slot.
	first  []tally // by old thing
	others map[Match]int32
	news   int
}

type tally struct {
	Match
	weight int32
}

// NewElection returns one among that many things on each side.
func NewElection(olds, news int) *Election {
	return &Election{make([]tally, olds), map[Match]int32{}, news}
}

// Vote adds evidence, of a weight above 0, that two things belong together.
func (e *Election) Vote(m Match, weight int32) {
	if first := &e.first[m.Old]; first.weight == 0 || first.Match == m {
		first.Match, first.weight = m, first.weight+weight
	} else {
		e.others[m] += weight
	}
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
func (e *Election) Result() Partners {
	tallies := slices.DeleteFunc(slices.Clone(e.first), func(t tally) bool { return t.weight == 0 })
	for m, weight := range e.others {
		tallies = append(tallies, tally{m, weight})
	}
	ofOld, ofNew := make([]int32, len(e.first)), make([]int32, e.news)
	for _, t := range tallies {
		ofOld[t.Old]++
		ofNew[t.New]++
	}
	partners := NoPartners(len(e.first), e.news)
	contested := tallies[:0]
	for _, t := range tallies {
		if ofOld[t.Old] == 1 && ofNew[t.New] == 1 {
			partners.Join(t.Match)
		} else {
			contested = append(contested, t)
		}
	}
	slices.SortFunc(contested, func(a, b tally) int {
		return int(cmp.Or(b.weight-a.weight, a.Old-b.Old, a.New-b.New))
	})
	for _, t := range contested {
		if partners.OfOld[t.Old] == None && partners.OfNew[t.New] == None {
			partners.Join(t.Match)
		}
	}
	return partners
}
