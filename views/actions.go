package views

import (
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

// movingActions work in every pane.
func (e *explorer) movingActions() []pane.Action {
	on := pane.Moving.On
	byRows := func(rows int) func() { return func() { e.FocusedPane().Move(rows) } }
	byHalfPages := func(halves int) func() {
		return func() { e.FocusedPane().Move(halves * max(e.FocusedPane().PageRows()/2, 1)) }
	}
	return []pane.Action{
		on("j, ↓", "Down", byRows(1)),
		on("k, ↑", "Up", byRows(-1)),
		on("h, ←", "Fold, or a part to the left", func() { e.FocusedPane().Sideways(-1) }),
		on("l, →", "Unfold, or a part to the right", func() { e.FocusedPane().Sideways(1) }).
			Hinted(2, "next column", pane.Is[pane.Tabular]),
		on("pgdown, space", "A page down", byHalfPages(2)),
		on("pgup, b", "A page up", byHalfPages(-2)),
		on("ctrl+d", "Half a page down", byHalfPages(1)),
		on("ctrl+u", "Half a page up", byHalfPages(-1)),
		on("g, home", "To the top", byRows(-widget.FarAway)),
		on("G, end", "To the bottom", byRows(widget.FarAway)),
		on("]", "Next function", func() { e.stepFunction(1) }),
		on("[", "Previous function", func() { e.stepFunction(-1) }),
		on("tab", "Next pane", func() { e.cycleFocus(1) }).Only(pane.Mode.InCode).Hinted(5, "pane", nil),
		on("shift+tab", "Previous pane", func() { e.cycleFocus(-1) }).Only(pane.Mode.InCode),
		on("enter", "Open, or follow", func() { e.FocusedPane().Enter() }).Hinted(1, "open", nil),
		on("⌫, ctrl+o, ctrl+h", "Go back", e.Back).
			Hinted(5, "back", func(m pane.Mode) bool { return e.canGoBack() && !isAnythingOpen(m) }),
		on("ctrl+r", "Go forward", e.forward),
		on("esc", "Close, or clear the marks", e.Escape).Hinted(5, "close", isAnythingOpen),
	}
}

func isAnythingOpen(m pane.Mode) bool {
	return !m.InCode() || m.Zoomed || m.Results != nil || m.Side != nil || m.InInspector()
}

// ownActions are about the screen as a whole.
func (e *explorer) ownActions() []pane.Action {
	return []pane.Action{
		pane.Finding.On(":", "Go to a line", e.askLine),
		pane.Showing.On("r", "As in the file, or tidied", e.toggleRaw).About("raw demangled names noise"),
		pane.Showing.On("+", "Zoom the pane", func() { e.mode.Zoomed = !e.mode.Zoomed }),
		pane.Showing.On("T", "Light or dark theme", func() { e.terminal.setDark(!e.terminal.theme.Dark) }),
		pane.Program.On("ctrl+z", "Suspend", e.suspend),
		pane.Program.On("q", "Quit", e.Quit),
	}
}

func (e *explorer) stepFunction(direction int) {
	if main, ok := e.MainPane().(pane.FunctionStepper); ok {
		main.StepFunction(direction)
	} else {
		e.FocusedPane().Move(direction)
	}
}

func (e *explorer) toggleRaw() {
	e.names.Raw = !e.names.Raw
	e.Announce(pane.Spelling)
	if e.names.Raw {
		e.Say("Names, operands and comments are as in the file. r tidies them again.")
	}
}
