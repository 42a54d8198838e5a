// Package stall plays the barrier events of a block's threads against each other, and finds the waits that never end.
//
// Every doubt is settled in the kernel's favour. A wait that is not sure to happen is skipped. An arrival
// that is not sure frees its barrier for good, and so does anything else that the rules do not cover.
// No event ever undoes the end of a phase, so the order in which the threads move does not matter,
// and one that is stuck here is stuck under any schedule.
package stall

import (
	"slices"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
	"ptxview/model/warp/internal/value"
)

// Rules says what the trace does not show.
type Rules struct {
	// RemoteArrivals and RemoteBytes say that other blocks may give those to any mbarrier.
	RemoteArrivals, RemoteBytes bool
	// AnyBlock says that the block may be smaller than the trace's, so that only its first thread counts.
	AnyBlock bool
	Threads  int
}

// Stall is a wait that never ends.
type Stall struct {
	trace.Event
	Warp int
	// Phase counts from 0. Arrived and Needed are its arrivals, or threads at a named barrier.
	Phase, Arrived, Needed int64
	// Expected and Delivered are its bytes.
	Expected, Delivered int64
	// Held says that a thread which is stuck itself would have gone on to give more.
	Held bool
}

// Find returns the stalls that look like the cause of the others, one for each statement.
func Find(t *trace.Trace, rules Rules) []Stall {
	b := newBlock(t, rules)
	for moved := true; moved; {
		moved = false
		for i := range b.threads {
			moved = b.advance(&b.threads[i]) || moved
		}
	}
	var stalls []Stall
	for i := range b.threads {
		th := &b.threads[i]
		isNew := func() bool {
			return !slices.ContainsFunc(stalls, func(s Stall) bool { return s.Site == th.events[0].Site })
		}
		if len(th.events) > 0 && isNew() && (i == 0 || !rules.AnyBlock) {
			stalls = append(stalls, b.describe(th))
		}
	}
	if len(stalls) == 0 {
		return nil
	}
	slices.SortStableFunc(stalls, func(a, b Stall) int { return a.remoteness() - b.remoteness() })
	if stalls[0].Held && !stalls[0].LacksBytes() {
		return stalls[:1]
	}
	return slices.DeleteFunc(stalls, func(s Stall) bool { return s.Held && !s.LacksBytes() })
}

// LacksBytes reports whether the phase has all its arrivals.
func (s *Stall) LacksBytes() bool { return s.Kind == program.Waits && s.Arrived >= s.Needed }

// remoteness is low for a stall that is likely to be a cause, and high for an effect.
func (s *Stall) remoteness() int {
	switch {
	case !s.Held || s.LacksBytes():
		return 0
	case s.Kind == program.Waits && s.Arrived > 0:
		return 1
	case s.Kind == program.Meets && s.Amount != 0:
		return 2
	case s.Kind == program.Waits:
		return 3
	}
	return 4
}

type block struct {
	Rules
	threads   []thread
	mbarriers map[int64]*mbarrier
	named     map[int64]*named
	// allFree and allNamedFree are set by an event whose barrier is not known.
	allFree, allNamedFree bool
}

type thread struct {
	warp, lane int
	// events are the warp's, from this thread's next one on.
	events []trace.Event
	// seen is how many phases of each mbarrier the thread knows to have ended, and joined the last that it arrived in.
	seen, joined map[int64]int64
}

func newBlock(t *trace.Trace, rules Rules) *block {
	b := &block{Rules: rules, mbarriers: initialised(t), named: map[int64]*named{}}
	b.allFree, b.allNamedFree = rules.RemoteArrivals, rules.AnyBlock
	for i := range min(rules.Threads, trace.MaxWarps*value.Size) {
		th := thread{warp: i / value.Size, lane: i % value.Size, seen: map[int64]int64{}, joined: map[int64]int64{}}
		th.events = t.Events[th.warp]
		b.threads = append(b.threads, th)
	}
	return b
}

// advance moves a thread as far as it can go, and reports whether anything changed.
func (b *block) advance(th *thread) (moved bool) {
	for len(th.events) > 0 {
		e, passes := &th.events[0], true
		switch {
		case !e.Lanes.Has(th.lane):
		case e.Kind == program.Meets:
			moved = b.arriveAtNamed(th, e) || moved
			passes = b.passesNamed(e)
		case e.Kind == program.Waits:
			passes = b.passes(th, e)
		default:
			b.give(th, e)
		}
		if !passes {
			return moved
		}
		th.events, moved = th.events[1:], true
	}
	return moved
}

func (b *block) describe(th *thread) Stall {
	e := &th.events[0]
	s := Stall{Event: *e, Warp: th.warp}
	if e.Kind == program.Meets {
		b.describeNamed(&s)
	} else {
		b.mbarriers[e.Barrier].describe(&s)
	}
	for i := range b.threads {
		other := &b.threads[i]
		if len(other.events) == 0 || s.Held {
			continue
		}
		isHere := other.events[0].Kind == e.Kind && other.events[0].Barrier == e.Barrier
		switch {
		case e.Kind == program.Meets && e.Amount == 0:
			s.Held = !isHere
		case e.Kind == program.Meets && isHere:
		default:
			s.Held = slices.ContainsFunc(other.events[1:], func(later trace.Event) bool {
				return later.Lanes.Has(other.lane) && mayHelp(&later, e)
			})
		}
	}
	return s
}

// mayHelp reports whether an event may bring the end of a wait nearer.
func mayHelp(e, wait *trace.Event) bool {
	if e.Barrier != wait.Barrier && e.Barrier != trace.Unknown {
		return false
	}
	if wait.Kind == program.Meets {
		return e.Kind == program.Meets
	}
	return e.Kind == program.Arrives || e.Kind == program.Transfers
}

func drops(e *trace.Event) bool { return e.Op.Semantics.Op == isa.OpMbarrierArriveDrop }
