package warp

import (
	"fmt"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/cost"
	"ptxview/model/warp/internal/tally"
	"ptxview/model/warp/internal/value"
)

// The sizes of things in memory.
const (
	SectorBytes = cost.SectorBytes
	Banks       = cost.Banks
	BankBytes   = cost.BankBytes
)

// Request is one execution of an access by one warp.
type Request struct {
	Warp int
	// Active has a bit for each lane whose address is used.
	Active uint32
	// Addresses holds one for each lane. Only their distances and their low bits are real.
	Addresses [Lanes]uint64
	Bytes     int // at each address
	// Group is how many lanes in a row shared memory serves together.
	Group int
	// Cure is a sentence, if padding the rows of a tile would end a conflict.
	Cure string
}

func newRequest(s *tally.Sample, f *Finding) *Request {
	r := &Request{Warp: s.Warp, Active: uint32(s.Lanes), Addresses: s.Addresses, Bytes: s.Shape.Bytes, Group: value.Size}
	if f.Space != isa.Shared {
		return r
	}
	r.Group = cost.GroupSize(&s.Addresses, s.Lanes, s.Shape)
	if !f.IsWasteful() || f.Assumes != "" {
		return r
	}
	row, pad := cost.Padding(&s.Addresses, s.Lanes, s.Shape, s.Start)
	if pad == 0 {
		return r
	}
	// The padding was tried on the worst request alone, which stands for the others only if they are as bad.
	outcome := "would cure it"
	if int64(s.Cost.Count)*f.Ideal != int64(s.Cost.Ideal())*f.Count {
		outcome = "would cure the worst request"
	}
	// The PTX does not say how long a row is, and the lanes may be several rows apart, or within one.
	r.Cure = fmt.Sprintf("Padding every %d bytes to %d %s.", row, row+pad, outcome)
	return r
}
