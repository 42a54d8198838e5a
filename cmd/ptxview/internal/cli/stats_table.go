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
	// families, unless nil, stand in the rows' place, each with the most of any of its rows.
	families []figure.Family
}

// groups returns the rows behind each line of the table.
func (t kernelTable) groups() (groups [][]*figure.Row) {
	for _, f := range t.families {
		groups = append(groups, f.Members)
	}
	if groups == nil {
		return slices.Collect(slices.Chunk(t.rows, 1))
	}
	return groups
}

// labels returns the bands that say what each line is about, apart from its name, and the names.
func (t kernelTable) labels() (bands []band, heading string, names []string) {
	if t.families == nil {
		for _, r := range t.rows {
			names = append(names, style.Printable(t.name(r.Function)))
		}
		return t.places(), "function", names
	}
	counts := band{"", t.Paint("instances", style.Bold)}
	for _, f := range t.families {
		counts, names = append(counts, strconv.Itoa(len(f.Members))), append(names, style.Printable(f.Name))
	}
	return []band{aligned(counts, -1)}, "template", names
}

// nameBand shortens names to a width, where 0 is no limit.
func (t kernelTable) nameBand(heading string, names []string, width int) band {
	b := band{"", t.Paint(heading, style.Bold)}
	sorted := slices.Sorted(slices.Values(names))
	for _, name := range names {
		if width > 0 {
			name = style.Shorten(name, sorted, width)
		}
		b = append(b, name)
	}
	return b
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
	labels, heading, plain := t.labels()
	longest := len(heading)
	for _, name := range plain {
		longest = max(longest, style.Width(name))
	}
	put := func(line string) {
		if width > 0 {
			line = style.Clip(line, width)
		}
		_, _ = fmt.Fprintln(w, strings.TrimRight(line, " "))
	}
	figures := t.figures()
	room := width - style.Width(across(slices.Concat(figures, labels), 1)+bandGap)
	if width == 0 || room >= min(longest, nameRoom) {
		names := t.nameBand(heading, plain, max(room, 0))
		all := slices.Concat(figures, labels, []band{names})
		for i := range names {
			put(across(all, i))
		}
		return
	}
	names := t.nameBand(heading, plain, width-style.Width(across(append(labels, band{"", ""}), 1)))
	labels = append(labels, names)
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
		b := make(band, headingLines+len(t.groups()))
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
	for _, rows := range t.groups() {
		switch _, value, known := c.Range(rows); {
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
