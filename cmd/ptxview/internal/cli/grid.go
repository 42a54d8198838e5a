package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"ptxview/model/figure"
	"ptxview/views/style"
)

// grid is a table of figures about named things. The name comes last, since one can be
// two thousand characters long.
type grid struct {
	style.Painter
	figures []band
	labels  []band // which stay with the names
	heading string
	names   []string // printable
}

// band is the columns under one heading: two lines of headings, then a line for
// each row, all equally wide.
type band []string

const (
	headingLines = 2
	bandGap      = "  "
)

// write prints the table within a width, where 0 is no limit. If that leaves no
// room for readable names, each goes on a line above its figures, and figures
// that still do not fit go into further tables of the same rows.
func (g grid) write(w io.Writer, width int) {
	const nameRoom = 20
	longest := len(g.heading)
	for _, name := range g.names {
		longest = max(longest, style.Width(name))
	}
	put := func(line string) {
		if width > 0 {
			line = style.Clip(line, width)
		}
		_, _ = fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
	roomAfter := func(bands []band) int {
		return width - style.Width(across(append(slices.Clone(bands), band{"", ""}), 1))
	}
	if all := slices.Concat(g.figures, g.labels); width == 0 || roomAfter(all) >= min(longest, nameRoom) {
		all = append(all, g.nameBand(roomAfter(all)))
		for i := range headingLines + len(g.names) {
			put(across(all, i))
		}
		return
	}
	const indent = "  "
	labels := append(slices.Clone(g.labels), g.nameBand(roomAfter(g.labels)))
	for figures := g.figures; len(figures) > 0; {
		count := 1
		for count < len(figures) && style.Width(indent+across(figures[:count+1], 1)) <= width {
			count++
		}
		for i := range headingLines + len(g.names) {
			if i >= headingLines {
				put(across(labels, i))
			}
			if line := across(figures[:count], i); strings.TrimSpace(line) != "" {
				put(indent + line)
			}
		}
		figures = figures[count:]
		if len(figures) > 0 {
			put("")
		}
	}
}

// nameBand shortens the names to a width, if that is above 0.
func (g grid) nameBand(width int) band {
	b := band{"", g.Paint(g.heading, style.Bold)}
	if width <= 0 {
		return append(b, g.names...)
	}
	sorted := slices.Sorted(slices.Values(g.names))
	for _, name := range g.names {
		b = append(b, style.Shorten(name, sorted, width))
	}
	return b
}

// across joins one line of each band.
func across(bands []band, line int) string {
	cells := make([]string, len(bands))
	for i, b := range bands {
		cells[i] = b[line]
	}
	return strings.Join(cells, bandGap)
}

// bandsOf makes a band of each group of columns, for so many rows.
func bandsOf(p style.Painter, columns figure.Table, rows int, cell func(c *figure.Column, row int) string) (bands []band) {
	const narrowest = 3
	for len(columns) > 0 {
		group, count := columns[0].Group, 1
		for count < len(columns) && columns[count].Group == group {
			count++
		}
		b := make(band, headingLines+rows)
		for i, c := range columns[:count] {
			cells := []string{style.Pad(p.Paint(c.Heading, style.Bold), -narrowest)}
			for row := range rows {
				cells = append(cells, cell(c, row))
			}
			for line, text := range aligned(cells, -1) {
				b[line+1] += strings.Repeat(" ", min(i, 1)) + text
			}
		}
		b[0] = p.Paint(group, style.Bold)
		bands, columns = append(bands, aligned(b, -1)), columns[count:]
	}
	return bands
}

func figureCell(p style.Painter, format string, value int64, known bool) string {
	switch {
	case !known:
		return p.Paint("-", style.Dim)
	case value == 0:
		return p.Paint("0", style.Dim)
	}
	return fmt.Sprintf(format, value)
}

// aligned pads lines to the widest: after them for side +1, before them for -1.
func aligned(lines []string, side int) []string {
	width := 0
	for _, line := range lines {
		width = max(width, style.Width(line))
	}
	for i := range lines {
		lines[i] = style.Pad(lines[i], side*width)
	}
	return lines
}
