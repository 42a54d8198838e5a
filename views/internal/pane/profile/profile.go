// Package profile is the report on one function: what is worth a look, its counts
// and its loops, among the sections that other features add.
package profile

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ptxview/model/stats"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Host is what the profile needs of the explorer.
type Host interface {
	pane.Lister
	pane.Registry
}

// New returns the profile's key.
func New(host Host) pane.Feature {
	show := pane.Showing.On("p", "Profile and occupancy", func() { Show(host) })
	return pane.Feature{Actions: []pane.Action{show.About("registers spills loops mix").Hinted(8, "profile", pane.Mode.InCode)}}
}

// Show opens the profile of the function that the user is at.
func Show(host Host) {
	pane.AnswerInSelectableReport(host, pane.ProfileName, func(_ context.Context, page *workspace.Page) (widget.Builder, error) {
		if page.Function() == nil {
			return nil, pane.ErrNoFunction
		}
		return profile{stats.NewProfile(page.Code), host, page}.build, nil
	}, func(sheet workspace.Sheet) *pane.Selection { return selection(host.Workspace(), sheet) })
}

type profile struct {
	*stats.Profile
	host Host
	page *workspace.Page
}

func (p profile) build(l *widget.List, width int) {
	l.Footnote = paint.Dim("enter lists the instructions · ] next function · counts are static")
	sections := []pane.Section{{Rank: pane.NotesRank, Build: p.addNotes}, {Rank: pane.CountsRank, Build: p.addCounts}}
	for _, f := range p.host.Features() {
		if f.Profile != nil {
			sections = append(sections, f.Profile(p.page))
		}
	}
	slices.SortStableFunc(sections, func(a, b pane.Section) int { return cmp.Compare(a.Rank, b.Rank) })
	for _, section := range sections {
		if section.Build != nil {
			section.Build(l, width)
		}
	}
}

func (p profile) addNotes(l *widget.List, width int) {
	var remarks []pane.Remark
	for _, f := range p.host.Features() {
		if f.Remarks != nil {
			remarks = append(remarks, f.Remarks(p.page)...)
		}
	}
	before := len(l.Entries)
	addRemarks(l, "Worth a look", append(remarks, p.remarks(p.Notes)...), paint.Warning, width)
	if len(remarks) > 0 {
		// The cursor starts on the first, and a place keeps it there as the text above is wrapped anew.
		l.Start = before + slices.IndexFunc(l.Entries[before:], func(e widget.Entry) bool { return e.Open != nil })
		l.Entries[l.Start].Place = new(p.page.Place(0))
		l.Row = max(l.Row, l.Start) // remarks may come after the profile has opened
	}
}

func (p profile) addCounts(l *widget.List, width int) {
	l.AddHeading("Instruction mix", style.Plural(p.page.Function().InstructionCount, "instruction"))
	p.addBars(l, commonest(p.Mix, p.Leading), paint.Opcode, width)
	if len(p.Accesses) > 0 {
		l.AddHeading("Memory accesses", "as written, by bits a thread")
		p.addBars(l, p.Accesses, paint.Memory, width)
	}
	p.addLoops(l)
	p.addLines(l)
	addRemarks(l, "Launch bounds", p.remarks(p.Bounds), paint.Directive, width)
}

// commonest joins the rare opcodes into one row.
func commonest(mix []stats.Finding, leading int) []stats.Finding {
	kept := max(10, leading+6)
	if len(mix) <= kept+1 {
		return mix
	}
	rest := stats.Finding{Label: style.Count(len(mix)-kept) + " others"}
	for _, f := range mix[kept:] {
		rest.Statements = append(rest.Statements, f.Statements...)
	}
	slices.Sort(rest.Statements)
	return append(mix[:kept:kept], rest)
}

// lister returns what lists a finding's instructions, or nil if it has none.
func (p profile) lister(f stats.Finding) func() {
	if len(f.Statements) == 0 {
		return nil
	}
	return func() {
		pane.ListStatements(p.host, p.page.Place(0), f.Label, func(*workspace.Page) []int { return f.Statements })
	}
}

func (p profile) remarks(written []stats.Finding) (findings []pane.Remark) {
	for _, f := range written {
		findings = append(findings, pane.Remark{Label: f.Label, Detail: f.Detail, Open: p.lister(f)})
	}
	return findings
}

func addRemarks(l *widget.List, heading string, findings []pane.Remark, s paint.Style, width int) {
	if len(findings) > 0 {
		l.AddHeading(heading, "")
	}
	for _, f := range findings {
		l.Add(widget.Entry{Line: paint.Text(s, "  "+f.Label), Open: f.Open})
		l.AddProse(paint.Faint, f.Detail, 4, min(width, 110))
	}
}

func (p profile) addBars(l *widget.List, findings []stats.Finding, s paint.Style, width int) {
	labels, most := 0, 0
	for _, f := range slices.Concat(p.Mix, p.Accesses, findings) {
		labels = min(max(labels, len(f.Label)), 32)
	}
	for _, f := range findings {
		most = max(most, len(f.Statements))
	}
	for _, f := range findings {
		line := widget.Bar(f.Label, labels, len(f.Statements), most, s, width)
		l.Add(widget.Entry{Line: line, Open: p.lister(f)})
	}
}

func (p profile) addLoops(l *widget.List) {
	const most, deepest = 50, 10
	graph := p.page.Analysed().Graph
	if len(graph.Loops) == 0 {
		l.AddHeading("Loops", "none: any in the source were unrolled")
		return
	}
	l.AddHeading("Loops", style.Count(len(graph.Loops)))
	for i, loop := range graph.Loops[:min(len(graph.Loops), most)] {
		line := paint.Dim(fmt.Sprint(paint.Spaces(2*min(loop.Depth, deepest)), "line ", loop.Line, "  "))
		l.Add(widget.Entry{Line: line.Join(code.Loop(graph, i)), Place: new(p.page.Place(loop.Head))})
	}
	if len(graph.Loops) > most {
		l.AddLines(paint.Dim("  and " + style.Count(len(graph.Loops)-most) + " more"))
	}
}

func (p profile) addLines(l *widget.List) {
	const most, widest = 6, 40
	if len(p.Lines) == 0 {
		return
	}
	l.AddHeading("Source lines", "of "+style.Count(len(p.Lines))+": tensor instructions, copies and accesses first")
	lines, labels := p.Lines[:min(len(p.Lines), most)], 0
	for _, line := range lines {
		labels = min(max(labels, style.Width(line.Location().Brief())), widest)
	}
	for _, line := range lines {
		label := line.Location().Brief()
		text := paint.Text(paint.Plain, label).Fit(labels).Indent(2).Add(paint.Accent, style.Pad(style.Count(len(line.Statements)), -6))
		open := p.lister(stats.Finding{Label: "From " + label, Statements: line.Statements})
		l.Add(widget.Entry{Line: text.Add(paint.Faint, ": "+code.Mix(line.Mix)), Open: open})
	}
}
