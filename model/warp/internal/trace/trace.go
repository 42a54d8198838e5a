// Package trace records what the warps of a block do at the probes of a pipeline.
package trace

import (
	"cmp"
	"context"
	"slices"

	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// MaxWarps is the most that a block can have.
const MaxWarps = run.MaxThreads / value.Size

// Warps is a set of a block's warps.
type Warps = value.Mask

// Trace is the record of one run.
type Trace struct {
	run.Outcome
	// Sites are the probes that some warp came to, in the order of the kernel's steps.
	Sites []*Site
	// Events are what each warp does at barriers, in order.
	Events [][]Event
	// Incomplete says that code may have run of which the trace knows nothing.
	Incomplete bool
	// Dispatch is the line of a store from which warps learnt what to do, or 0.
	Dispatch int

	byKey map[Key]*Site
}

// Key tells a site from others, in all runs of a kernel.
type Key struct {
	*program.Probe
	// Via is the kernel's own statement that leads there: the same one, or a call.
	Via int
}

// Site is all that was seen at one probe.
type Site struct {
	Key
	Program *program.Program
	// KernelStep is the step of Via.
	KernelStep int32
	// Entered is the warps that came, also if the guard stopped all their lanes.
	Entered Warps
	// Lanes is those that ran it, by warp. They are those of the surest visits.
	Lanes [MaxWarps]value.Mask
	// Vague is the warps in which a test that is not known picks the lanes.
	Vague  Warps
	Values [4]Values
	// Certain says that some lane surely runs it.
	Certain bool
}

// Values is what one operand held.
type Values struct {
	// Numbers has the warps in which each was seen.
	Numbers map[uint64]Warps
	// Unknown says that it also held something that is no number. Likely has what the stand-ins made of that.
	Unknown bool
	Likely  map[uint64]Warps
	// Placed says that it comes from the address of a variable.
	Placed bool
	// Remote says that an mbarrier's address may be in another block.
	Remote bool
}

// Of returns what the first operand with a use held. It is empty if there is none.
func (s *Site) Of(use program.Use) *Values {
	if i := s.Find(use); i != program.None {
		return &s.Values[i]
	}
	return &Values{}
}

// Ran returns the warps in which some lane ran the statement.
func (s *Site) Ran() (warps Warps) {
	for warp := range s.Entered.All() {
		if s.Lanes[warp] != 0 {
			warps |= 1 << warp
		}
	}
	return warps
}

// Only returns the one number that an operand always held.
func (v *Values) Only() (number uint64, ok bool) {
	for number = range v.Numbers {
		break
	}
	return number, len(v.Numbers) == 1 && !v.Unknown
}

// Site returns the one with a key, or nil.
func (t *Trace) Site(key Key) *Site { return t.byKey[key] }

// Unknown stands for a number that cannot be told.
const Unknown = -1

// Event is some lanes of a warp doing one thing at one barrier.
type Event struct {
	*Site
	Lanes value.Mask
	// Remote is those of them whose mbarrier is in another block.
	Remote value.Mask
	// Sure says that exactly these lanes do it, exactly once.
	Sure bool
	// Barrier is the address of an mbarrier, or the number of a named one. Any of the three may be Unknown.
	Barrier, Amount, Bytes int64
}

// mostEvents bounds those of a warp that are kept in order. Later ones are kept once each, as not sure.
const mostEvents = 1 << 11

// Record runs a kernel that was lowered with probes. A load from one of
// tensorBases gives 0, so that addresses in tensor memory count from their allocation.
func Record(ctx context.Context, kernel run.Kernel, tensorBases []int64) *Trace {
	r := &recorder{
		Trace:  &Trace{byKey: map[Key]*Site{}, Events: make([][]Event, MaxWarps)},
		kernel: kernel.Program, tensorBases: tensorBases,
	}
	kernel.Prober, kernel.KeepsValues = r, kernel.Program.Dispatches
	r.Outcome = run.Block(ctx, &kernel, r)
	r.Incomplete = r.Incomplete || r.StoppedAt != 0 || r.mail.hasUnread()
	r.Dispatch = r.mail.readFrom
	slices.SortStableFunc(r.Sites, func(a, b *Site) int { return cmp.Or(int(a.KernelStep-b.KernelStep), a.Via-b.Via) })
	return r.Trace
}

type recorder struct {
	run.Ignore
	*Trace
	kernel      *program.Program
	tensorBases []int64
	mail        mailbox
	// call is the kernel's call that is under way.
	call program.Site
	// lastWait is the latest wait that a warp surely ran, and overflow the events past mostEvents.
	lastWait [MaxWarps]Event
	overflow [MaxWarps]map[Event]bool
}

// harmless are the functions of the driver that touch no barrier.
var harmless = []string{"vprintf", "malloc", "free", "__assertfail"}

func (r *recorder) Call(c *run.Call) {
	if c.Program == r.kernel {
		r.call = c.Program.Sites[c.Site]
	}
	if c.Lanes == 0 || c.Callee != nil {
		return
	}
	i := slices.IndexFunc(c.Program.Calls, func(call program.Call) bool { return call.Site == c.Site })
	callee := c.Program.Calls[i].Callee
	r.Incomplete = r.Incomplete || callee == nil || !slices.Contains(harmless, callee.Name)
}

func (r *recorder) LoadShared(warp int, address, bytes int64) (value.Value, bool) {
	if bytes == 4 && slices.Contains(r.tensorBases, address) {
		return value.Value{Rests: value.Layout}, true
	}
	return r.mail.read(warp, address, bytes)
}

func (r *recorder) Probe(e *run.Probe) {
	probe := &e.Program.Probes[e.Site]
	switch probe.Kind {
	case program.Posts:
		r.mail.post(e, probe)
		return
	case program.Garbled:
		r.Incomplete = true
		return
	}
	site := r.site(e.Program, probe)
	site.Entered |= 1 << e.Warp
	if e.Lanes == 0 {
		return
	}
	site.noteLanes(e)
	for i, operand := range probe.Operands {
		if operand.Use != 0 {
			site.Values[i].note(e, e.Values[i], operand.Use)
		}
	}
	if probe.Find(program.MbarrierAddress) != program.None || probe.Kind == program.Meets {
		r.addEvents(e, site)
	}
}

func (r *recorder) site(code *program.Program, probe *program.Probe) *Site {
	key, step := Key{probe, probe.Statement}, probe.Step
	if code != r.kernel {
		key.Via, step = r.call.Statement, r.call.Step
	}
	site := r.byKey[key]
	if site == nil {
		site = &Site{Key: key, Program: code, KernelStep: step}
		r.byKey[key], r.Sites = site, append(r.Sites, site)
	}
	return site
}

func (s *Site) noteLanes(e *run.Probe) {
	s.Certain = s.Certain || e.Presence == run.Certain
	isVague, wasVague := e.Presence == run.Partial, s.Vague.Has(e.Warp)
	switch {
	case s.Lanes[e.Warp] == 0 && isVague:
		s.Lanes[e.Warp], s.Vague = e.Lanes, s.Vague|1<<e.Warp
	case wasVague && !isVague:
		s.Lanes[e.Warp], s.Vague = e.Lanes, s.Vague&^(1<<e.Warp)
	case wasVague == isVague && e.Lanes.Count() > s.Lanes[e.Warp].Count():
		s.Lanes[e.Warp] = e.Lanes
	}
}

// formatOf returns the bits of an operand that count. Above those of an
// address are the rank of a block, and the window of a generic address.
func formatOf(use program.Use) integer.Format {
	switch use {
	case program.MbarrierAddress, program.SharedAddress:
		return integer.Format{Bits: program.RankShift}
	case program.MatrixDescriptor:
		return integer.Format{Bits: 64}
	}
	return integer.Format{Bits: 32}
}

// withRank is the bits of an address in a cluster's shared memory.
var withRank = integer.Format{Bits: program.RankShift + 4}

func (v *Values) note(e *run.Probe, held *value.Value, use program.Use) {
	const mostKept = 1 << 10
	if v.Numbers == nil {
		v.Numbers, v.Likely = map[uint64]Warps{}, map[uint64]Warps{}
	}
	format := formatOf(use)
	known, rankKnown, lanes := held.Known(format), held.Known(withRank), e.Lanes
	if held.Uniform(lanes, integer.Format{Bits: 64}) {
		lanes = 1 << lanes.First()
	}
	v.Placed = v.Placed || held.Rests&value.Layout != 0
	for lane := range lanes.All() {
		switch {
		case known.Has(lane) && len(v.Numbers) < mostKept:
			v.Numbers[format.Extend(held.At(lane))] |= 1 << e.Warp
			isElsewhere := !rankKnown.Has(lane) || withRank.Extend(held.At(lane))>>program.RankShift != 0
			v.Remote = v.Remote || use == program.MbarrierAddress && isElsewhere
		case !held.Lost.Has(lane) && len(v.Likely) < mostKept:
			v.Likely[format.Extend(held.StandIn(lane))] |= 1 << e.Warp
			v.Unknown = true
		default:
			v.Unknown = true
		}
	}
}

// addEvents adds one for each set of lanes that have the same operands.
func (r *recorder) addEvents(e *run.Probe, site *Site) {
	barrier := program.MbarrierAddress
	if site.Kind == program.Meets {
		barrier = program.BarrierNumber
	}
	barriers, amounts, bytes := readerOf(e, site, barrier), readerOf(e, site, program.Amount), readerOf(e, site, program.Bytes)
	for rest := e.Lanes; rest != 0; {
		first := rest.First()
		event := Event{Site: site, Barrier: barriers.at(first), Amount: amounts.at(first), Bytes: bytes.at(first)}
		for lane := range rest.All() {
			if barriers.at(lane) == event.Barrier && amounts.at(lane) == event.Amount && bytes.at(lane) == event.Bytes {
				event.Lanes |= 1 << lane
			}
		}
		rest &^= event.Lanes
		if barrier == program.MbarrierAddress {
			event.Remote = barriers.remote(event.Lanes)
		}
		// A wait is repeated by its nature, and does no more the second time.
		isOnce := !e.Repeats || site.Kind == program.Waits
		event.Sure = e.Presence == run.Certain && isOnce || r.isRetry(e, &event)
		r.add(e.Warp, event)
	}
}

// isRetry reports whether a wait is reached just when a sure test of the same phase has failed.
// It is then as good as sure: if the phase never ends, that test does fail.
func (r *recorder) isRetry(e *run.Probe, event *Event) bool {
	last := &r.lastWait[e.Warp]
	return event.Kind == program.Waits && last.Site != nil && !last.Blocks && e.Presence == run.IfRun &&
		e.Test.Why.Line() == last.Line && last.Barrier == event.Barrier && last.Amount == event.Amount
}

func (r *recorder) add(warp int, event Event) {
	if event.Kind == program.Waits && event.Sure {
		r.lastWait[warp] = event
	}
	if len(r.Events[warp]) >= mostEvents {
		event.Sure = false
		if r.overflow[warp] == nil {
			r.overflow[warp] = map[Event]bool{}
		}
		if r.overflow[warp][event] {
			return
		}
		r.overflow[warp][event] = true
	}
	r.Events[warp] = append(r.Events[warp], event)
}

// reader gives an operand's number in each lane.
type reader struct {
	held   *value.Value
	format integer.Format
	known  value.Mask
}

func readerOf(e *run.Probe, site *Site, use program.Use) reader {
	i := site.Find(use)
	if i == program.None {
		return reader{}
	}
	return reader{e.Values[i], formatOf(use), e.Values[i].Known(formatOf(use))}
}

func (r *reader) at(lane int) int64 {
	if !r.known.Has(lane) {
		return Unknown
	}
	return int64(r.format.Extend(r.held.At(lane)))
}

// remote returns the lanes whose address is known to have the rank of another block.
func (r *reader) remote(lanes value.Mask) (remote value.Mask) {
	for lane := range (lanes & r.held.Known(withRank)).All() {
		if withRank.Extend(r.held.At(lane))>>program.RankShift != 0 {
			remote |= 1 << lane
		}
	}
	return remote
}
