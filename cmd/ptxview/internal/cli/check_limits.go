package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/stats"
	"ptxview/model/warp"
	"ptxview/search/guard"
)

// limitCheck is check's --max.
type limitCheck struct {
	guard.Limits
	texts      []string
	assembler  *assemblerFlags
	assemblies *assemblies // nil unless ptxas runs
}

func (l *limitCheck) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&l.texts, "max", nil, "fail for each function with more than N in a column of stats, as `KEY=N` (repeatable)")
	l.assembler = newAssemblerFlags(cmd)
}

// prepare reads the flags, and finds the tools that they need.
func (l *limitCheck) prepare(ctx context.Context) (err error) {
	l.Limits, err = guard.ParseLimits(stats.Columns, l.texts)
	assembled := l.Columns(figure.Assembled)
	if err != nil || len(assembled) == 0 && !l.assembler.wanted() {
		return err
	}
	detail := ptxas.ResourcesOnly
	for _, c := range assembled {
		detail = max(detail, ptxas.DetailFor(c))
	}
	l.assemblies, err = l.assembler.require(ctx, detail)
	return err
}

// module returns the limits that some functions break, given what else is wrong with them.
func (l *limitCheck) module(
	ctx context.Context, a *app, m *analysis.Module, functions []*model.Function, known []model.Diagnostic,
	workedOut func() warp.Overlays,
) (broken []model.Diagnostic) {
	if !l.Any() && l.assemblies == nil {
		return nil
	}
	rows, err := stats.Rows(ctx, m, functions)
	if err != nil && ctx.Err() == nil {
		a.fail(m.Name(), err)
	}
	var failed []figure.Kind
	if l.assemblies != nil && len(rows) > 0 && !l.assemble(ctx, a, m.Module, rows, known) {
		failed = append(failed, figure.Assembled)
	}
	for _, r := range rows {
		if len(l.Columns(figure.WorkedOut)) > 0 && workedOut()[r.Function] != nil {
			r.Set(workedOut()[r.Function])
		}
		found := l.Judge(r, failed...)
		a.passOver(found.Gaps...)
		broken = append(broken, found.Broken...)
	}
	return broken
}

// assemble reports whether the rows got their figures. If not, the command cannot end with exit code 0.
func (l *limitCheck) assemble(ctx context.Context, a *app, m *model.Module, rows []*figure.Row, known []model.Diagnostic) bool {
	result, err := l.assemblies.scheduler.Now(ctx, m, l.assemblies.requestFor(rows))
	isError := func(d model.Diagnostic) bool { return d.Severity == model.Error }
	if ctx.Err() != nil || errors.Is(err, ptxas.ErrRejected) && slices.ContainsFunc(known, isError) {
		return false // The answer is already no.
	}
	if err == nil {
		err = result.NoSASS
	}
	if !l.assemblies.report(a, m, result, err) {
		return false
	}
	if result.Unlinked && len(l.Columns(figure.Assembled)) > 0 {
		l.assemblies.sayOnce(a, m.Name(), "the limits are held to the figures before linking")
	}
	fill(rows, result)
	return true
}
