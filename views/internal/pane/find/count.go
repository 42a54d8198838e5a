package find

import (
	"context"
	"errors"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/model/ptxas"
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
	query   *query.Query
	notes   notes
	counted map[*model.Module][]tally
}

func newCounter(q *query.Query, n notes) counter { return counter{q, n, map[*model.Module][]tally{}} }

// notes is where tasks get what a query needs beyond the text.
type notes struct {
	workedOut *workspace.WorkedOut
	assembled func(*model.Function) *ptxas.Figures
}

func (f finder) notes() notes { return notes{f.host.Workspace().WorkedOut, f.assembler.Assembled()} }

// inform returns a query with the notes that it needs on some functions.
func (n notes) inform(ctx context.Context, q *query.Query, m *analysis.Module, functions []*model.Function) (*query.Query, error) {
	if q.Needs(figure.Assembled) {
		q = q.With(figure.Assembled, ptxas.Notes(m, n.assembled))
	}
	if !q.Needs(figure.WorkedOut) {
		return q, nil
	}
	overlays, err := n.workedOut.Of(ctx, m, functions)
	return q.With(figure.WorkedOut, overlays.Notes), err
}

// canTell reports whether a function has been assembled, if the query needs that.
func (n notes) canTell(q *query.Query, f *model.Function) bool {
	return !q.Needs(figure.Assembled) || n.assembled(f) != nil
}

var errNotAssembled = errors.New("this query needs the machine code: enter runs ptxas and nvdisasm, and p says why if that fails")

func (c counter) count(ctx context.Context, snapshot workspace.Snapshot) (count, error) {
	found := count{unfinished: snapshot.Loading, caveat: snapshot.Caveat()}
	asked, passedOver, unassembled := 0, 0, 0
	var why error
	for slot, m := range snapshot.Modules {
		functions := snapshot.Definitions(m)
		if err := c.query.Answerable(m, functions); err != nil {
			passedOver, why = passedOver+1, err
			continue
		}
		all := len(functions)
		functions = slices.DeleteFunc(functions, func(f *model.Function) bool { return !c.notes.canTell(c.query, f) })
		asked += len(functions)
		unassembled += all - len(functions)
		tallies, err := c.countModule(ctx, slot, snapshot.Analysed(slot, m), functions)
		if err != nil {
			return found, err
		}
		if !m.Partial && len(functions) == all {
			c.counted[m] = tallies
		}
		found.tallies = append(found.tallies, tallies...)
	}
	if unassembled > 0 {
		if asked == 0 {
			return found, errNotAssembled
		}
		found.caveat += ", with " + style.Plural(unassembled, "function") + " not assembled"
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
	informed, err := c.notes.inform(ctx, c.query, m, functions)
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
	return tallies, nil
}

func (c count) matches() (sum int) {
	for _, t := range c.tallies {
		sum += t.Count
	}
	return sum
}

func (c count) total() string {
	matches := c.matches()
	if matches == 0 {
		return "no match" + c.caveat
	}
	return style.Plural(matches, "match") + " in " + style.Plural(len(c.tallies), "function") + c.caveat
}

func (c count) none(q *query.Query) string {
	return "No instruction matches " + q.String() + c.caveat + "."
}
