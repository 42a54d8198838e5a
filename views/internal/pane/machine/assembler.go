// Package machine is what only NVIDIA's tools know: each kernel's registers and
// occupancy, and its SASS beside the PTX.
package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
)

// Host is what the package needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Footer
	pane.Navigator
	pane.Stage
	pane.Announcer
}

// Assembler runs ptxas in the background: on the kernel in view, and on each module in turn.
type Assembler struct {
	host      Host
	scheduler *ptxas.Scheduler
	on        bool
}

// progress is how far the assembler has come with one load.
type progress struct {
	next    int             // the slot of the next module
	viewed  *model.Function // the last kernel that was taken ahead of its module
	latest  *ptxas.Result
	failure error // why there are no figures, or not all

	modules, kernel, earlier, sass task.Slot
}

func (a *Assembler) progress() *progress { return workspace.Local[progress](a.host.Workspace()) }

// NewAssembler returns one that starts at once if on is set, and otherwise when asked.
func NewAssembler(host Host, options ptxas.Options, on bool) *Assembler {
	return &Assembler{host: host, scheduler: ptxas.NewScheduler(options), on: on}
}

// Feature returns the assembler's keys, its status, and its part of the profile.
func (a *Assembler) Feature() pane.Feature {
	couldStart := func(m pane.Mode) bool { return pane.Is[pane.Tabular](m) && !a.on }
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("A", "Assemble all with ptxas", a.start).About("registers spills").Hinted(9, "ptxas", couldStart),
			pane.Showing.On("x", "Stop assembling", a.stop).
				Hinted(0, "stop ptxas", func(pane.Mode) bool { return a.progress().modules.Busy() }),
		},
		Follow:  a.follow,
		Status:  a.status,
		Profile: a.profile,
	}
}

func (a *Assembler) follow(change pane.Change) {
	if change.Has(pane.Page | pane.ModeChanged) {
		a.assembleViewed()
	}
	if change.Has(pane.Modules) {
		a.assembleNext()
	}
}

func (a *Assembler) status() paint.Line {
	switch latest := a.progress().latest; {
	case a.progress().modules.Busy():
		return paint.Dim("ptxas is running…  ")
	case latest != nil:
		return paint.Dim(commandOf(latest) + "  ")
	}
	return nil
}

func commandOf(run *ptxas.Result) string { return "ptxas " + strings.Join(run.Flags, " ") }

func (a *Assembler) start() {
	p := a.progress()
	a.on, p.failure, p.viewed = true, nil, nil
	a.assembleViewed()
	a.assembleNext()
	a.host.Announce(pane.Figures)
	if report, ok := a.host.Mode().Report.(*pane.Report); ok {
		report.Rewind() // the figures come first in a profile
	}
}

func (a *Assembler) stop() {
	p := a.progress()
	p.modules.Cancel()
	p.kernel.Cancel()
	p.earlier.Cancel()
	p.sass.Cancel()
	a.on = false
	a.host.Say("Stopped assembling. A goes on.")
}

// run is background work with ptxas. It calls missing in its place if there is none.
func (a *Assembler) run(slot *task.Slot, work func(context.Context, *ptxas.Assembler) func(), missing func(error)) {
	tasks := a.host.Workspace().Tasks
	tasks.Start(slot, tasks.Untidy(func(ctx context.Context) (func(), error) {
		tool, err := a.scheduler.Tool(ctx)
		if err != nil {
			return func() { missing(err) }, nil //nolint:nilerr // missing reports it
		}
		return work(ctx, tool), nil
	}))
}

// assemble takes the kernels among some functions of the module in a slot, and then calls done.
func (a *Assembler) assemble(in *task.Slot, slot int, m *model.Module, done func(), functions ...*model.Function) {
	work := func(ctx context.Context, _ *ptxas.Assembler) func() {
		result, err := a.scheduler.Now(ctx, m, functions)
		return func() {
			a.take(slot, m, result, err)
			done()
		}
	}
	a.run(in, work, func(err error) {
		a.on = false
		a.take(slot, m, nil, err)
	})
}

func (a *Assembler) figures(f *model.Function) (*ptxas.Figures, bool) {
	return workspace.OverlayOf[*ptxas.Figures](a.host.Workspace(), f)
}

// assembleViewed takes the kernel that the user is at ahead of its module.
func (a *Assembler) assembleViewed() {
	if !a.on {
		return
	}
	w, p, at := a.host.Workspace(), a.progress(), a.host.Here()
	if !w.Has(at) {
		return
	}
	sheet := w.SheetAt(at)
	f := sheet.Function()
	if _, known := a.figures(f); known || f == nil || f == p.viewed || f.Kind != model.Entry || sheet.Module.Partial {
		return
	}
	p.viewed = f
	a.assemble(&p.kernel, at.Slot, sheet.Module, func() {}, f)
}

// AssembleEarlier gets the figures of a kernel of the earlier build, if ptxas was asked for.
func (a *Assembler) AssembleEarlier(m *model.Module, kernel *model.Function) {
	if a.on {
		a.assemble(&a.progress().earlier, workspace.Nowhere.Slot, m, func() {}, kernel)
	}
}

func (a *Assembler) assembleNext() {
	w, p := a.host.Workspace(), a.progress()
	goOn := func() {
		p.next++
		a.assembleNext()
	}
	for ; a.on && !p.modules.Busy() && p.next < len(w.Modules) && !w.Modules[p.next].Partial; p.next++ {
		if functions := w.Definitions(w.Modules[p.next]); len(functions) > 0 {
			a.assemble(&p.modules, p.next, w.Modules[p.next], goOn, functions...)
			return
		}
	}
}

// take records the end of a run. Its result may be nil.
func (a *Assembler) take(slot int, m *model.Module, result *ptxas.Result, err error) {
	a.progress().failure = err
	a.host.Announce(pane.Figures)
	if result != nil {
		a.record(slot, m, result)
	}
	switch {
	case errors.Is(err, ptxas.ErrRejected):
		a.host.Fail(fmt.Errorf("%w: ! lists its errors", err))
	case err != nil:
		a.host.Fail(err)
	case len(result.Notes) > 0:
		a.host.Notify(paint.Text(paint.Warning, strings.Join(result.Notes, "; ")))
	}
}

func (a *Assembler) record(slot int, m *model.Module, result *ptxas.Result) {
	overlays := &a.host.Workspace().Overlays
	a.progress().latest = result
	for _, f := range m.Functions {
		if figures := result.Figures(f); figures != nil {
			overlays.Set(f, figures)
		}
	}
	diagnostics := slices.Clone(result.Diagnostics)
	for i := range diagnostics {
		diagnostics[i].Message = "ptxas: " + diagnostics[i].Message
	}
	overlays.Report(slot, diagnostics...)
}
