package tally

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/cost"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// Hinge is something that a verdict hangs on.
type Hinge struct {
	Kind   HingeKind
	Why    value.Reason
	Params value.Params
	// Line is that of the test, for OnLanes. Stride is the multiple of one parameter
	// that lies between neighbouring lanes, for OnDistance, or 0 if there is no such.
	Line   int32
	Stride int32
}

// HingeKind tells hinges apart. A site keeps one that no flag can settle, and then the first of the highest kind.
type HingeKind uint8

// The kinds of hinge.
const (
	OnAlignment HingeKind = 1 + iota // where in a sector or a word all lanes start
	OnDistance                       // how far apart lanes are
	OnUnrolling                      // whether ptxas unrolls a loop, and joins the loads of its turns
	OnSource                         // whether a copy's source arrives all at once
	OnLanes                          // which lanes get there
	OnStandIn                        // the address is computed from stand-ins
	OnTest                           // a branch's test is open
	OnData
)

func (h *Hinge) note(other Hinge) {
	switch {
	case other.IsData() && !h.IsData(), other.IsData() == h.IsData() && other.Kind > h.Kind:
		*h = other
	case other.Kind == h.Kind && h.Stride == 0:
		h.Params |= other.Params
	}
}

// IsData reports whether no flag could settle the hinge.
func (h *Hinge) IsData() bool {
	return h.Why != 0 && h.Why.Cause() != value.Parameter && h.Why.Cause() != value.Loop
}

func presenceHinge(v *run.Visit) Hinge {
	return Hinge{Kind: OnLanes, Why: v.Test.Why, Params: v.Test.Params, Line: int32(v.Line)}
}

// Access implements [run.Observer].
func (t *Tally) Access(a *run.Access) {
	site := t.arrive(&a.Visit)
	if site == nil {
		return
	}
	written := &a.Program.Sites[a.Site]
	site.Spaces |= max(a.Space, isa.Generic)
	site.Rests |= a.Address.Rests
	if a.Space&(isa.Global|isa.Shared) == 0 || written.Kind == program.Unfollowed {
		if a.Space == 0 {
			site.Unknown.note(Hinge{Kind: OnData, Why: a.Address.Blame()})
		}
		return
	}
	if site.Unknown.Kind != 0 {
		return // no later request can change that
	}
	shape := cost.Shape{Bytes: written.Bytes, IsLoad: written.Kind == program.Loads, Matrices: written.Matrices}
	address := a.Address
	if site.Wide != nil {
		if site.Wide.Sites[0] != a.Site {
			return
		}
		shape.Bytes = site.Wide.Bytes
		address.Base -= address.StandIn(a.Lanes.First()) % uint64(shape.Bytes)
	}
	t.request(site, a, &address, shape)
}

func (t *Tally) request(site *Site, a *run.Access, address *value.Value, shape cost.Shape) {
	if a.Warp != t.warp {
		t.warp = a.Warp
		t.judge.Forget()
	}
	lanes := shape.Lanes(a.Lanes)
	var c cost.Cost
	switch {
	case lanes.Count() <= 1 && shape.Matrices == 0:
		// One lane costs the same wherever it points.
		c = cost.Cost{Count: 1, Least: 1, Most: 1, Need: 1}
	case address.Lost&lanes != 0:
		site.Unknown.note(Hinge{Kind: OnData, Why: address.Why})
		return
	case a.Space == isa.Global:
		c = t.judge.Global(address, lanes, shape)
	default:
		c = t.judge.Shared(address, lanes, shape)
	}
	site.Count += int64(c.Count)
	site.Ideal += int64(c.Ideal())
	site.Least += int64(c.Least)
	site.Most += int64(c.Most)
	site.Need += int64(c.Need)
	site.MayBeLean = site.MayBeLean || c.Least < 2*c.Need
	site.MayWaste = site.MayWaste || c.Most >= 2*c.Need

	if c.Least != c.Most {
		site.Slack.note(unknownsHinge(address, lanes, a.Space))
	}
	if address.Rests&value.Assumed != 0 && lanes.Count() > 1 {
		site.Hinge.note(Hinge{Kind: OnStandIn, Why: address.Why, Params: address.Params})
	}
	// Whichever of the lanes come, they can do no worse than one sector or one wavefront.
	if a.Presence == run.Partial && c.Most > 1 {
		site.Hinge.note(presenceHinge(&a.Visit))
	}
	// A narrow copy from four rows was measured at four wavefronts, though its lanes had a bank each.
	const widestCopy = 16
	if a.Program.Sites[a.Site].Kind == program.Copies && shape.Bytes < widestCopy && t.pieces > c.Count {
		site.Hinge.note(Hinge{Kind: OnSource})
	}
	t.pieces = c.Pieces
	if a.Space == isa.Shared && c.Count > c.Ideal() && site.Hinge.Kind == 0 && t.unrollingWouldCure(site, a, address) {
		site.Hinge.note(Hinge{Kind: OnUnrolling})
	}
	if a.Presence == run.InBounds {
		t.Bounds |= a.Test.Params
	}
	if t.Samples && address.Lost&lanes == 0 && (site.Sample == nil || isWorse(c, site.Sample.Cost)) {
		site.Sample = &Sample{Warp: a.Warp, Lanes: lanes, Addresses: cost.StandIns(address), Shape: shape, Cost: c}
		if a.Variable != nil {
			site.Sample.Start = uint64(a.Variable.Start)
		}
	}
}

func isWorse(a, b cost.Cost) bool { return a.Count*b.Ideal() > b.Count*a.Ideal() }

// unknownsHinge says which unknowns in an address keep its cost from being exact.
func unknownsHinge(address *value.Value, lanes value.Mask, space isa.Space) Hinge {
	const sectorZeros = 5
	f := integer.Format{Bits: 32}
	if space == isa.Global {
		f.Bits = 64
	}
	h := Hinge{Kind: OnDistance}
	if address.TermsUniform(lanes, f) {
		h.Kind = OnAlignment
	}
	var origin value.Origin
	var room [4]value.Term
	varying := room[:0]
	for _, term := range address.Terms() {
		row := value.Value{Row: term.Times}
		switch {
		case !row.Uniform(lanes, f):
			varying = append(varying, term)
			origin.Add(term.Unknown)
		case h.Kind == OnAlignment && term.Zeros(lanes) < sectorZeros:
			origin.Add(term.Unknown)
		}
	}
	h.Params, h.Why = origin.Params, origin.Data
	if h.Why == 0 {
		h.Why = origin.Loop
	}
	first, second := lanes.First(), (lanes & (lanes - 1)).First()
	if len(varying) == 1 && varying[0].IsParam && address.At(first) == address.At(second) {
		h.Stride = int32(varying[0].Times.At(second) - varying[0].Times.At(first))
	}
	return h
}
