// Package cost counts what one request of a warp costs, as Nsight Compute does:
// sectors in global memory, and wavefronts in shared memory.
package cost

import (
	"math/bits"
	"slices"

	"ptxview/model/warp/internal/value"
)

// The sizes of things in memory.
const (
	SectorBytes = 32
	Banks       = 32
	BankBytes   = 4

	wavefrontBytes = Banks * BankBytes
	matrixRows     = 8
)

// Shape is how a request reads or writes at each lane's address.
type Shape struct {
	Bytes int
	// IsLoad says that it is a plain load, which can serve two lanes with one address at once.
	IsLoad bool
	// Matrices is the number of matrices of ldmatrix or stmatrix, or 0.
	Matrices int
}

// Lanes returns those of the active lanes whose addresses are used.
func (s Shape) Lanes(active value.Mask) value.Mask {
	if s.Matrices == 0 {
		return active
	}
	return active & (value.AllLanes >> (value.Size - matrixRows*s.Matrices))
}

// stretches is the addresses of some lanes, sorted, as runs in which no sector is left out.
// An access is aligned to its width, so it lies in the sector in which it starts.
type stretches struct {
	first, last [value.Size]uint64
	count       int
}

func (s *stretches) gather(addresses *value.Lanes, lanes value.Mask) {
	var room [value.Size]int64
	sorted, rising := room[:0], true
	for rest := lanes; rest != 0; rest &= rest - 1 {
		address := int64(addresses[rest.First()])
		rising = rising && (len(sorted) == 0 || sorted[len(sorted)-1] <= address)
		sorted = append(sorted, address)
	}
	if !rising {
		slices.Sort(sorted)
	}
	s.count = 0
	for i, address := range sorted {
		if i == 0 || uint64(address-sorted[i-1]) > SectorBytes {
			s.first[s.count] = uint64(address)
			s.count++
		}
		s.last[s.count-1] = uint64(address)
	}
}

// sectors counts the aligned pieces of 32 bytes that are touched, with all addresses moved by an amount.
func (s *stretches) sectors(moved uint64) (total int) {
	for i := range s.count {
		start := (s.first[i] + moved) % SectorBytes
		total += int((start+s.last[i]-s.first[i])/SectorBytes) + 1
	}
	return total
}

// Wavefronts counts the passes in which shared memory serves some lanes.
func Wavefronts(addresses *value.Lanes, lanes value.Mask, s Shape) (total int) {
	size := GroupSize(addresses, lanes, s)
	for first := 0; first < value.Size; first += size {
		total += passes(addresses, lanes&(value.AllLanes>>(value.Size-size)<<first), s.Bytes)
	}
	return total
}

// GroupSize returns how many lanes in a row are served together.
func GroupSize(addresses *value.Lanes, lanes value.Mask, s Shape) int {
	size := min(wavefrontBytes/s.Bytes, value.Size)
	if size < value.Size && s.IsLoad && (paired(addresses, lanes, 1) || paired(addresses, lanes, 2)) {
		return 2 * size
	}
	return size
}

// paired reports whether each lane has the address of its partner, if that is active.
func paired(addresses *value.Lanes, lanes value.Mask, distance int) bool {
	for lane := range lanes.All() {
		if partner := lane ^ distance; lanes.Has(partner) && uint32(addresses[partner]) != uint32(addresses[lane]) {
			return false
		}
	}
	return true
}

// passes returns the most distinct words that a group needs from one bank. A wide
// access is aligned, so the lanes that share its first bank share all of them.
func passes(addresses *value.Lanes, group value.Mask, bytes int) (most int) {
	shift := bits.TrailingZeros(uint(max(bytes, BankBytes)))
	banks := uint32(wavefrontBytes >> shift)
	var users [Banks]value.Mask // of each bank, one lane for each word
	for ; group != 0; group &= group - 1 {
		word := uint32(addresses[group.First()]) >> shift
		bank := &users[word&(banks-1)]
		others := *bank
		for others != 0 && uint32(addresses[others.First()])>>shift != word {
			others &= others - 1
		}
		if others == 0 {
			*bank |= group & -group
			most = max(most, bank.Count())
		}
	}
	return most
}

// Need returns the fewest pieces of a size that the lanes' bytes fill.
func Need(lanes value.Mask, bytes, piece int) int { return (lanes.Count()*bytes + piece - 1) / piece }

// Padding finds how many bytes to add to each row of a tile so that a request has no
// conflict. The rows' length is taken from how far apart the lanes are. start is where
// the tile begins. It returns zeros if no padding of less than a wavefront would do.
func Padding(addresses *value.Lanes, lanes value.Mask, s Shape, start uint64) (row, pad int) {
	const shortestRow = 32
	var rows []int
	first := lanes.First()
	for lane := range lanes.All() {
		// Lanes that are a power of two apart differ in one part of their index.
		if step := lane - first; step&(step-1) == 0 {
			gap := int(int32(addresses[lane] - addresses[first]))
			rows = append(rows, max(gap, -gap))
		}
	}
	slices.Sort(rows)
	unit := max(s.Bytes, BankBytes)
	for _, row := range slices.Compact(rows) {
		for pad := unit; pad < wavefrontBytes && pad < row && row >= shortestRow; pad += unit {
			var padded value.Lanes
			for lane := range lanes.All() {
				offset := uint64(uint32(addresses[lane] - start))
				padded[lane] = offset + offset/uint64(row)*uint64(pad)
			}
			if IsFree(&padded, lanes, s) {
				return row, pad
			}
		}
	}
	return 0, 0
}

// IsFree reports whether a request has no conflict.
func IsFree(addresses *value.Lanes, lanes value.Mask, s Shape) bool {
	return Wavefronts(addresses, lanes, s) <= idealWavefronts(lanes, s)
}

func idealWavefronts(lanes value.Mask, s Shape) int {
	if s.Matrices > 0 {
		return s.Matrices
	}
	return Need(lanes, s.Bytes, wavefrontBytes)
}
