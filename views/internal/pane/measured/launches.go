package measured

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"

	"ptxview/model"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/parser/input"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// launches is the list of all launches, under a row of headings.
type launches struct {
	*widget.List
	measured *Measured
	byTime   bool
	rows     []input.Launch
	widths   []int           // of the columns before the name
	start    *profile.Launch // where the cursor first goes; may be nil
}

// headings are those of a launch's number, and then of its [ncu.Details].
var headings = []string{"#", "time", "grid", "block", "reg", "occ", "sm", "mem"}

func cellsOf(l *profile.Launch) []string {
	cells := []string{strconv.Itoa(l.Index)}
	for _, detail := range ncu.Details(l) {
		cells = append(cells, cmp.Or(detail.Value, "-"))
	}
	return cells
}

func (m *Measured) showLaunches() {
	w := m.host.Workspace()
	if len(w.Launches) == 0 {
		m.sayNoReport()
		return
	}
	m.host.ShowReport(m.newLaunches(w.Measured.Launch))
}

func (m *Measured) newLaunches(start *profile.Launch) *launches {
	p := &launches{List: &widget.List{Title: "Launches"}, measured: m, start: start}
	p.SetBuilder(p.build)
	return p
}

func (m *Measured) sortLaunches() {
	if p, ok := m.host.Mode().Report.(*launches); ok {
		p.byTime, p.rows, p.start = !p.byTime, nil, nil
		p.Restart()
	}
}

func (p *launches) build(l *widget.List, _ int) {
	w, under := p.measured.host.Workspace(), p.start
	if len(p.rows) > 0 {
		under = p.rows[l.Row].Launch
	}
	p.rows = w.Launches
	order := "in order"
	if p.byTime {
		p.rows, order = slices.Clone(p.rows), "the longest first"
		slices.SortStableFunc(p.rows, func(a, b input.Launch) int { return profile.CompareTime(b.Launch, a.Launch) })
	}
	p.measureColumns()
	severalReports := w.Launches[0].Origin != w.Launches[len(p.rows)-1].Origin
	longest := p.measured.state().longest
	for _, launch := range p.rows {
		l.Add(widget.Entry{
			Draw: func(int) paint.Line { return p.draw(launch, launch.Launch == longest, severalReports) },
			Open: func() { p.measured.open(launch.Launch) },
		})
	}
	l.Row = max(slices.IndexFunc(p.rows, func(row input.Launch) bool { return row.Launch == under }), 0)
	l.Corner = paint.Dim(style.Count(len(p.rows)) + " measured, " + order)
	if w.Loading {
		l.Corner = l.Corner.Add(paint.Faint, workspace.SoFar)
	}
}

// measureColumns writes out one launch of each shape. The other figures have a widest form.
func (p *launches) measureColumns() {
	p.widths = []int{len(strconv.Itoa(len(p.rows))), style.Width("9.99 ms"), len("grid"), len("block"), len("255"), len("100%"), len("100%"), len("100%")}
	seen := map[[2][3]int]bool{}
	for _, l := range p.rows {
		if shape := [2][3]int{l.Grid, l.Block}; !seen[shape] {
			seen[shape] = true
			for i, cell := range cellsOf(l.Launch) {
				p.widths[i] = max(p.widths[i], style.Width(cell))
			}
		}
	}
}

func (p *launches) across(cells []string) (text string) {
	for i, cell := range cells {
		text += " " + style.Pad(cell, -p.widths[i]) + " "
	}
	return text + " "
}

func (p *launches) draw(l input.Launch, isLongest, withReport bool) paint.Line {
	s := paint.Plain
	if isLongest {
		s = code.HeatStyle(1)
	}
	row := paint.Text(s, p.across(cellsOf(l.Launch)))
	if withReport {
		row = row.Add(paint.Faint, filepath.Base(l.Input)+" ")
	}
	if !l.HasPTX() {
		row = row.Add(paint.Faint, "no PTX: ")
	}
	return row.Add(paint.Symbol, p.measured.nameOf(l.Launch))
}

func (m *Measured) nameOf(l *profile.Launch) string {
	return m.host.Names().Function(&model.Function{Name: l.Name})
}

// Panel implements [pane.Pane].
func (p *launches) Panel(width, height int, focused bool) paint.Panel {
	panel := p.List.Panel(width, max(height-1, 1), focused)
	heading := paint.Row{Line: paint.Title(p.across(headings) + "kernel")}
	panel.Rows = slices.Insert(panel.Rows, 0, heading)
	panel.Footnote = paint.Dim("occ: achieved occupancy · sm, mem: throughput, of the peak")
	return panel
}

// Click implements [pane.Pane].
func (p *launches) Click(x, y int) bool { return y > 0 && p.List.Click(x, y-1) }

// Reopen implements [pane.Reopener].
func (p *launches) Reopen() { p.measured.showLaunches() }

// open goes to the hottest line of a launch, or where there is no PTX shows what there is.
func (m *Measured) open(l *profile.Launch) {
	m.unpack(&m.host.Workspace().Tasks.Answering, l, func(heat *workspace.Heat) {
		at, ok := m.hottestPlace(heat)
		if !ok {
			m.showWithoutPTX(heat)
			return
		}
		m.state().picked = l
		m.host.Workspace().Measured = workspace.Measured{Launch: l, Heat: heat}
		m.state().unpacking.Cancel()
		m.host.GoTo(at)
	})
}
