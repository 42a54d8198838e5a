package screen

import (
	"context"
	"strconv"

	"ptxview/model"
	"ptxview/model/source"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

const widestEntry = 200

// statementEntry is a row that quotes a statement and leads to it.
func (e *Explorer) statementEntry(page *workspace.Page, statement, indent int) entry {
	return entry{place: new(page.Place(statement)), draw: func(width int) paint.Line {
		return paint.Text(paint.Plain, paint.Spaces(indent)).Join(e.quoteStatement(page, statement, width-indent))
	}}
}

func (e *Explorer) quoteStatement(page *workspace.Page, statement, width int) paint.Line {
	s := &page.Body.Statements[statement]
	t := tokenizer{body: page.Body, names: page.Analyse().Names, function: page.Function(), index: statement, raw: e.raw}
	number := faint(style.Pad(strconv.Itoa(s.Line), -len(strconv.Itoa(page.Body.Extent.EndLine))-1) + " ")
	return number.Join(t.whole(width - number.Width()))
}

// listStatements lists some of a page's statements, under their source lines where they have any.
func (e *Explorer) listStatements(page *workspace.Page, heading string, statements []int, files map[sourceKey]sourceFile) {
	e.sources.learn(files)
	results := e.newList(heading)
	results.corner, results.empty = faint(style.Plural(len(statements), "instruction")), "There are none."
	for _, group := range page.Locations.Group(statements) {
		indent := 0
		if group.Line.File != "" {
			indent = 1
			results.add(e.groupHeading(page.Module, group))
		}
		for _, statement := range group.Statements {
			results.add(e.statementEntry(page, statement, indent))
		}
	}
	if f := page.Function(); f != nil && !f.HasLineInfo {
		results.footnote = faint("no source lines: " + source.Hint(page.Module))
	}
	e.showResults(results)
}

func (e *Explorer) groupHeading(m *model.Module, group source.Group) entry {
	at, note := &source.Location{Line: group.Line}, "×"+style.Count(len(group.Statements))+" "
	if group.Caller.File != "" {
		if at.InlinedAt = (&source.Location{Line: group.Caller}); e.sources.text(m, group.Line) != "" {
			note = "in " + group.Caller.String() + "  " + note
		}
	}
	line := paint.Text(paint.Plain, " ").Join(e.sources.quote(m, at))
	if group.Line.Number == 0 {
		line = line.Add(paint.Faint, "(no line of its own)")
	}
	return entry{line: line, right: faint(note)}
}

// listFound lists the statements that find picks from the page of a place.
func (e *Explorer) listFound(at workspace.Place, heading string, find func(*workspace.Page) []int) {
	finder := e.sources.finder
	e.withPage(at, func(_ context.Context, page *workspace.Page, _ *workspace.Analysis) (func(), error) {
		statements, files := find(page), openSources(finder, page.Module, page.Locations.Counts())
		return func() { e.listStatements(page, heading, statements, files) }, nil
	})
}
