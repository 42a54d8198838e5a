package warp

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/model/isa"
	"ptxview/model/warp/internal/integer"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/value"
)

// trial is a random kernel, with a plain run of it for some arguments.
type trial struct {
	*generator
	text   string
	warps  [2]plainWarp
	totals map[int]*plainTotals
}

func newTrial(t *rapid.T) *trial {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), rapid.Uint64().Draw(t, "stream")))
	tr := &trial{generator: &generator{T: t, random: random}, totals: map[int]*plainTotals{}}
	text, runPlainly := tr.kernel()
	tr.text = text
	n, m := random.Uint32N(80), random.Uint32N(12)
	for i := range tr.warps {
		tr.warps[i] = plainWarp{index: i, n: n, m: m, seen: tr.totals}
		runPlainly(&tr.warps[i], value.AllLanes)
	}
	return tr
}

func (tr *trial) follow(arguments string) *Report {
	m := parse(tr.T, tr.text)
	options := Options{Launch: launchOf(tr.T, "block=64 grid=1 "+arguments)}
	return NewFollower(m, options).Kernel(tr.Context(), open(tr.T, m, ""))
}

func (tr *trial) fail(format string, args ...any) {
	tr.Helper()
	var listing strings.Builder
	for i, line := range strings.Split(tr.text, "\n") {
		fmt.Fprintf(&listing, "%3d %s\n", i+1, line)
	}
	tr.Fatalf("with n=%d and m=%d, %s\n%s", tr.warps[0].n, tr.warps[0].m, fmt.Sprintf(format, args...), &listing)
}

// probes is an observer that keeps every pass of a probe.
type probes struct {
	run.Ignore
	passes []run.Watch
}

func (p *probes) Watch(event *run.Watch) {
	pass := *event
	pass.Values = slices.Clone(event.Values)
	p.passes = append(p.passes, pass)
}

// checkValues fails unless each moment of the plain run is one that a pass of its probe allows.
// With exact, that pass must also know all the values.
func (tr *trial) checkValues(arguments string, exact bool) {
	m := parse(tr.T, tr.text)
	kernel, launch, seen := open(tr.T, m, ""), launchOf(tr.T, arguments), new(probes)
	outcome := run.Block(tr.Context(), &run.Kernel{
		Program: program.Lower(kernel, func(line int) bool { return slices.Contains(tr.probes, line) }), Module: m.Module,
		Block: Extent{64, 1, 1}, Grid: Extent{1, 1, 1}, Given: launch.given(kernel.Outline), KeepsValues: true, Budget: DefaultBudget,
	}, seen)
	for _, plain := range tr.warps {
		var params []uint32
		for _, field := range outcome.Fields {
			params = append(params, []uint32{0, plain.n, plain.m}[field.Param])
		}
		for _, moment := range plain.moments {
			left := moment.lanes
			for _, pass := range seen.passes {
				// After a break or a return, lanes may pass apart that are together in the plain run.
				lanes := moment.lanes & pass.Lanes
				isSame := pass.Warp == plain.index && pass.Program.Watches[pass.Site].Line == moment.line
				if isSame && (lanes == moment.lanes || tr.jumps) && allows(pass.Values, params, &moment, lanes, exact) {
					left &^= lanes
				}
			}
			if left != 0 {
				tr.fail("and given %q, no pass of warp %d allows %v", arguments, plain.index, moment)
			}
		}
	}
}

// allows reports whether the values can be those of a moment. Of a value with an unknown that
// is no parameter, that asks for the low bits, and for the distances between lanes.
func allows(values []value.Value, params []uint32, m *moment, lanes value.Mask, exact bool) bool {
	for i, v := range values {
		if exact && v.Known(integer.Format{Bits: 32})&lanes != lanes {
			return false
		}
		if v.Rests&value.Assumed != 0 {
			continue
		}
		offsets := map[string]uint32{} // by the multiples of the other unknowns
		for lane := range (lanes &^ v.Lost).All() {
			told, others, zeros := uint32(v.At(lane)), "", 32
			for _, term := range v.Terms() {
				times := uint32(term.Times.At(lane))
				if term.IsParam {
					told += times * params[term.Field]
				} else {
					others, zeros = fmt.Sprint(others, " ", times), min(zeros, term.Zeros(1<<lane))
				}
			}
			offset := m.registers[i][lane] - told
			if first, seen := offsets[others]; seen && offset != first || offset&(1<<zeros-1) != 0 {
				return false
			}
			offsets[others] = offset
		}
	}
	return true
}

func TestWithAllArgumentsTheTotalsAreThoseOfAPlainRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		if tr.reads || tr.warps[0].overflowed || tr.warps[1].overflowed {
			return
		}
		arguments := fmt.Sprintf("n=%d m=%d", tr.warps[0].n, tr.warps[0].m)
		tr.checkValues(arguments, true)
		r := tr.follow(arguments)
		if !r.Complete {
			tr.fail("the run is not complete")
		}
		for line, want := range tr.totals {
			var got plainTotals
			if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Line == line }); i >= 0 {
				f := &r.Findings[i]
				got = plainTotals{f.Runs, f.Lanes, f.Count, f.Ideal}
			}
			// After a break or a return, lanes meet again later than they do in the plain run.
			if got != *want && !tr.jumps || got.lanes != want.lanes {
				tr.fail("line %d has %+v, and not %+v", line, got, *want)
			}
		}
	})
}

func TestWhatIsToldOfUnknownsHoldsInAPlainRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tr := newTrial(t)
		if tr.warps[0].overflowed || tr.warps[1].overflowed {
			return
		}
		arguments := []string{"", fmt.Sprint("m=", tr.warps[0].m)}[tr.pick(2)]
		tr.checkValues(arguments, false)
		r := tr.follow(arguments)
		// Lanes that fail a bounds check can leave a sector half used.
		cutsLanes := slices.ContainsFunc(r.Assumed, func(s string) bool { return strings.Contains(s, "bounds checks") })
		for line, plain := range tr.totals {
			i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Line == line && f.Runs > 0 })
			if plain.runs == 0 {
				continue
			}
			if i < 0 {
				tr.fail("line %d was not reached", line)
			}
			f := r.Findings[i]
			if f.IsUnjudged() || f.IsWasteful() || tr.jumps || f.Space == isa.Global && cutsLanes {
				continue
			}
			f.Count, f.Ideal = plain.count, plain.ideal
			if f.IsWasteful() {
				tr.fail("line %d is surely sound, and has %+v", line, *plain)
			}
		}
	})
}
