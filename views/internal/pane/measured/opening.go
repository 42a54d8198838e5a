package measured

import (
	"fmt"

	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// takeLaunches looks at those that have come. Until the user does something, the explorer
// goes to the longest so far.
func (m *Measured) takeLaunches() {
	w, s := m.host.Workspace(), m.state()
	for _, l := range w.Launches[s.seen:] {
		s.lack |= ncu.LackOf(l.Launch)
		if s.longest == nil || profile.CompareTime(l.Launch, s.longest) > 0 {
			s.longest = l.Launch
		}
	}
	s.seen = len(w.Launches)
	endsNow := !w.Loading && !s.ended
	s.ended = !w.Loading

	// The module of a launch may have come since it was first tried.
	if m.host.IsUntouched() && (s.longest != s.opened || endsNow) {
		s.opened = s.longest
		m.unpack(&s.opening, s.longest, m.openOn)
	}
	if endsNow {
		m.fillTable()
	}
	if endsNow && s.lack != 0 {
		m.host.Notify(paint.Text(paint.Warning, "The report is shown in part: "+s.lack.Advice()+"."))
	}
}

// openOn goes to the hottest line of a launch. Where it has no PTX, the list of launches opens on it.
func (m *Measured) openOn(heat *workspace.Heat) {
	w, s := m.host.Workspace(), m.state()
	if !m.host.IsUntouched() {
		return
	}
	at, ok := m.hottestPlace(heat)
	if !ok {
		m.host.ReplaceReport(m.newLaunches(heat.Launch))
		return
	}
	s.picked = heat.Launch
	m.host.ReplaceReport(nil)
	m.host.Preview(at)
	m.host.Announce(pane.AtFunction | pane.Page)
	if len(w.Launches) > 1 && !w.Loading && s.lack == 0 && len(w.Failures) == 0 {
		m.host.Say(fmt.Sprintf("This is the longest of %s launches. ctrl+p, \"launches\", lists them.", style.Count(len(w.Launches))))
	}
}

// hottestPlace returns the hottest line of a launch that is open, or else the start of its kernel.
func (m *Measured) hottestPlace(heat *workspace.Heat) (workspace.Place, bool) {
	w := m.host.Workspace()
	if _, at, ok := m.hotFrom(heat, 0); ok {
		return at, true
	}
	for slot, module := range w.Modules {
		if module.Profile.Binary == nil || !heat.Ran(module.Profile.Binary, "") {
			continue
		}
		for _, f := range w.Definitions(module) {
			if heat.Ran(module.Profile.Binary, f.Name) {
				return workspace.PlaceOf(slot, f.Extent), true
			}
		}
	}
	return workspace.Nowhere, false
}

// fillTable gives each kernel its longest launch, since a row may have been made before that came.
func (m *Measured) fillTable() {
	w := m.host.Workspace()
	for _, module := range w.Modules {
		for _, f := range module.Functions {
			if l := module.Profile.Chosen(f.Name, nil); l != nil && f.Defined {
				w.Overlays.Set(f, ncu.NewFigures(l))
			}
		}
	}
	m.host.Announce(pane.Figures)
}
