package views

import (
	"slices"

	"ptxview/model/warp"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/pane/changes"
	"ptxview/views/internal/pane/disassembly"
	"ptxview/views/internal/pane/editor"
	"ptxview/views/internal/pane/find"
	"ptxview/views/internal/pane/follow"
	"ptxview/views/internal/pane/help"
	"ptxview/views/internal/pane/inspector"
	"ptxview/views/internal/pane/machine"
	"ptxview/views/internal/pane/measured"
	"ptxview/views/internal/pane/memory"
	"ptxview/views/internal/pane/pipelines"
	"ptxview/views/internal/pane/problems"
	"ptxview/views/internal/pane/profile"
	"ptxview/views/internal/pane/registers"
	"ptxview/views/internal/pane/sources"
	"ptxview/views/internal/pane/spills"
	"ptxview/views/internal/pane/table"
	"ptxview/views/internal/pane/take"
	"ptxview/views/internal/pane/warps"
)

// newFeatures lists all that the explorer can do. The order is that of the help,
// within each group, and the first with a key, a sign or an Enter has it.
func (e *explorer) newFeatures() []pane.Feature {
	source := sources.New(e, e.listing.SetDepth)
	assembler := machine.NewAssembler(e, e.config.Assembler, e.config.Assemble)
	diff := changes.New(e, assembler, e.config.Compare, e.config.SortChangesBy)
	kernels := table.New(e, func() { profile.Show(e) })
	timing := measured.New(e, e.config.Assembler)
	e.showChanges = diff.Show
	return []pane.Feature{
		e.outline.Feature(),
		kernels.Feature(),
		profile.New(e),
		memory.New(e),
		timing.Feature(),
		source.Feature(),
		disassembly.New(e, timing.Disassembler(assembler)),
		registers.New(e, assembler),
		spills.New(e),
		machine.Advice(e),
		warps.New(e, func(launch warp.Launch) { e.config.Launch = launch }),
		pipelines.New(e),
		e.inspector.Feature(),
		inspector.Floor(e),
		assembler.Feature(),
		machine.Occupancy(e),
		machine.Mix(e),
		diff.Feature(),
		e.listing.Feature(),
		find.New(e, assembler, kernels.OpenFamily),
		take.New(e, e.outlets(), e.inspector.Reading),
		editor.New(e, source.Line),
		help.New(e),
		{Actions: slices.Concat(e.movingActions(), e.ownActions())},
		problems.New(e),
		follow.New(e),
	}
}

func (e *explorer) outlets() take.Outlets {
	outlets := take.Outlets{Inputs: e.config.Inputs, Terminal: e.terminal.output}
	outlets.Inputs.Paths = slices.Concat(e.config.Inputs.Paths, e.config.Baseline)
	if e.config.Pick {
		outlets.Pick = func(write pane.Writer) {
			e.picked = write
			e.Quit()
		}
	}
	return outlets
}
