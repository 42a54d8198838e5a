package warp

import (
	"context"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/warp/internal/program"
	"ptxview/model/warp/internal/run"
	"ptxview/model/warp/pipeline"
)

// readPipeline gives a report the pipeline of its kernel, and that one's faults.
func (f *Follower) readPipeline(ctx context.Context, kernel *analysis.Function, launch run.Kernel, r *Report) {
	launch.Program, launch.Callee = program.LowerPipeline(kernel), f.probed
	// A variable that only barriers use has not had to be placed so far.
	launch.Shared, _ = f.withCallees(kernel, launch.Program)
	r.Pipeline = pipeline.Read(ctx, pipeline.Subject{Code: kernel, Launch: launch, Guessed: r.BlockFrom == Guessed})
	if r.Pipeline == nil {
		return
	}
	for _, fault := range r.Pipeline.Faults {
		r.Faults = append(r.Faults, Fault{Place(fault.Place), fault.Diagnostic})
	}
	slices.SortStableFunc(r.Faults, func(a, b Fault) int { return a.Place.Line - b.Place.Line })
}

// probed returns the program of a device function with its probes, or nil if it has no body.
func (f *Follower) probed(function *model.Function) *program.Program {
	load, _ := f.probedCallees.LoadOrStore(function, sync.OnceValue(func() (p *program.Program) {
		if f.program(function) != nil {
			// It has been read once already.
			_ = f.module.Visit(function, func(code *analysis.Function) { p = program.LowerPipeline(code) })
		}
		return p
	}))
	return load.(func() *program.Program)()
}
