package check

import (
	"slices"

	"ptxview/model"
	"ptxview/model/occupancy"
)

var kernelRule = Rule{
	Name:     "kernels",
	Doc:      "tuning that is ignored; `setmaxnreg` and `wgmma` against the bound on registers; a kernel's one `.cta_group`",
	function: checkKernel,
}

// wgmmaOverhead is the registers that ptxas wants beside a wgmma's accumulators.
const wgmmaOverhead = 26

func checkKernel(p *pass) {
	if p.function.Kind != model.Entry || !p.function.Defined || p.syntax[p.function] != nil {
		return
	}
	// Tuning that is at fault bounds nothing.
	if slices.ContainsFunc(p.inBody, p.isInHeader) {
		return
	}
	limit, demands := p.checkBounds(), p.kernelDemands()
	p.checkGroups(demands)
	demands = slices.DeleteFunc(demands, func(d demand) bool { return d.unreachable })
	p.checkReallocation(demands, limit)
	p.checkAccumulators(demands, limit)
}

// isInHeader reports whether one of the pass's diagnostics comes before the body.
func (p *pass) isInHeader(d model.Diagnostic) bool {
	opening := slices.IndexFunc(p.body.Statements, func(s model.Statement) bool { return s.Kind == model.Open })
	return opening >= 0 && d.Column < int(p.body.Statements[opening].Span.Start)
}

// checkGroups reports the first tcgen05 whose .cta_group is not that of those before it.
func (p *pass) checkGroups(demands []demand) {
	var first *demand
	for i := range demands {
		switch d := &demands[i]; {
		case d.kind != blockGroup:
		case first == nil:
			first = d
		case d.count != first.count:
			p.errorf(d.at, "%s has `.cta_group::%d`, and line %d has `.cta_group::%d`: all the `tcgen05` of a kernel must agree",
				d.subject(), d.count, first.line, first.count)
			return
		}
	}
}

func (p *pass) checkReallocation(demands []demand, limit bound) {
	most := limit.registers
	for _, d := range demands {
		if d.kind == moreRegisters {
			most = max(most, d.count)
		}
	}
	failed := false
	for _, d := range demands {
		if d.kind == fewerRegisters && limit.setBy != "" && min(d.count, occupancy.MaxRegisters) > most {
			p.errorf(d.at, "%s cannot lower the registers to %d: %s", d.subject(), d.count, limit)
			failed = true
		}
	}
	first := slices.IndexFunc(demands, func(d demand) bool { return d.kind == moreRegisters || d.kind == fewerRegisters })
	switch {
	case first < 0 || limit.atEntry || failed:
	case limit.setBy != "":
		// ptxas 13.2 drops it from small kernels and keeps it in some large ones, by a rule that is not known.
		p.warnf(demands[first].at, "%s may be ignored, since the %s does not fix how many registers the kernel starts with: "+
			"`.minnctapersm 1`, the second number of `__launch_bounds__`, makes sure", demands[first].subject(), limit.setBy)
	default:
		p.warnf(demands[first].at, "%s is ignored, since nothing says how many registers the kernel starts with: "+
			"give it `.maxnreg`, or `.minnctapersm` beside `.maxntid` or `.reqntid`", demands[first].subject())
	}
}

// checkAccumulators reports the first wgmma that no allocation of registers could serve.
func (p *pass) checkAccumulators(demands []demand, limit bound) {
	for _, d := range demands {
		if d.kind == accumulators && limit.setBy != "" && d.count+wgmmaOverhead > limit.registers {
			p.errorf(d.at, "%s needs %d registers, %d of them for its accumulators, and %s",
				d.subject(), d.count+wgmmaOverhead, d.count, limit)
			return
		}
	}
}
