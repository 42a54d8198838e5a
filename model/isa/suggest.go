package isa

import (
	"slices"
	"strings"
)

// Suggest returns the candidate that word is most likely a misspelling of, or
// "" if none is near. Of equally near ones it takes the first.
func Suggest(word string, candidates []string) string {
	word = strings.ToLower(word)
	best, limit := "", min(1+len(word)/5, 3)
	for _, candidate := range candidates {
		if max(len(word)-len(candidate), len(candidate)-len(word)) > limit {
			continue
		}
		// A word of which nothing is left is no misspelling.
		if d := editDistance(word, strings.ToLower(candidate), limit); d <= limit && d < len(word) {
			best, limit = candidate, d-1
		}
	}
	return best
}

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
// It gives up with some larger number as soon as the count must pass the limit.
func editDistance(a, b string, limit int) int {
	n := len(b) + 1
	space := slices.Grow(make([]int, 0, 96), 3*n)[:3*n] // on the stack for short words
	older, previous, row := space[:n], space[n:2*n], space[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replace := previous[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > limit {
			return limit + 1
		}
	}
	return row[len(b)]
}
