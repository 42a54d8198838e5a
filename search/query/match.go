package query

import (
	"context"
	"iter"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/source"
)

// Statements returns the indexes of the matching instructions in a function.
func (q *Query) Statements(f *analysis.Function) (found []int) {
	for i := range f.Body.Statements {
		s := &f.Body.Statements[i]
		if s.Kind != model.Instruction {
			continue
		}
		// The mnemonic rules out most instructions before any analysis is needed.
		v := q.judge(s.Op, f.Outline, nil, 0)
		if v == yes || v == maybe && q.judge(s.Op, f.Outline, f, i) == yes {
			found = append(found, i)
		}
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
// failure comes in its function's place, as in [analysis.Map].
func (q *Query) Count(ctx context.Context, m *analysis.Module, functions []*model.Function) iter.Seq2[Result, error] {
	return q.run(ctx, m, functions, false)
}

// Find is [Query.Count] with the matches themselves.
func (q *Query) Find(ctx context.Context, m *analysis.Module, functions []*model.Function) iter.Seq2[Result, error] {
	return q.run(ctx, m, functions, true)
}

func (q *Query) run(ctx context.Context, m *analysis.Module, functions []*model.Function, list bool) iter.Seq2[Result, error] {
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
		answer := func(f *analysis.Function) Result { return q.answer(f, list) }
		for result, err := range analysis.Map(ctx, m, toParse, answer) {
			result.Function = functions[next]
			next++
			if !yield(result, err) || !yieldDecided() {
				return
			}
		}
	}
}

func (q *Query) answer(f *analysis.Function, list bool) Result {
	found := q.Statements(f)
	result := Result{Count: len(found)}
	if list {
		result.Matches = Matches(f, found)
	}
	return result
}

// Matches describes some instructions of a function, given by rising index.
func Matches(f *analysis.Function, statements []int) []Match {
	b := f.Body
	matches := make([]Match, 0, len(statements))
	var last Match
	for _, index := range statements {
		s := &b.Statements[index]
		match := Match{statement: index, Line: s.Line, Text: b.Flat(s.Span)}
		// Searching for the start of one enormous line at each match would be quadratic.
		if s.Line == last.Line {
			match.Column = last.Column + int(s.Span.Start-b.Statements[last.statement].Span.Start)
		} else {
			_, match.Column = b.Position(s, s.Span.Start)
		}
		if f.Outline.HasLineInfo {
			match.Source = f.Source().At(index)
		}
		matches = append(matches, match)
		last = match
	}
	return matches
}
