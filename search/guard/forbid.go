package guard

import (
	"context"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/search/query"
)

func (found *Findings) forbid(ctx context.Context, guard *query.Query, m *analysis.Module, bodies []*model.Function) error {
	doubter := guard.Doubter(m.Module)
	suspects := slices.DeleteFunc(slices.Clone(bodies), func(f *model.Function) bool {
		_, most := guard.Bounds(f)
		return most == 0 && !doubter.MayDoubt(f)
	})
	each, err := analysis.Collect(ctx, m, suspects, func(f *analysis.Function) (own Findings) {
		for _, match := range query.Matches(f, doubter.Sure(f)) {
			own.Broken = append(own.Broken, forbidden(guard, f.Outline, match))
		}
		own.Gaps = gapsIn("--forbid", guard, doubter, f)
		return own
	})
	for _, own := range each {
		found.Broken = append(found.Broken, own.Broken...)
		found.Gaps = append(found.Gaps, own.Gaps...)
	}
	return err
}

func forbidden(guard *query.Query, f *model.Function, match query.Match) model.Diagnostic {
	message := fmt.Sprintf("--forbid `%s` matches `%s` in %s", guard, match.Text, nameOf(f))
	return model.Diagnostic{Line: match.Line, Column: match.Column, Message: message}
}

// gapsIn returns a gap for each instruction of a function on which a guard cannot tell.
func gapsIn(flag string, guard *query.Query, doubter *query.Doubter, f *analysis.Function) (gaps []*model.Gap) {
	if !doubter.MayDoubt(f.Outline) {
		return nil
	}
	for _, u := range doubter.Find(f) {
		reason := fmt.Sprintf("%s `%s` cannot be judged on `%s`: %s", flag, guard, u.Text, u.Reason)
		gaps = append(gaps, f.Module.GapAt(u.Line, u.Column, reason))
	}
	return gaps
}
