package screen

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// area is where a pane is drawn, frame included.
type area struct {
	pane                pane
	x, y, width, height int
}

// Sizes in columns and rows.
const (
	smallestWidth, smallestHeight = 30, 8
	outlineFrom                   = 64  // the narrowest screen that shows the outline beside the listing
	sideFrom                      = 132 // and the side pane too
)

// arrange places the panes in the rows between the header and the footer.
func (e *Explorer) arrange(height int) []area {
	whole := area{e.focus, 0, 0, e.width, height}
	if below := min(height/3, 9); inComparison(e) && !e.zoomed && below >= 5 {
		return []area{{e.main, 0, 0, e.width, height - below}, {e.inspector, 0, height - below, e.width, below}}
	}
	if e.zoomed || e.main != e.listing || height < 10 && e.prompt == nil || e.width < outlineFrom && e.focus == e.outline {
		return []area{whole}
	}
	var areas []area
	main := area{e.listing, 0, 0, e.width, height}
	below := e.side
	if e.results != nil && (e.focus != e.side || e.width >= sideFrom) {
		below = e.results
	}
	belowHeight := height * 2 / 5
	if e.width < sideFrom {
		if below == e.inspector && e.focus != e.inspector {
			belowHeight = min(max(height/3+1, 6), 12)
		}
		if height >= 10 && (e.prompt == nil || e.prompt.choices == nil) {
			main.height -= belowHeight
			areas = append(areas, area{below, 0, main.height, e.width, belowHeight})
		}
	}
	if e.width >= outlineFrom && (e.side == e.inspector || e.width < sideFrom || e.width >= 180 || e.focus == e.outline) {
		width := min(max(e.width/5, 24), 44)
		if e.focus == e.outline {
			width = min(max(e.width/4, 30), 56)
		}
		areas = slices.Insert(areas, 0, area{e.outline, 0, 0, width, main.height})
		main.x, main.width = width, e.width-width
	}
	if e.width >= sideFrom {
		width := min(e.width/4+4, 56)
		if e.side != e.inspector {
			width = main.width * 9 / 20
		}
		main.width -= width
		areas = append(areas, area{e.side, main.x + main.width, 0, width, height})
		if e.results != nil && height >= 10 {
			main.height -= belowHeight
			areas = append(areas, area{e.results, main.x, main.height, main.width, belowHeight})
		}
	}
	return append(areas, main)
}

// View implements tea.Model.
func (e *Explorer) View() string {
	if e.width < smallestWidth || e.height < smallestHeight {
		return "The window is too small."[:min(e.width, 24)]
	}
	footer := e.footer()
	height := e.height - 1 - len(footer)
	e.areas = nil
	if e.prompt != nil && e.prompt.choices != nil {
		taken := e.prompt.rows(height)
		height -= taken
		e.areas = append(e.areas, area{e.prompt.choices, 0, height, e.width, taken})
	}
	if height >= 3 {
		e.areas = append(e.areas, e.arrange(height)...)
	}
	slices.SortStableFunc(e.areas, func(a, b area) int { return a.x - b.x })
	rows := make([]string, e.height)
	for _, a := range e.areas {
		for y, line := range e.theme.Box(a.pane.panel(a.width-2, a.height-2), a.width, a.height, e.hasFocus(a.pane)) {
			rows[1+a.y+y] += line
		}
	}
	rows[0] = e.header()
	copy(rows[e.height-len(footer):], footer)
	return strings.Join(rows, "\n")
}

func (e *Explorer) hasFocus(p pane) bool {
	if e.prompt != nil && e.prompt.choices != nil {
		return p == e.prompt.choices
	}
	return p == e.focus
}

// cycleFocus moves to the next or the previous pane.
func (e *Explorer) cycleFocus(step int) {
	order := []pane{e.outline, e.listing, e.side}
	if e.results != nil {
		order = []pane{e.outline, e.listing, e.results, e.side}
	}
	e.focus = order[(slices.Index(order, e.focus)+step+len(order))%len(order)]
}

func (e *Explorer) mouse(msg tea.MouseMsg) {
	const wheelRows = 3
	i := slices.IndexFunc(e.areas, func(a area) bool {
		return a.x <= msg.X && msg.X < a.x+a.width && a.y < msg.Y && msg.Y <= a.y+a.height
	})
	if i < 0 || msg.Action != tea.MouseActionPress || e.keysWait() || e.prompt != nil && !e.hasFocus(e.areas[i].pane) {
		return
	}
	a := e.areas[i]
	switch x, y := msg.X-a.x-1, msg.Y-a.y-2; msg.Button {
	case tea.MouseButtonWheelUp:
		a.pane.move(-wheelRows)
	case tea.MouseButtonWheelDown:
		a.pane.move(wheelRows)
	case tea.MouseButtonLeft:
		focused := e.hasFocus(a.pane)
		if e.notice = nil; !focused {
			e.focus = a.pane
		}
		if y >= 0 && y < a.height-2 && a.pane.click(x, y) && focused {
			a.pane.enter()
		}
	}
}
