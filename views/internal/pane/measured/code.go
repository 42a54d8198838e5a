package measured

import (
	"context"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// Disassembler returns one that takes a report's machine code from the report, and asks another
// for the rest. Assembling the PTX again could give other code than was measured.
func (m *Measured) Disassembler(other pane.Disassembler) pane.Disassembler {
	return &disassembler{m, other}
}

type disassembler struct {
	measured *Measured
	other    pane.Disassembler
}

// fetched is the code of the function that was last asked for.
type fetched struct {
	function *model.Function
	code     *sass.Code
	words    string
	fetching task.Slot
}

func isProfiled(sheet workspace.Sheet) bool {
	return sheet.Function() != nil && sheet.Module.Profile.Binary != nil
}

func (d *disassembler) Code(f *model.Function) (*sass.Code, string) {
	if latest := workspace.Local[fetched](d.measured.host.Workspace()); f != nil && latest.function == f {
		return latest.code, latest.words
	}
	return d.other.Code(f)
}

func (d *disassembler) Fetch(sheet workspace.Sheet) {
	if !isProfiled(sheet) {
		d.other.Fetch(sheet)
		return
	}
	latest := workspace.Local[fetched](d.measured.host.Workspace())
	if latest.function != sheet.Function() || latest.code == nil && !latest.fetching.Busy() {
		d.fetch(&latest.fetching, sheet, func() {})
	}
}

func (d *disassembler) Await(sheet workspace.Sheet, then func()) {
	if !isProfiled(sheet) {
		d.other.Await(sheet, then)
		return
	}
	d.fetch(&d.measured.host.Workspace().Tasks.Answering, sheet, then)
}

func (d *disassembler) fetch(slot *task.Slot, sheet workspace.Sheet, then func()) {
	w, f, tools := d.measured.host.Workspace(), sheet.Function(), d.measured.tools
	latest := workspace.Local[fetched](w)
	latest.fetching.Cancel()
	latest.function, latest.code, latest.words = f, nil, "Disassembling…"
	w.Tasks.Start(slot, w.Tasks.Untidy(func(ctx context.Context) (func(), error) {
		ptx := sheet.Module.Profile
		listing, err := ptxas.DisassembleProfiled(ctx, tools, ptx, ptx.RoutineOf(f.Name, f.Line, f.Extent.EndLine))
		return func() {
			latest.code, latest.words = listing, "from the report"
			if err != nil {
				latest.words = "There is no SASS to show: " + err.Error()
			}
			d.measured.host.Announce(pane.Figures)
			then()
		}, nil
	}))
}
