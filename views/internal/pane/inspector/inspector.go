// Package inspector explains the statement under the main pane's cursor.
package inspector

import (
	"slices"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/markdown"
)

// Host is what the inspector needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Registry
	Cursor() pane.Cursor
	MainPane() pane.Pane
	// Inspect gives the inspector the focus, or takes it back.
	Inspect()
}

// Inspector is the pane.
type Inspector struct {
	host       Host
	top, shown int
	about      workspace.Place
}

// New returns the inspector.
func New(host Host) *Inspector { return &Inspector{host: host} }

// Feature returns the inspector's key.
func (n *Inspector) Feature() pane.Feature {
	return pane.Feature{Actions: []pane.Action{
		pane.Showing.On("i", "The inspector, in full", n.host.Inspect).About("explain"),
	}}
}

// Reading returns the explanation with what the features add to it, or nil.
func (n *Inspector) Reading() *widget.Reading {
	main, ok := n.host.MainPane().(pane.Inspectable)
	if !ok {
		return nil
	}
	s := main.Statement()
	if s.Code == nil {
		return nil
	}
	r := read(s, n.host.Names(), n.host.Workspace().Sources)
	for _, f := range n.host.Features() {
		if f.Inspect != nil {
			f.Inspect(s, r)
		}
	}
	return r
}

// Panel shows all with the focus, and otherwise as much as fits.
func (n *Inspector) Panel(width, height int, focused bool) paint.Panel {
	n.shown = height
	if at := n.host.Cursor().Place; at != n.about {
		n.about, n.top = at, 0
	}
	r := n.Reading()
	if r == nil {
		return paint.Panel{Title: paint.Title("Inspector")}
	}
	panel, lines := paint.Panel{Title: paint.Title(r.Title)}, r.Column(width-2)
	if len(lines) > height && !focused {
		lines, panel.Footnote = abridge(r, lines, width, height)
	}
	n.top = max(min(n.top, len(lines)-height), 0)
	for _, line := range lines[n.top:min(n.top+height, len(lines))] {
		panel.Rows = append(panel.Rows, paint.Row{Line: line.Indent(1)})
	}
	panel.First, panel.Total = n.top, len(lines)
	return panel
}

// abridge returns what to show of a column that is too long, and a note on how to see the rest.
func abridge(r *widget.Reading, column []paint.Line, width, height int) (lines []paint.Line, note paint.Line) {
	const stripFrom = 60
	note = paint.Dim("i shows all")
	if len(r.Sections) > 0 && len(r.Operands) > 0 {
		note = paint.Text(paint.Accent, "i").Add(paint.Faint, " shows more: ").Add(paint.Plain, r.Sections[0].Title)
	}
	if width < stripFrom {
		return column, note
	}
	lines = r.Strip(width-2, height)
	if len(r.Modifiers) >= height {
		note = paint.Text(paint.Accent, "i").Add(paint.Faint, " shows every modifier and operand")
	}
	if len(r.Lead) > 1 && r.Lead[1].Title != "" && len(r.Lead[1].Picture) > 0 {
		note = paint.Text(paint.Accent, "i").Add(paint.Faint, " shows more: ").Add(paint.Plain, r.Lead[1].Title)
	}
	lines = lines[:min(len(lines), height)]
	// A heading with nothing under it is of no use.
	isHeading := func(s widget.Section) bool { return s.Title == lines[len(lines)-1].String() }
	if len(lines) > 1 && slices.ContainsFunc(r.Sections, isHeading) {
		lines = lines[:len(lines)-1]
	}
	return lines, note
}

// Share implements [pane.Sharer], with the statement and all that is said of it.
func (n *Inspector) Share(d *markdown.Document) (what string) {
	r := n.Reading()
	if r == nil {
		return ""
	}
	s := n.host.MainPane().(pane.Inspectable).Statement()
	d.Heading(markdown.Code(s.Code.Body.Flat(s.Syntax().Span)))
	widget.ShareLines(d, r.Column(widget.SharedWidth))
	return "the explanation"
}

// Move scrolls.
func (n *Inspector) Move(rows int) { n.top = max(n.top+rows, 0) }

// Sideways steps over the statement's parts.
func (n *Inspector) Sideways(step int) { n.host.MainPane().Sideways(step) }

// Click does nothing.
func (n *Inspector) Click(int, int) bool { return false }

// Enter gives the focus back.
func (n *Inspector) Enter() { n.host.Inspect() }

// EnterHint implements [pane.EnterHinter]. esc does the same, and is offered.
func (n *Inspector) EnterHint() string { return "" }

// PageRows implements [pane.Pane].
func (n *Inspector) PageRows() int { return n.shown }
