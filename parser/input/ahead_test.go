package input

import (
	"testing"

	"pgregory.net/rapid"
)

func TestRingNeverLendsAByteTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := ring{block: make([]byte, 100)}
		var lent [][]byte
		for i, size := range rapid.SliceOfN(rapid.IntRange(1, 100), 0, 200).Draw(t, "sizes") {
			for !r.fits(size) {
				for _, b := range lent[0] {
					if b != byte(i-len(lent)) {
						t.Fatalf("buffer %d overwrote buffer %d", b, i-len(lent))
					}
				}
				lent = lent[1:]
				r.release()
			}
			buffer := r.take(size)
			for j := range size {
				buffer[j] = byte(i)
			}
			lent = append(lent, buffer)
		}
	})
}
