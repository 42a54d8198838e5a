package measured

import (
	"fmt"
	"strings"

	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// profile puts what was measured before a function's static counts.
func (m *Measured) profile(page *workspace.Page) pane.Section {
	w := m.host.Workspace()
	launch, heat := w.Measured.Launch, w.Measured.Of(page.Function())
	if launch == nil || w.Measured.Function != page.Function() {
		return pane.Section{}
	}
	return pane.Section{Rank: pane.NotesRank + 1, Build: func(l *widget.List, width int) {
		l.Footnote = paint.Dim("enter opens a row · ] next function · the mix is static")
		addLaunch(l, launch, width)
		if len(w.Launches) > 1 {
			l.Add(widget.Entry{Line: paint.Text(paint.Accent, "  all "+style.Count(len(w.Launches))+" launches"), Open: m.showLaunches})
		}
		if heat == nil {
			return
		}
		const mostLines = 5
		addStalls(l, heat, width)
		l.AddHeading("Hottest lines", "share of the "+heat.Whole())
		m.addLines(l, heat, mostLines)
		if elsewhere := heat.Elsewhere(); heat.Share(&elsewhere) >= code.Mild {
			l.AddLines(code.Heat(heat.Share(&elsewhere)).Indent(2).Add(paint.Faint, "  in machine code with no line of PTX"))
		}
		addLoops(l, heat, page)
	}}
}

func addLaunch(l *widget.List, launch *profile.Launch, width int) {
	l.AddHeading("Measured", fmt.Sprint("launch ", launch.Index, onGPU(launch)))
	l.AddProse(paint.Plain, strings.Join(ncu.Summary(launch), ", "), 2, width)
	if advice := ncu.LackOf(launch).Advice(); advice != "" {
		l.AddProse(paint.Warning, "It is shown in part: "+advice+".", 2, width)
	}
}

func addStalls(l *widget.List, heat *workspace.Heat, width int) {
	const most, labels = 5, 20
	if len(heat.Total.Stalls) == 0 {
		return
	}
	samples := heat.Total.Of[profile.Samples]
	l.AddHeading("Stalls", style.Count(samples)+" samples")
	for _, stall := range heat.Total.Stalls[:min(len(heat.Total.Stalls), most)] {
		reason := ncu.ReasonFor(stall.Reason)
		row := code.Heat(float64(stall.Samples)/float64(max(samples, 1))).Indent(2).Add(paint.Plain, "  "+style.Pad(reason.Label, labels))
		l.AddLines(row.Add(paint.Faint, " "+reason.Meaning).Wrap(width-1, row.Width()+1, 3)...)
	}
}

func addLoops(l *widget.List, heat *workspace.Heat, page *workspace.Page) {
	const most, deepest = 50, 10
	graph, listed := page.Analysed().Graph, 0
	for i, share := range heat.LoopShares(page.Code) {
		if share < code.Mild || listed == most {
			continue
		}
		if listed == 0 {
			l.AddHeading("Hot loops", "each with the loops inside it")
		}
		listed++
		loop := graph.Loops[i]
		row := code.Heat(share).Indent(2).Add(paint.Faint, fmt.Sprint(paint.Spaces(2*min(loop.Depth, deepest)), "line ", loop.Line, "  "))
		l.Add(widget.Entry{Line: row.Join(code.Loop(graph, i)), Place: new(page.Place(loop.Head))})
	}
}
