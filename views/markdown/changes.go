package markdown

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/model/source"
	"ptxview/views/style"
)

// Changes adds a table of some functions that differ, with the figures that changed in any of them.
func (d *Document) Changes(functions []*diff.Function, name func(*diff.Function) string) {
	figures := diff.Columns(functions)
	var rows [][]Inline
	for _, f := range functions {
		row := []Inline{Code(name(f)), Text(f.Status.String()), Number(f.Added), Number(f.Removed)}
		for _, c := range figures {
			row = append(row, beforeAndAfter(f, c))
		}
		causes := f.Causes
		if machine := f.MachineChanges(); len(machine) > 0 {
			causes = append(slices.Clip(causes), "in the SASS: "+machine.String())
		}
		rows = append(rows, append(row, Text(strings.Join(causes, "; "))))
	}
	first := []Column{Left("function"), Left("status"), Right("added"), Right("removed")}
	d.Table(slices.Concat(first, FigureColumns(figures), []Column{Left("also")}), rows)
	if len(figures) > 0 {
		d.Paragraph(FigureKinds(figures))
	}
}

// beforeAndAfter returns "32 → 40", or one figure if it is the same in both builds.
func beforeAndAfter(f *diff.Function, c *figure.Column) Inline {
	cell := func(side diff.Side) Inline {
		if side.Stats == nil {
			return unknown
		}
		return FigureCells(figure.Table{c}, side.Stats)[0]
	}
	if cell(f.Old) == cell(f.New) {
		return cell(f.New)
	}
	return Join(cell(f.Old), Text("→"), Bold(cell(f.New)))
}

// Kinds adds a table of the commonest kinds of change.
func (d *Document) Kinds(kinds []diff.KindCount) {
	const most = 20
	var rows [][]Inline
	for _, kind := range kinds[:min(len(kinds), most)] {
		rows = append(rows, []Inline{Number(kind.Count), Code(kind.String())})
	}
	d.Table([]Column{Right("count"), Left("kind of change")}, rows)
	if len(kinds) > most {
		d.Paragraph(Text("Left out: " + style.Plural(len(kinds)-most, "rarer kind") + "."))
	}
}

// Hunks adds a block of a function's changes, under the source lines of the new build. quote returns the text of one, or "".
func (d *Document) Hunks(a *diff.Alignment, hunks []diff.Hunk, quote func(source.Line) string) {
	var lines []string
	for i, hunk := range hunks {
		if i > 0 {
			lines = append(lines, "@@")
		}
		var shown source.Line
		for _, row := range a.Rows[hunk.Start:hunk.End] {
			if at := changedAt(a, row); at != nil && at.Line != shown {
				shown = at.Line
				lines = append(lines, fmt.Sprintf("%9s// %s  %s", "", at.Brief(), quote(at.Line)))
			}
			old, new := a.Excerpts(row)
			if row.Status == diff.Same {
				lines = append(lines, ChangedLine(" ", new)...)
			} else {
				lines = append(append(lines, ChangedLine("-", old)...), ChangedLine("+", new)...)
			}
		}
	}
	d.Block("diff", lines)
}

// changedAt returns the source line of a row that the new build changed or added, or nil.
func changedAt(a *diff.Alignment, row diff.Row) *source.Location {
	if row.Status == diff.Same || row.New == diff.Absent {
		return nil
	}
	if at := a.New.Source().At(row.New).Own(); at != nil && at.Number > 0 {
		return at
	}
	return nil
}

// ChangedLine returns a line for a block of the language "diff", or none if the build lacks the excerpt.
func ChangedLine(sign string, e diff.Excerpt) []string {
	const longest = 400
	if e.Module == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s%6d  %s", sign, e.Line, style.Clip(style.Printable(e.Text), longest))}
}
