package listing

import (
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/views/internal/pane"
)

func (l *Listing) toggleRange() {
	if l.Escape() || l.page == nil {
		return
	}
	l.ranging, l.anchor = true, l.statement()
	l.host.Focus(pane.Main)
	l.host.Say("Move to extend the range. y copies it, e exports it, ctrl+p has Markdown, esc drops it.")
}

// Escape drops the range, and reports whether there was one.
func (l *Listing) Escape() bool {
	had := l.ranging
	l.ranging = false
	return had
}

// chosen returns the first and the last statement of the range, or of the cursor's row.
func (l *Listing) chosen() (first, last int) {
	first, last = l.statement(), l.statement()
	if r := l.row(); r.kind == foldedRow {
		last = l.analysis().Graph.Loops[r.from].Last
	}
	if l.ranging {
		first, last = min(first, l.anchor), max(last, l.anchor)
		if r := l.rows[rowOf(l.rows, last)]; int(r.statement) == last {
			last = lastOf(l.page.Body, r)
		}
	}
	return first, last
}

// Selection returns the range or the instruction, and on any other statement its item.
func (l *Listing) Selection() *pane.Selection {
	if l.page == nil {
		return nil
	}
	first, last := l.chosen()
	m, body := l.sheet.Module, l.page.Body
	from, to := l.page.Place(first), l.page.Place(last)
	end := body.Extent.Offset + int64(body.Statements[last].Span.End)
	items := slices.DeleteFunc(slices.Clone(l.sheet.Items()), func(item *model.Item) bool {
		return item.Offset >= end || item.Offset+int64(item.Size) <= from.Offset
	})
	s := pane.SelectItems(m, items)
	s.Taken = func() { l.Escape() }
	if first == last && body.Statements[first].Kind != model.Instruction {
		return s
	}
	s.Leads, s.Functions = l.ranging, nil
	s.What, s.Name = fmt.Sprint("line ", from.Line), fmt.Sprint(s.Name, "-", from.Line)
	if to.Line > from.Line {
		s.What, s.Name = fmt.Sprint("lines ", from.Line, " to ", to.Line), fmt.Sprint(s.Name, "-", to.Line)
	}
	inside := func(body *model.Body, statement *model.Statement) bool {
		offset := body.Extent.Offset + int64(statement.Span.Start)
		return from.Offset <= offset && offset < end
	}
	s.JSON = pane.JSONOf(export.Selection{Module: m, Items: items, Only: export.Where(inside)})
	s.Text = pane.TextOf(m, model.Extent{Offset: from.Offset, Size: int(end - from.Offset), Line: from.Line})
	return s
}
