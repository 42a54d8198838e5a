package table

import (
	"slices"

	"ptxview/views/internal/widget"
	"ptxview/views/markdown"
)

// Share implements [pane.Sharer], with the rows as they are filtered and sorted.
func (t *table) Share(d *markdown.Document) (what string) {
	var rows [][]markdown.Inline
	for _, r := range t.shown[:min(len(t.shown), widget.MostShared)] {
		row := []markdown.Inline{markdown.Code(t.host.Names().Function(r.Function)), {}}
		if t.repeated[r.Function.Name] > 1 {
			row[1] = markdown.Code(r.Module.Name() + " " + r.Module.Target())
		}
		rows = append(rows, append(row, markdown.FigureCells(t.columns, r)...))
	}
	if rows == nil {
		return ""
	}
	labels := []markdown.Column{markdown.Left("function"), markdown.Left("module")}
	d.Table(slices.Concat(labels, markdown.FigureColumns(t.columns)), rows)
	widget.ShareRest(d, len(t.shown))
	if caveat := t.host.Workspace().Caveat(); caveat != "" {
		d.Paragraph(markdown.Text("These are the functions" + caveat + "."))
	}
	d.Paragraph(markdown.FigureKinds(t.columns))
	return "the table"
}
