package cli

import (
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

// kernelTable is the text of stats.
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

// write prints the table within a width, where 0 is no limit.
func (t kernelTable) write(w io.Writer, width int) {
	groups := t.groups()
	figures := bandsOf(t.Painter, stats.Columns.Shown(t.rows), len(groups), func(c *figure.Column, line int) string {
		_, most, known := c.Range(groups[line])
		return figureCell(t.Painter, "%d", most, known)
	})
	labels, heading, names := t.labels()
	grid{t.Painter, figures, labels, heading, names}.write(w, width)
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
