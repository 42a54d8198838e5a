package widget

import (
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// Bar is a row of a chart: a label in a column of some width, a count, and its share of the largest.
func Bar(label string, labels, count, most int, s paint.Style, width int) paint.Line {
	line := paint.Text(paint.Plain, "  "+label).Fit(labels + 2)
	line = line.Add(paint.Plain, style.Pad(style.Count(count), -8)+" ")
	return line.Add(s, paint.Bar(int64(count), int64(most), min(width-labels-13, 70)))
}
