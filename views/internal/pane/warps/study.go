package warps

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/profile"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/model/warp"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
)

// subject is what a study is of.
type subject struct {
	function *model.Function
	// machineCode is the function's, once it is assembled.
	machineCode *sass.Tally
	// profiled is the launch in a report whose figures show, or nil.
	profiled *profile.Launch
}

// study is what is known of one function. It does not change.
type study struct {
	function *model.Function
	// report is that of the function or, for a device function, of the kernel in which it fares worst. It may be nil.
	report *warp.Report
	// findings are the function's own, by statement, and worst the report's waste, the costliest first.
	findings map[int][]*warp.Finding
	worst    []*warp.Finding

	// The details come later than the rest.
	formulas *warp.Formulas
	watched  map[int]*warp.Watched
}

const (
	// quickBudget gets the first marks on the screen within a few frames.
	quickBudget = 1 << 17
	// mostDetailed is the size of the largest function whose registers are all kept.
	mostDetailed = 100_000
)

func (s *study) hasWaste() bool { return s != nil && len(s.worst) > 0 }

// of returns the study if it is of a function, and otherwise nil.
func (s *study) of(f *model.Function) *study {
	if s == nil || s.function != f {
		return nil
	}
	return s
}

// studyViewed starts on the function that the user is at, unless that has been done.
func (f feature) studyViewed() {
	w, s, at := f.host.Workspace(), f.state(), f.host.Here()
	if !w.Has(at) {
		return
	}
	sheet := w.SheetAt(at)
	viewed := subject{function: sheet.Function(), profiled: w.Measured.Launch}
	if assembled, ok := workspace.OverlayOf[*ptxas.Figures](w, viewed.function); ok {
		viewed.machineCode = assembled.SASS
	}
	// What a kernel calls, and what calls a device function, may be yet to come.
	isReady := viewed.function != nil && viewed.function.Defined && !sheet.IsArriving() &&
		(!sheet.Module.Partial || warp.IsKernel(viewed.function) && !viewed.function.Does(isa.Call))
	if !isReady || viewed == s.subject {
		return
	}
	s.subject, s.study = viewed, s.study.of(viewed.function)
	job := job{store: w.Store, sheet: sheet, options: optionsFor(w, viewed)}
	f.work(job.first, func(first *study) {
		if first.report != nil {
			f.work(func(ctx context.Context) (*study, error) { return job.detail(ctx, first) }, func(*study) {})
		}
	})
}

func optionsFor(w *workspace.Workspace, of subject) warp.Options {
	options := warp.Options{Launch: w.WorkedOut.Launch, Requests: true}
	options.Profiled = of.profiled
	if of.machineCode != nil {
		options.Widths = map[*model.Function]func(int) int{of.function: func(line int) (bytes int) {
			for _, item := range of.machineCode.On(line) {
				if access, ok := sass.AccessOf(item.Opcode); ok && access.Space == "shared" {
					bytes = max(bytes, access.Bits/8)
				}
			}
			return bytes
		}}
	}
	return options
}

// work makes a study in the background, and shows it.
func (f feature) work(create func(context.Context) (*study, error), then func(*study)) {
	w, s := f.host.Workspace(), f.state()
	slot := f.host.Here().Slot
	w.Tasks.Start(&s.working, func(ctx context.Context) (func(), error) {
		made, err := create(ctx)
		return func() {
			s.study = made
			if made.report != nil && len(made.report.Faults) > 0 {
				f.reportFaults(slot, made.report.Diagnostics())
			}
			if made.report != nil && made.report.Pipeline != nil && w.Pipelines[made.function] != made.report {
				w.Pipelines[made.function] = made.report
				f.host.Announce(pane.Pipelines)
			}
			f.host.Announce(pane.Figures)
			then(made)
		}, err
	})
}

// job is the making of one study, off the screen's goroutine.
type job struct {
	store   *workspace.Store
	sheet   workspace.Sheet
	options warp.Options
}

// first follows the warps on a small budget.
func (j job) first(ctx context.Context) (*study, error) {
	j.options.Budget = quickBudget
	return j.follow(ctx)
}

func (j job) follow(ctx context.Context) (*study, error) {
	page, err := j.store.Page(j.sheet)
	if err != nil {
		return nil, err
	}
	function, m := page.Function(), page.Code.Module
	follower := warp.NewFollower(m, j.options)
	if warp.IsKernel(function) {
		return newStudy(function, follower.Kernel(ctx, page.Code)), nil
	}
	callers := slices.DeleteFunc(slices.Clone(m.Functions), func(f *model.Function) bool { return !warp.IsKernel(f) || !f.Does(isa.Call) })
	best := newStudy(function, nil)
	for report, err := range analysis.Map(ctx, m, callers, func(kernel *analysis.Function) *warp.Report { return follower.Kernel(ctx, kernel) }) {
		if err != nil {
			return nil, err
		}
		if !report.Entered(function) {
			continue
		}
		next := newStudy(function, report)
		if best.report == nil || next.hasWaste() && (!best.hasWaste() || warp.CompareCost(next.worst[0], best.worst[0]) < 0) {
			best = next
		}
	}
	return best, nil
}

// detail follows the warps in full if the first budget was too small, and adds the formulas and the values.
func (j job) detail(ctx context.Context, first *study) (*study, error) {
	page, err := j.store.Page(j.sheet)
	full := new(*first)
	if err == nil && first.report.Budget != "" {
		full, err = j.follow(ctx)
	}
	if err != nil || full.report == nil || full.function.InstructionCount > mostDetailed {
		return full, err
	}
	full.formulas = warp.WriteFormulas(page.Code, full.report.Block)

	// Watching keeps all the arithmetic, so it takes a run of its own.
	extent := full.function.Extent
	j.options.Watch = func(line int) bool { return extent.Line <= line && line <= extent.EndLine }
	j.options.NoPipeline = true
	full.watched = map[int]*warp.Watched{}
	err = page.Code.Module.Visit(full.report.Kernel, func(kernel *analysis.Function) {
		for _, watched := range warp.NewFollower(kernel.Module, j.options).Kernel(ctx, kernel).Watched {
			if watched.Function == full.function {
				full.watched[watched.Statement] = &watched
			}
		}
	})
	return full, err
}

func newStudy(function *model.Function, report *warp.Report) *study {
	s := &study{function: function, report: report, findings: map[int][]*warp.Finding{}}
	if report == nil {
		return s
	}
	for i := range report.Findings {
		if finding := &report.Findings[i]; finding.Function == function {
			s.findings[finding.Statement] = append(s.findings[finding.Statement], finding)
		}
	}
	s.worst = slices.DeleteFunc(report.Worst(), func(f *warp.Finding) bool { return function != report.Kernel && f.Function != function })
	return s
}
