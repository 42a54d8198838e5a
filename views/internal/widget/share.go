package widget

import (
	"slices"
	"strings"

	"ptxview/views/internal/paint"
	"ptxview/views/markdown"
	"ptxview/views/style"
)

const (
	// SharedWidth is that of text which is laid out for Markdown, whatever the screen's.
	SharedWidth = 110
	// MostShared is how many rows of a list or a table are copied. GitHub takes 65,536 characters in a comment.
	MostShared = 300
)

// ShareLines adds lines as a block, without the empty ones at its ends and the indentation that all have.
func ShareLines(d *markdown.Document, lines []paint.Line) {
	var texts []string
	indent := FarAway
	for _, line := range lines {
		text := strings.TrimRight(line.String(), " ")
		if text != "" {
			indent = min(indent, len(text)-len(strings.TrimLeft(text, " ")))
		}
		if text != "" || texts != nil {
			texts = append(texts, text)
		}
	}
	for len(texts) > 0 && texts[len(texts)-1] == "" {
		texts = texts[:len(texts)-1]
	}
	for i, text := range texts {
		texts[i] = text[min(indent, len(text)):]
	}
	d.Block("text", texts)
}

// ShareRest says that only the first rows of so many were copied, if that is so.
func ShareRest(d *markdown.Document, rows int) {
	if rows > MostShared {
		d.Paragraph(markdown.Textf("These are the first %d rows of %s.", MostShared, style.Count(rows)))
	}
}

// Share writes the list as Markdown, with a block for each section.
func (l *List) Share(d *markdown.Document) (what string) {
	wide := *l
	wide.buildFor(SharedWidth)
	d.Heading(markdown.Text(wide.Title))
	d.Paragraph(markdown.Text(wide.Corner.String()))
	if len(wide.Entries) == 0 {
		d.Paragraph(markdown.Text(wide.Empty))
	}
	if wide.ShareEntries != nil {
		wide.ShareEntries(d)
		return "the list"
	}
	var lines []paint.Line
	for _, e := range wide.Entries[:min(len(wide.Entries), MostShared)] {
		if e.Draw != nil {
			e.Line = e.Draw(SharedWidth)
		}
		if e.isHeading {
			ShareLines(d, lines)
			d.Paragraph(markdown.Bold(markdown.Text(e.Line[0].Text)), markdown.Text(e.Line[1:].String()))
			lines = nil
		} else {
			lines = append(lines, slices.Concat(e.Line, paint.Dim("  "), e.Right))
		}
	}
	ShareLines(d, lines)
	ShareRest(d, len(wide.Entries)+wide.Unlisted)
	return "the list"
}

// ShareFindings adds the alerts and the leading sections.
func (r *Reading) ShareFindings(d *markdown.Document) {
	for _, alert := range r.Alerts {
		d.Paragraph(markdown.Text(alert.String()))
	}
	for _, section := range r.Lead {
		ShareLines(d, section.lines(SharedWidth))
	}
}
