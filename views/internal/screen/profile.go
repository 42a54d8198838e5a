package screen

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/occupancy"
	"ptxview/model/stats"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// profile is the report on one function.
type profile struct {
	*list
	page *workspace.Page
	*stats.Profile
}

func (e *Explorer) showProfile() { e.showProfileOf(e.here()) }

func (e *Explorer) showProfileOf(at workspace.Place) {
	e.withPage(at, func(_ context.Context, page *workspace.Page, analysis *workspace.Analysis) (func(), error) {
		f := page.Function()
		if f == nil {
			return nil, errNoFunction
		}
		found := stats.NewProfile(page.Code)
		return func() {
			p := profile{e.newReport("Profile", page), page, found}
			p.list.build, p.showFor = p.build, e.showProfileOf
			p.footnote = faint("enter lists the instructions" + dot + "] next function" + dot + "counts are static")
			if e.showReport(p.list); e.assembler.on {
				e.assembleKernel(page.Slot, page.Module, f)
			}
		}, nil
	})
}

func (e *Explorer) newReport(name string, page *workspace.Page) *list {
	report := e.newList(name)
	report.subject = new(page.Place(0))
	if f := page.Function(); f != nil {
		report.title += " of " + e.functionName(f)
	}
	return report
}

func (p profile) build(width int) {
	// What ptxas says comes first once it was asked for, and is otherwise only a hint.
	_, assembled := p.assembler.kernels[p.page.Function()]
	asked := assembled || p.assembler.on || p.assembler.failure != nil
	if isKernel := p.page.Function().Kind == model.Entry; isKernel && asked {
		p.addAssembly(width)
	} else if isKernel {
		defer p.addAssembly(width)
	}
	if len(p.Notes) > 0 {
		p.addHeading("Worth a look", "")
		p.addFindings(p.Notes, paint.Warning, width)
	}
	p.addHeading("Instruction mix", style.Plural(p.page.Function().InstructionCount, "instruction"))
	const commonest = 10
	mix := p.Mix
	if len(mix) > commonest+1 {
		rest := stats.Finding{Label: style.Count(len(mix)-commonest) + " others"}
		for _, f := range mix[commonest:] {
			rest.Statements = append(rest.Statements, f.Statements...)
		}
		slices.Sort(rest.Statements)
		mix = append(mix[:commonest:commonest], rest)
	}
	p.addBars(mix, paint.Opcode, width)
	if len(p.Accesses) > 0 {
		p.addHeading("Memory accesses", "by bits a thread")
		p.addBars(p.Accesses, paint.Memory, width)
	}
	p.addLoops()
	if len(p.Bounds) > 0 {
		p.addHeading("Launch bounds", "")
		p.addFindings(p.Bounds, paint.Directive, width)
	}
}

func (p profile) lead(f stats.Finding) func() {
	if len(f.Statements) == 0 {
		return nil
	}
	return func() { p.listFound(*p.subject, f.Label, func(*workspace.Page) []int { return f.Statements }) }
}

func (p profile) addFindings(findings []stats.Finding, s paint.Style, width int) {
	for _, f := range findings {
		p.add(entry{line: paint.Text(s, "  "+f.Label), open: p.lead(f)})
		p.addProse(paint.Faint, f.Detail, 4, min(width, 110))
	}
}

func (p profile) addBars(findings []stats.Finding, s paint.Style, width int) {
	labels, most := 0, 0
	for _, f := range slices.Concat(p.Mix, p.Accesses, findings) {
		labels = min(max(labels, len(f.Label)), 32)
	}
	for _, f := range findings {
		most = max(most, len(f.Statements))
	}
	for _, f := range findings {
		line := paint.Text(paint.Plain, "  "+f.Label).Fit(labels+2).Add(paint.Plain, style.Pad(style.Count(len(f.Statements)), -8)+" ")
		p.add(entry{line: line.Add(s, paint.Bar(int64(len(f.Statements)), int64(most), min(width-labels-13, 70))), open: p.lead(f)})
	}
}

func (p profile) addLoops() {
	const most, deepest = 50, 10
	graph := p.page.Analysed().Graph
	if len(graph.Loops) == 0 {
		p.addHeading("Loops", "none: any in the source were unrolled")
		return
	}
	p.addHeading("Loops", style.Count(len(graph.Loops)))
	for i, loop := range graph.Loops[:min(len(graph.Loops), most)] {
		line := faint(fmt.Sprint(paint.Spaces(2*min(loop.Depth, deepest)), "line ", loop.Line, "  ")).Join(loopNote(graph, i))
		p.add(entry{line: line, place: new(p.page.Place(loop.Head))})
	}
	if len(graph.Loops) > most {
		p.addLines(faint("  and " + style.Count(len(graph.Loops)-most) + " more"))
	}
}

func (p profile) addAssembly(width int) {
	k, known := p.assembler.kernels[p.page.Function()]
	if !known {
		p.addHeading("Registers and occupancy", "")
		text := "Only ptxas knows them, since PTX's registers are virtual. A runs it."
		if p.assembler.failure != nil {
			text = p.assembler.failure.Error()
		} else if p.assembler.on {
			text = "ptxas is running…"
		}
		p.addProse(paint.Faint, text, 2, width)
		return
	}
	p.addHeading("Assembled", commandOf(k.run))
	facts := []string{style.Plural(k.Registers, "register"), style.Bytes(k.SharedBytes) + " static shared", style.Bytes(k.StackBytes) + " stack",
		fmt.Sprintf("spills %s out, %s in", style.Bytes(k.SpillStoreBytes), style.Bytes(k.SpillLoadBytes))}
	if k.HasBarriers {
		facts = append(facts, style.Plural(k.Barriers, "barrier"))
	}
	p.addProse(paint.Plain, strings.Join(facts, dot), 2, width)
	gpu, err := occupancy.For(k.run.Arch)
	if err != nil {
		p.addProse(paint.Faint, err.Error(), 2, width)
		return
	}
	p.addOccupancy(gpu, occupancy.Launch{Registers: k.Registers, Shared: k.SharedBytes, Barriers: k.Barriers}, width)
}

// blockSize returns the threads that the kernel asks for, or a common choice.
func (p profile) blockSize() (threads int, why string) {
	f := p.page.Function()
	bound := cmp.Or(f.Directive(".reqntid"), f.Directive(".maxntid"))
	if bound == nil {
		return 256, "as an example"
	}
	threads = 1
	for _, extent := range bound.Values {
		threads = min(threads*int(min(max(extent, 1), occupancy.MaxThreads)), occupancy.MaxThreads)
	}
	return threads, "from " + bound.Name
}

func (p profile) addOccupancy(gpu occupancy.GPU, launch occupancy.Launch, width int) {
	note := "with no dynamic shared memory"
	if cache := p.page.Module.Cache; cache != nil {
		launch.Shared += cache.SharedBytes
		note = "with Triton's " + style.Bytes(cache.SharedBytes) + " of dynamic shared memory"
	}
	var why string
	launch.Threads, why = p.blockSize()
	p.addHeading("Occupancy on "+gpu.Arch, "by block size, "+note)
	p.addLines(occupancyChart(gpu, launch, width)...)
	r := gpu.Occupancy(launch)
	var limits []string
	for _, resource := range r.LimitedBy() {
		limits = append(limits, string(resource))
	}
	text := fmt.Sprintf("At %d threads (%s): %s, %d of %d warps, limited by %s.", launch.Threads, why, style.Plural(r.Blocks, "block"), r.Warps, gpu.MaxWarps, strings.Join(limits, " and "))
	if better, ok := gpu.FewerRegisters(launch); ok {
		text += fmt.Sprintf(" %s fewer (%d) would fit %s.", style.Plural(launch.Registers-better.Registers, "register"), better.Registers, style.Plural(better.Blocks, "block"))
	}
	p.addProse(paint.Plain, text, 2, width)
}

// occupancyChart draws a column for each block size, with the launch's own picked out.
func occupancyChart(gpu occupancy.GPU, launch occupancy.Launch, width int) (lines []paint.Line) {
	const rows, axis = 4, 7
	curve := gpu.Curve(launch)
	cell := max(min((width-axis-1)/len(curve), 3), 1)
	for row := rows - 1; row >= 0; row-- {
		line := faint(style.Pad(fmt.Sprint(100*(row+1)/rows, "% "), -axis))
		for _, r := range curve {
			s, eighths := paint.Opcode, min(max(8*rows*r.Warps/gpu.MaxWarps-8*row, 0), 8)
			if r.Threads-occupancy.WarpSize < launch.Threads && launch.Threads <= r.Threads {
				s = paint.Accent
			}
			line = line.Add(s, style.Pad(strings.Repeat(string([]rune(" ▁▂▃▄▅▆▇█")[eighths]), max(cell-1, 1)), cell))
		}
		lines = append(lines, line)
	}
	labels := paint.Spaces(axis)
	for i := 3; i < len(curve); i += 4 {
		labels = style.Pad(labels, axis+i*cell-1) + fmt.Sprint(curve[i].Threads)
	}
	return append(lines, faint(labels))
}
