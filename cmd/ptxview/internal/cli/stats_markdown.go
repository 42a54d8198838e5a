package cli

import (
	"slices"
	"strings"

	"ptxview/model/stats"
	"ptxview/views/markdown"
)

// markdown returns the table with its names first, and some notes under it.
func (t kernelTable) markdown(notes []string) *markdown.Document {
	t.Painter = false
	labels, heading, names := t.labels()
	figures := stats.Columns.Shown(t.rows)
	columns := []markdown.Column{markdown.Left(heading)}
	for _, label := range labels {
		columns = append(columns, markdown.Left(label[headingLines-1]))
	}
	var rows [][]markdown.Inline
	for i, group := range t.groups() {
		row := []markdown.Inline{markdown.Code(names[i])}
		for _, label := range labels {
			row = append(row, markdown.Text(strings.TrimSpace(label[headingLines+i])))
		}
		rows = append(rows, append(row, markdown.FigureCells(figures, group...)...))
	}
	d := new(markdown.Document)
	d.Table(slices.Concat(columns, markdown.FigureColumns(figures)), rows)
	if t.families != nil {
		d.Paragraph(markdown.Text("Each figure is the most that any instance has."))
	}
	d.Paragraph(markdown.FigureKinds(figures))
	d.Block("text", notes)
	return d
}
