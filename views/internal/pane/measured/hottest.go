package measured

import (
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// steps holds the line that H last went to.
type steps struct{ last *ncu.Line }

// hotFrom returns the first line from a rank on that took any time, and is open.
func (m *Measured) hotFrom(heat *workspace.Heat, rank int) (found int, at workspace.Place, ok bool) {
	for ; rank < len(heat.Ranked) && heat.Share(&heat.Ranked[rank].Counts) > 0; rank++ {
		if at, ok = m.host.Workspace().PlaceInReport(heat.Ranked[rank].Place); ok {
			return rank, at, true
		}
	}
	return 0, workspace.Nowhere, false
}

// withHeat runs use on the heat of the function that the user is at, or says why there is none.
func (m *Measured) withHeat(use func(*workspace.Heat)) {
	w := m.host.Workspace()
	m.measureViewed()
	switch l := w.Measured.Launch; {
	case len(w.Launches) == 0:
		m.sayNoReport()
	case l == nil:
		m.host.Say("No launch ran this code" + w.Caveat() + `. ctrl+p, "launches", lists them.`)
	case !l.Has(profile.Samples) && !l.Has(profile.Executed):
		m.host.Say("This launch has no figures for its lines: " + ncu.LackOf(l).Advice() + ".")
	case w.Measured.Heat == nil:
		m.unpack(&w.Tasks.Answering, l, use)
	default:
		use(w.Measured.Heat)
	}
}

func (m *Measured) sayNoReport() {
	m.host.Say("This needs a report of Nsight Compute. `ncu --set full -o run ./program` makes one.")
}

// step goes on from a line that it has been to. From anywhere else it starts again at the hottest.
func (m *Measured) step() {
	m.withHeat(func(heat *workspace.Heat) {
		c, from := m.host.Cursor(), 0
		s := workspace.Local[steps](m.host.Workspace())
		here := slices.Index(heat.Ranked, heat.At(c.Sheet.Module.Profile, c.Place.Line))
		if last := slices.Index(heat.Ranked, s.last); m.host.Mode().InCode() && here <= max(last, 0) {
			from = here + 1
		}
		rank, at, ok := m.hotFrom(heat, from)
		if !ok {
			rank, at, ok = m.hotFrom(heat, 0)
		}
		if !ok {
			m.host.Say("No line of PTX has any of this launch's " + heat.Whole() + ".")
			return
		}
		s.last = heat.Ranked[rank]
		m.state().picked = heat.Launch // A range's next line may be in a kernel that has launches of its own.
		m.host.GoTo(at)
	})
}

// listHottest lists the lines of the launch under the listing.
func (m *Measured) listHottest() {
	m.withHeat(func(heat *workspace.Heat) {
		l := pane.NewList(m.host, fmt.Sprint("Hottest lines of launch ", heat.Index))
		l.Corner, l.Empty = paint.Dim("share of the "+heat.Whole()), "No line of PTX has any."
		m.addLines(l, heat, len(heat.Ranked))
		m.host.ShowResults(l)
	})
}

// addLines adds a row for each of the hottest lines, up to a number.
func (m *Measured) addLines(l *widget.List, heat *workspace.Heat, most int) {
	for rank, at, ok := m.hotFrom(heat, 0); ok && rank < most; rank, at, ok = m.hotFrom(heat, rank+1) {
		line := heat.Ranked[rank]
		l.Add(widget.Entry{Place: new(at), Draw: func(width int) paint.Line {
			const widestText = 52
			row := code.Heat(heat.Share(&line.Counts)).Indent(2).Add(paint.Faint, style.Pad(fmt.Sprint(line.Number), -6)+"  ")
			row = row.Join(paint.Text(paint.Plain, line.PTX.Text(line.Number)).Fit(min(width*2/5, widestText)))
			return row.Add(paint.Faint, "  "+why(heat, line))
		}})
	}
}

func why(heat *workspace.Heat, line *ncu.Line) string {
	return heat.Why(&line.Counts, line.Instructions, (*ncu.Instruction).Name)
}

// awaited returns what the line under the cursor waits for, where enter has nothing better to follow.
func (m *Measured) awaited(c pane.Cursor) (workspace.Place, bool) {
	heat := m.heat()
	if heat == nil || c.Page == nil || c.Part != nil || !isPlain(c.Statement()) {
		return workspace.Nowhere, false
	}
	line := heat.At(c.Sheet.Module.Profile, c.Statement().Line)
	if line == nil {
		return workspace.Nowhere, false
	}
	place, ok := heat.MostAwaited(line)
	if !ok {
		return workspace.Nowhere, false
	}
	return m.host.Workspace().PlaceInReport(place)
}

// isPlain reports whether a statement is an instruction that leads nowhere by itself.
func isPlain(s *model.Statement) bool {
	return s.Kind == model.Instruction && s.Op.Effects&(isa.Branch|isa.Call) == 0
}

func (m *Measured) enter(c pane.Cursor) bool {
	at, ok := m.awaited(c)
	if ok {
		m.host.GoTo(at)
	}
	return ok
}

func (m *Measured) enterHint(c pane.Cursor) string {
	if _, ok := m.awaited(c); ok {
		return "what it waits for"
	}
	return ""
}
