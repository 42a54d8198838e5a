package table

import (
	"slices"
	"strings"

	"ptxview/model/family"
	"ptxview/model/figure"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// The rows of the pane that are not functions.
const headRows, footRows = 2, 3

// Panel implements [pane.Pane].
func (t *Table) Panel(width, height int, _ bool) paint.Panel {
	width-- // a margin on the right
	longest, tenths := t.names.widest()
	end := t.scrollColumns(width - max(width-sum(t.widths), min(max(width*tenths/10, 18), longest)))
	nameWidth := min(width-sum(t.widths[t.left:end]), max(longest, 18))
	groups, headings := t.headings(nameWidth, end)
	body := max(height-headRows-footRows, 1)
	first, last := t.marked.To(t.Row)
	panel := t.Rows(len(t.lines), body, true, func(i int) paint.Row {
		row := paint.Row{Line: t.rowLine(i, nameWidth, end)}
		if first <= i && i <= last {
			row.Shade = paint.Idle
		}
		return row
	})
	caveat := t.host.Workspace().Caveat()
	switch {
	case len(t.lines) > 0:
	case t.filter != "":
		panel.Rows = paint.Prose("No name has those words"+caveat+". esc clears the filter.", width)
	default:
		panel.Rows = paint.Prose("There are no functions here"+caveat+".", width)
	}
	blank := make([]paint.Row, max(body-len(panel.Rows), 0)+1)
	panel.Rows = slices.Concat([]paint.Row{{Line: groups}, {Line: headings}}, panel.Rows, blank, t.cellNote(width))
	panel.Total += height - body
	panel.Title, panel.Corner = paint.Title("Kernel table"), t.corner(len(t.columns)-end)
	if t.family.name != "" {
		panel.Title = paint.Title(t.family.name)
	}
	panel.Footnote = paint.Dim("counts are static, and PTX registers are virtual")
	return panel
}

func (t *Table) corner(hiddenColumns int) paint.Line {
	corner := paint.Dim(style.Plural(len(t.chosen), "function"))
	switch {
	case t.family.name != "":
		corner = paint.Dim(style.Plural(len(t.chosen), "instance"))
	case len(t.lines) == 1 && len(t.chosen) > 1:
		corner = paint.Dim("1 family of ").Join(corner)
	case len(t.lines) < len(t.chosen):
		corner = paint.Dim(style.Count(len(t.lines)) + " families of ").Join(corner)
	}
	if t.filter != "" {
		corner = corner.Add(paint.Faint, " with ").Add(paint.Accent, t.filter)
	}
	corner = corner.Add(paint.Faint, t.host.Workspace().Caveat())
	if t.rows().measuring.Busy() {
		corner = corner.Add(paint.Faint, paint.Dot+"measuring…")
	}
	if hiddenColumns > 0 {
		corner = corner.Add(paint.Accent, paint.Dot+style.Plural(hiddenColumns, "more column")+" →")
	}
	return corner
}

func (t *Table) tag(r *figure.Row) paint.Line {
	return code.ModuleTag(t.host.Workspace().Modules, t.rows().slots[r.Module])
}

func sum(values []int) (total int) {
	for _, value := range values {
		total += value
	}
	return total
}

// scrollColumns brings the cursor's column into a width, and returns the end of those that fit.
func (t *Table) scrollColumns(width int) (end int) {
	at := max(slices.Index(t.columns, t.column), 0)
	for t.left = min(t.left, at); t.left < at && sum(t.widths[t.left:at+1]) > width; {
		t.left++
	}
	for end = t.left; end < len(t.columns) && sum(t.widths[t.left:end+1]) <= width; {
		end++
	}
	return end
}

func (t *Table) headings(nameWidth, end int) (groups, headings paint.Line) {
	heading := func(c *figure.Column, text string) paint.Line {
		if t.sorted && t.sortBy == c && t.reverse {
			text = "▴" + text
		} else if t.sorted && t.sortBy == c {
			text = "▾" + text
		}
		if c == t.column {
			return paint.Text(paint.Accent|paint.Bold, text)
		}
		return paint.Title(text)
	}
	groups = paint.Line(nil).Fit(nameWidth)
	headings = heading(nil, t.names.heading(nameWidth)).Indent(1).Fit(nameWidth)
	t.edges = []int{nameWidth}
	for i := t.left; i < end; i++ {
		c := t.columns[i]
		text := heading(c, c.Heading)
		headings = headings.Join(text.Indent(t.widths[i] - text.Width()))
		t.edges = append(t.edges, headings.Width())
		if i+1 == end || t.columns[i+1].Group != c.Group {
			room := headings.Width() - groups.Width() - 2
			rule := strings.Repeat("─", max(room-len(c.Group)-1, 0))
			if label := paint.Dim(c.Group); c.Group != "" && rule != "" {
				groups = groups.Add(paint.Plain, "  ").Join(label.Add(paint.Frame, " "+rule))
			} else {
				groups = groups.Add(paint.Plain, paint.Spaces(room+2-min(len(c.Group), room))).Join(label.Clip(room))
			}
		}
	}
	return groups, headings
}

func (t *Table) rowLine(i, nameWidth, end int) paint.Line {
	line := t.names.draw(t.lines[i], nameWidth).Fit(nameWidth)
	for j := t.left; j < end; j++ {
		c := t.columns[j]
		text, s := "", cellStyle(c)
		if _, value, known := c.Range(t.lines[i]); known && value == 0 {
			text, s = "·", paint.Frame
		} else if known {
			text = style.Count(value)
		}
		if i == t.Row && c == t.column {
			line = line.Add(paint.Plain, " ").Add(paint.Accent|paint.Pointed|paint.Bold, style.Pad(text, 1-t.widths[j]))
		} else {
			line = line.Add(s, style.Pad(text, -t.widths[j]))
		}
	}
	return line
}

// cellStyle picks out the figures that people come to look for.
func cellStyle(c *figure.Column) paint.Style {
	switch key := c.Key; {
	case strings.Contains(key, "f64") || strings.Contains(key, "local") || strings.Contains(key, "spill"):
		return paint.Warning | paint.Bold
	case strings.Contains(key, "tensor") || strings.Contains(key, "128") || strings.Contains(key, "256"):
		return paint.Accent
	}
	return paint.Plain
}

// cellNote spells out the cursor's function and column.
func (t *Table) cellNote(width int) []paint.Row {
	r := t.current()
	if r == nil {
		return nil
	}
	help := "32, 64, 128 are bits a thread moves. enter on a figure lists instructions."
	if _, byArguments := t.names.(*argumentNames); byArguments {
		help = "The template arguments that differ: <1.2> is the second within the first."
	}
	if t.column != nil {
		help = t.column.Help
	}
	if l := t.lines[t.Row]; l.isFamily() {
		return t.familyNote(l)
	}
	name := r.Function.Names().Full
	if t.host.Names().Raw {
		name = r.Function.Name
	}
	return []paint.Row{
		{Line: paint.Between(paint.Text(paint.Symbol, " "+name), t.tag(r), width)},
		{Line: paint.Dim(" " + help)},
	}
}

func (t *Table) familyNote(l line) []paint.Row {
	help := "Each figure is the most of any instance. enter lists them."
	if t.column != nil {
		least, most, _ := t.column.Range(l)
		help = "From " + style.Count(least) + " to " + style.Count(most) + ": " + t.column.Help
	}
	name := paint.Text(paint.Symbol, " "+family.Name(l[0].Function)).Add(paint.Faint, "  "+style.Plural(len(l), "instance"))
	return []paint.Row{{Line: name}, {Line: paint.Dim(" " + help)}}
}
