package pipeline

import (
	"fmt"
	"slices"
)

// Cell is one step in the column of its role.
type Cell struct {
	// Gutter brackets the loops around the step, and Repeat counts the copies of what was unrolled.
	Gutter, Repeat string
	Step           Step

	// brackets names the loops and the repetitions around it, outermost first.
	brackets []int
}

func (c *Cell) String() string { return c.Gutter + c.Step.Text() + c.Repeat }

// cellsOf brackets steps. A run of them that comes several times over is shown once.
func cellsOf(steps []Step) (cells []Cell) {
	for i := 0; i < len(steps); {
		length, times := repetitionAt(steps[i:])
		for j, step := range steps[i : i+length] {
			cell := Cell{Step: step}
			for _, loop := range step[0].loops {
				cell.brackets = append(cell.brackets, int(loop))
			}
			if times > 1 {
				cell.brackets = append(cell.brackets, ^i)
			}
			if times > 1 && j == 0 {
				cell.Repeat = fmt.Sprint(" ×", times)
			}
			cells = append(cells, cell)
		}
		i += length * times
	}
	for i := range cells {
		cells[i].Gutter = gutterOf(cells, i)
	}
	return cells
}

// repetitionAt returns the shortest run at the start of some steps that is repeated, or else the first step alone.
func repetitionAt(steps []Step) (length, times int) {
	const longest = 16
	alike := func(a, b Step) bool { return a[0].sharesLoops(b[0]) && a.Text() == b.Text() }
	for length = 2; length <= min(len(steps)/2, longest) && steps[length-1][0].sharesLoops(steps[0][0]); length++ {
		times = 1
		for (times+1)*length <= len(steps) && slices.EqualFunc(steps[:length], steps[times*length:][:length], alike) {
			times++
		}
		if times > 1 {
			return length, times
		}
	}
	return 1, 1
}

func gutterOf(cells []Cell, index int) (gutter string) {
	const deepest = 4
	own := cells[index].brackets
	isInside := func(other, depth int) bool {
		return 0 <= other && other < len(cells) && len(cells[other].brackets) > depth && cells[other].brackets[depth] == own[depth]
	}
	for depth := range min(len(own), deepest) {
		switch before, after := isInside(index-1, depth), isInside(index+1, depth); {
		case before && after:
			gutter += "│"
		case before:
			gutter += "╰"
		case after:
			gutter += "╭"
		default:
			gutter += "↻"
		}
	}
	if gutter == "" {
		return ""
	}
	return gutter + " "
}
