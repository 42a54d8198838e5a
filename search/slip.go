package search

import "strings"

// A slip is one letter wrong, missing or too many, or two letters swapped.

// canSlip is false for short words, which are one slip from nearly anything, and for numbers.
func canSlip(word string) bool { return len(word) >= 4 && 'a' <= word[0] && word[0] <= 'z' }

// slip is where a name has a word but for one slip.
type slip struct {
	start, end int
	cost       int // from 0 for the likeliest, to under 50
}

// findSlip returns the likeliest.
func findSlip(name, word string) (best slip, found bool) {
	for start := 0; canSlip(word) && start+len(word)-1 <= len(name); start++ {
		// One of the first two letters must be in place, or next to it.
		if c := name[start]; c != word[0] && c != word[1] && name[start+1] != word[1] {
			continue
		}
		length, cost, ok := slipAtStart(name[start:], word)
		if start > 0 && name[start-1] != ':' {
			cost += 5
		}
		if ok && (!found || cost < best.cost) {
			best, found = slip{start, start + length, cost}, true
		}
	}
	return best, found
}

func slipAtStart(name, word string) (length, cost int, ok bool) {
	const likely, possible, unlikely = 0, 10, 20
	n := 0
	for n < len(name) && n < len(word) && name[n] == word[n] {
		n++
	}
	name, rest := name[n:], word[n:]
	if rest == "" {
		return n, likely, true
	}
	isReplaced := name != "" && strings.HasPrefix(name[1:], rest[1:])
	switch {
	case isReplaced && areNeighbours(name[0], rest[0]),
		len(rest) > 1 && len(name) > 1 && name[0] == rest[1] && name[1] == rest[0] && strings.HasPrefix(name[2:], rest[2:]):
		return len(word), likely, true
	case name != "" && len(rest) > 1 && strings.HasPrefix(name[1:], rest):
		return len(word) + 1, possible, true
	case isReplaced:
		return len(word), unlikely, true
	case strings.HasPrefix(name, rest[1:]):
		return len(word) - 1, possible, true
	}
	return 0, 0, false
}

// areNeighbours reports whether two letters stand side by side on a keyboard, or in the alphabet.
func areNeighbours(a, b byte) bool {
	const keys = "qwertyuiop asdfghjkl zxcvbnm"
	return a-b == 1 || b-a == 1 || strings.Contains(keys, string([]byte{a, b})) || strings.Contains(keys, string([]byte{b, a}))
}
