package diff

import (
	"cmp"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/diff/internal/align"
)

// sketch is enough of a function or a module to guess which of several namesakes it became.
type sketch struct {
	mnemonics    map[string]int
	instructions int
	launch       string // the tuning that Triton compiled it with
	path         string
}

func (u *unit) sketch(functions ...*model.Function) sketch {
	s := sketch{mnemonics: map[string]int{}, path: u.path}
	if cache := u.Module.Cache; cache != nil {
		s.launch = fmt.Sprint(cache.Warps, cache.Stages, cache.Settings)
	}
	for _, f := range functions {
		s.instructions += f.InstructionCount
		for _, used := range f.Mnemonics {
			s.mnemonics[used.Op.Text] += used.Count
		}
	}
	return s
}

func (s sketch) distance(other sketch) int {
	distance := s.instructions + other.instructions
	if s.launch != other.launch {
		distance += 1 << 30
	}
	for text, count := range s.mnemonics {
		distance -= 2 * min(count, other.mnemonics[text])
	}
	return distance
}

// sorted puts things in an order that does not depend on how they were found, and
// returns their sketches in it.
func sorted(things []int32, sketchOf func(int32) sketch) []sketch {
	sketches := map[int32]sketch{}
	for _, thing := range things {
		sketches[thing] = sketchOf(thing)
	}
	slices.SortStableFunc(things, func(x, y int32) int {
		a, b := sketches[x], sketches[y]
		return cmp.Or(cmp.Compare(a.launch, b.launch), a.instructions-b.instructions, cmp.Compare(a.path, b.path))
	})
	list := make([]sketch, len(things))
	for i, thing := range things {
		list[i] = sketches[thing]
	}
	return list
}

// byDistance returns the pairs to try, the closest first. Where there would be too
// many, it returns only those of equal rank.
func byDistance(olds, news []sketch) (pairs []align.Match) {
	const mostPairs = 1 << 14
	if len(olds)*len(news) > mostPairs {
		for i := range int32(min(len(olds), len(news))) {
			pairs = append(pairs, align.Match{Old: i, New: i})
		}
		return pairs
	}
	distances := map[align.Match]int{}
	for i := range int32(len(olds)) {
		for j := range int32(len(news)) {
			pair := align.Match{Old: i, New: j}
			distances[pair] = olds[i].distance(news[j])
			pairs = append(pairs, pair)
		}
	}
	slices.SortStableFunc(pairs, func(a, b align.Match) int { return distances[a] - distances[b] })
	return pairs
}
