package stall

import (
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/trace"
)

// mbarrier keeps totals since its initialisation.
type mbarrier struct {
	count    int64
	arrivals int64
	// expected has the bytes of each phase and all before it.
	expected  []int64
	delivered int64
	// free says that any wait on it may pass, and anyBytes that it may get all the bytes that it expects.
	free, anyBytes bool
}

// initialised returns the mbarriers. One that is set up more than once starts its phases anew, so it is free.
func initialised(t *trace.Trace) map[int64]*mbarrier {
	type setup struct {
		site *trace.Site
		warp int
	}
	all, first := map[int64]*mbarrier{}, map[int64]setup{}
	for warp, events := range t.Events {
		for _, e := range events {
			switch earlier := first[e.Barrier]; {
			case e.Kind != program.Initialises:
			case e.Barrier == trace.Unknown:
				return nil
			case earlier.site == nil:
				all[e.Barrier] = &mbarrier{count: e.Amount, free: e.Amount <= 0 || !e.Sure && e.Site.Program.Steps[e.Step].Loop != program.None}
				first[e.Barrier] = setup{e.Site, warp}
			case earlier.site != e.Site || earlier.warp == warp || e.Amount != all[e.Barrier].count:
				all[e.Barrier].free = true
			default:
				first[e.Barrier] = setup{e.Site, warp}
			}
		}
	}
	return all
}

// give applies one lane's arrival, expectation or copy.
func (b *block) give(th *thread, e *trace.Event) {
	m := b.mbarriers[e.Barrier]
	switch {
	case e.Kind == program.Initialises, e.Kind == program.Retires:
	case e.Barrier == trace.Unknown:
		b.allFree = b.allFree || e.Kind == program.Arrives
		b.RemoteBytes = b.RemoteBytes || e.Kind == program.Transfers
	case m == nil || m.free:
	case e.Kind == program.Transfers && (!e.Sure || e.Bytes == trace.Unknown):
		m.anyBytes = true
	case e.Kind == program.Transfers:
		m.delivered += e.Bytes
	case e.Kind == program.Expects:
		m.expect(e)
	case !e.Sure || e.Amount == trace.Unknown || drops(e):
		m.free = true
	default:
		m.expect(e)
		th.joined[e.Barrier] = m.arrivals/m.count + 1
		m.arrivals += e.Amount
	}
}

func (m *mbarrier) expect(e *trace.Event) {
	const mostPhases = 1 << 16
	phase := m.arrivals / m.count
	if !e.Sure || e.Bytes == trace.Unknown || phase > mostPhases {
		return
	}
	for int64(len(m.expected)) <= phase {
		m.expected = append(m.expected, m.expectedIn(int64(len(m.expected))))
	}
	m.expected[phase] += e.Bytes
}

// expectedIn returns the bytes of the first phases together.
func (m *mbarrier) expectedIn(phases int64) int64 {
	phases = min(phases, int64(len(m.expected)))
	if phases == 0 {
		return 0
	}
	return m.expected[phases-1]
}

// passes reports whether a thread gets past a wait. It takes the wait to be for the earliest phase that fits.
func (b *block) passes(th *thread, e *trace.Event) bool {
	m := b.mbarriers[e.Barrier]
	if m == nil || m.free || b.allFree || !e.Sure || !e.Blocks {
		return true
	}
	phases := th.seen[e.Barrier]
	switch {
	case !e.Op.Semantics.Is(isa.Parity):
		phases = max(phases, min(phases+1, th.joined[e.Barrier]))
	case e.Amount == trace.Unknown:
	case phases%2 == e.Amount%2:
		phases++
	}
	m.anyBytes = m.anyBytes || b.RemoteBytes
	if m.arrivals < phases*m.count || !m.anyBytes && m.delivered < m.expectedIn(phases) {
		return false
	}
	th.seen[e.Barrier] = phases
	return true
}

// describe fills in the figures of the first phase that has not ended.
func (m *mbarrier) describe(s *Stall) {
	s.Phase = m.arrivals / m.count
	for phase := range int64(len(m.expected)) {
		if !m.anyBytes && phase < s.Phase && m.delivered < m.expected[phase] {
			s.Phase = phase
		}
	}
	before := m.expectedIn(s.Phase)
	s.Arrived, s.Needed = min(m.arrivals-s.Phase*m.count, m.count), m.count
	s.Expected, s.Delivered = m.expectedIn(s.Phase+1)-before, m.delivered-before
}
