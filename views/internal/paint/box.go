package paint

import (
	"strings"

	"github.com/charmbracelet/lipgloss"
)

// Row is a line with its background.
type Row struct {
	Line  Line
	Shade Shade
}

// Panel is the content of one framed pane.
type Panel struct {
	Title, Corner Line // on the top edge, left and right
	Footnote      Line // on the bottom edge
	Rows          []Row
	// First and Total place the rows in a longer list, for the scroll bar.
	First, Total int
}

// Box draws a panel in a frame of the given outer size.
func (t *Theme) Box(p Panel, width, height int, focused bool) []string {
	border, frame := lipgloss.RoundedBorder(), Frame
	if focused {
		frame = Accent
		if !t.colored {
			border = lipgloss.ThickBorder()
		}
	}
	inner := width - 2
	edge := func(left, right string, first, second Line) string {
		line := Text(frame, left)
		if len(second) > 0 {
			second = Text(Plain, " ").Join(second.Clip(inner-min(first.Width()+2, inner*2/3)-2)).Add(Plain, " ")
		}
		if len(first) > 0 {
			line = line.Add(Plain, " ").Join(first.Clip(inner-second.Width()-2)).Add(Plain, " ")
		}
		line = line.Add(frame, strings.Repeat(border.Top, max(width-1-line.Width()-second.Width(), 0)))
		return t.Render(line.Join(second).Add(frame, right), width, NoShade)
	}
	side, thumb := t.Render(Text(frame, border.Left), 1, NoShade), t.Render(Text(frame, "┃"), 1, NoShade)
	if !t.colored && focused {
		thumb = "█"
	}
	rows := height - 2
	thumbFrom, thumbSize := 0, 0
	if p.Total > rows {
		thumbSize = max(1, rows*rows/p.Total)
		thumbFrom = min(p.First, p.Total-rows) * (rows - thumbSize) / (p.Total - rows)
	}
	lines := append(make([]string, 0, height), edge(border.TopLeft, border.TopRight, p.Title, p.Corner))
	for i := range rows {
		var row Row
		if i < len(p.Rows) {
			row = p.Rows[i]
		}
		right := side
		if thumbFrom <= i && i < thumbFrom+thumbSize {
			right = thumb
		}
		lines = append(lines, side+t.Render(row.Line, inner, row.Shade)+right)
	}
	return append(lines, edge(border.BottomLeft, border.BottomRight, nil, p.Footnote))
}

// Prose wraps a message for a pane that has nothing else to show.
func Prose(text string, width int) (rows []Row) {
	for _, line := range Dim(text).Wrap(width-2, 0, 20) {
		rows = append(rows, Row{Line: line.Indent(1)})
	}
	return rows
}
