// Package measured shows a profiler's report: its launches, the heat of each line, and why it stalled.
package measured

import (
	"context"
	"fmt"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// Host is what the feature needs of the explorer.
type Host interface {
	pane.Lister
	// IsUntouched reports whether the user has yet to choose a place.
	IsUntouched() bool
}

// Measured keeps the workspace's measured figures on the function that the user is at.
type Measured struct {
	host  Host
	tools ptxas.Options
}

// state belongs to one load.
type state struct {
	picked    *profile.Launch // in the list of launches
	unpacking task.Slot

	longest *profile.Launch // of those that were seen
	seen    int
	lack    ncu.Lack        // of any of them
	opened  *profile.Launch // the one that the explorer went to by itself
	opening task.Slot
	ended   bool // the end of the load has been dealt with

	disassembling task.Slot // of a launch with no PTX
}

// New returns the feature. tools says where to look for nvdisasm.
func New(host Host, tools ptxas.Options) *Measured { return &Measured{host, tools} }

// Feature returns its actions, and what it adds to the other panes.
func (m *Measured) Feature() pane.Feature {
	const topics = "nsight compute ncu report measured time"
	hasHeat := func(mode pane.Mode) bool { return mode.InCode() && m.heat() != nil }
	return pane.Feature{
		Actions: []pane.Action{
			pane.Finding.On("H", "Next hottest line of a report", m.step).About(topics).Hinted(1, "next hottest", hasHeat),
			pane.Showing.On("", "Hottest lines of the launch", m.listHottest).About(topics),
			pane.Showing.On("", "Launches in the report", m.showLaunches).About(topics),
			pane.Showing.On("s", "Sort the launches by time", m.sortLaunches).Only(pane.Is[*launches]).Hinted(2, "sort", nil),
		},
		Follow:     m.follow,
		Status:     m.status,
		Marks:      m.marks,
		MarksAfter: pane.Figures,
		Inspect:    m.inspect,
		Enter:      m.enter,
		EnterHint:  m.enterHint,
		Profile:    m.profile,
		OpenFigure: m.openFigure,
	}
}

func (m *Measured) state() *state { return workspace.Local[state](m.host.Workspace()) }

// heat returns that of the listing's function, or nil.
func (m *Measured) heat() *workspace.Heat {
	return m.host.Workspace().Measured.Of(m.host.Cursor().Sheet.Function())
}

func (m *Measured) follow(change pane.Change) {
	if len(m.host.Workspace().Launches) == 0 {
		return
	}
	if change.Has(pane.Modules) {
		m.takeLaunches()
	}
	if change.Has(pane.Page|pane.Modules|pane.ModeChanged) && !pane.Is[pane.Tabular](m.host.Mode()) {
		m.measureViewed()
	}
}

// measureViewed finds the launch for the function that the user is at, and unpacks it.
func (m *Measured) measureViewed() {
	w, at := m.host.Workspace(), m.host.Here()
	if !w.Has(at) {
		return
	}
	sheet := w.SheetAt(at)
	launch := m.launchFor(sheet)
	if w.Measured.Function == sheet.Function() && w.Measured.Launch == launch {
		return
	}
	m.host.Announce(pane.Figures)
	w.Measured.Function = sheet.Function()
	if w.Measured.Launch == launch {
		return
	}
	w.Measured.Launch, w.Measured.Heat = launch, nil
	m.state().unpacking.Cancel()
	if launch != nil {
		m.unpack(&m.state().unpacking, launch, func(heat *workspace.Heat) {
			w.Measured.Heat = heat
			m.host.Announce(pane.Figures)
		})
	}
}

// launchFor returns the one whose figures a sheet shows, or nil. That is the picked one if it
// ran the function, and otherwise the longest. A device function stays with its caller's.
func (m *Measured) launchFor(sheet workspace.Sheet) *profile.Launch {
	w, f, ptx := m.host.Workspace(), sheet.Function(), sheet.Module.Profile
	if f == nil || ptx.Binary == nil {
		return nil
	}
	name, preferred := f.Name, []*profile.Launch{m.state().picked, ptx.Chosen(f.Name, nil)}
	if f.Kind != model.Entry {
		name, preferred = "", []*profile.Launch{w.Measured.Launch, m.state().picked}
	}
	for _, l := range preferred {
		if l != nil && l.Ran(ptx.Binary, name) {
			return l
		}
	}
	var others []*profile.Launch // such as ranges
	for _, l := range w.Launches {
		if l.Ran(ptx.Binary, name) {
			others = append(others, l.Launch)
		}
	}
	return profile.Longest(others)
}

// unpack hands on the heat of a launch. A small one does not wait for the next frame.
func (m *Measured) unpack(slot *task.Slot, l *profile.Launch, then func(*workspace.Heat)) {
	const smallCounters, smallCubin = 16 << 10, 1 << 20
	tasks := m.host.Workspace().Tasks
	run := tasks.Start
	if l.Binary() != nil && l.Binary().Data.Size() <= smallCubin && l.Packed.Size() <= smallCounters {
		run = tasks.Now
	}
	run(slot, func(context.Context) (func(), error) {
		heat := workspace.NewHeat(l)
		return func() {
			then(heat)
			if heat.Err != nil {
				m.host.Fail(fmt.Errorf("launch %d: %w", l.Index, heat.Err))
			}
		}, nil
	})
}

func (m *Measured) status() paint.Line {
	w, mode := m.host.Workspace(), m.host.Mode()
	if len(w.Launches) == 0 || pane.Is[pane.Tabular](mode) || pane.Is[*launches](mode) || pane.Is[*launchReport](mode) {
		return nil
	}
	l := w.Measured.Launch
	if l == nil && w.Measured.Function != nil && !w.Loading {
		return paint.Dim("not profiled  ")
	}
	if l == nil {
		return nil
	}
	status := paint.Dim(fmt.Sprint("launch ", l.Index))
	if duration, known := l.Fact(profile.Duration); known {
		status = status.Add(paint.Faint, ": ").Add(paint.Plain, ncu.Time(duration))
	}
	return status.Add(paint.Plain, "  ")
}

// openFigure takes enter on a measured figure that has no statements behind it.
func (m *Measured) openFigure(column *figure.Column, at workspace.Place) bool {
	if column.Kind != figure.Measured || column.Statements != nil {
		return false
	}
	m.host.ShowReport(m.newLaunches(m.launchFor(m.host.Workspace().SheetAt(at))))
	return true
}
