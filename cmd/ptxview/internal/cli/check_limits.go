package cli

import (
	"context"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/model/stats"
	"ptxview/model/warp"
)

// holdToLimits returns the limits that some functions break. assembled is nil if ptxas was not needed, or has failed.
func (c *checkRun) holdToLimits(
	ctx context.Context, m *analysis.Module, functions []*model.Function, assembled *ptxas.Result, workedOut func() warp.Overlays,
) (broken []model.Diagnostic) {
	if !c.limits.Any() {
		return nil
	}
	rows, err := stats.Rows(ctx, m, functions)
	c.failUnlessStopped(ctx, m.Name(), err)
	var failed []figure.Kind
	if assembled == nil {
		failed = append(failed, figure.Assembled)
	} else {
		fill(rows, assembled)
	}
	for _, r := range rows {
		if len(c.limits.Columns(figure.WorkedOut)) > 0 && workedOut()[r.Function] != nil {
			r.Set(workedOut()[r.Function])
		}
		found := c.limits.Judge(r, failed...)
		c.passOver(found.Gaps...)
		broken = append(broken, found.Broken...)
	}
	return broken
}
