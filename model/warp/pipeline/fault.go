package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"ptxview/model"
	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/descriptor"
	"ptxview/model/warp/internal/inflight"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/stall"
	"ptxview/model/warp/internal/trace"
	"ptxview/model/warp/internal/value"
)

func (r *reading) findFaults(ctx context.Context) {
	r.findMisaligned()
	r.findEarlyTouches()

	t, rules := r.sound, stall.Rules{RemoteArrivals: r.cluster.arrives, RemoteBytes: r.cluster.sends, Threads: r.threads()}
	if r.Guessed {
		// More threads can only arrive more often, so what is stuck in the largest block is stuck in any.
		largest := r.Launch
		largest.Block = [3]int{run.MaxThreads, 1, 1}
		t, rules.Threads, rules.AnyBlock = trace.Record(ctx, largest, nil), run.MaxThreads, true
	}
	isFlat := r.Launch.Block[1]*r.Launch.Block[2] == 1
	if t.Incomplete || t.Used&value.BlockShape != 0 || r.Guessed && !isFlat {
		return
	}
	r.findUninitialised(t)
	found := len(r.Faults)
	for _, s := range stall.Find(t, rules) {
		r.fault(s.Site, r.describeStall(&s))
	}
	if len(r.Faults) == found && !rules.RemoteArrivals {
		r.findHopeless(t, rules)
	}
}

// fault keeps the first at each statement.
func (r *reading) fault(site *trace.Site, message string) {
	r.faultAt(placeOf(site), site.Column, model.Error, message)
}

func (r *reading) faultAt(place Place, column int, severity model.Severity, message string) {
	if !slices.ContainsFunc(r.Faults, func(f Fault) bool { return f.Place.Line == place.Line }) {
		diagnostic := model.Diagnostic{Line: place.Line, Column: column, Severity: severity, Message: message}
		r.Faults = append(r.Faults, Fault{place, diagnostic})
	}
}

func (r *reading) quote(address int64) string { return "`" + r.memory.name(address) + "`" }

func (r *reading) describeStall(s *stall.Stall) string {
	if s.Kind == program.Meets {
		return fmt.Sprintf("this wait never ends: barrier %d needs %d threads, and only %d come to it", s.Barrier, s.Needed, s.Arrived)
	}
	subject := "this wait never ends: " + r.quote(s.Barrier)
	if s.Phase > 0 {
		subject = fmt.Sprintf("this wait never ends: phase %d of %s", s.Phase, r.quote(s.Barrier))
	}
	switch {
	case s.LacksBytes():
		return fmt.Sprintf("%s expects %d bytes, and its copies bring %d", subject, s.Expected, s.Delivered)
	case s.Held:
		return fmt.Sprintf("%s needs %s and gets %d, before all who could give more are waiting themselves",
			subject, prose.Plural(s.Needed, "arrival"), s.Arrived)
	}
	return fmt.Sprintf("%s needs %s, and gets %d", subject, prose.Plural(s.Needed, "arrival"), s.Arrived)
}

// eventsOf yields those of all warps.
func eventsOf(t *trace.Trace) func(func(*trace.Event) bool) {
	return func(yield func(*trace.Event) bool) {
		for _, events := range t.Events {
			for i := range events {
				if !yield(&events[i]) {
					return
				}
			}
		}
	}
}

// findUninitialised takes a wait that is sure to run, or none of whose mbarriers is ever set up.
func (r *reading) findUninitialised(t *trace.Trace) {
	isSetUp := map[int64]bool{}
	for e := range eventsOf(t) {
		isSetUp[e.Barrier] = isSetUp[e.Barrier] || e.Kind == program.Initialises
	}
	if isSetUp[trace.Unknown] {
		return
	}
	for e := range eventsOf(t) {
		op := r.operations[e.Key]
		if e.Kind != program.Waits || op == nil || e.Barrier == trace.Unknown || isSetUp[e.Barrier] {
			continue
		}
		isSometimesRight := slices.ContainsFunc(op.Rings, func(ring *Ring) bool { return len(ring.Inits) > 0 })
		if e.Of(program.MbarrierAddress).Placed && (e.Sure || !isSometimesRight) {
			r.fault(e.Site, "this waits on "+r.quote(e.Barrier)+", which no mbarrier.init sets up")
		}
	}
}

// findHopeless looks for an mbarrier whose first phase cannot end, however often any loop runs.
// A wait that is only ever for that phase is then a fault, whether or not this launch gets there.
func (r *reading) findHopeless(t *trace.Trace, rules stall.Rules) {
	for _, ring := range r.Rings {
		first := ring.Stages[0]
		why := r.lackOfArrivals(t, first)
		if why == "" && !rules.RemoteBytes {
			why = r.lackOfBytes(t, ring)
		}
		for _, wait := range ring.Waits {
			if why != "" && wait.site.Blocks && startsWithFirstPhase(t, wait, first.address) {
				r.fault(wait.site, "this wait never ends: "+r.quote(first.address)+why)
			}
		}
	}
}

// startsWithFirstPhase reports whether the first time that any warp runs a wait is for the first phase at an address.
func startsWithFirstPhase(t *trace.Trace, wait *Operation, address int64) bool {
	for e := range eventsOf(t) {
		if e.Key == wait.site.Key {
			return e.Barrier == address && e.Amount == 0
		}
	}
	return false
}

// lackOfArrivals counts all that could ever arrive, where none of it is in a loop.
func (r *reading) lackOfArrivals(t *trace.Trace, m *Mbarrier) string {
	var most int64
	for e := range eventsOf(t) {
		op := r.operations[e.Key]
		switch {
		case e.Kind != program.Arrives || e.Barrier != m.address && e.Barrier != trace.Unknown:
		case op == nil || op.Loops() > 0 || op.Function != op.kernel || e.Amount == trace.Unknown || r.sound.Dispatch != 0:
			return ""
		default:
			most += int64(e.Lanes.Count()) * e.Amount
		}
	}
	if most >= m.Count {
		return ""
	}
	return fmt.Sprintf(" needs %s, and gets at most %d", prose.Plural(m.Count, "arrival"), most)
}

// lackOfBytes takes a ring on which each block of code that arrives or copies does both, and copies too little.
func (r *reading) lackOfBytes(t *trace.Trace, ring *Ring) (why string) {
	for _, op := range r.Operations {
		isElsewhere := op.site.Kind == program.Arrives || op.site.Kind == program.Transfers
		if isElsewhere && len(op.Rings) == 0 && op.site.Find(program.MbarrierAddress) != program.None {
			return ""
		}
	}
	expected, brought := map[stepKey]int64{}, map[stepKey]int64{}
	for _, op := range slices.Concat(ring.Arrivals, ring.Copies) {
		site, key := t.Site(op.site.Key), stepKey{op.site.Program, op.site.Step}
		bytes, ok := op.number(program.Bytes)
		if !ok || site == nil || op.Function != op.kernel || op.Kind == Copy && site.Vague != 0 {
			return ""
		}
		if op.Kind == Signal {
			// Guards may pick one of several, so the least counts.
			expected[key] = min(bytes, cmp.Or(expected[key], bytes))
			continue
		}
		for _, lanes := range site.Lanes {
			brought[key] += bytes * int64(lanes.Count())
		}
	}
	for _, op := range slices.Concat(ring.Copies, ring.Arrivals) {
		key := stepKey{op.site.Program, op.site.Step}
		if brought[key] >= expected[key] {
			return ""
		}
		why = fmt.Sprintf(" expects %d bytes, and its copies bring %d", expected[key], brought[key])
	}
	return why
}

// findMisaligned looks at the addresses that the sound run knows.
func (r *reading) findMisaligned() {
	if r.memory.Unknown {
		return
	}
	starts := map[int64]bool{}
	for _, op := range r.Operations {
		for _, o := range op.Operands {
			for start := range part(&op.site.Values[o.source], descriptor.Start) {
				starts[start] = starts[start] || o.Matrix != nil
			}
		}
	}
	said := map[string]bool{}
	for _, op := range r.Operations {
		for _, o := range op.Operands {
			if o.Matrix == nil {
				continue
			}
			// One tile has many descriptors, and the first will do.
			cause, message := r.droppedBits(op, o)
			severity := model.Error
			if message == "" {
				cause, message = r.offPattern(op, o, starts)
				severity = model.Warning
			}
			if message != "" && !said[cause] {
				said[cause] = true
				r.faultAt(op.Place, op.site.Column, severity, "misaligned descriptor: "+message)
			}
		}
	}
}

// droppedBits finds an address that loses set bits as it is shifted into a descriptor.
func (r *reading) droppedBits(op *Operation, o *Operand) (cause, message string) {
	lines := r.arithmetic[op.site.Program].Shifts(op.site.Probe, o.source)
	for _, site := range r.sound.Sites {
		seen := site.Of(program.SharedAddress)
		if site.Kind != program.Encodes || site.Program != op.site.Program || !slices.Contains(lines, site.Line) || !seen.Placed {
			continue
		}
		addresses := slices.Sorted(maps.Keys(seen.Numbers))
		// An odd one is on its way to being rounded up.
		isMeant := func(n uint64) bool { return n%descriptor.Unit == 0 || n%2 == 1 }
		if len(addresses) > 0 && !slices.ContainsFunc(addresses, isMeant) {
			return fmt.Sprint(site.Line), fmt.Sprintf("%s is %d past a multiple of 16 bytes, and line %d drops that",
				r.quote(int64(addresses[0])), addresses[0]%descriptor.Unit, site.Line)
		}
	}
	return "", ""
}

// offPattern finds a swizzled matrix that starts inside the swizzle's pattern with a base offset of 0.
// That is right for a later part of a tile, so it lets pass a step along the first row,
// and any address in a pattern at whose start there is another descriptor.
// It is also right for a tile that was swizzled by its address, and not by its own rows. A tensor
// copy does that, so its tiles may start at any row. Other code may do so too, so this is only a warning.
func (r *reading) offPattern(op *Operation, o *Operand, starts map[int64]bool) (cause, message string) {
	const stepOfK, rowBytes = 32, 128
	seen, period := &op.sound.Values[o.source], int64(o.Matrix.Period())
	if period == 0 || o.Matrix.BaseOffset == nil || *o.Matrix.BaseOffset != 0 || !seen.Placed {
		return "", ""
	}
	for _, start := range slices.Backward(slices.Sorted(maps.Keys(part(seen, descriptor.Start)))) {
		past, variable := start%period, r.memory.variableAt(start)
		if variable == nil || past == 0 {
			return "", ""
		}
		if past%rowBytes%stepOfK == 0 && slices.ContainsFunc(r.Operations, (*Operation).isTensorLoad) {
			return "", ""
		}
		isInside := variable.Offset <= start-past
		if isInside && (starts[start-past] || past < rowBytes && past%stepOfK == 0) {
			return "", ""
		}
		cause = fmt.Sprint(variable.Name, period)
		message = fmt.Sprintf("a %d-byte swizzle starts at a multiple of %d bytes, and %s is %d past one, with a base offset of 0",
			*o.Matrix.Swizzle, period, r.quote(start), past)
	}
	return cause, message
}

func (r *reading) findEarlyTouches() {
	isRun := func(statement int) bool {
		return slices.ContainsFunc(r.At(r.Code.Outline, statement), func(op *Operation) bool { return op.is(isa.OpWgmma) })
	}
	// Under -G the compiler itself stores each accumulator at once, whatever the source says.
	if r.Code.Module.IsDebug() || !slices.ContainsFunc(r.Operations, func(op *Operation) bool { return op.is(isa.OpWgmma) }) {
		return
	}
	body := r.Code.Body
	for _, touch := range inflight.Find(r.Code) {
		if !isRun(touch.Wgmma) {
			continue
		}
		s, missing := &body.Statements[touch.Statement], "no wgmma.wait_group has waited for it"
		if !touch.Committed {
			missing = "no wgmma.commit_group has put it in a group to wait for"
		}
		line, column := body.Position(s, s.Span.Start)
		verb := "read"
		if touch.Access&isa.Read == 0 {
			verb = "written"
		}
		message := fmt.Sprintf("%s is %s while the wgmma on line %d may still write it: %s",
			touch.Register, verb, body.Statements[touch.Wgmma].Line, missing)
		r.faultAt(Place{r.Code.Outline, touch.Statement, line, touch.Statement}, column, model.Error, message)
	}
}
