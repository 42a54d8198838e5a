package query_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/search/query"
)

// find returns the lines that match, after checking that counting and the
// outline's bounds agree with them.
func find(t failer, q *query.Query, m *model.Module) (lines []int) {
	for result, err := range q.Find(context.Background(), analysis.New(m), m.Functions) {
		least, most := q.Bounds(result.Function)
		if err != nil || result.Count != len(result.Matches) || result.Count < least || result.Count > most || least < most && !q.NeedsBodies() {
			t.Fatal(q, err, "found", result.Count, "with the bounds", least, most)
		}
		for _, match := range result.Matches {
			lines = append(lines, match.Line)
		}
	}
	if counted := count(t, q, m); counted != len(lines) {
		t.Fatal(q, "counts", counted, "and finds", lines)
	}
	return lines
}

func count(t failer, q *query.Query, m *model.Module) (total int) {
	for result, err := range q.Count(context.Background(), analysis.New(m), m.Functions) {
		if err != nil {
			t.Fatal(err)
		}
		total += result.Count
	}
	return total
}

var terms = strings.Fields("ld cp.async global .f64 ld.global shared generic bits<128 bits>=64 is:copy is:guarded in:loop %r1 sym:table src:util.h src:gemm.cu:12")

func TestQueriesAreBooleanAlgebraOverTheirTerms(t *testing.T) {
	m := parse(t, sample)
	rapid.Check(t, func(t *rapid.T) {
		want := find(t, mustParse(t, "ld|!ld"), m)
		var words []string
		for _, clause := range rapid.SliceOfN(rapid.SliceOfN(rapid.SampledFrom(terms), 1, 3), 1, 3).Draw(t, "clauses") {
			var either []int
			for i, term := range clause {
				lines := find(t, mustParse(t, term), m)
				if rapid.Bool().Draw(t, "negated") {
					clause[i], lines = "!"+term, slices.DeleteFunc(slices.Clone(want), func(line int) bool { return slices.Contains(lines, line) })
				}
				either = append(either, lines...)
			}
			want = slices.DeleteFunc(want, func(line int) bool { return !slices.Contains(either, line) })
			words = append(words, strings.Join(clause, "|"))
		}
		text := strings.Join(words, rapid.SampledFrom([]string{" ", "  ", "\t"}).Draw(t, "space"))
		if got := find(t, mustParse(t, text), m); !slices.Equal(got, want) {
			t.Fatalf("%q finds %v, want %v", text, got, want)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range append([]string{"ld|st !global.v4", "src:C:\\k.cu:3", "bits<=99999999999", "%tid.", "|!", "a::b.", "\xff."}, terms...) {
		f.Add(seed)
	}
	m := parse(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		start, completions := query.Complete(text, m)
		for _, c := range completions {
			if !strings.HasPrefix(c.Term, text[start:]) {
				t.Fatalf("%q completes to %q", text, c.Term)
			}
		}
		q, err := query.Parse(text)
		if err != nil {
			return
		}
		if again := mustParse(t, q.String()); !slices.Equal(find(t, q, m), find(t, again, m)) {
			t.Fatalf("%q and %q differ", text, again)
		}
	})
}
