package diff

import (
	"iter"

	"ptxview/model/diff/internal/align"
)

// pairing pairs two lists in passes, each looser than the one before.
type pairing[T any] struct {
	old, new []T
	align.Partners
}

// key is what two things must share to pair in one pass.
type key struct {
	couple  int
	target  string
	name    string
	content uint64
	path    string
}

func newPairing[T any](old, new []T) *pairing[T] {
	return &pairing[T]{old, new, align.NoPartners(len(old), len(new))}
}

// skipped is the key of a thing that takes no part in a pass.
var skipped = key{couple: -1}

// groups yields the unpaired things of the two sides that share a key.
func (p *pairing[T]) groups(keyOf func(T) key) iter.Seq2[[]int32, []int32] {
	unpaired := func(things []T, partners []int32) map[key][]int32 {
		groups := map[key][]int32{}
		for i, thing := range things {
			if partners[i] == align.None {
				k := keyOf(thing)
				groups[k] = append(groups[k], int32(i))
			}
		}
		return groups
	}
	return func(yield func(olds, news []int32) bool) {
		news := unpaired(p.new, p.OfNew)
		for k, olds := range unpaired(p.old, p.OfOld) {
			if k != skipped && len(news[k]) > 0 && !yield(olds, news[k]) {
				return
			}
		}
	}
}

// alike pairs the things that share a key, for a key that makes them interchangeable.
func (p *pairing[T]) alike(keyOf func(T) key) {
	for olds, news := range p.groups(keyOf) {
		p.zip(olds, news)
	}
}

func (p *pairing[T]) zip(olds, news []int32) {
	for i := range min(len(olds), len(news)) {
		p.Join(align.Match{Old: olds[i], New: news[i]})
	}
}

// unique pairs the things that share a key with nothing else.
func (p *pairing[T]) unique(keyOf func(T) key) {
	for olds, news := range p.groups(keyOf) {
		if len(olds) == 1 && len(news) == 1 {
			p.zip(olds, news)
		}
	}
}

// sharing returns the things whose key both sides have, and at least so many things in all.
func (p *pairing[T]) sharing(keyOf func(T) key, least int) (things []T) {
	for olds, news := range p.groups(keyOf) {
		if len(olds)+len(news) < least {
			continue
		}
		for _, i := range olds {
			things = append(things, p.old[i])
		}
		for _, i := range news {
			things = append(things, p.new[i])
		}
	}
	return things
}

// closest pairs the things that share a key, the most similar first.
func (p *pairing[T]) closest(keyOf func(T) key, sketchOf func(T) sketch) {
	for olds, news := range p.groups(keyOf) {
		if len(olds)+len(news) == 2 {
			p.zip(olds, news)
			continue
		}
		oldSketches := sorted(olds, func(i int32) sketch { return sketchOf(p.old[i]) })
		newSketches := sorted(news, func(i int32) sketch { return sketchOf(p.new[i]) })
		for _, m := range byDistance(oldSketches, newSketches) {
			match := align.Match{Old: olds[m.Old], New: news[m.New]}
			if p.OfOld[match.Old] == align.None && p.OfNew[match.New] == align.None {
				p.Join(match)
			}
		}
	}
}

func (p *pairing[T]) pairs() iter.Seq2[T, T] {
	return func(yield func(T, T) bool) {
		for i, partner := range p.OfNew {
			if partner != align.None && !yield(p.old[partner], p.new[i]) {
				return
			}
		}
	}
}
