package profile

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
)

// Counter is something that a profiler counts for each machine instruction.
type Counter uint8

// The counters. All are totals over the grid.
const (
	Samples   Counter = iota // of warps that stood at it
	Executed                 // by a warp
	Lanes                    // that executed it, with their guard true
	Divergent                // executions of a branch that split the warp
	Sectors
	IdealSectors
	Wavefronts
	IdealWavefronts
	// Stalled is the samples with one reason. It has no place in [Counts.Of].
	Stalled
)

// Counters is a set.
type Counters uint16

// Has reports whether a counter is in the set.
func (s Counters) Has(c Counter) bool { return s&(1<<c) != 0 }

// Counts is the counters of an instruction, or their sums over several.
type Counts struct {
	Of     [Stalled]int64
	Stalls []Stall // the most samples first, and none with 0
}

// Stall is the samples that have one reason, by the profiler's name for it.
type Stall struct {
	Reason  string
	Samples int64
}

// sum stops at the largest number, which only a damaged report reaches.
func sum(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }

// Add adds other counts to these.
func (c *Counts) Add(other *Counts) {
	for i, value := range other.Of {
		c.Of[i] = sum(c.Of[i], value)
	}
	for _, stall := range other.Stalls {
		c.addStall(stall)
	}
}

func (c *Counts) addStall(stall Stall) {
	i := slices.IndexFunc(c.Stalls, func(s Stall) bool { return s.Reason == stall.Reason })
	if i < 0 {
		i = len(c.Stalls)
		c.Stalls = append(c.Stalls, Stall{Reason: stall.Reason})
	}
	c.Stalls[i].Samples = sum(c.Stalls[i].Samples, stall.Samples)
	for ; i > 0 && c.Stalls[i].Samples > c.Stalls[i-1].Samples; i-- {
		c.Stalls[i], c.Stalls[i-1] = c.Stalls[i-1], c.Stalls[i]
	}
}

// Packer packs the counters of one launch. They take a tenth or less of their size in a report.
//
// A series is its counter, the length of its reason, the reason, and pairs of varints: a
// value, and its address less the one before. A value of 0 ends it.
type Packer struct {
	Bytes     []byte
	Collected Counters
	address   uint64
}

// Series starts the values of a counter. The reason is for [Stalled], and has under 256 bytes.
func (p *Packer) Series(c Counter, reason string) {
	if len(p.Bytes) > 0 {
		p.Bytes = append(p.Bytes, 0)
	}
	p.Bytes = append(append(p.Bytes, byte(c), byte(len(reason))), reason...)
	p.Collected |= 1 << c
	p.address = 0
}

// Add gives the series a value for the instruction at an address.
func (p *Packer) Add(address uint64, value int64) {
	if value > 0 {
		p.Bytes = binary.AppendUvarint(p.Bytes, uint64(value))
		p.Bytes = binary.AppendVarint(p.Bytes, int64(address-p.address))
		p.address = address
	}
}

// Counted is an instruction for which some counter is not 0.
type Counted struct {
	Address uint64
	Counts
}

// The limits on one launch.
const (
	maxInstructions = 1 << 19 // that ran: 8 MiB of machine code
	maxValues       = 1 << 22 // that are not 0
)

// Unpack returns the launch's counts, in the order of their addresses.
func (l *Launch) Unpack() ([]*Counted, error) {
	packed, err := ReadAll(l.Packed)
	if err != nil {
		return nil, err
	}
	found, values := map[uint64]*Counted{}, 0
	for len(packed) > 0 {
		counter, end := Counter(packed[0]), 2+int(packed[1])
		reason := string(packed[2:end])
		packed = packed[end:]
		for address := uint64(0); len(packed) > 0; {
			value, size := binary.Uvarint(packed)
			packed = packed[size:]
			if value == 0 {
				break
			}
			step, size := binary.Varint(packed)
			packed = packed[size:]
			address += uint64(step)
			if found[address] == nil {
				found[address] = &Counted{Address: address}
			}
			values++
			if len(found) > maxInstructions || values > maxValues {
				return nil, fmt.Errorf("its counters pass the limit of %d instructions or %d values", maxInstructions, maxValues)
			}
			found[address].count(counter, reason, int64(value), l.Collected)
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *Counted) int { return cmp.Compare(a.Address, b.Address) }), nil
}

func (c *Counts) count(counter Counter, reason string, value int64, collected Counters) {
	if counter == Stalled {
		c.addStall(Stall{reason, value})
		if collected.Has(Samples) {
			return
		}
		counter = Samples // Older reports have only the reasons.
	}
	c.Of[counter] = sum(c.Of[counter], value)
}

// Has reports whether a counter is known for the launch's instructions.
func (l *Launch) Has(c Counter) bool {
	return l.Collected.Has(c) || c == Samples && l.Collected.Has(Stalled)
}

// ReadAll returns some of a report's bytes. Nil has none.
func ReadAll(data *io.SectionReader) ([]byte, error) {
	if data == nil || data.Size() == 0 {
		return nil, nil
	}
	all := make([]byte, data.Size())
	_, err := data.ReadAt(all, 0)
	return all, err
}
