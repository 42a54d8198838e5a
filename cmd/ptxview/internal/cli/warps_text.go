package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/warp"
	"ptxview/views/style"
)

// warpsText prints the reports of warps, the worst kernel first.
type warpsText struct {
	*output
	name func(*model.Function) string
	all  bool
	// asMarkdown is set by --format.
	asMarkdown *bool

	kernels []kernelText
	totals  warpCounts
}

// kernelText is one kernel's report, ready to print.
type kernelText struct {
	text   string // "" if there is nothing to say
	worst  warp.Finding
	counts warpCounts
}

type warpCounts struct {
	kernels, sound int
	traits         map[figure.Trait]int
}

func (t *warpsText) add(kernel kernelText) {
	t.totals.kernels++
	t.totals.sound += kernel.counts.sound
	for trait, count := range kernel.counts.traits {
		if t.totals.traits == nil {
			t.totals.traits = map[figure.Trait]int{}
		}
		t.totals.traits[trait] += count
	}
	if kernel.text != "" {
		t.kernels = append(t.kernels, kernel)
	}
}

func (t *warpsText) print() {
	slices.SortStableFunc(t.kernels, func(a, b kernelText) int { return warp.CompareCost(&a.worst, &b.worst) })
	for _, kernel := range t.kernels {
		t.printf("%s\n", kernel.text)
	}
	if t.totals.kernels == 0 {
		return
	}
	count := t.totals.traits
	summary := fmt.Sprintf("%s: %s uncoalesced, %s, %s divergent, %s sound, %s unjudged",
		style.Plural(t.totals.kernels, "kernel"), style.Count(count[figure.Uncoalesced]),
		style.Plural(count[figure.Conflict], "conflict"), style.Count(count[figure.Divergent]),
		style.Count(t.totals.sound), style.Count(count[figure.Unjudged]))
	if *t.asMarkdown {
		t.printf("%s. All is worked out from the PTX, for one block.\n", summary)
		return
	}
	if !t.all && t.totals.sound+count[figure.Unjudged] > 0 {
		summary += "; --all lists them all"
	}
	t.printf("%s\n", t.Paint(summary, style.Dim))
}

// describe runs on all cores, and changes nothing in t.
func (t *warpsText) describe(f *analysis.Function, r *warp.Report, valuesOnly bool) kernelText {
	kernel := kernelText{counts: countFindings(r)}
	page := reportPage{warpsText: t, code: f, report: r, columns: t.width()}
	worst := r.Worst()
	if len(worst) > 0 {
		kernel.worst = warp.Finding{
			IsBranch: worst[0].IsBranch, Space: worst[0].Space, Runs: 1, Count: worst[0].Count, Ideal: worst[0].Ideal,
			Assumes: worst[0].Assumes,
		}
	}
	switch {
	case *t.asMarkdown:
		page.text.WriteString(page.markdown(valuesOnly))
	case valuesOnly && len(r.Watched) > 0:
		page.heading()
		page.values()
	case valuesOnly:
	case t.all:
		page.heading()
		page.findings(append(worst, page.others()...))
		page.loops()
		page.pipeline()
	case len(worst) > 0 || r.Budget != "" || r.Pipeline != nil:
		page.heading()
		page.findings(worst)
		page.pipeline()
	}
	kernel.text = page.text.String()
	return kernel
}

func countFindings(r *warp.Report) warpCounts {
	counts := warpCounts{traits: map[figure.Trait]int{}}
	for i := range r.Findings {
		traits := r.Findings[i].Traits()
		if traits == 0 && r.Findings[i].HasFigures() {
			counts.sound++
		}
		for trait := figure.Uncoalesced; trait <= traits; trait <<= 1 {
			counts.traits[trait] += int(traits & trait / trait)
		}
	}
	return counts
}

// reportPage writes one kernel's text.
type reportPage struct {
	*warpsText
	code    *analysis.Function
	report  *warp.Report
	columns int
	text    strings.Builder
}

const markWidth = 5

func (p *reportPage) heading() {
	r := p.report
	launch := fmt.Sprintf("block %s (%s)", r.Block, r.BlockFrom)
	place := placeOf(p.code.Module.Module, r.Kernel.Line)
	fmt.Fprintf(&p.text, "%s  %s  %s\n", p.Paint(p.name(r.Kernel), style.Bold), p.Paint(place, style.Green), p.Paint(launch, style.Dim))
	remarks := r.Assumed
	if !p.all {
		remarks = nil
	}
	if r.Budget != "" {
		remarks = append(slices.Clip(remarks), r.Budget)
	}
	for _, remark := range remarks {
		p.remark(remark, 2)
	}
}

func (p *reportPage) remark(text string, indent int) {
	text = wrap(style.Printable(text), indent, p.columns)
	p.text.WriteString(strings.Repeat(" ", indent))
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			p.text.WriteString("\n")
		}
		p.text.WriteString(p.Paint(line, style.Dim))
	}
	p.text.WriteString("\n")
}

// others returns the findings that are not wasteful: the unjudged, and then the sound.
func (p *reportPage) others() (others []*warp.Finding) {
	for i := range p.report.Findings {
		if f := &p.report.Findings[i]; !f.IsWasteful() {
			others = append(others, f)
		}
	}
	order := func(f *warp.Finding) int {
		switch {
		case f.IsUnjudged():
			return 0
		case f.Runs > 0:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(others, func(a, b *warp.Finding) int { return order(a) - order(b) })
	return others
}

var levelColors = map[figure.Level]style.Color{
	figure.Unknown: style.Dim, figure.Sound: style.Dim, figure.Notable: style.Yellow, figure.Doubtful: style.Yellow,
	figure.Wasteful: style.Red,
}

// findings prints an entry for each. Unrolled code has many that say the same, which share one.
func (p *reportPage) findings(findings []*warp.Finding) {
	for _, same := range warp.Alike(p.code, findings) {
		f := same[0]
		verdict := f.Verdict()
		if figures := f.Figures(); figures != "" {
			verdict += ": " + figures
		}
		p.entry(f.Place, p.Paint(style.Pad(f.Mark(), -markWidth), levelColors[f.Level()]), verdict)
		indent := markWidth + 4
		for _, remark := range f.Remarks() {
			p.remark(remark, indent)
		}
		if len(same) > 1 {
			p.remark("Likewise "+warp.Lines(same[1:])+".", indent)
		}
	}
}

func (p *reportPage) entry(at warp.Place, mark, verdict string) {
	where, statement := "in "+p.name(at.Function), ""
	if at.Function == p.code.Outline {
		where, statement = "", p.code.Body.Flat(p.code.Body.Statements[at.Statement].Span)
		if location := at.Source(p.code); location != "" {
			where = "// " + location
		}
	}
	fmt.Fprintf(&p.text, "  %s  %s %s\n", mark, p.Paint(fmt.Sprint("line ", at.Line, ":"), style.Green), p.Paint(verdict))
	quote := strings.TrimSpace(statement + "  " + where)
	if p.columns > 0 {
		quote = style.Clip(style.Printable(quote), p.columns-markWidth-4)
	}
	fmt.Fprintf(&p.text, "%*s%s\n", markWidth+4, "", p.Paint(quote))
}

func (p *reportPage) loops() {
	for _, loop := range p.report.Loops {
		runs := cmp.Or(loop.Times(), "a number of times that is not known")
		line := p.Paint(fmt.Sprint("line ", loop.Line, ":"), style.Green)
		fmt.Fprintf(&p.text, "  %s  %s runs %s\n", p.Paint(style.Pad("loop", -markWidth), style.Dim), line, runs)
	}
}

// values prints a table with a column for each register, and a row for each lane.
func (p *reportPage) values() {
	watched, registers := p.report.Watched[0], p.report.Registers()
	p.remark(fmt.Sprintf("After warp %d has first run line %d:", watched.Warp, watched.Line), 2)
	widths := make([]int, len(registers))
	for i := range registers {
		widths[i] = style.Width(registers[i].Name)
		for lane := range warp.Lanes {
			widths[i] = max(widths[i], style.Width(registers[i].Text(lane)))
		}
	}
	row := func(first string, cell func(*warp.Register) string, colors ...style.Color) {
		line := style.Pad(first, -6)
		for i := range registers {
			line += "  " + style.Pad(cell(&registers[i]), widths[i])
		}
		p.text.WriteString(p.Paint(strings.TrimRight(line, " "), colors...) + "\n")
	}
	row("lane", func(r *warp.Register) string { return r.Name }, style.Bold)
	for lane := range warp.Lanes {
		row(fmt.Sprint(lane), func(r *warp.Register) string { return r.Text(lane) })
	}
	for i := range registers {
		if why := registers[i].Why(); why != "" {
			p.remark(registers[i].Name+" comes from "+why+".", 2)
		}
	}
}
