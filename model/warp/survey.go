package warp

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/isa"
	"ptxview/model/warp/internal/program"
)

// Overlays holds those of some functions.
type Overlays map[*model.Function]*Figures

// Notes returns a function's, or nil.
func (o Overlays) Notes(f *model.Function) figure.Notes {
	if o[f] == nil {
		return nil
	}
	return o[f].notes
}

// Faults returns those of all the kernels, in file order.
func (o Overlays) Faults() (faults []model.Diagnostic) {
	for _, overlay := range o {
		if overlay != nil {
			faults = append(faults, overlay.Faults...)
		}
	}
	return Distinct(faults)
}

// Distinct sorts faults, and keeps the gravest at each place. Several kernels may meet one in a function that they call.
func Distinct(faults []model.Diagnostic) []model.Diagnostic {
	slices.SortFunc(faults, func(a, b model.Diagnostic) int {
		return cmp.Or(a.Line-b.Line, a.Column-b.Column, cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(faults, func(a, b model.Diagnostic) bool { return a.Line == b.Line && a.Column == b.Column })
}

// Survey returns the overlays of the covered functions, which are the selected ones and
// perhaps their callees. A device function is judged as the selected kernels call it or,
// if it is selected itself, as any kernel of the module does.
func (f *Follower) Survey(ctx context.Context, selected, covered []*model.Function) (Overlays, error) {
	type followed struct {
		function *model.Function
		figures  *Figures
		callees  map[*model.Function]figure.Notes
		lostCall int
	}
	results, err := analysis.Collect(ctx, f.module, f.kernelsFor(selected), func(kernel *analysis.Function) followed {
		report := f.Kernel(ctx, kernel)
		figures, callees := report.Figures()
		return followed{kernel.Outline, figures, callees, report.lostCall}
	})
	if err == nil {
		err = ctx.Err()
	}

	overlays := Overlays{}
	called := map[*model.Function]figure.Notes{}
	lostCall := 0
	for _, result := range results {
		overlays[result.function], lostCall = result.figures, cmp.Or(lostCall, result.lostCall)
		for function, notes := range result.callees {
			called[function] = append(called[function], notes...)
		}
	}
	for _, function := range covered {
		if function.Defined && overlays[function] == nil && ctx.Err() == nil {
			notes, isCalled := called[function]
			overlays[function] = newFigures(append(notes, f.unfollowed(function, isCalled, lostCall)...))
		}
	}
	return overlays, err
}

func (f *Follower) kernelsFor(selected []*model.Function) []*model.Function {
	isSelected := map[*model.Function]bool{}
	needsCallers := false
	for _, function := range selected {
		isSelected[function] = true
		needsCallers = needsCallers || function.Defined && function.Kind == model.Func
	}
	return slices.DeleteFunc(slices.Clone(f.module.Functions), func(function *model.Function) bool {
		return !IsKernel(function) || !isSelected[function] && (!needsCallers || !function.Does(isa.Call))
	})
}

// unfollowed returns the notes on a function for the calls of it that were not followed, if there may be any.
func (f *Follower) unfollowed(function *model.Function, isCalled bool, lostCall int) (notes figure.Notes) {
	code := f.program(function)
	if isCalled && lostCall == 0 || code == nil {
		return nil
	}
	for _, site := range code.Sites {
		finding := Finding{Place: Place{Statement: site.Statement}, IsBranch: site.Kind == program.Branches, Runs: 1}
		finding.Space, finding.Unknown = site.Space&^isa.Generic, "no kernel that is followed calls its function"
		if isCalled {
			finding.Runs, finding.Unknown = 0, ""
			finding.Elsewhere = fmt.Sprintf("the call on line %d was not followed, and may lead to it", lostCall)
		}
		if finding.IsBranch || site.IsAccess() && site.Space != isa.Local {
			notes = append(notes, finding.Note())
		}
	}
	return notes
}

// Fill gives rows of the module's functions their overlays, with only what the table needs.
func (f *Follower) Fill(ctx context.Context, rows []*figure.Row) error {
	functions := make([]*model.Function, len(rows))
	for i, r := range rows {
		functions[i] = r.Function
	}
	overlays, err := f.Survey(ctx, functions, functions)
	for _, r := range rows {
		if overlay := overlays[r.Function]; overlay != nil {
			r.Set(overlay.Brief())
		}
	}
	return err
}

// Stopped returns a gap for each kernel whose budget ran out, so that it may hold a fault that was not met.
func (o Overlays) Stopped(m *model.Module) (gaps []*model.Gap) {
	for _, f := range m.Functions {
		if o[f] != nil && o[f].stopped {
			gaps = append(gaps, m.GapAt(f.Line, 0, "the budget ran out before all of this kernel was followed"))
		}
	}
	return gaps
}
