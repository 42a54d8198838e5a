package table

import (
	"slices"

	"ptxview/model/family"
	"ptxview/views/internal/widget"
	"ptxview/views/markdown"
)

// Share implements [pane.Sharer], with the rows as they are filtered and sorted.
func (t *Table) Share(d *markdown.Document) (what string) {
	namesakes := map[string]int{}
	for _, r := range t.chosen {
		namesakes[r.Function.Name]++
	}
	var rows [][]markdown.Inline
	for _, l := range t.lines[:min(len(t.lines), widget.MostShared)] {
		r := l[0]
		var instances, module markdown.Inline
		name := t.host.Names().Function(r.Function)
		switch {
		case l.isFamily():
			name, instances = family.Name(r.Function), markdown.Number(len(l))
		case namesakes[r.Function.Name] > 1:
			module = markdown.Code(r.Module.Name() + " " + r.Module.Target())
		}
		row := []markdown.Inline{markdown.Code(name), instances, module}
		rows = append(rows, append(row, markdown.FigureCells(t.columns, l...)...))
	}
	if rows == nil {
		return ""
	}
	labels := []markdown.Column{markdown.Left("function"), markdown.Right("instances"), markdown.Left("module")}
	d.Table(slices.Concat(labels, markdown.FigureColumns(t.columns)), rows)
	widget.ShareRest(d, len(t.lines))
	if len(t.lines) < len(t.chosen) {
		d.Paragraph(markdown.Text("A row with several instances has the most that any of them has."))
	}
	if caveat := t.host.Workspace().Caveat(); caveat != "" {
		d.Paragraph(markdown.Text("These are the functions" + caveat + "."))
	}
	d.Paragraph(markdown.FigureKinds(t.columns))
	return "the table"
}
