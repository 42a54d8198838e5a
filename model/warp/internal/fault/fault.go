// Package fault finds what ptxas accepts and a GPU does not. It reports only what is certain.
//
// A fault is certain if a lane surely gets there with an address that is surely wrong. So
// is one in code that the launch may or may not reach, if every lane commits it every
// time. With a block that was guessed, only the first thread is sure to exist.
package fault

import (
	"fmt"
	"math/bits"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/cost"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// Finder is a [run.Observer] that looks for faults.
type Finder struct {
	run.Ignore
	// GuessedBlock says that the block may have fewer threads than are followed, or another shape.
	GuessedBlock bool

	suspects map[site]*suspect
	order    []*suspect
	// sound marks, for each function, the sites at which a lane may have done no wrong.
	sound     map[*program.Program][]bool
	last      *program.Program
	lastSound []bool
	partial   partialArrival
	request   request // kept here so as not to allocate one each time
}

type site struct {
	program *program.Program
	index   int32
}

type suspect struct {
	site
	severity model.Severity
	message  string
	certain  bool
}

// Fault is a diagnostic at a site.
type Fault struct {
	model.Diagnostic
	Program *program.Program
	Site    int32
}

// Faults returns those that were found, in the order in which they were met.
func (f *Finder) Faults() (faults []Fault) {
	for _, s := range f.order {
		if s.certain || !f.soundSites(s.program)[s.index] {
			at := &s.program.Sites[s.index]
			diagnostic := model.Diagnostic{Line: at.Line, Column: at.Column, Severity: s.severity, Message: s.message}
			faults = append(faults, Fault{diagnostic, s.program, s.index})
		}
	}
	return faults
}

func (f *Finder) soundSites(p *program.Program) []bool {
	if f.last != p {
		if f.sound == nil {
			f.sound = map[*program.Program][]bool{}
		}
		if f.sound[p] == nil {
			f.sound[p] = make([]bool, len(p.Sites))
		}
		f.last, f.lastSound = p, f.sound[p]
	}
	return f.lastSound
}

// note keeps the first of the gravest suspicions at a site. describe is called only if it is kept.
func (f *Finder) note(at site, severity model.Severity, certain bool, describe func() string) {
	s := f.suspects[at]
	switch {
	case s == nil:
		s = &suspect{site: at}
		if f.suspects == nil {
			f.suspects = map[site]*suspect{}
		}
		f.suspects[at] = s
		f.order = append(f.order, s)
	case s.certain && (!certain || s.severity <= severity), !s.certain && !certain:
		return
	}
	s.severity, s.certain, s.message = severity, certain, describe()
}

// shaky is what no fault may rest on.
const shaky = value.BlockShape | value.GridShape | value.Assumed

// Access implements [run.Observer].
func (f *Finder) Access(a *run.Access) {
	written := &a.Program.Sites[a.Site]
	lanes := cost.Shape{Matrices: written.Matrices}.Lanes(a.Lanes)
	if lanes == 0 || a.Space == 0 || written.Kind == program.Unfollowed {
		return
	}
	r := &f.request
	*r = request{Access: a, bytes: int64(written.Bytes)}
	wrong, describe := r.check(lanes)
	if wrong != lanes {
		f.soundSites(a.Program)[a.Site] = true
	}
	at := site{a.Program, a.Site}
	if wrong == 0 {
		if r.isUnderAligned() {
			f.note(at, model.Warning, true, r.underAligned)
		}
		return
	}
	if f.GuessedBlock {
		wrong &= 1 >> a.Warp
	}
	if wrong != 0 && a.Way&(shaky&^value.Assumed) == 0 {
		lane := wrong.First()
		f.note(at, model.Error, a.Presence == run.Certain, func() string { return describe(r, lane) })
	}
}

type request struct {
	*run.Access
	bytes int64
}

// check returns the lanes whose address is surely wrong, and how to say what is wrong with it.
func (r *request) check(lanes value.Mask) (value.Mask, func(*request, int) string) {
	address := &r.Address
	if address.Place.IsGeneric() && r.Space&(isa.Shared|isa.Local) != 0 {
		return lanes, (*request).generic
	}
	lanes &^= address.Lost
	if address.Rests&shaky != 0 || lanes == 0 {
		return 0, nil
	}
	if wrong := r.misalignedLanes(lanes); wrong != 0 {
		return wrong, (*request).misaligned
	}
	if r.Variable == nil || r.Variable.Bytes < 0 || r.Space&(isa.Shared|isa.Local) == 0 || address.Place.Space() != r.Space {
		return 0, nil
	}
	var outside value.Mask
	start, last := uint64(r.Variable.Start), r.Variable.Bytes-r.bytes
	for lane := range (lanes & address.Known(integer.Format{Bits: 32})).All() {
		if offset := int64(int32(address.At(lane) - start)); offset < 0 || offset > last {
			outside |= 1 << lane
		}
	}
	return outside, (*request).outside
}

// offset returns how far a lane's address is into its variable.
func (r *request) offset(lane int) int64 {
	return r.Variable.Offset(r.Address.At(lane), r.Address.Place)
}

// knownBits returns the low bits of the address that are known, of those that must be 0.
func (r *request) knownBits() uint64 {
	zeros := min(r.Address.Zeros(value.AllLanes), bits.TrailingZeros64(uint64(r.bytes)))
	switch {
	case r.Variable != nil && !r.Variable.Placed:
		zeros = min(zeros, bits.TrailingZeros64(uint64(r.Variable.Align)))
	case r.Variable == nil && r.Address.Rests&value.Layout != 0:
		zeros = 0
	}
	return 1<<zeros - 1
}

func (r *request) misalignedLanes(lanes value.Mask) (wrong value.Mask) {
	known := r.knownBits()
	if r.Address.Row.Zeros(value.AllLanes) >= bits.Len64(known) {
		return 0
	}
	for lane := range lanes.All() {
		if r.Address.At(lane)&known != 0 {
			wrong |= 1 << lane
		}
	}
	return wrong
}

func (r *request) isUnderAligned() bool {
	return r.Variable != nil && !r.Variable.Placed && r.Variable.Align < r.bytes && r.Space&(isa.Shared|isa.Local) != 0
}

func (r *request) name() string { return "`" + model.SourceName(r.Variable.Name) + "`" }

func (r *request) thread(lane int) int { return r.Warp*value.Size + lane }

func (r *request) generic(int) string {
	return fmt.Sprintf("a generic address is used as a %s one: leave out the cvta, or undo it with cvta.to.%[1]s", r.Space)
}

func (r *request) underAligned() string {
	return fmt.Sprintf("the access needs %d bytes' alignment, and %s promises %d", r.bytes, r.name(), r.Variable.Align)
}

func (r *request) misaligned(lane int) string {
	message := fmt.Sprintf("misaligned address: the access needs a multiple of %d bytes, and thread %d ", r.bytes, r.thread(lane))
	known := r.knownBits()
	switch past := r.Address.At(lane) & known; {
	case r.Variable == nil || len(r.Address.Terms()) > 0:
		return message + fmt.Sprintf("is %d past a multiple of %d", past, known+1)
	case r.Variable.Placed && r.Variable.Start%r.bytes != 0:
		return message + fmt.Sprintf("uses %s%+d, with %[1]s at offset %[3]d", r.name(), r.offset(lane), r.Variable.Start)
	}
	return message + fmt.Sprintf("uses %s%+d", r.name(), r.offset(lane))
}

func (r *request) outside(lane int) string {
	return fmt.Sprintf("out of bounds: thread %d uses %d bytes at offset %d of %s, which has %d",
		r.thread(lane), r.bytes, r.offset(lane), r.name(), r.Variable.Bytes)
}
