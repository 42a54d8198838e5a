package changes

import (
	"slices"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// deltaGrid draws the functions' rows for one width.
type deltaGrid struct {
	result      *result
	names       code.Distinctions
	nameWidth   int
	countsWidth int
	columns     figure.Table // those that fit, with the one that is sorted by
	hidden      int
}

const statusWidth = 9

func deltaWidth(c *figure.Column) int { return max(len(code.ColumnName(c)), 5) + 3 }

func widthOf(columns figure.Table) (width int) {
	for _, c := range columns {
		width += deltaWidth(c)
	}
	return width
}

func newDeltaGrid(r *result, columns figure.Table, width int) deltaGrid {
	g := deltaGrid{result: r, countsWidth: len("▾changes")}
	g.names = r.host.Names().Distinguish(len(r.differing), func(i int) *model.Function { return r.differing[i].Latest().Function })
	for _, f := range r.differing {
		g.countsWidth = max(g.countsWidth, len(style.Count(f.Added))+len(style.Count(f.Removed))+len("+ -"))
	}
	g.nameWidth = min(max(width*3/10, 16), g.names.Longest()+1)
	room := width - statusWidth - g.nameWidth - g.countsWidth - len(" → ")
	start, end := 0, slices.Index(columns, r.sortBy)+1
	for start+1 < end && widthOf(columns[start:end]) > room {
		start++
	}
	for end < len(columns) && widthOf(columns[start:end+1]) <= room {
		end++
	}
	g.columns, g.hidden = columns[start:end], len(columns)-end
	g.nameWidth = min(g.nameWidth+max(room-widthOf(g.columns), 0), g.names.Longest()+1)
	return g
}

func (g deltaGrid) heading() paint.Line {
	title := func(c *figure.Column, text string, width int) paint.Line {
		if c == g.result.sortBy {
			return paint.Text(paint.Accent|paint.Bold, style.Pad("▾"+text, -width))
		}
		return paint.Title(style.Pad(text, -width))
	}
	line := paint.Title(" Functions").Fit(statusWidth + g.nameWidth).Join(title(nil, "changes", g.countsWidth))
	for _, c := range g.columns {
		line = line.Join(title(c, code.ColumnName(c), deltaWidth(c)))
	}
	if g.hidden > 0 {
		line = line.Add(paint.Accent, " →")
	}
	return line
}

func (g deltaGrid) row(f *diff.Function) paint.Line {
	line := paint.Text(statusStyle(f.Status), " "+f.Status.String()).Fit(statusWidth)
	line = line.Join(paint.Text(paint.Plain, g.names.Of(f.Latest().Function, g.nameWidth-1)).Fit(g.nameWidth))
	counts := changeCounts(f)
	line = line.Join(counts.Indent(g.countsWidth - counts.Width()))
	for _, c := range g.columns {
		text, s := "", paint.Plain
		switch delta, known := f.Delta(c); {
		case !known:
		case delta == 0:
			text, s = "·", paint.Frame
		case delta > 0:
			text = "+" + style.Count(delta)
		default:
			text = "−" + style.Count(-delta)
		}
		line = line.Add(s, style.Pad(text, -deltaWidth(c)))
	}
	return line
}
