package problems

import (
	"context"
	"slices"
	"sort"

	"ptxview/model"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// marks puts each of a page's diagnostics on its statement, the overlays' included.
func (p problems) marks(page *workspace.Page) pane.Marking {
	const mostOnAStatement = 8
	reported := p.host.Workspace().Overlays.Diagnostics(page.Slot)
	return pane.Marking{Find: func(context.Context) (marks []pane.Mark) {
		taken := map[int]int{}
		for _, d := range merge(page.Analysed().Diagnostics, reported) {
			statement, ok := statementOf(page, d)
			if !ok || taken[statement] == mostOnAStatement {
				continue
			}
			taken[statement]++
			sign := signOf(d)
			marks = append(marks, pane.Mark{
				Statement: statement,
				Sign:      paint.Span{Text: sign.Text, Style: sign.Style | paint.Bold},
				Note:      paint.Text(sign.Style, d.Message),
				Alert:     paint.Text(sign.Style, sign.Text+" "+d.Message),
				Urgent:    true,
			})
		}
		slices.SortStableFunc(marks, func(a, b pane.Mark) int { return a.Statement - b.Statement })
		return marks
	}}
}

// statementOf returns the statement that a diagnostic is about, among those that share its line.
func statementOf(page *workspace.Page, d model.Diagnostic) (index int, ok bool) {
	body := page.Body
	if d.Line < body.Extent.Line || d.Line > body.Extent.EndLine {
		return 0, false
	}
	statements := body.Statements
	first := sort.Search(len(statements), func(i int) bool { return statements[i].Line >= d.Line })
	if first == len(statements) || statements[first].Line > d.Line || d.Column == 0 {
		return page.StatementAt(workspace.Place{Line: d.Line}), true
	}
	start := statements[first].Span.Start
	_, column := body.Position(&statements[first], start)
	offset := start + int32(d.Column-column)
	index = sort.Search(len(statements), func(i int) bool {
		return statements[i].Span.Start > offset || statements[i].Line > d.Line
	}) - 1
	if index < first && (index < 0 || statements[index].Span.End <= offset) {
		return first, true
	}
	for index > first && statements[index].Kind == model.Comment {
		index--
	}
	return index, true
}
