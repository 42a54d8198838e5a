package align

import (
	"math/rand/v2"
	"testing"
)

// longest is the textbook length of a longest common subsequence.
func longest(a, b []uint64) int {
	row := make([]int, len(b)+1)
	for _, x := range a {
		diagonal := 0
		for j, y := range b {
			if x == y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], max(diagonal, row[j], row[j+1])
		}
	}
	return row[len(b)]
}

func TestCommon(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sequence := func(length, alphabet int) []uint64 {
		keys := make([]uint64, random.IntN(length))
		for i := range keys {
			keys[i] = uint64(random.IntN(alphabet))
		}
		return keys
	}
	for i := range 2000 {
		length, alphabet := 30, 1+random.IntN(12)
		if i%200 == 0 {
			length = 8 * maxEdits
		}
		a, b := sequence(length, alphabet), sequence(length, alphabet)
		matches, last := Common(a, b), Match{None, None}
		for _, m := range matches {
			if m.Old <= last.Old || m.New <= last.New || a[m.Old] != b[m.New] {
				t.Fatalf("%v after %v in %v and %v", m, last, a, b)
			}
			last = m
		}
		if want := longest(a, b); len(a)+len(b) <= maxEdits && len(matches) != want || len(matches) < want/4 {
			t.Fatalf("%d matches, want %d, in %v and %v", len(matches), want, a, b)
		}
	}
}
