package take

import (
	"context"
	"io"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/markdown"
)

// share copies what the pane with the focus shows. The outline stands for the main pane.
func (t taker) share() {
	p := t.host.FocusedPane()
	if t.host.Mode().Focus == pane.Outline {
		p = t.host.MainPane()
	}
	d, s := new(markdown.Document), &pane.Selection{What: "the pane"}
	if sharer, ok := p.(pane.Sharer); ok {
		s.What = sharer.Share(d)
	} else {
		sharePanel(d, p)
	}
	if p == t.host.MainPane() && s.What != "" {
		s.What += t.shareFinding(d)
	}
	if d.String() == "" {
		t.host.Say("There is nothing here to copy yet.")
		return
	}
	t.copy(s, "Markdown", func(_ context.Context, w io.Writer) error {
		_, err := io.WriteString(w, d.String())
		return err
	})
}

// sharePanel takes the rows that a pane shows, as they would be if it were wide.
func sharePanel(d *markdown.Document, p pane.Pane) {
	panel := p.Panel(widget.SharedWidth, p.PageRows(), false)
	var lines []paint.Line
	for _, row := range panel.Rows {
		lines = append(lines, row.Line)
	}
	d.Heading(markdown.Text(panel.Title.String()))
	d.Paragraph(markdown.Text(panel.Corner.String()))
	widget.ShareLines(d, lines)
}

// shareFinding adds what the inspector has against the statement under the cursor, and returns a few words if it has.
func (t taker) shareFinding(d *markdown.Document) string {
	r := t.reading()
	if r == nil || len(r.Alerts)+len(r.Lead) == 0 {
		return ""
	}
	s := t.host.MainPane().(pane.Inspectable).Statement()
	d.Paragraph(markdown.Bold(markdown.Textf("Line %d:", s.Syntax().Line)), markdown.Code(s.Code.Body.Flat(s.Syntax().Span)))
	r.ShareFindings(d)
	return " and the finding"
}
