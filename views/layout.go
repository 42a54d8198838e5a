package views

import (
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

// area is where a pane is drawn, frame included.
type area struct {
	region              pane.Region
	x, y, width, height int
}

// choices is the region of a prompt's list, which has the focus while it is open.
const choices = pane.Left + 1

// Sizes in columns and rows.
const (
	smallestWidth, smallestHeight = 30, 8
	outlineFrom                   = 64  // the narrowest screen that shows the outline beside the listing
	idleOutlineFrom               = 100 // even while it lacks the focus
	sideFrom                      = 132 // and the side pane too
	threeFrom                     = 160 // or the source, the PTX and the SASS side by side
	bothSidesFrom                 = 180 // and the outline stays beside a wide side pane
	belowFrom                     = 10  // the fewest rows that show a pane under the listing
)

// arrange places the panes in the rows between the header and the footer. prompt may be nil.
func arrange(m pane.Mode, prompt *widget.Prompt, width, height int) []area {
	whole := []area{{m.Focus, 0, 0, width, height}}
	switch below := min(height/3, 9); {
	case m.Zoomed:
		return whole
	case pane.Is[pane.Inspectable](m) && below >= 5:
		return []area{{pane.Main, 0, 0, width, height - below}, {pane.Side, 0, height - below, width, below}}
	case !m.InCode(), height < belowFrom && prompt == nil, width < outlineFrom && m.Focus == pane.Outline:
		return whole
	case width >= sideFrom:
		return arrangeWide(m, width, height)
	}
	main := area{pane.Main, 0, 0, width, height}
	var areas []area
	if height >= belowFrom && (prompt == nil || prompt.Choices == nil) {
		region, rows := sideRegion(m), height*2/5
		if m.Results != nil && m.Focus != region {
			region = pane.Results
		} else if m.Side == nil && m.Focus != pane.Side {
			rows = min(max(height/3+1, 6), 12)
		}
		areas = append(areas, main.cutBottom(region, rows))
	}
	if width >= idleOutlineFrom || width >= outlineFrom && m.Focus == pane.Outline {
		areas = append(areas, main.cutLeft(pane.Outline, outlineWidth(m, width)))
	}
	return append(areas, main)
}

func arrangeWide(m pane.Mode, width, height int) (areas []area) {
	main := area{pane.Main, 0, 0, width, height}
	three := m.Left != nil && width >= threeFrom
	if m.Side == nil || width >= bothSidesFrom && !three || m.Focus == pane.Outline {
		areas = append(areas, main.cutLeft(pane.Outline, outlineWidth(m, width)))
	}
	side := min(width/4+4, 56)
	if m.Side != nil {
		side = main.width * 9 / 20
	}
	if three {
		source, machine := main.width/3, main.width*27/100
		areas = append(areas, main.cutLeft(pane.Left, source), main.cutRight(pane.Side, machine))
	} else {
		areas = append(areas, main.cutRight(sideRegion(m), side))
	}
	if m.Results != nil && height >= belowFrom {
		areas = append(areas, main.cutBottom(pane.Results, height*2/5))
	}
	return append(areas, main)
}

// sideRegion is the one that shows where there is room for one. A window may have shrunk since it had two.
func sideRegion(m pane.Mode) pane.Region {
	if m.Focus == pane.Left {
		return pane.Left
	}
	return pane.Side
}

func outlineWidth(m pane.Mode, width int) int {
	if m.Focus == pane.Outline {
		return min(max(width/4, 30), 56)
	}
	return min(max(width/5, 24), 44)
}

// initialiserWidth is how many bytes of a long initialiser go on a row of the listing.
func initialiserWidth(width int) int {
	if width >= sideFrom {
		return max(width/2-30, 40)
	}
	return max(width-52, 24)
}

func (a *area) cutLeft(region pane.Region, width int) area {
	a.x, a.width = a.x+width, a.width-width
	return area{region, a.x - width, a.y, width, a.height}
}

func (a *area) cutRight(region pane.Region, width int) area {
	a.width -= width
	return area{region, a.x + a.width, a.y, width, a.height}
}

func (a *area) cutBottom(region pane.Region, height int) area {
	a.height -= height
	return area{region, a.x, a.y + a.height, a.width, height}
}
