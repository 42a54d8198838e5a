// Package warp works out what a GPU will do with a kernel, without one: which accesses
// waste memory traffic, which branches split a warp, and which faults a launch would meet.
//
// It runs the lanes of one block through the integer, predicate and address arithmetic.
// Floats and the contents of memory are unknown, and so is a parameter that is not given.
// A verdict that hangs on a parameter says so, and one that hangs on memory is left out.
// docs/warps.md has the rules.
package warp

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/layout"
	"ptxview/model/warp/internal/fault"
	"ptxview/model/warp/internal/merge"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/internal/tally"
)

// Options says how to follow kernels.
type Options struct {
	Launch
	// Budget is about how many operations one kernel may take. It is [DefaultBudget] if 0.
	Budget int
	// Requests keeps the costliest request of each access, to draw it and to look for a cure.
	Requests bool
	// NoPipeline leaves out the reading of a pipeline, and so its faults.
	NoPipeline bool
	// Watch, if set, picks the lines whose registers are reported.
	Watch func(line int) bool
	// Widths holds, for the functions that are assembled, the bytes of the widest shared
	// access in the machine code of each line, or 0. They say what ptxas really merged.
	Widths map[*model.Function]func(line int) int
}

// DefaultBudget is about a second's work.
const DefaultBudget = 1 << 24

// Follower follows the kernels of one module. It is safe for concurrent use.
type Follower struct {
	module  *analysis.Module
	options Options
	callees sync.Map // of *model.Function to func() *callee
	// probedCallees is the same for the programs that pipelines need.
	probedCallees sync.Map

	noBodies    func() *layout.Memory
	wholeModule func() (*layout.Memory, program.Threads)
}

// callee is a device function, lowered once for all kernels.
type callee struct {
	program *program.Program
	usage   *layout.Usage
}

// NewFollower does no work yet.
func NewFollower(m *analysis.Module, options Options) *Follower {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	f := &Follower{module: m, options: options}
	f.noBodies = sync.OnceValue(func() *layout.Memory { return layout.NewMemory(m.Table(), nil) })
	f.wholeModule = sync.OnceValues(f.surveyModule)
	return f
}

// IsKernel reports whether a function is one that can be followed from its start.
func IsKernel(f *model.Function) bool { return f.Defined && f.Kind != model.Func }

// Kernel follows block 0 of a kernel. If ctx ends meanwhile, the report is that of a run that was stopped.
func (f *Follower) Kernel(ctx context.Context, kernel *analysis.Function) *Report {
	code := program.Lower(kernel, f.options.Watch)
	shared, threads := f.withCallees(kernel, code)
	setting := settle(&f.options.Launch, f.module.Module, kernel.Outline, threads)

	counts := &tally.Tally{Samples: f.options.Requests}
	counts.Wide = func(p *program.Program) []merge.Wide { return f.merged(p, shared) }
	counts.IsFinal = func(p *program.Program) bool { return f.module.IsDebug() || f.options.Widths[p.Function] != nil }
	counts.Of(code)
	faults := &fault.Finder{GuessedBlock: setting.isBlockDoubtful()}
	observers := []run.Observer{counts, faults}
	values := new(watcher)
	if f.options.Watch != nil {
		observers = append(observers, values)
	}
	launch := run.Kernel{
		Program: code, Module: f.module.Module, Callee: f.program, Shared: shared,
		Block: setting.Block, Grid: setting.Grid, DynamicShared: setting.DynamicShared,
		Given: f.options.given(kernel.Outline), Doubtful: setting.doubtful, Budget: f.options.Budget,
		KeepsValues: f.options.Watch != nil,
	}
	outcome := run.Block(ctx, &launch, observers...)

	report := newReport(kernel.Outline, setting, &outcome, counts, faults.Faults())
	report.Watched = values.report(newWording(kernel.Outline, outcome.Fields), report.stopped)
	report.Reuse = reuseOf(kernel, report)
	isPipelined := func(entered *tally.Function) bool { return entered.Program.Pipelined }
	if !f.options.NoPipeline && slices.ContainsFunc(counts.Functions, isPipelined) {
		f.readPipeline(ctx, kernel, launch, report)
	}
	return report
}

func (f *Follower) callee(function *model.Function) *callee {
	load, _ := f.callees.LoadOrStore(function, sync.OnceValue(func() *callee {
		c := new(callee)
		if function.Defined {
			// A body that cannot be read is like one that is not there.
			_ = f.module.Visit(function, func(code *analysis.Function) {
				c.program, c.usage = program.Lower(code, f.options.Watch), code.Usage()
			})
		}
		return c
	}))
	return load.(func() *callee)()
}

// program returns that of a device function, or nil if it has no body.
func (f *Follower) program(function *model.Function) *program.Program {
	return f.callee(function).program
}

// withCallees returns the shared memory of a kernel and all that it may call, and how they use %tid.
func (f *Follower) withCallees(kernel *analysis.Function, code *program.Program) (layout.Shared, program.Threads) {
	callees, few := f.fewCallees(code)
	if !few {
		// What holds for the whole module is worked out once, however many kernels need it.
		memory, read := f.wholeModule()
		return memory.Shared(kernel.Outline), withReads(code.Threads, read)
	}
	isShared := func(s program.Symbol) bool { return s.Space == isa.Shared }
	if len(callees) == 0 && !slices.ContainsFunc(code.Symbols, isShared) {
		return layout.Shared{}, code.Threads
	}
	usages, threads := []*layout.Usage{kernel.Usage()}, code.Threads
	for _, c := range callees {
		usages = append(usages, c.usage)
		threads = withReads(threads, c.program.Threads)
	}
	return f.noBodies().With(usages).Shared(kernel.Outline), threads
}

// fewCallees returns all that some code may call, unless that is much or it calls through a pointer.
func (f *Follower) fewCallees(code *program.Program) (callees []*callee, few bool) {
	const most = 32
	for work := []*program.Program{code}; len(work) > 0; work = work[1:] {
		for _, call := range work[0].Calls {
			if call.Callee == nil || len(callees) > most {
				return nil, false
			}
			if c := f.callee(call.Callee); c.program != nil && !slices.Contains(callees, c) {
				callees = append(callees, c)
				work = append(work, c.program)
			}
		}
	}
	return callees, true
}

// surveyModule returns the memory of all functions, and how the device functions use %tid.
func (f *Follower) surveyModule() (*layout.Memory, program.Threads) {
	var threads program.Threads
	var usages []*layout.Usage
	for _, function := range f.module.Functions {
		if IsKernel(function) {
			_ = f.module.Visit(function, func(code *analysis.Function) { usages = append(usages, code.Usage()) })
		} else if c := f.callee(function); c.program != nil {
			usages = append(usages, c.usage)
			threads = withReads(threads, c.program.Threads)
		}
	}
	return f.noBodies().With(usages), threads
}

func withReads(threads, more program.Threads) program.Threads {
	for axis, use := range more {
		threads[axis].Read = threads[axis].Read || use.Read
	}
	return threads
}

// merged returns the accesses of a function that become one.
func (f *Follower) merged(p *program.Program, shared layout.Shared) []merge.Wide {
	if f.module.IsDebug() {
		return nil
	}
	start := func(symbol *program.Symbol) int64 {
		if slot, found := shared.Find(symbol.Name, symbol.Line); found && symbol.Space == isa.Shared {
			return slot.Offset
		}
		return 0
	}
	return merge.Predict(p, start, f.options.Widths[p.Function])
}
