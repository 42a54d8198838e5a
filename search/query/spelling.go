package query

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/model/source"
)

// Spelling finds the terms that name a symbol, register or source which no input
// has. Such a term may be a slip, or just what its author wants to stay absent,
// and only the author can tell.
type Spelling struct{ absent []Absent }

// Absent is a term whose name no input has.
type Absent struct {
	term
	Near  string // a name of the input that may have been meant, or ""
	Query *Query
}

// String says what is missing, and what may have been meant.
func (a Absent) String() string {
	what := "no instruction uses " + a.name
	if a.needsSource {
		what = "no instruction comes from " + strings.TrimPrefix(a.text, "src:")
	}
	if a.Near != "" {
		return fmt.Sprintf("%s; did you mean %q?", what, a.Near)
	}
	return what + ", so a slip in the name would go unnoticed"
}

// Excepts reports whether the term is only meant to take something out of what other
// terms of its query find.
func (a Absent) Excepts() bool { return a.negated && len(a.Query.clauses) > 1 }

// Narrows reports whether the term only limits what other terms of its query find.
func (a Absent) Narrows() bool { return !a.negated && len(a.Query.clauses) > 1 }

// NewSpelling starts to look for the names in the queries.
func NewSpelling(queries ...*Query) *Spelling {
	s := new(Spelling)
	for _, q := range queries {
		for _, t := range slices.Concat(q.clauses...) {
			_, special := isa.LookupSpecial(t.name)
			wellKnown := special || scope.DriverSupplies(t.name) || slices.Contains(slices.Collect(maps.Values(sourceNames)), t.name)
			if t.name != "" && !wellKnown {
				s.absent = append(s.absent, Absent{term: t, Query: q})
			}
		}
	}
	return s
}

// Absent returns the terms that nothing has answered to so far.
func (s *Spelling) Absent() []Absent { return s.absent }

// Look searches one module's outline, and if need be the functions' bodies.
func (s *Spelling) Look(ctx context.Context, m *analysis.Module, functions []*model.Function) {
	still := s.absent[:0]
	for _, a := range s.absent {
		if !a.inOutline(m.Module) && !a.inBodies(ctx, m, functions) {
			still = append(still, a)
		}
	}
	s.absent = still
}

// inOutline also notes the nearest name that the module does have.
func (a *Absent) inOutline(m *model.Module) bool {
	if a.needsSource {
		var others []string
		for _, file := range m.Files {
			if source.HasPathSuffix(file.Path, a.name) {
				return strings.HasSuffix(a.text, a.name) // A line must have instructions.
			}
			others = append(others, path.Base(strings.ReplaceAll(file.Path, `\`, "/")))
		}
		a.suggest(path.Base(a.name), others)
		return false
	}
	names := declaredNames(m)
	a.suggest(a.name, names)
	return slices.ContainsFunc(names, func(name string) bool { return isCalled(name, a.name) })
}

func (a *Absent) suggest(name string, others []string) {
	if a.Near == "" {
		a.Near = isa.Suggest(name, others)
	}
}

func declaredNames(m *model.Module) (names []string) {
	for _, v := range m.Variables {
		names = append(names, v.Name)
	}
	for _, f := range m.Functions {
		names = append(names, f.Name)
		for _, v := range f.Variables {
			names = append(names, v.Name)
		}
	}
	return names
}

func (a *Absent) inBodies(ctx context.Context, m *analysis.Module, functions []*model.Function) bool {
	positive := a.term
	positive.negated = false
	alone := Query{clauses: [][]term{{positive}}}
	// A body that cannot be read is reported by the search itself.
	for result := range alone.Count(ctx, m, functions) {
		if result.Count > 0 {
			return true
		}
	}
	return false
}
