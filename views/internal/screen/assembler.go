package screen

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/views/internal/paint"
)

// assembler runs ptxas in the background: on the kernel in view, and on each module in turn.
type assembler struct {
	on      bool
	tool    *ptxas.Assembler
	failure error // why there are no figures, or not all
	next    int   // the slot of the next module
	working bool

	kernels     map[*model.Function]assembled
	diagnostics map[int][]model.Diagnostic // by slot
	latest      *ptxas.Result
}

type assembled struct {
	ptxas.Resources
	run *ptxas.Result
}

func (a *assembler) forget() { *a = assembler{on: a.on, tool: a.tool} }

func (a *assembler) status() string {
	switch {
	case a.working:
		return "ptxas is running…"
	case a.latest != nil:
		return commandOf(a.latest)
	}
	return ""
}

func commandOf(run *ptxas.Result) string { return "ptxas " + strings.Join(run.Flags, " ") }

// withAssembler is background work that first finds ptxas, if that has not been done.
func (e *Explorer) withAssembler(kind task, do func(context.Context, *ptxas.Assembler) (apply func()), failed func(error)) {
	tool, options := e.assembler.tool, e.config.Assembler
	e.untidy(kind, func(ctx context.Context) (func(), error) {
		if tool == nil {
			var err error
			if tool, err = ptxas.Find(ctx, options); err != nil {
				return func() { failed(err) }, nil //nolint:nilerr // failed reports it
			}
		}
		apply := do(ctx, tool)
		return func() { e.assembler.tool = tool; apply() }, nil
	})
}

func (e *Explorer) startAssembling() {
	e.assembler.on, e.assembler.failure = true, nil
	e.assembleView()
	e.assembleNext()
	if report, ok := e.main.(*list); ok {
		report.window = window{}
		report.invalidate()
	}
}

func (e *Explorer) stopAssembling() {
	e.tasks.cancel(assembleTask, assembleViewTask, disassembleTask)
	e.assembler.on, e.assembler.working = false, false
	e.say("Stopped assembling. A goes on.")
}

func (e *Explorer) assemblerFailed(err error) {
	e.assembler.on, e.assembler.working, e.assembler.failure = false, false, err
	e.fail(err)
	e.figuresChanged()
}

func (e *Explorer) assembleView() {
	if e.assembler.on {
		e.assembleKernel(e.listing.sheet.Slot, e.listing.sheet.Module, e.listing.sheet.Function())
	}
}

// assembleKernel takes one kernel ahead of its module, unless that would save nothing.
func (e *Explorer) assembleKernel(slot int, m *model.Module, f *model.Function) {
	if _, known := e.assembler.kernels[f]; f == nil || f.Kind != model.Entry || m.Partial || known {
		return
	}
	e.withAssembler(assembleViewTask, func(ctx context.Context, tool *ptxas.Assembler) func() {
		result, err := tool.Assemble(ctx, m, f)
		return func() { e.takeAssembly(slot, m, result, err) }
	}, e.assemblerFailed)
}

func (e *Explorer) assembleNext() {
	a := &e.assembler
	if !a.on || e.tasks.busy(assembleTask) {
		return
	}
	modules := e.snapshot.Modules
	for a.next < len(modules) && !modules[a.next].Partial && len(e.workspace.Functions(modules[a.next])) == 0 {
		a.next++
	}
	if a.working = a.next < len(modules) && !modules[a.next].Partial; !a.working {
		return
	}
	slot, m := a.next, modules[a.next]
	e.withAssembler(assembleTask, func(ctx context.Context, tool *ptxas.Assembler) func() {
		result, err := tool.Assemble(ctx, m)
		return func() {
			e.takeAssembly(slot, m, result, err)
			a.next++
			e.assembleNext()
		}
	}, e.assemblerFailed)
}

func (e *Explorer) takeAssembly(slot int, m *model.Module, result *ptxas.Result, err error) {
	a := &e.assembler
	defer e.figuresChanged()
	if a.failure = err; errors.Is(err, ptxas.ErrRejected) {
		e.notice = errorLine(fmt.Errorf("%w: ! lists its errors", err))
	} else if err != nil {
		e.fail(err)
	}
	if result == nil {
		return
	}
	if a.latest = result; a.kernels == nil {
		a.kernels, a.diagnostics = map[*model.Function]assembled{}, map[int][]model.Diagnostic{}
	}
	for _, f := range m.Functions {
		if resources, ok := result.Kernels[f.Name]; ok && f.Defined {
			a.kernels[f] = assembled{resources, result}
		}
	}
	for _, d := range result.Diagnostics {
		if d.Message = "ptxas: " + d.Message; !slices.Contains(a.diagnostics[slot], d) {
			a.diagnostics[slot] = append(a.diagnostics[slot], d)
		}
	}
	model.SortDiagnostics(a.diagnostics[slot])
	if len(result.Notes) > 0 && err == nil {
		e.notice = paint.Text(paint.Warning, strings.Join(result.Notes, "; "))
	}
}

func (e *Explorer) figuresChanged() {
	if e.table != nil {
		e.table.arrange()
	}
	if report, ok := e.main.(*list); ok {
		report.invalidate()
	}
	if e.results != nil {
		e.results.invalidate()
	}
}
