package listing

import (
	"cmp"
	"fmt"
	"slices"

	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/markdown"
)

// Share implements [pane.Sharer]. It writes the range, or else the rows that show, with their
// source lines and marks. No line is cut, and the range is dropped.
func (l *Listing) Share(d *markdown.Document) (what string) {
	if l.page == nil {
		return ""
	}
	first, last := min(l.Top, l.Row), max(min(l.Top+l.PageRows(), len(l.rows))-1, l.Row)
	if l.ranging {
		from, to := l.chosen()
		first, last = rowOf(l.rows, from), max(rowOf(l.rows, l.anchor), l.Row)
		for last+1 < len(l.rows) && int(l.rows[last+1].statement) <= to {
			last++
		}
	}
	count := last - first + 1
	last = min(last, first+widget.MostShared-1)
	for last > first && l.rows[last].kind == sourceRow {
		last--
	}
	statements := l.page.Body.Statements
	from, to := statements[l.rows[first].statement].Line, statements[lastOf(l.page.Body, l.rows[last])].Line
	what = fmt.Sprint("lines ", from, " to ", to)
	if from == to {
		what = fmt.Sprint("line ", from)
	}
	m := l.sheet.Module
	d.Heading(markdown.Code(l.titleOf(l.sheet).String()))
	d.Paragraph(markdown.Code(code.InputName(m)), markdown.Text("("+cmp.Or(m.Target(), "no target")+"), "+what+":"))
	widget.ShareLines(d, l.sharedLines(slices.Concat(l.sourceAbove(first), l.rows[first:last+1])))
	widget.ShareRest(d, count)
	l.Escape()
	return what
}

// sourceAbove returns the source line that a row is under, if it is not one itself.
func (l *Listing) sourceAbove(first int) []row {
	r := l.rows[first]
	at := l.page.Locations.At(int(r.statement)).At(l.options.depth)
	if !l.options.interleave || r.kind != statementRow || at == nil || at.Number == 0 {
		return nil
	}
	return []row{{statement: r.statement, kind: sourceRow}}
}

func (l *Listing) sharedLines(rows []row) (lines []paint.Line) {
	const longest = 1000
	gutter := newGutter(l.analysis().Arrows, -1)
	for _, r := range rows {
		mark := l.merged(r)
		text := l.content(r, l.tokens(r, longest, false))
		if r.kind == sourceRow {
			text = paint.Dim("// ").Join(text)
		}
		text = l.withNotes(text, r, mark, longest)
		lines = append(lines, l.lead(r, false, mark, gutter).Join(text).Clip(longest))
	}
	return lines
}
