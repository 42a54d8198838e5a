package workspace

import (
	"slices"

	"ptxview/model"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/model/source"
)

// Measured is what a profiler's report says of the function that the user is at.
type Measured struct {
	Function *model.Function
	Launch   *profile.Launch // nil if none ran it
	Heat     *Heat           // of that launch; nil until it is unpacked
}

// Of returns the heat of a function if it is the one, and has any.
func (m *Measured) Of(f *model.Function) *Heat {
	if f == nil || f != m.Function || m.Heat == nil || len(m.Heat.Instructions) == 0 {
		return nil
	}
	return m.Heat
}

// Heat is a launch with all that a frame needs of it. It does not change.
type Heat struct {
	*ncu.Run
	Ranked   []*ncu.Line // the hottest first
	BySource map[source.Line]float64
	// Waiters holds the hot lines that mostly wait for a line, the hottest first.
	Waiters map[ncu.Place][]*ncu.Line
}

// NewHeat is slow for a large launch.
func NewHeat(l *profile.Launch) *Heat {
	const mostTraced = 100
	run := ncu.Measure(l)
	h := &Heat{Run: run, Ranked: run.Lines(), BySource: run.SharesBySource(), Waiters: map[ncu.Place][]*ncu.Line{}}
	for _, line := range h.Ranked[:min(len(h.Ranked), mostTraced)] {
		if awaited, ok := h.MostAwaited(line); ok {
			h.Waiters[awaited] = append(h.Waiters[awaited], line)
		}
	}
	return h
}

// MostAwaited returns the line that one waits for in its commonest stall, if there is another.
func (h *Heat) MostAwaited(line *ncu.Line) (ncu.Place, bool) {
	if len(line.Stalls) == 0 {
		return ncu.Place{}, false
	}
	places := ncu.PlacesOf(h.Awaited(line.Instructions, line.Stalls[0].Reason))
	if len(places) == 0 || places[0] == line.Place {
		return ncu.Place{}, false
	}
	return places[0], true
}

// ShareAt returns that of a machine instruction.
func (h *Heat) ShareAt(routine string, offset int) float64 {
	if in := h.InstructionAt(routine, offset); in != nil {
		return h.Share(&in.Counts)
	}
	return 0
}

// WhyAt says why a machine instruction took its time, or returns "".
func (h *Heat) WhyAt(routine string, offset int) string {
	if in := h.InstructionAt(routine, offset); in != nil {
		return h.Why(&in.Counts, []*ncu.Instruction{in}, (*ncu.Instruction).Where)
	}
	return ""
}

// IsProfiled reports whether the first module is from a profiler's report.
func (s Snapshot) IsProfiled() bool { return len(s.Modules) > 0 && s.Modules[0].Profile.Binary != nil }

// PlaceInReport returns where a line of a report's PTX is, if its module is open.
func (s Snapshot) PlaceInReport(line ncu.Place) (Place, bool) {
	slot := slices.IndexFunc(s.Modules, func(m *model.Module) bool { return m.Profile == line.PTX })
	return Place{Slot: slot, Line: line.Number}, slot >= 0
}
