package code

import (
	"ptxview/model/ncu"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// The shares of a launch from which a line is hot, warm and mild.
const (
	Hot  = 0.1
	Warm = 0.03
	Mild = 0.005
)

// HeatStyle returns the style for a share of a launch.
func HeatStyle(share float64) paint.Style {
	switch {
	case share >= Hot:
		return paint.Error | paint.Bold
	case share >= Warm:
		return paint.Memory
	case share >= Mild:
		return paint.Plain
	}
	return paint.Faint
}

// Heat writes a share in four columns, which are blank for 0.
func Heat(share float64) paint.Line {
	const width = 4
	if share == 0 {
		return paint.Text(paint.Plain, paint.Spaces(width))
	}
	return paint.Text(HeatStyle(share), style.Pad(ncu.Percent(share), -width))
}
