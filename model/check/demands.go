package check

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/flow"
	"ptxview/model/isa"
)

type demandKind uint8

const (
	noDemand       demandKind = iota
	moreRegisters             // setmaxnreg.inc
	fewerRegisters            // setmaxnreg.dec
	accumulators              // wgmma
	blockGroup                // the .cta_group of a tcgen05
	calling                   // whatever a callee asks
)

// demand is what one instruction asks of the whole kernel that runs it.
type demand struct {
	kind        demandKind
	count       int
	op          *isa.Mnemonic
	line        int
	callees     []*model.Function
	unreachable bool
	// at is the instruction's place, or that of the kernel's call that leads to it.
	at     place
	called bool
}

func (d *demand) subject() string {
	if d.called {
		return fmt.Sprintf("%s on line %d, which this call runs,", quote(d.op.Text), d.line)
	}
	return quote(d.op.Text)
}

func kindOf(op *isa.Mnemonic) demandKind {
	switch s := &op.Semantics; {
	case s.Op == isa.OpSetMaxRegisters && s.Mode == isa.ModeIncrease:
		return moreRegisters
	case s.Op == isa.OpSetMaxRegisters:
		return fewerRegisters
	case strings.HasPrefix(op.Name, "wgmma.mma_async"):
		return accumulators
	case op.Opcode == "tcgen05" && s.Blocks > 0:
		return blockGroup
	}
	return noDemand
}

func makesDemands(f *model.Function) bool {
	return slices.ContainsFunc(f.Mnemonics, func(m model.MnemonicCount) bool { return kindOf(m.Op) != noDemand })
}

// demandsOf returns a function's own demands, and its calls.
func demandsOf(f *analysis.Function) (demands []demand) {
	for i := range f.Body.Statements {
		s := &f.Body.Statements[i]
		if s.Kind != model.Instruction || s.Broken || s.Op.Problems != nil {
			continue
		}
		d := demand{kind: kindOf(s.Op), op: s.Op, line: s.Line, at: atSpan(s.Span)}
		switch {
		case d.kind == blockGroup:
			d.count = s.Op.Semantics.Blocks
		case len(s.Operands) == 0:
			continue
		case s.Op.Semantics.Op == isa.OpCall:
			d.kind = calling
			d.callees = flow.CallAt(f.Names(), i).Callees
		case d.kind == noDemand:
			continue
		case d.kind == accumulators:
			d.count = len(s.Operands[0].Parts)
		default:
			d.count = int(s.Operands[0].Value)
		}
		d.unreachable = d.kind != blockGroup && f.Graph().Unreachable(i)
		demands = append(demands, d)
	}
	return demands
}

// calleeDemands keeps the demands of device functions, which many kernels may call.
type calleeDemands struct {
	once       sync.Once
	anyMade    bool
	byFunction sync.Map
}

func (c *calleeDemands) exist(m *model.Module) bool {
	c.once.Do(func() {
		c.anyMade = slices.ContainsFunc(m.Functions, func(f *model.Function) bool { return f.Kind == model.Func && makesDemands(f) })
	})
	return c.anyMade
}

func (c *calleeDemands) of(m *analysis.Module, f *model.Function) (demands []demand) {
	if kept, ok := c.byFunction.Load(f); ok {
		demands, _ = kept.([]demand)
		return demands
	}
	// A function that cannot be read is reported when it is checked itself.
	_ = m.Visit(f, func(f *analysis.Function) { demands = demandsOf(f) })
	c.byFunction.Store(f, demands)
	return demands
}

// kernelDemands returns the demands of the kernel, and of all that it calls by name or from a list.
func (p *pass) kernelDemands() (all []demand) {
	inCallees := p.callees.exist(p.module)
	if !inCallees && !makesDemands(p.function) {
		return nil
	}
	seen := map[*model.Function]bool{}
	for _, own := range demandsOf(p.code) {
		all = append(all, own)
		for pending := slices.Clone(own.callees); inCallees && len(pending) > 0; pending = pending[1:] {
			if seen[pending[0]] {
				continue
			}
			seen[pending[0]] = true
			for _, d := range p.callees.of(p.analysed, pending[0]) {
				d.at = own.at
				d.called = true
				d.unreachable = d.unreachable || own.unreachable
				all = append(all, d)
				pending = append(pending, d.callees...)
			}
		}
	}
	return all
}
