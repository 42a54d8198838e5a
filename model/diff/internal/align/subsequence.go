package align

import (
	"slices"
	"sort"
)

// Match pairs an index on the old side with one on the new.
type Match struct{ Old, New int32 }

// maxEdits bounds one search of Myers's algorithm, whose time and memory grow
// with the square of the edits.
const maxEdits = 512

// Common returns a common subsequence of a and b, in order. It is a longest one
// unless they differ in many hundreds of places, and takes about linear time.
func Common(a, b []uint64) []Match {
	var matches []Match
	for i := int32(0); int(i) < min(len(a), len(b)) && a[i] == b[i]; i++ {
		matches = append(matches, Match{i, i})
	}
	start := len(matches)
	if start == len(a) || start == len(b) {
		return matches
	}
	// What only one side has can be in no match, and would use up edits.
	x, xAt := shared(a[start:], b[start:])
	y, yAt := shared(b[start:], a[start:])
	found, end := furthest(x, y)
	if int(end.Old) < len(x) || int(end.New) < len(y) {
		found = fill(anchors(x, y), x, y, piecewise)
	}
	for _, m := range found {
		matches = append(matches, Match{int32(start) + xAt[m.Old], int32(start) + yAt[m.New]})
	}
	return matches
}

// shared returns the keys of a that are in b too, and their indexes.
func shared(a, b []uint64) (keys []uint64, indexes []int32) {
	present := make(map[uint64]struct{}, len(b))
	for _, key := range b {
		present[key] = struct{}{}
	}
	for i, key := range a {
		if _, ok := present[key]; ok {
			keys, indexes = append(keys, key), append(indexes, int32(i))
		}
	}
	return keys, indexes
}

// fill returns the matches, joined by what match finds in each gap between them.
func fill(matches []Match, a, b []uint64, match func(a, b []uint64) []Match) []Match {
	all := make([]Match, 0, len(matches))
	var from Match
	for i := range len(matches) + 1 {
		to := Match{int32(len(a)), int32(len(b))}
		if i < len(matches) {
			to = matches[i]
		}
		if from.Old < to.Old && from.New < to.New {
			for _, m := range match(a[from.Old:to.Old], b[from.New:to.New]) {
				all = append(all, Match{from.Old + m.Old, from.New + m.New})
			}
		}
		all, from = append(all, to), Match{to.Old + 1, to.New + 1}
	}
	return all[:len(all)-1]
}

// piecewise chains bounded searches, each from where the last got furthest.
func piecewise(a, b []uint64) []Match {
	var matches []Match
	for at := (Match{}); int(at.Old) < len(a) && int(at.New) < len(b); {
		found, end := furthest(a[at.Old:], b[at.New:])
		for _, m := range found {
			matches = append(matches, Match{at.Old + m.Old, at.New + m.New})
		}
		at = Match{at.Old + end.Old, at.New + end.New}
	}
	return matches
}

// furthest is Myers's greedy search. It returns the path that gets furthest
// within maxEdits, and where that ends.
func furthest(a, b []uint64) (matches []Match, end Match) {
	n, m := int32(len(a)), int32(len(b))
	// Row d holds, for i deletions and d-i insertions, how much of a is used up,
	// or -1 if that would leave the sequences.
	var table []int32
	entry := func(d, i int32) (x, from int32) {
		if d == 0 {
			return 0, 0
		}
		above := table[d*(d-1)/2:]
		x = -1
		if i < d && above[i] >= 0 && above[i]-(2*i-d) <= m {
			x, from = above[i], i
		}
		if i > 0 && above[i-1] >= max(x, 0) && above[i-1] < n {
			x, from = above[i-1]+1, i-1
		}
		return x, from
	}
	var edits, deletions int32
	for d := int32(0); d == 0 || d <= maxEdits && end != (Match{n, m}); d++ {
		for i := range d + 1 {
			x, _ := entry(d, i)
			if x >= 0 {
				y := x - (2*i - d)
				for x < n && y < m && a[x] == b[y] {
					x, y = x+1, y+1
				}
				if x+y > end.Old+end.New {
					end, edits, deletions = Match{x, y}, d, i
				}
			}
			table = append(table, x)
		}
	}
	for d, i := edits, deletions; d >= 0; d-- {
		start, from := entry(d, i)
		for x := table[d*(d+1)/2+i] - 1; x >= start; x-- {
			matches = append(matches, Match{x, x - (2*i - d)})
		}
		i = from
	}
	slices.Reverse(matches)
	return matches, end
}

// anchors returns the longest chain of places where the same few keys follow
// each other on both sides, and nowhere else.
func anchors(a, b []uint64) []Match {
	const window = 4
	windows := func(keys []uint64) []uint64 {
		hashes := make([]uint64, max(len(keys)-window+1, 0))
		for i := range hashes {
			for _, key := range keys[i : i+window] {
				hashes[i] = Mix(hashes[i], key)
			}
		}
		return hashes
	}
	return longestChain(unique(windows(a), windows(b)))
}

// unique pairs the keys that each side has exactly once, in the order of a.
func unique(a, b []uint64) []Match {
	const repeated = -1
	places := func(keys []uint64) map[uint64]int32 {
		at := make(map[uint64]int32, len(keys))
		for i, key := range keys {
			if _, seen := at[key]; seen {
				i = repeated
			}
			at[key] = int32(i)
		}
		return at
	}
	inA, inB := places(a), places(b)
	var matches []Match
	for i, key := range a {
		if j, ok := inB[key]; ok && j != repeated && inA[key] != repeated {
			matches = append(matches, Match{int32(i), j})
		}
	}
	return matches
}

// longestChain returns the most matches that rise on the new side too.
func longestChain(matches []Match) []Match {
	var tails []int // the best last match of a chain of each length
	before := make([]int, len(matches))
	for i, m := range matches {
		length := sort.Search(len(tails), func(l int) bool { return matches[tails[l]].New > m.New })
		if length > 0 {
			before[i] = tails[length-1]
		}
		if length == len(tails) {
			tails = append(tails, 0)
		}
		tails[length] = i
	}
	chain := make([]Match, len(tails))
	for l := len(tails) - 1; l >= 0; l-- {
		if l+1 < len(tails) {
			tails[l] = before[tails[l+1]]
		}
		chain[l] = matches[tails[l]]
	}
	return chain
}
