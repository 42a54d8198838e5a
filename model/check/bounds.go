package check

import (
	"fmt"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/internal/prose"
	"ptxview/model/occupancy"
)

// fewestRegisters is the lowest limit that ptxas keeps to.
const fewestRegisters = 24

// bound is the registers that each thread of a kernel may have.
type bound struct {
	registers int
	setBy     string // "" if nothing sets one
	// atEntry says that ptxas knows how many the kernel starts with, and not only the most.
	atEntry bool
}

func (b bound) String() string {
	return fmt.Sprintf("the kernel's %s leaves a thread %d", b.setBy, b.registers)
}

// checkBounds warns of the tuning that ptxas ignores, and returns what is left of it.
func (p *pass) checkBounds() bound {
	byThreads := p.threadBound()
	maxnreg := p.function.Directive(".maxnreg")
	switch count := maxnreg.Product(); {
	case count == 0:
	case count > occupancy.MaxRegisters:
		p.warnf(p.atTuning(maxnreg), "`.maxnreg` is ignored: a thread has at most %d registers", occupancy.MaxRegisters)
		byThreads.atEntry = true
		return byThreads
	case count < fewestRegisters:
		p.warnf(p.atTuning(maxnreg), "`.maxnreg %d` is raised to %d, the lowest limit that ptxas keeps to", count, fewestRegisters)
		return bound{fewestRegisters, "`.maxnreg`", true}
	default:
		return bound{count, "`.maxnreg`", true}
	}
	if byThreads.setBy == "" {
		return optionBound(p.module.Build)
	}
	return byThreads
}

// threadBound returns the registers at which the promised blocks fit on an SM.
func (p *pass) threadBound() bound {
	size, residents := p.function.Directive(".maxntid"), p.function.Directive(".minnctapersm")
	if size == nil {
		size = p.function.Directive(".reqntid")
	}
	threads, blocks := size.Product(), residents.Product()
	if size == nil && blocks > 0 {
		p.warnf(p.atTuning(residents), "`.minnctapersm` is ignored without `.maxntid` or `.reqntid`")
	}
	if threads == 0 {
		return bound{}
	}
	warps := (threads + occupancy.WarpSize - 1) / occupancy.WarpSize
	alone := bound{registers: occupancy.RegistersFor(warps), setBy: fmt.Sprintf("`%s` of %d threads", size.Name, threads)}
	gpu, err := occupancy.For(p.gpu.String())
	if err != nil {
		// There is no telling whether more blocks fit.
		alone.atEntry = blocks > 0
		return alone
	}
	most := gpu.MaxWarps * occupancy.WarpSize
	switch {
	case warps > gpu.MaxWarps:
		p.warnf(p.atTuning(size), "`%s` is ignored: an SM of %s holds %d threads, not %d", size.Name, gpu.Arch, most, threads)
		return bound{}
	case blocks > gpu.MaxBlocks:
		p.warnf(p.atTuning(residents), "`.minnctapersm` is ignored: an SM of %s holds %d blocks, not %d", gpu.Arch, gpu.MaxBlocks, blocks)
	case warps*blocks > gpu.MaxWarps:
		p.warnf(p.atTuning(residents), "`.minnctapersm` is ignored: an SM of %s holds %d threads, so %s of %d and not %d",
			gpu.Arch, most, prose.Plural(gpu.MaxWarps/warps, "block"), threads, blocks)
	case blocks > 0:
		return bound{occupancy.RegistersFor(warps * blocks), fmt.Sprintf("%s with `.minnctapersm %d`", alone.setBy, blocks), true}
	}
	return alone
}

// optionBound returns the bound that a binary was built with.
func optionBound(build *model.Build) bound {
	if build == nil {
		return bound{}
	}
	_, rest, _ := strings.Cut(strings.Join(build.Options, " "), "-maxrregcount")
	number, _, _ := strings.Cut(strings.TrimLeft(rest, " ="), " ")
	count, err := strconv.Atoi(number)
	if err != nil {
		return bound{}
	}
	return bound{min(max(count, fewestRegisters), occupancy.MaxRegisters), "`-maxrregcount`", true}
}

func (p *pass) atTuning(t *model.Tuning) place {
	for _, s := range p.statements(model.Directive) {
		if s.Name == t.Name && s.Line == t.Line {
			return atSpan(s.Span)
		}
	}
	return atFunction(p.function)
}
