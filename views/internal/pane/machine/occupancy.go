package machine

import (
	"cmp"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/occupancy"
	"ptxview/model/ptxas"
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Occupancy returns the profile's section on how many blocks of an assembled kernel fit.
func Occupancy(host pane.Inputs) pane.Feature {
	return pane.Feature{Profile: func(page *workspace.Page) pane.Section {
		k, known := figuresOf(host, page.Function())
		if !known || k.Form != ptxas.Kernel {
			return pane.Section{}
		}
		given := &host.Workspace().WorkedOut.Launch
		return pane.Section{Rank: occupancyRank, Build: func(l *widget.List, width int) { addOccupancy(l, page, k, given, width) }}
	}}
}

// blockSize returns the threads that are given, or that a kernel asks for, or a common choice.
func blockSize(f *model.Function, given *warp.Launch) (threads int, why string) {
	if given.Block.Count() > 0 {
		return given.Block.Count(), "as given"
	}
	bound := cmp.Or(f.Directive(".reqntid"), f.Directive(".maxntid"))
	if bound == nil {
		return 256, "as an example"
	}
	return min(max(bound.Product(), 1), occupancy.MaxThreads), "from " + bound.Name
}

func addOccupancy(l *widget.List, page *workspace.Page, k *ptxas.Figures, given *warp.Launch, width int) {
	gpu, err := occupancy.For(k.Result.Arch)
	if err != nil {
		l.AddProse(paint.Faint, err.Error(), 2, width)
		return
	}
	threads, why := blockSize(page.Function(), given)
	launch := occupancy.Launch{Threads: threads, Registers: k.Registers, Shared: k.SharedBytes, Barriers: k.Barriers}
	demands, note := occupancy.DemandsOf(page.Code), "with no dynamic shared memory"
	if given.DynamicShared != nil {
		launch.Shared += *given.DynamicShared
		demands.DynamicShared = false
		note = "with " + style.Bytes(*given.DynamicShared) + " of dynamic shared memory"
	} else if cache := page.Module.Cache; cache != nil {
		launch.Shared += cache.SharedBytes
		demands.DynamicShared = false
		note = "with Triton's " + style.Bytes(cache.SharedBytes) + " of dynamic shared memory"
	}
	l.AddHeading("Occupancy on "+gpu.Arch, "by block size, "+note)
	l.AddLines(occupancyChart(gpu, launch, width)...)
	r := gpu.Occupancy(launch)
	var limits []string
	for _, resource := range r.LimitedBy() {
		limits = append(limits, string(resource))
	}
	text := fmt.Sprintf("At %d threads (%s): %s, %d of %d warps, limited by %s.",
		threads, why, style.Plural(r.Blocks, "block"), r.Warps, gpu.MaxWarps, strings.Join(limits, " and "))
	if better, ok := gpu.Advise(launch, demands); ok {
		text += fmt.Sprintf(" %s fewer (%d) would fit %s.",
			style.Plural(launch.Registers-better.Registers, "register"), better.Registers, style.Plural(better.Blocks, "block"))
	}
	if demands.DynamicShared {
		text += " The kernel uses dynamic shared memory, whose size at launch can lower this: L sets it."
	}
	l.AddProse(paint.Plain, text, 2, width)
}

// occupancyChart draws a column for each block size, with the launch's own picked out.
func occupancyChart(gpu occupancy.GPU, launch occupancy.Launch, width int) (lines []paint.Line) {
	const rows, axis = 4, 7
	curve := gpu.Curve(launch)
	cell := max(min((width-axis-1)/len(curve), 3), 1)
	for row := rows - 1; row >= 0; row-- {
		line := paint.Dim(style.Pad(fmt.Sprint(100*(row+1)/rows, "% "), -axis))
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
	return append(lines, paint.Dim(labels))
}
