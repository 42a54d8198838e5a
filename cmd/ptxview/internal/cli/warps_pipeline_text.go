package cli

import (
	"cmp"
	"fmt"
	"strings"

	"ptxview/model/warp/pipeline"
	"ptxview/views/style"
)

var stepColors = map[pipeline.Kind][]style.Color{pipeline.Wait: {style.Yellow}, pipeline.Tensor: {style.Green}}

// pipeline prints the roles, their steps side by side, the barriers and the descriptors.
func (p *reportPage) pipeline() {
	const indent, usualWidth = 2, 100
	found := p.report.Pipeline
	if found == nil {
		return
	}
	fmt.Fprintf(&p.text, "  %s %s\n", p.Paint("Pipeline:", style.Bold), found.Headline())
	for _, role := range found.Roles {
		p.hanging("", role.Summary())
	}
	for _, band := range found.Bands(max(cmp.Or(p.columns, usualWidth)-indent, 1)) {
		p.band(&band)
	}
	p.text.WriteString("\n")
	for _, ring := range found.Rings {
		p.hanging(ring.Name+"  ", ring.Summary())
		p.details(ring.Details(), 2*indent)
	}
	for _, barrier := range found.NamedBarriers {
		p.hanging(barrier.Name()+"  ", barrier.Summary())
		p.details(barrier.Details(), 2*indent)
	}
	if len(found.Descriptors()) > 0 {
		p.hanging("Descriptors", "")
		p.details(found.Descriptors(), 2*indent)
	}
	for _, caveat := range found.Caveats {
		p.remark(caveat, indent)
	}
}

func (p *reportPage) band(band *pipeline.Band) {
	row := func(cell func(column int) (string, []style.Color)) {
		line := "  "
		for column := range band.Columns {
			text, colors := cell(column)
			text = style.Clip(style.Printable(text), band.Width-1)
			line += p.Paint(text, colors...) + strings.Repeat(" ", max(band.Width-style.Width(text), 0))
		}
		p.text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	p.text.WriteString("\n")
	row(func(column int) (string, []style.Color) { return band.Roles[column].Who(), []style.Color{style.Bold} })
	for i := range band.Rows {
		row(func(column int) (string, []style.Color) {
			if i >= len(band.Columns[column]) {
				return "", nil
			}
			cell := band.Columns[column][i]
			return cell.String(), stepColors[cell.Step[0].Kind]
		})
	}
}

func (p *reportPage) details(details []pipeline.Detail, indent int) {
	const labelWidth = 8
	for _, detail := range details {
		text := wrap(style.Printable(detail.Text+"; "+detail.Lines()), indent+labelWidth, p.columns)
		fmt.Fprintf(&p.text, "%*s%s%s\n", indent, "", p.Paint(style.Pad(detail.Label, labelWidth), style.Dim), text)
	}
}

// hanging prints text after a bold label, with its later lines indented.
func (p *reportPage) hanging(label, text string) {
	const indent = 2
	text = wrap(style.Printable(text), indent+max(style.Width(label), 2), p.columns)
	fmt.Fprintf(&p.text, "%*s%s%s\n", indent, "", p.Paint(label, style.Bold), text)
}
