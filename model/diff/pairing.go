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
}

func newPairing[T any](old, new []T) *pairing[T] {
	return &pairing[T]{old, new, align.NoPartners(len(old), len(new))}
}

// by pairs the unpaired things that share a key: in order, or with uniqueOnly,
// only where each side has one.
func (p *pairing[T]) by(uniqueOnly bool, keyOf func(T) key) {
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
	news := unpaired(p.new, p.OfNew)
	for k, olds := range unpaired(p.old, p.OfOld) {
		if uniqueOnly && (len(olds) > 1 || len(news[k]) > 1) {
			continue
		}
		for i := range min(len(olds), len(news[k])) {
			p.Join(align.Match{Old: olds[i], New: news[k][i]})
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
