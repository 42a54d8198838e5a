package cli

import (
	"context"
	"errors"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
	"ptxview/search/guard"
	"ptxview/search/query"
)

// checkAssembler runs ptxas once for each module, for all of check's limits and guards.
type checkAssembler struct {
	flags  *assemblerFlags
	runs   *assemblies // nil unless ptxas runs
	judges bool        // a limit or a guard rests on it
}

// prepare finds the tools that the limits and the guards need.
func (c *checkAssembler) prepare(ctx context.Context, limits guard.Limits, guards *guard.Set) (err error) {
	detail := ptxas.ResourcesOnly
	for _, column := range limits.Columns(figure.Assembled) {
		c.judges = true
		detail = max(detail, ptxas.DetailFor(column))
	}
	if slices.ContainsFunc(guards.Queries(), func(q *query.Query) bool { return q.Needs(figure.Assembled) }) {
		c.judges = true
		detail = ptxas.WithTally
	}
	if c.judges || c.flags.wanted() {
		c.runs, err = c.flags.require(ctx, detail)
	}
	return err
}

// module assembles some functions, given what else is wrong with them. It returns nil if there is
// nothing to do, or after a failure, which keeps the command from ending with exit code 0.
func (c *checkAssembler) module(
	ctx context.Context, a *app, m *model.Module, functions []*model.Function, known []model.Diagnostic,
) *ptxas.Result {
	if c.runs == nil || !slices.ContainsFunc(functions, isDefined) {
		return nil
	}
	result, err := c.runs.whole(ctx, m, functions)
	isError := func(d model.Diagnostic) bool { return d.Severity == model.Error }
	isAlreadyNo := errors.Is(err, ptxas.ErrRejected) && slices.ContainsFunc(known, isError)
	if ctx.Err() != nil || isAlreadyNo || !c.runs.report(a, m, result, err) {
		return nil
	}
	if c.judges && result.Unlinked {
		c.runs.sayOnce(a, m.Name(), "the machine code and its figures are those before linking")
	}
	if c.judges && result.LeftOut != "" {
		const reason = "this module was assembled without some of the options that its build records"
		a.passOver(m.GapAt(m.Extent().Line, 0, reason))
	}
	return result
}

// notesOf returns those of a run, or nil without one.
func notesOf(m *analysis.Module, result *ptxas.Result) figure.Lookup {
	if result == nil {
		return nil
	}
	return ptxas.Notes(m, result.Figures)
}
