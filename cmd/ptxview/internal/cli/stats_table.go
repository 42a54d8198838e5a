package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/stats"
	"ptxview/views/style"
)

// kernelTable is the text of stats. The name comes last, since one can be two
// thousand characters long.
type kernelTable struct {
	style.Painter
	rows []*figure.Row
	name func(*model.Function) string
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
func (t kernelTable) write(w io.Writer, width int) {
	const nameRoom = 20
	names, longest := band{"", t.Paint("function", style.Bold)}, len("function")
	for _, r := range t.rows {
		name := t.Paint(t.name(r.Function))
		names, longest = append(names, name), max(longest, style.Width(name))
	}
	put := func(line string) {
		if width > 0 {
			line = style.Clip(line, width)
		}
		_, _ = fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
	figures, labels := t.figures(), append(t.places(), names)
	if all := slices.Concat(figures, labels); width == 0 || style.Width(across(all[:len(all)-1], 1)+bandGap)+min(longest, nameRoom) <= width {
		for i := range names {
			put(across(all, i))
		}
		return
	}
	const indent = "  "
	for len(figures) > 0 {
		count := 1
		for count < len(figures) && style.Width(indent+across(figures[:count+1], 1)) <= width {
			count++
		}
		for i := range names {
			if i >= headingLines {
				put(across(labels, i))
			}
			if line := across(figures[:count], i); strings.TrimSpace(line) != "" {
				put(indent + line)
			}
		}
		if figures = figures[count:]; len(figures) > 0 {
			put("")
		}
	}
}

// across joins one line of each band.
func across(bands []band, line int) string {
	cells := make([]string, len(bands))
	for i, b := range bands {
		cells[i] = b[line]
	}
	return strings.Join(cells, bandGap)
}

func (t kernelTable) figures() (bands []band) {
	for columns := stats.Columns.Shown(t.rows); len(columns) > 0; {
		group, count := columns[0].Group, 1
		for count < len(columns) && columns[count].Group == group {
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
	return bands
}

// cells returns a column's heading and its figures.
func (t kernelTable) cells(c *figure.Column) []string {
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
		return slices.ContainsFunc(t.rows, func(r *figure.Row) bool { return key(r.Module) != key(first) })
	}
	add := func(heading string, cell func(*figure.Row) string) {
		b := band{"", t.Paint(heading, style.Bold)}
		for _, r := range t.rows {
			b = append(b, t.Paint(cell(r), style.Dim))
		}
		bands = append(bands, aligned(b, +1))
	}
	if differs(func(m *model.Module) any { return m.Target() }) {
		add("target", func(r *figure.Row) string { return r.Module.Target() })
	}
	if differs(func(m *model.Module) any { return m.Name() + strconv.Itoa(m.Index) }) {
		shared := sharedPath(t.rows)
		add("place", func(r *figure.Row) string {
			return strings.TrimPrefix(placeOf(r.Module, r.Function.Line)[len(shared):], ":")
		})
	}
	return bands
}

// sharedPath returns the input that all rows have, or else the folder that they do.
func sharedPath(rows []*figure.Row) string {
	shared := rows[0].Module.Input
	if !slices.ContainsFunc(rows, func(r *figure.Row) bool { return r.Module.Input != shared }) {
		return shared
	}
	shared, _ = filepath.Split(shared)
	for _, r := range rows {
		for !strings.HasPrefix(r.Module.Input, shared) {
			shared, _ = filepath.Split(shared[:len(shared)-1])
		}
	}
	return shared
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
