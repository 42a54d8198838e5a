package views

import (
	"slices"
	"strings"

	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/style"
)

func (e *explorer) resize(width, height int) {
	if width > 0 && height > 0 {
		e.terminal.width, e.terminal.height = width, height
		e.listing.SetInitialiserWidth(initialiserWidth(width))
	}
}

// View implements tea.Model.
func (e *explorer) View() string {
	t := &e.terminal
	if t.width < smallestWidth || t.height < smallestHeight {
		e.areas = nil
		return style.Until("The window is too small.", t.width)
	}
	footer := e.footer()
	room := area{width: t.width, height: t.height - 1 - len(footer)}
	e.areas = nil
	if e.Choices() != nil {
		e.areas = append(e.areas, room.cutBottom(choices, e.Prompt().ChoiceRows(room.height)))
	} else if e.mode.Focus != pane.Results {
		box := e.refusalBox(room.height)
		footer, room.height = append(box, footer...), room.height-len(box)
	}
	if room.height >= 3 {
		e.areas = append(e.areas, arrange(e.mode, e.Prompt(), room.width, room.height)...)
	}
	slices.SortStableFunc(e.areas, func(a, b area) int { return a.x - b.x })
	rows := make([]string, t.height)
	for _, a := range e.areas {
		focused := a.region == e.focus()
		panel := e.paneIn(a.region).Panel(a.width-2, a.height-2, focused)
		for y, line := range t.theme.Box(panel, a.width, a.height, focused) {
			rows[1+a.y+y] += line
		}
	}
	rows[0] = t.header(e.load, e.listing.Cursor().Sheet.Module, e.status())
	copy(rows[t.height-len(footer):], footer)
	return strings.Join(rows, "\n")
}

func (e *explorer) status() (line paint.Line) {
	for _, f := range e.features {
		if f.Status != nil {
			line = line.Join(f.Status())
		}
	}
	if e.reloader.next != nil {
		return line.Add(paint.Accent, "reloading ")
	}
	if e.reloader.stale {
		return line.Add(paint.Warning|paint.Bold, "out of date ")
	}
	if e.config.Changes != nil {
		return line.Add(paint.Faint, "watching ")
	}
	return line
}

// footer is the bottom of the screen: a prompt, a message, or the keys that matter most here.
func (e *explorer) footer() []string {
	switch t := &e.terminal; {
	case e.Prompt() != nil:
		return []string{t.theme.Render(e.Prompt().Line(t.width), t.width, paint.NoShade)}
	case e.Notice != nil:
		return t.message(e.Notice)
	case e.keyboard.awaited != nil:
		return t.message(paint.Dim("Waiting for more of the input… (esc gives up)"))
	default:
		return []string{t.keyRow(e.offers())}
	}
}
