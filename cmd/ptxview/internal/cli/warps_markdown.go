package cli

import (
	"cmp"
	"fmt"

	"ptxview/model/warp"
	"ptxview/views/markdown"
)

// markdown returns a kernel's report, or "" if there is nothing to say.
func (p *reportPage) markdown(valuesOnly bool) string {
	r := p.report
	findings, faults := r.Worst(), r.Diagnostics()
	isQuiet := len(findings)+len(faults) == 0 && r.Budget == "" && r.Pipeline == nil
	if valuesOnly && len(r.Watched) == 0 || !valuesOnly && !p.all && isQuiet {
		return ""
	}
	d := new(markdown.Document)
	d.Heading(markdown.Code(p.name(r.Kernel)))
	launch := markdown.Textf("with block %s (%s).", r.Block, r.BlockFrom)
	d.Paragraph(markdown.Code(placeOf(p.code.Module.Module, r.Kernel.Line)), launch, markdown.Text(r.Budget))
	d.Faults(faults)
	switch {
	case valuesOnly:
		p.valuesTable(d)
	case p.all:
		d.Findings(p.code, append(findings, p.others()...), p.name)
		d.List(p.background()...)
	default:
		d.Findings(p.code, findings, p.name)
	}
	if r.Pipeline != nil && !valuesOnly {
		d.Pipeline(r.Pipeline)
	}
	return d.String()
}

// background returns what was assumed of the launch, and how often each loop runs.
func (p *reportPage) background() (items []markdown.Inline) {
	for _, sentence := range p.report.Assumed {
		items = append(items, markdown.Text(sentence))
	}
	for _, loop := range p.report.Loops {
		runs := cmp.Or(loop.Times(), "a number of times that is not known")
		items = append(items, markdown.Textf("The loop on line %d runs %s.", loop.Line, runs))
	}
	return items
}

func (p *reportPage) valuesTable(d *markdown.Document) {
	watched, registers := p.report.Watched[0], p.report.Registers()
	d.Paragraph(markdown.Textf("After warp %d has first run line %d:", watched.Warp, watched.Line))
	columns, rows := []markdown.Column{markdown.Right("Lane")}, make([][]markdown.Inline, warp.Lanes)
	for lane := range rows {
		rows[lane] = []markdown.Inline{markdown.Number(lane)}
	}
	var reasons []markdown.Inline
	for i := range registers {
		register := &registers[i]
		columns = append(columns, markdown.Left(register.Name))
		for lane := range rows {
			rows[lane] = append(rows[lane], markdown.Code(register.Text(lane)))
		}
		if why := register.Why(); why != "" {
			reasons = append(reasons, markdown.Text(fmt.Sprint(register.Name, " comes from ", why, ".")))
		}
	}
	d.Table(columns, rows)
	d.List(reasons...)
}
