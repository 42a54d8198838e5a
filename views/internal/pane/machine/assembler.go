// Package machine is what only NVIDIA's tools know: each kernel's registers, occupancy and
// machine code. It runs them, and adds what they say to the profile.
package machine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Assembler runs ptxas in the background: on the kernel in view, and on each module in turn.
type Assembler struct {
	host      pane.Lister
	scheduler *ptxas.Scheduler
	on        bool
}

// progress is how far the assembler has come with one load.
type progress struct {
	next    int // the slot of the next module
	fetched fetched
	latest  *ptxas.Result
	failure error // why there are no figures, or not all

	modules, earlier task.Slot
	said             string // the last warning, which is not repeated

	// These are for queries.
	withCode sync.Map // of *model.Function to *ptxas.Figures
	waiting  []chan struct{}
}

func (p *progress) busy() bool { return p.modules.Busy() || p.fetched.fetching.Busy() }

func (a *Assembler) progress() *progress { return workspace.Local[progress](a.host.Workspace()) }

// NewAssembler returns one that starts at once if on is set, and otherwise when asked.
func NewAssembler(host pane.Lister, options ptxas.Options, on bool) *Assembler {
	return &Assembler{host: host, scheduler: ptxas.NewScheduler(options), on: on}
}

// Feature returns the assembler's keys, its status, and its part of the profile.
func (a *Assembler) Feature() pane.Feature {
	couldStart := func(m pane.Mode) bool { return !a.on && (pane.Is[pane.Tabular](m) || pane.Is[*pane.Report](m)) }
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("A", "Assemble all with ptxas", a.start).About("registers spills").Hinted(9, "ptxas", couldStart),
			pane.Showing.On("x", "Stop assembling", a.stop).
				Hinted(0, "stop ptxas", func(pane.Mode) bool { return a.progress().busy() }),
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
	case a.progress().busy():
		return paint.Dim("ptxas is running…  ")
	case latest != nil:
		return paint.Dim(commandOf(latest) + "  ")
	}
	return nil
}

func commandOf(run *ptxas.Result) string { return "ptxas " + strings.Join(run.Flags, " ") }

func (a *Assembler) start() {
	p := a.progress()
	a.on, p.failure, p.said = true, nil, ""
	p.fetched.forgetFailures()
	a.assembleViewed()
	a.assembleNext()
	a.host.Announce(pane.Figures)
	a.leadProfile()
}

// leadProfile takes a profile back to its top, where the figures come.
func (a *Assembler) leadProfile() {
	if report, ok := a.host.Mode().Report.(*pane.Report); ok && report.Is(pane.ProfileName) {
		report.Restart()
	}
}

func (a *Assembler) stop() {
	p := a.progress()
	p.modules.Cancel()
	p.fetched.fetching.Cancel()
	p.earlier.Cancel()
	a.on = false
	a.host.Say("Stopped assembling. A goes on.")
}

// assemble runs ptxas on some functions of a module in the background. The result may be nil.
func (a *Assembler) assemble(in *task.Slot, m *model.Module, request ptxas.Request, done func(*ptxas.Result, error)) {
	tasks := a.host.Workspace().Tasks
	tasks.Start(in, tasks.Untidy(func(ctx context.Context) (func(), error) {
		result, err := a.scheduler.Now(ctx, m, request)
		return func() { done(result, err) }, nil
	}))
}

func tallies(functions ...*model.Function) ptxas.Request {
	return ptxas.Request{Functions: functions, Detail: ptxas.WithTally}
}

func figuresOf(host pane.Inputs, f *model.Function) (*ptxas.Figures, bool) {
	return workspace.OverlayOf[*ptxas.Figures](host.Workspace(), f)
}

// assembleViewed takes the function that the user is at ahead of its module.
func (a *Assembler) assembleViewed() {
	if !a.on {
		return
	}
	w, at := a.host.Workspace(), a.host.Here()
	if !w.Has(at) {
		return
	}
	// Only the listing shows what takes the code itself.
	sheet := w.SheetAt(at)
	if _, known := figuresOf(a.host, sheet.Function()); !known || a.host.Mode().InCode() {
		a.Fetch(sheet)
	}
}

// AssembleEarlier gets the figures of a kernel of the earlier build, if ptxas was asked for.
func (a *Assembler) AssembleEarlier(m *model.Module, kernel *model.Function) {
	if a.on {
		a.assemble(&a.progress().earlier, m, tallies(kernel), func(result *ptxas.Result, err error) {
			a.take(workspace.Nowhere.Slot, m, result, err)
		})
	}
}

func (a *Assembler) assembleNext() {
	defer a.wake()
	w, p := a.host.Workspace(), a.progress()
	goOn := func(result *ptxas.Result, err error) {
		a.take(p.next, w.Modules[p.next], result, err)
		p.next++
		a.assembleNext()
	}
	isNew := func(f *model.Function) bool {
		_, known := figuresOf(a.host, f)
		return !known
	}
	// The function in view goes first, and calls this when it is done.
	for ; a.on && !p.busy() && p.next < len(w.Modules) && !w.Modules[p.next].Partial; p.next++ {
		if functions := w.Definitions(w.Modules[p.next]); slices.ContainsFunc(functions, isNew) {
			a.assemble(&p.modules, w.Modules[p.next], tallies(functions...), goOn)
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
	if errors.Is(err, ptxas.ErrNoAssembler) {
		a.on = false
	}
	switch {
	case errors.Is(err, ptxas.ErrRejected):
		a.host.Fail(fmt.Errorf("%w: ! lists its errors", err))
	case err != nil:
		a.host.Fail(err)
	default:
		a.warn(result)
	}
}

// warn gives the first of what is to be said of a run. The profile has all of it.
func (a *Assembler) warn(result *ptxas.Result) {
	warnings := caveatsOf(result)
	if k, known := figuresOf(a.host, a.host.Cursor().Sheet.Function()); known && k.Result == result && len(k.AllSpills()) > 0 {
		warnings = append(warnings, "This function spills "+style.Bytes(k.TotalSpillStoreBytes)+". p, then enter, shows where.")
	}
	if p := a.progress(); len(warnings) > 0 && warnings[0] != p.said {
		p.said = warnings[0]
		a.host.Notify(paint.Text(paint.Warning, warnings[0]))
	}
}

func caveatsOf(result *ptxas.Result) []string {
	if result.NoSASS != nil {
		return append(result.Caveats(), "There is no machine code: "+result.NoSASS.Error())
	}
	return result.Caveats()
}

func (a *Assembler) record(slot int, m *model.Module, result *ptxas.Result) {
	overlays := &a.host.Workspace().Overlays
	a.progress().latest = result
	viewed := a.host.Cursor().Sheet.Function()
	_, knewViewed := figuresOf(a.host, viewed)
	for _, f := range m.Functions {
		if figures := result.Figures(f); figures != nil && f.Defined {
			overlays.Set(f, figures)
			if result.NoSASS == nil {
				a.progress().withCode.Store(f, figures)
			}
		}
	}
	if _, knows := figuresOf(a.host, viewed); knows && !knewViewed {
		a.leadProfile()
	}
	var diagnostics []model.Diagnostic
	for _, message := range result.Messages {
		d := message.Diagnostic()
		d.Message = "ptxas: " + d.Message
		diagnostics = append(diagnostics, d)
	}
	overlays.Report(slot, diagnostics...)
}
