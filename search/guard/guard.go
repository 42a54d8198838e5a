// Package guard holds code to queries: what it must not have, and what each kernel must.
//
// A guard never passes by accident. One that nothing could break is refused, and an
// instruction on which it cannot tell is a gap.
package guard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/figure"
	"ptxview/search/query"
)

// Set is the guards of one run.
type Set struct {
	forbid, require []*query.Query
	spelling        *query.Spelling

	bodies, kernels int
	blind           map[string]bool // inputs that lack the line information for a guard
}

// Parse reads the values of --forbid and --require.
func Parse(forbid, require []string) (*Set, error) {
	s := &Set{blind: map[string]bool{}}
	var forbidErr, requireErr error
	s.forbid, forbidErr = parseAll("--forbid", forbid)
	s.require, requireErr = parseAll("--require", require)
	s.spelling = query.NewSpelling(slices.Concat(s.forbid, s.require)...)
	return s, cmp.Or(forbidErr, requireErr)
}

func parseAll(flag string, texts []string) ([]*query.Query, error) {
	var guards []*query.Query
	for _, text := range texts {
		guard, err := query.Parse(text)
		if err == nil {
			err = guard.Impossible()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		guards = append(guards, guard)
	}
	return guards, nil
}

// Any reports whether there is a guard at all.
func (s *Set) Any() bool { return len(s.forbid)+len(s.require) > 0 }

// Queries returns all the guards.
func (s *Set) Queries() []*query.Query { return slices.Concat(s.forbid, s.require) }

// Forbids reports whether some guard must hold for all code, so that a callee which
// is missing is a gap.
func (s *Set) Forbids() bool { return len(s.forbid) > 0 }

// Findings is what the guards make of one module.
type Findings struct {
	Broken    []model.Diagnostic
	Gaps      []*model.Gap
	Undecided []Undecided
}

// Undecided is a requirement that only an unjudged instruction might meet. To whoever
// passes over gaps, it is broken.
type Undecided struct {
	Broken model.Diagnostic
	Gap    *model.Gap
}

// Module judges the covered functions of a module: the selected ones, and those that they can call.
// It asks for the notes that a guard needs, and for no others. Where the assembler's are nil, the
// caller has reported why, and the guards that need them are left out.
func (s *Set) Module(
	ctx context.Context, m *analysis.Module, selected, covered []*model.Function, notes func(figure.Kind) figure.Lookup,
) (Findings, error) {
	bodies := slices.DeleteFunc(slices.Clone(covered), func(f *model.Function) bool { return !f.Defined })
	kernels := slices.DeleteFunc(slices.Clone(selected), func(f *model.Function) bool { return !f.Defined || f.Kind == model.Func })
	s.bodies += len(bodies)
	s.kernels += len(kernels)
	s.spelling.Look(ctx, m, bodies)

	var found Findings
	var failure error
	for _, guard := range s.forbid {
		answerable, err := s.answerable(guard, m, bodies)
		if answerable && hasNotes(guard, notes) {
			err = found.forbid(ctx, informed(guard, m, bodies, notes), m, bodies)
		}
		failure = cmp.Or(failure, err)
	}
	for _, guard := range s.require {
		answerable, err := s.answerable(guard, m, kernels)
		if answerable && hasNotes(guard, notes) {
			err = found.require(ctx, informed(guard, m, bodies, notes), m, kernels, bodies)
		}
		failure = cmp.Or(failure, err)
	}
	return found, failure
}

func hasNotes(guard *query.Query, notes func(figure.Kind) figure.Lookup) bool {
	return !guard.Needs(figure.Assembled) || notes(figure.Assembled) != nil
}

// informed returns a guard with the notes that it asks for, or that can tell it where generic accesses go.
func informed(guard *query.Query, m *analysis.Module, bodies []*model.Function, notes func(figure.Kind) figure.Lookup) *query.Query {
	if guard.Needs(figure.Assembled) {
		guard = guard.With(figure.Assembled, notes(figure.Assembled))
	}
	if guard.Needs(figure.WorkedOut) || slices.ContainsFunc(bodies, guard.Doubter(m.Module).NeedsSpaces) {
		return guard.With(figure.WorkedOut, notes(figure.WorkedOut))
	}
	return guard
}

// answerable reports whether a guard can be decided for some functions. Each input
// that cannot answer gets one error.
func (s *Set) answerable(guard *query.Query, m *analysis.Module, functions []*model.Function) (bool, error) {
	if len(functions) == 0 {
		return false, nil
	}
	err := guard.Answerable(m.Module, functions)
	if err == nil || s.blind[m.Input] {
		return err == nil, nil
	}
	s.blind[m.Input] = true
	return false, err
}

// Finish returns what can be known only when every module has been judged: the guards
// that held for lack of anything to hold for, and the names that may be slips.
func (s *Set) Finish() (failures []error, warnings []string) {
	switch {
	case len(s.require) > 0 && s.kernels == 0:
		return []error{errors.New("--require has no kernel to hold in: none is selected")}, nil
	case len(s.forbid) > 0 && s.bodies == 0:
		return []error{errors.New("--forbid has no code to look at: no function with a body is selected")}, nil
	case len(s.blind) > 0:
		return nil, nil
	}
	for _, absent := range s.spelling.Absent() {
		forbids := slices.Contains(s.forbid, absent.Query)
		// A name that stands alone may be just what the guard keeps out.
		if forbids && absent.Narrows() || !forbids && absent.Excepts() {
			failures = append(failures, fmt.Errorf("`%s` cannot mean what it says: %s", absent.Query, absent))
		} else {
			warnings = append(warnings, absent.String())
		}
	}
	return failures, warnings
}

// nameOf returns how a message calls a function. C++ names run to kilobytes.
func nameOf(f *model.Function) string {
	const longest = 120
	name := []rune(f.Names().Short)
	if len(name) > longest {
		return "`" + string(name[:longest-1]) + "…`"
	}
	return "`" + string(name) + "`"
}
