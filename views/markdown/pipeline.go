package markdown

import (
	"strings"

	"ptxview/model"
	"ptxview/model/warp/pipeline"
	"ptxview/views/style"
)

// Faults adds a list of them, each after its line.
func (d *Document) Faults(faults []model.Diagnostic) {
	var items []Inline
	for _, fault := range faults {
		items = append(items, Join(Bold(Textf("Line %d, %s:", fault.Line, fault.Severity)), message(fault.Message)))
	}
	d.List(items...)
}

// Pipeline adds the roles, their steps side by side, and tables of the barriers and the descriptors.
func (d *Document) Pipeline(p *pipeline.Pipeline) {
	const width = 110
	d.Paragraph(Bold(Text("Pipeline:")), Text(p.Headline()))
	var roles []Inline
	for _, role := range p.Roles {
		roles = append(roles, Text(role.Summary()))
	}
	d.List(roles...)
	for _, band := range p.Bands(width) {
		d.Block("text", linesOf(&band))
	}

	var barriers, descriptors [][]Inline
	add := func(name, summary string, details []pipeline.Detail) {
		var users []string
		for _, detail := range details {
			users = append(users, detail.Label+": "+detail.Text+" ("+detail.Lines()+")")
		}
		barriers = append(barriers, []Inline{Code(name), Text(summary), Text(strings.Join(users, "; "))})
	}
	for _, ring := range p.Rings {
		add(ring.Name, ring.Summary(), ring.Details())
	}
	for _, barrier := range p.NamedBarriers {
		add(barrier.Name(), barrier.Summary(), barrier.Details())
	}
	d.Table([]Column{Left("Barrier"), Left("What it is"), Left("Who uses it")}, barriers)
	for _, detail := range p.Descriptors() {
		descriptors = append(descriptors, []Inline{Text(detail.Label), Text(detail.Text), Text(detail.Lines())})
	}
	d.Table([]Column{Left("Operand"), Left("Descriptor"), Left("Where")}, descriptors)
	d.Paragraph(Text(strings.Join(p.Caveats, " ")))
}

func linesOf(band *pipeline.Band) []string {
	lines := make([]string, 1+band.Rows)
	for column, cells := range band.Columns {
		texts := make([]string, len(lines))
		texts[0] = band.Roles[column].Who()
		for i, cell := range cells {
			texts[1+i] = cell.String()
		}
		for i, text := range texts {
			lines[i] += style.Pad(style.Printable(text)+" ", band.Width)
		}
	}
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return lines
}
