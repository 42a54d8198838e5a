package find

import (
	"context"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/search/query"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// tally is how often a query matches in one function.
type tally struct {
	slot int
	query.Result
}

// count is what a query finds in a snapshot.
type count struct {
	tallies    []tally // the most matches first
	unfinished bool
	caveat     string
}

// counter counts a query in one snapshot after another, and each whole module once.
type counter struct {
	query     *query.Query
	workedOut *workspace.WorkedOut
	counted   map[*model.Module][]tally
}

func newCounter(q *query.Query, workedOut *workspace.WorkedOut) counter {
	return counter{q, workedOut, map[*model.Module][]tally{}}
}

// inform returns a query with the notes that it needs on some functions.
func inform(
	ctx context.Context, q *query.Query, workedOut *workspace.WorkedOut, m *analysis.Module, functions []*model.Function,
) (*query.Query, error) {
	if !q.Needs(figure.WorkedOut) {
		return q, nil
	}
	overlays, err := workedOut.Of(ctx, m, functions)
	return q.With(figure.WorkedOut, overlays.Notes), err
}

func (c counter) count(ctx context.Context, snapshot workspace.Snapshot) (count, error) {
	found := count{unfinished: snapshot.Loading, caveat: snapshot.Caveat()}
	asked, passedOver := 0, 0
	var why error
	for slot, m := range snapshot.Modules {
		functions := snapshot.Definitions(m)
		if err := c.query.Answerable(m, functions); err != nil {
			passedOver, why = passedOver+1, err
			continue
		}
		asked += len(functions)
		tallies, err := c.countModule(ctx, slot, snapshot.Analysed(slot, m), functions)
		if err != nil {
			return found, err
		}
		found.tallies = append(found.tallies, tallies...)
	}
	switch {
	case snapshot.Loading || passedOver == 0:
	case asked == 0:
		return found, why
	default:
		found.caveat += ", with " + style.Plural(passedOver, "module") + " that cannot tell"
	}
	slices.SortStableFunc(found.tallies, func(a, b tally) int { return b.Count - a.Count })
	return found, nil
}

func (c counter) countModule(ctx context.Context, slot int, m *analysis.Module, functions []*model.Function) ([]tally, error) {
	tallies, known := c.counted[m.Module]
	if known {
		return tallies, nil
	}
	informed, err := inform(ctx, c.query, c.workedOut, m, functions)
	if err != nil {
		return nil, err
	}
	for result, err := range informed.Count(ctx, m, functions) {
		if err != nil {
			return nil, err
		}
		if result.Count > 0 {
			tallies = append(tallies, tally{slot, result})
		}
	}
	if !m.Partial {
		c.counted[m.Module] = tallies
	}
	return tallies, nil
}

func (c count) total() string {
	matches := 0
	for _, t := range c.tallies {
		matches += t.Count
	}
	if matches == 0 {
		return "no match" + c.caveat
	}
	return style.Plural(matches, "match") + " in " + style.Plural(len(c.tallies), "function") + c.caveat
}

func (c count) none(q *query.Query) string {
	return "No instruction matches " + q.String() + c.caveat + "."
}
