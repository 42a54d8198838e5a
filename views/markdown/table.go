package markdown

import (
	"strings"

	"ptxview/views/style"
)

// Column is a table's heading, and the side that its cells keep to.
type Column struct {
	heading Inline
	right   bool
}

// Left returns a column of words.
func Left(heading string) Column { return Column{Text(heading), false} }

// Right returns a column of numbers.
func Right(heading string) Column { return Column{Text(heading), true} }

// widestPadding keeps one long name from widening every line of the text.
const widestPadding = 60

// Table adds one, with a cell in each row for each column. Columns that are empty throughout are left out.
func (d *Document) Table(columns []Column, rows [][]Inline) {
	lines := make([]string, 2+len(rows))
	for i, column := range columns {
		cells := []string{cellOf(column.heading), "---"}
		filled := false
		for _, row := range rows {
			cells = append(cells, cellOf(row[i]))
			filled = filled || row[i].markup != ""
		}
		if !filled {
			continue
		}
		for y, cell := range column.align(cells) {
			lines[y] += "| " + cell + " "
		}
	}
	if lines[0] == "" {
		return
	}
	for y := range lines {
		lines[y] += "|"
	}
	d.add(lines...)
}

// cellOf escapes bars, which end a cell even inside a code span.
func cellOf(text Inline) string { return strings.ReplaceAll(text.markup, "|", `\|`) }

// align lines up a heading, its rule and its cells, so that the text reads well as it is.
func (c Column) align(cells []string) []string {
	width := 0
	for _, cell := range cells {
		width = max(width, min(style.Width(cell), widestPadding))
	}
	cells[1] = strings.Repeat("-", width)
	if c.right {
		cells[1], width = cells[1][1:]+":", -width
	}
	for i := range cells {
		cells[i] = style.Pad(cells[i], width)
	}
	return cells
}
