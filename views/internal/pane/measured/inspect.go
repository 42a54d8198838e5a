package measured

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/ncu"
	"ptxview/model/profile"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

func (m *Measured) inspect(at pane.Statement, r *widget.Reading) {
	measured, s := &m.host.Workspace().Measured, at.Syntax()
	if s.Kind == model.Head && measured.Function == at.Code.Outline && measured.Launch != nil {
		r.Lead = append(r.Lead, launchSection(measured.Launch))
	}
	heat := measured.Of(at.Code.Outline)
	if heat == nil {
		return
	}
	place := ncu.Place{PTX: at.Code.Module.Profile, Number: s.Line}
	line := heat.At(place.PTX, place.Number)
	switch {
	case line != nil && (heat.Share(&line.Counts) >= code.Mild || ncu.Waste(&line.Counts) != nil || heat.Waiters[place] != nil):
		r.Lead = append(r.Lead, lineSection(heat, line))
	case line != nil:
		section := lineSection(heat, line)
		section.Title = "Measured"
		r.Sections = slices.Insert(r.Sections, 0, section)
	case s.Kind == model.Instruction:
		words := paint.Dim("Nothing was counted here: it did not run, or its machine code is tied to another line.")
		r.Sections = append(r.Sections, widget.Section{Title: "Measured", Below: []paint.Line{words}})
	}
}

func launchSection(l *profile.Launch) widget.Section {
	return widget.Section{Above: []paint.Line{
		paint.Title(fmt.Sprint("Measured in launch ", l.Index)).Add(paint.Faint, onGPU(l)),
		paint.Text(paint.Plain, strings.Join(ncu.Summary(l), ", ")),
	}}
}

func onGPU(l *profile.Launch) string {
	if l.GPU == "" {
		return ""
	}
	return ", on " + l.GPU
}

func lineSection(heat *workspace.Heat, line *ncu.Line) widget.Section {
	share := heat.Share(&line.Counts)
	headline := paint.Text(code.HeatStyle(share)|paint.Bold, ncu.Percent(share)+" of the "+heat.Whole())
	if share > 0 {
		headline = headline.Add(paint.Faint, ", "+rankWords(slices.Index(heat.Ranked, line)))
	}
	section := widget.Section{Above: []paint.Line{headline}, Facts: counterFacts(heat.Launch, &line.Counts)}
	if waiters := heat.Waiters[line.Place]; waiters != nil {
		section.Above = append(section.Above, waitersWords(heat, waiters))
	}

	// The first stall comes above the counters, so that a low pane has it.
	const mostStalls, rare = 4, 20
	for i, stall := range line.Stalls[:min(len(line.Stalls), mostStalls)] {
		switch words := stallLines(heat, line, stall); {
		case i == 0:
			section.Above = append(section.Above, words...)
			section.Below = append(section.Below, paint.Dim(ncu.ReasonFor(stall.Reason).Meaning))
		case stall.Samples >= line.Of[profile.Samples]/rare:
			section.Below = append(section.Below, words...)
		}
	}
	return section
}

func rankWords(rank int) string {
	if rank == 0 {
		return "the hottest line"
	}
	return "hot line " + style.Count(rank+1)
}

// waitersWords gives a load or a barrier the time that is charged to those which wait for it.
func waitersWords(heat *workspace.Heat, waiters []*ncu.Line) paint.Line {
	var waiting profile.Counts
	for _, line := range waiters {
		waiting.Of[profile.Samples] += line.Stalls[0].Samples
	}
	who := fmt.Sprint("Line ", waiters[0].Number, " waits")
	if len(waiters) > 1 {
		who = fmt.Sprint("Line ", waiters[0].Number, " and ", len(waiters)-1, " more wait")
	}
	share := heat.Share(&waiting)
	return paint.Text(code.HeatStyle(share)&^paint.Bold, who+" for it, "+ncu.Percent(share)+" of the time")
}

// stallLines gives a reason, and quotes what it waits for.
func stallLines(heat *workspace.Heat, line *ncu.Line, stall profile.Stall) []paint.Line {
	const mostNamed = 3
	words := paint.Text(paint.Plain, ncu.StallWords(&line.Counts, stall))
	places := ncu.PlacesOf(heat.Awaited(line.Instructions, stall.Reason))
	if len(places) == 0 {
		return []paint.Line{words}
	}
	words = words.Add(paint.Plain, fmt.Sprint(", on line ", places[0].Number))
	for _, other := range places[1:min(len(places), mostNamed)] {
		words = words.Add(paint.Faint, fmt.Sprint(" or ", other.Number))
	}
	if len(places) > mostNamed {
		words = words.Add(paint.Faint, fmt.Sprint(" or ", len(places)-mostNamed, " more"))
	}
	return []paint.Line{words.Add(paint.Plain, ": ").Add(paint.Memory, places[0].PTX.Text(places[0].Number))}
}

// counterFacts lists those that were collected, and say anything.
func counterFacts(l *profile.Launch, c *profile.Counts) (facts []widget.Fact) {
	add := func(label string, s paint.Style, text string) {
		facts = append(facts, widget.Fact{Label: paint.Dim(label), Text: paint.Text(s, text)})
	}
	addCost := func(label string, cost, ideal profile.Counter) {
		switch count := style.Count(c.Of[cost]); {
		case c.Of[cost] == 0:
		case c.Of[ideal] == 0:
			add(label, paint.Plain, count)
		case c.Of[cost] <= c.Of[ideal]:
			add(label, paint.Plain, count+", the ideal")
		default:
			times := ncu.Times(float64(c.Of[cost]) / float64(c.Of[ideal]))
			add(label, paint.Warning, count+", "+times+" the ideal "+style.Count(c.Of[ideal]))
		}
	}
	addCost("sectors", profile.Sectors, profile.IdealSectors)
	addCost("wavefronts", profile.Wavefronts, profile.IdealWavefronts)
	if l.Has(profile.Samples) {
		add("samples", paint.Plain, style.Count(c.Of[profile.Samples]))
	}
	if l.Has(profile.Executed) {
		add("executed", paint.Plain, style.Count(c.Of[profile.Executed])+" by warps")
	}
	if l.Has(profile.Lanes) && c.Of[profile.Executed] > 0 {
		active := float64(c.Of[profile.Lanes]) / float64(c.Of[profile.Executed])
		add("lanes", paint.Plain, fmt.Sprintf("%.3g of 32 active", active))
	}
	if c.Of[profile.Divergent] > 0 {
		add("divergent", paint.Warning, style.Count(c.Of[profile.Divergent]))
	}
	return facts
}
