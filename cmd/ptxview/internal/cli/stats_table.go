package cli

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/stats"
	"ptxview/views/style"
)

// kernelTable is the text of stats. The name comes last, since one can be two
// thousand characters long.
type kernelTable struct {
	style.Painter
	rows []*stats.Row
	name func(*model.Function) string
}

// band is the columns under one heading: two lines of headings, then a line for
// each row, all equally wide.
type band []string

const (
	headingLines = 2
	bandGap      = "  "
)

// write prints the table. What does not fit the width beside a readable name goes
// into further tables of the same rows. A width of 0 is no limit.
func (t kernelTable) write(w io.Writer, width int) {
	const nameRoom = 24
	names, longest := make([]string, headingLines, headingLines+len(t.rows)), 0
	names[1] = t.Paint("function", style.Bold)
	for _, r := range t.rows {
		names = append(names, t.Paint(t.name(r.Function)))
	}
	for _, name := range names {
		longest = max(longest, style.Width(name))
	}
	for bands := t.bands(); len(bands) > 0; {
		count, used := 0, 0
		for ; count < len(bands); count++ {
			next := style.Width(bands[count][0]) + len(bandGap)
			if width > 0 && count > 0 && used+next+min(longest, nameRoom) > width {
				break
			}
			used += next
		}
		for i, name := range names {
			var line strings.Builder
			for _, b := range bands[:count] {
				line.WriteString(b[i] + bandGap)
			}
			if width > 0 {
				name = style.Clip(name, max(width-used, nameRoom/2))
			}
			if text := strings.TrimRight(line.String()+name, " "); text != "" {
				_, _ = fmt.Fprintln(w, text)
			}
		}
		if bands = bands[count:]; len(bands) > 0 {
			_, _ = fmt.Fprintln(w)
		}
	}
}

func (t kernelTable) bands() (bands []band) {
	for columns := stats.Shown(t.rows); len(columns) > 0; {
		group, count := columns[0].Group, 1
		for group != "" && count < len(columns) && columns[count].Group == group {
			count++
		}
		b := make(band, headingLines+len(t.rows))
		for i, c := range columns[:count] {
			for line, cell := range t.cells(c) {
				b[line+1] += strings.Repeat(" ", min(i, 1)) + cell
			}
		}
		b[0] = t.Paint(group, style.Bold)
		bands, columns = append(bands, aligned(b, -1)), columns[count:]
	}
	return append(bands, t.places()...)
}

// cells returns a column's heading and its figures.
func (t kernelTable) cells(c *stats.Column) []string {
	const narrowest = 3
	cells := []string{style.Pad(t.Paint(c.Heading, style.Bold), -narrowest)}
	for _, r := range t.rows {
		switch value, known := c.Value(r); {
		case !known:
			cells = append(cells, t.Paint("-", style.Dim))
		case value == 0:
			cells = append(cells, t.Paint("0", style.Dim))
		default:
			cells = append(cells, strconv.FormatInt(value, 10))
		}
	}
	return aligned(cells, -1)
}

// places tells apart the rows of several modules, where names repeat.
func (t kernelTable) places() (bands []band) {
	first := t.rows[0].Module
	differs := func(key func(*model.Module) any) bool {
		return slices.ContainsFunc(t.rows, func(r *stats.Row) bool { return key(r.Module) != key(first) })
	}
	add := func(heading string, cell func(*stats.Row) string) {
		b := band{"", t.Paint(heading, style.Bold)}
		for _, r := range t.rows {
			b = append(b, t.Paint(cell(r), style.Dim))
		}
		bands = append(bands, aligned(b, +1))
	}
	if differs(func(m *model.Module) any { return m.Target() }) {
		add("target", func(r *stats.Row) string { return r.Module.Target() })
	}
	if differs(func(m *model.Module) any { return m.Input }) {
		add("place", func(r *stats.Row) string { return placeOf(r.Module, r.Function.Line) })
	} else if differs(func(m *model.Module) any { return m.Index }) {
		add("line", func(r *stats.Row) string {
			return strings.TrimPrefix(placeOf(r.Module, r.Function.Line)[len(first.Input):], ":")
		})
	}
	return bands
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
