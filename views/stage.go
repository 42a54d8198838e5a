package views

import (
	"slices"

	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

func (e *explorer) Mode() pane.Mode        { return e.mode }
func (e *explorer) MainPane() pane.Pane    { return e.paneIn(pane.Main) }
func (e *explorer) FocusedPane() pane.Pane { return e.paneIn(e.mode.Focus) }

func (e *explorer) paneIn(region pane.Region) pane.Pane {
	switch m := e.mode; {
	case region == choices:
		return e.Choices()
	case region == pane.Outline:
		return e.outline
	case region == pane.Results:
		return m.Results
	case region == pane.Left:
		return m.Left
	case region == pane.Side && m.Side != nil && m.InCode():
		return m.Side
	case region == pane.Side:
		return e.inspector
	case m.InCode():
		return e.listing
	}
	return e.mode.Report
}

// focus returns the region that has the keys.
func (e *explorer) focus() pane.Region {
	if e.Choices() != nil {
		return choices
	}
	return e.mode.Focus
}

func (e *explorer) Focus(region pane.Region) {
	e.mode.Focus = region
	if region == pane.Side && !e.mode.InCode() {
		e.mode.Side, e.mode.Left = nil, nil // only the inspector goes with a report
	}
}

// cycleFocus moves to the next or the previous pane.
func (e *explorer) cycleFocus(step int) {
	order := []pane.Region{pane.Outline, pane.Main, pane.Side}
	if e.mode.Results != nil {
		order = slices.Insert(order, 2, pane.Results)
	}
	if e.mode.Left != nil {
		order = slices.Insert(order, 1, pane.Left)
	}
	e.Focus(order[(slices.Index(order, e.mode.Focus)+step+len(order))%len(order)])
}

func (e *explorer) ShowReport(report pane.Pane) {
	e.remember()
	e.ReplaceReport(report)
}

func (e *explorer) ReplaceReport(report pane.Pane) { e.mode.Report, e.mode.Focus = report, pane.Main }

// showCode gives the screen and the keys to the listing.
func (e *explorer) showCode() { e.ReplaceReport(nil) }

// setResults puts a list under the listing, or none for nil.
func (e *explorer) setResults(results *widget.List) {
	e.mode.Results = results
	if results != nil {
		results.Preview = e.Preview
	} else if e.mode.Focus == pane.Results {
		e.Focus(pane.Main)
	}
}

func (e *explorer) ShowResults(results *widget.List) {
	e.ShowMatches(nil, results)
	e.Focus(pane.Results)
	results.Move(0)
}

func (e *explorer) ShowMatches(matches *pane.Matches, results *widget.List) {
	e.remember()
	e.showCode()
	e.setResults(results)
	e.SetMatches(matches)
}

func (e *explorer) Matches() *pane.Matches { return e.matches }

func (e *explorer) SetMatches(matches *pane.Matches) {
	e.matches = matches
	e.Announce(pane.Found)
}

// leaveReport goes to the code that a report stands for, and reports whether there is any.
func (e *explorer) leaveReport() bool {
	e.GoTo(e.Here())
	return e.mode.InCode()
}

func (e *explorer) ToggleSide(side pane.Pane) {
	m := &e.mode
	closes := m.Shows(side)
	if !m.InCode() && !e.leaveReport() {
		return
	}
	_, isSource := side.(pane.Relater)
	_, besideSource := m.Side.(pane.Relater)
	switch roomForBoth := e.terminal.width >= threeFrom; {
	case closes && m.Left == side:
		m.Left = nil
	case closes:
		m.Side, m.Left = m.Left, nil
	case m.Side == side || m.Left == side: // a report was over it
	case roomForBoth && isSource && m.Side != nil:
		m.Left = side
	case roomForBoth && besideSource:
		m.Side, m.Left = side, m.Side
	default:
		m.Side = side
	}
	if m.Focus == pane.Side || m.Focus == pane.Left || m.Focus == pane.Outline && !closes {
		e.Focus(pane.Main)
	}
	if e.terminal.width < sideFrom && m.Results != nil { // they would take its place
		e.Focus(pane.Main)
		e.setResults(nil)
	}
}

// Inspect gives the inspector the focus, and with it more room.
func (e *explorer) Inspect() {
	m := &e.mode
	if _, ok := e.MainPane().(pane.Inspectable); !ok && !e.leaveReport() {
		return
	}
	if m.InInspector() {
		m.Focus, m.Zoomed = pane.Main, false
		return
	}
	m.Side, m.Left, m.Focus = nil, nil, pane.Side
	m.Zoomed = e.terminal.width < sideFrom || !m.InCode()
}

// Escape undoes the innermost thing that is open.
func (e *explorer) Escape() {
	main, canEscape := e.MainPane().(pane.Escaper)
	switch m := &e.mode; {
	case m.InInspector():
		e.Inspect()
	case m.Zoomed:
		m.Zoomed = false
	case canEscape && main.Escape():
	case !m.InCode() && e.canGoBack():
		e.Back()
	case !m.InCode():
		e.showCode()
	case m.Results != nil || e.matches != nil:
		e.setResults(nil)
		e.SetMatches(nil)
	case m.Focus == pane.Left:
		e.ToggleSide(m.Left)
	case m.Side != nil:
		e.ToggleSide(m.Side)
	}
}
