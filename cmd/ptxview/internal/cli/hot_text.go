package cli

import (
	"fmt"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/views/markdown"
	"ptxview/views/style"
)

// hotColumn is one column of a launch's table.
type hotColumn struct {
	heading string
	isCode  bool // its cells are code or places. Otherwise they are figures, or in the last column words
	cells   []string
}

// columns returns those that have anything to say. The last is the reasons.
func (h *hotRun) columns(p *hotPage) (columns []hotColumn) {
	add := func(heading string, isCode bool, cell func(hotRow) string) {
		column := hotColumn{heading: heading, isCode: isCode}
		for _, row := range p.rows {
			column.cells = append(column.cells, cell(row))
		}
		if heading == "why" || strings.Join(column.cells, "") != "" {
			columns = append(columns, column)
		}
	}
	count := func(heading string, c profile.Counter) {
		if p.Has(c) {
			add(heading, false, func(row hotRow) string { return style.Count(row.Of[c]) })
		}
	}
	add("share", false, func(row hotRow) string { return ncu.Percent(p.Share(row.Counts)) })
	count("samples", profile.Samples)
	count("executed", profile.Executed)
	textHeading := "text"
	if p.byAddress {
		add("address", false, func(row hotRow) string { return row.instructions[0].Where() })
	} else if h.by == byLine {
		add("line", false, func(row hotRow) string { return strconv.Itoa(row.place.Number) })
		textHeading = "instruction"
	}
	add("source", true, func(row hotRow) string {
		if row.source == nil {
			return ""
		}
		return row.source.Brief()
	})
	add(textHeading, true, func(row hotRow) string { return row.text })
	add("why", false, func(row hotRow) string { return p.Why(row.Counts, row.instructions, h.nameAwaited) })
	return columns
}

// nameAwaited calls an instruction by what the rows are.
func (h *hotRun) nameAwaited(in *ncu.Instruction) string {
	if h.by == bySource && in.Source != nil {
		return h.locator.Of(in.Source).Own().String()
	}
	return in.Name()
}

// stalls sums up why the whole launch stalled, or returns "".
func (p *hotPage) stalls() string {
	const mostListed = 4
	var parts []string
	for _, stall := range p.Total.Stalls[:min(len(p.Total.Stalls), mostListed)] {
		parts = append(parts, ncu.StallWords(&p.Total, stall))
	}
	if parts == nil {
		return ""
	}
	return style.Count(p.Total.Of[profile.Samples]) + " samples: " + strings.Join(parts, ", ")
}

// footnotes says what the rows leave out.
func (p *hotPage) footnotes() (notes []string) {
	if p.more > 0 {
		notes = append(notes, "and "+style.Count(p.more)+" more: --limit 0 prints all")
	}
	if elsewhere := p.Elsewhere(); !p.byAddress && p.Share(&elsewhere) >= 0.005 {
		notes = append(notes, ncu.Percent(p.Share(&elsewhere))+" is in machine code with no line of PTX, such as a routine for division")
	}
	if len(p.rows) > 0 && p.Basis() == profile.Executed {
		notes = append(notes, "there are no samples, so the shares are of executed instructions")
	}
	return notes
}

func (p *hotPage) where() string {
	return strings.TrimSuffix(fmt.Sprintf("launch %d of %s, on %s", p.Index, p.origin.Place(), p.GPU), ", on ")
}

func (h *hotRun) print(p *hotPage) {
	name := h.name(&model.Function{Name: p.Name})
	if *h.markdown {
		h.printf("%s", h.markdownOf(p, name))
		return
	}
	if h.width() > 0 {
		name = style.Clip(style.Printable(name), 2*h.width())
	}
	h.printf("%s  %s\n", h.Paint(name, style.Bold), h.Paint(p.where(), style.Dim))
	for _, line := range []string{strings.Join(ncu.Summary(p.Launch), ", "), p.stalls()} {
		if line != "" {
			h.printf("%s\n", h.Paint(line))
		}
	}
	if len(p.rows) > 0 {
		h.printRows(h.columns(p))
	}
	for _, note := range p.footnotes() {
		h.printf("%s\n", h.Paint(note, style.Dim))
	}
}

// printRows prints the table. Where the terminal has no room for the reasons beside their
// rows, each goes on a line below.
func (h *hotRun) printRows(columns []hotColumn) {
	const widestCode = 64
	var bands []band
	for i, column := range columns {
		b, side := band{h.Paint(column.heading, style.Bold)}, -1
		for _, cell := range column.cells {
			b = append(b, h.Paint(cell))
			if column.isCode && h.terminal {
				b[len(b)-1] = style.Clip(b[len(b)-1], widestCode)
			}
		}
		if column.isCode || i == len(columns)-1 {
			side = +1
		}
		bands = append(bands, aligned(b, side))
	}
	width, last := h.width(), len(bands)-1
	put := func(line string) {
		line = strings.TrimRight(line, " ")
		if width > 0 {
			line = style.Clip(line, width)
		}
		h.printf("%s\n", line)
	}
	reasons := columns[last].cells
	isBeside := strings.Join(reasons, "") != "" && (width == 0 || style.Width(across(bands, 0)) <= width)
	for i := range bands[0] {
		if isBeside {
			put(across(bands, i))
			continue
		}
		put(across(bands[:last], i))
		if i > 0 && reasons[i-1] != "" {
			put(style.Pad("", style.Width(bands[0][0]+bandGap)) + h.Paint(reasons[i-1], style.Dim))
		}
	}
}

func (h *hotRun) markdownOf(p *hotPage, name string) string {
	d := new(markdown.Document)
	d.Heading(markdown.Code(name))
	d.Paragraph(markdown.Textf("Measured in %s: %s.", p.where(), strings.Join(ncu.Summary(p.Launch), ", ")))
	d.Paragraph(markdown.Text(p.stalls()))
	var headings []markdown.Column
	rows := make([][]markdown.Inline, len(p.rows))
	columns := h.columns(p)
	for i, column := range columns {
		heading, cell := markdown.Right, markdown.Text
		if column.isCode {
			cell = markdown.Code
		}
		if column.isCode || i == len(columns)-1 {
			heading = markdown.Left
		}
		headings = append(headings, heading(strings.ToUpper(column.heading[:1])+column.heading[1:]))
		for y, text := range column.cells {
			rows[y] = append(rows[y], cell(text))
		}
	}
	d.Table(headings, rows)
	for _, note := range p.footnotes() {
		d.Paragraph(markdown.Text(strings.ToUpper(note[:1]) + note[1:] + "."))
	}
	return d.String()
}
