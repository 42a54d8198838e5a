package query

import (
	"context"
	"iter"
	"slices"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/model/source"
)

// body is a function's statements, with the analyses that a term has asked for.
type body struct {
	*model.Body
	table     *scope.Table
	names     *scope.Names
	graph     *flow.Graph
	locations *source.Map
}

func (b *body) flow() *flow.Graph {
	if b.graph == nil {
		b.names = b.table.Resolve(b.Body)
		b.graph = flow.New(b.names)
	}
	return b.graph
}

func (b *body) source() *source.Map {
	if b.locations == nil {
		b.locations = source.Locate(b.table.Module, b.Body)
	}
	return b.locations
}

// Statements returns the indexes of the matching instructions in a function's body.
func (q *Query) Statements(table *scope.Table, f *model.Function, statements *model.Body) []int {
	return q.statements(f, &body{Body: statements, table: table})
}

func (q *Query) statements(f *model.Function, b *body) (found []int) {
	for i := range b.Statements {
		s := &b.Statements[i]
		if s.Kind != model.Instruction {
			continue
		}
		// The mnemonic rules out most instructions before any analysis is needed.
		if v := q.judge(s.Op, f, nil, 0); v == yes || v == maybe && q.judge(s.Op, f, b, i) == yes {
			found = append(found, i)
		}
	}
	if b.names != nil {
		b.names.Release()
	}
	return found
}

// Bounds returns the least and the most instructions of a function that can
// match, from its outline. They are equal when the mnemonics decide.
func (q *Query) Bounds(f *model.Function) (least, most int) {
	for _, m := range f.Mnemonics {
		switch q.judge(m.Op, f, nil, 0) {
		case yes:
			least += m.Count
			most += m.Count
		case maybe:
			most += m.Count
		}
	}
	return least, most
}

// Result is the answer for one function. It outlives the function's body.
type Result struct {
	Function *model.Function
	Count    int
	Matches  []Match // from [Query.Find] only
}

// Match is one matching instruction.
type Match struct {
	Line, Column int
	Text         string           // on one line
	Source       *source.Location // nil without line information

	statement int // its index in the body
}

// Count yields a result for each of the functions, in order and those with no
// match included. It parses, on all cores, only the bodies that it must. A
// failure comes in its function's place, as in [model.Map].
func (q *Query) Count(ctx context.Context, m *model.Module, functions []*model.Function) iter.Seq2[Result, error] {
	return q.run(ctx, m, functions, false)
}

// Find is [Query.Count] with the matches themselves.
func (q *Query) Find(ctx context.Context, m *model.Module, functions []*model.Function) iter.Seq2[Result, error] {
	return q.run(ctx, m, functions, true)
}

func (q *Query) run(ctx context.Context, m *model.Module, functions []*model.Function, list bool) iter.Seq2[Result, error] {
	const open = -1
	return func(yield func(Result, error) bool) {
		counts := make([]int, len(functions))
		var toParse []*model.Function
		for i, f := range functions {
			least, most := q.Bounds(f)
			if counts[i] = least; least < most || list && most > 0 {
				counts[i], toParse = open, append(toParse, f)
			}
		}
		next := 0
		yieldDecided := func() bool {
			for ; next < len(functions) && counts[next] != open; next++ {
				if !yield(Result{Function: functions[next], Count: counts[next]}, nil) {
					return false
				}
			}
			return true
		}
		if !yieldDecided() || len(toParse) == 0 {
			return
		}
		table := scope.NewTable(m)
		for result, err := range model.Map(ctx, m, toParse, func(f *model.Function, statements *model.Body) Result {
			return q.answer(f, &body{Body: statements, table: table}, list)
		}) {
			result.Function = functions[next]
			next++
			if !yield(result, err) || !yieldDecided() {
				return
			}
		}
	}
}

func (q *Query) answer(f *model.Function, b *body, list bool) Result {
	found := q.statements(f, b)
	result := Result{Count: len(found)}
	if !list {
		return result
	}
	result.Matches = slices.Grow(result.Matches, len(found))
	var last Match
	for _, index := range found {
		s := &b.Statements[index]
		match := Match{statement: index, Line: s.Line, Text: b.Flat(s.Span)}
		// Searching for the start of one enormous line at each match would be quadratic.
		if s.Line == last.Line {
			match.Column = last.Column + int(s.Span.Start-b.Statements[last.statement].Span.Start)
		} else {
			_, match.Column = b.Position(s, s.Span.Start)
		}
		if f.HasLineInfo {
			match.Source = b.source().At(index)
		}
		result.Matches, last = append(result.Matches, match), match
	}
	return result
}
