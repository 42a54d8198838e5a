package diff_test

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// failer is what both testing and rapid offer.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func parse(t failer, text string) []*model.Module {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatalf("parsing: %v", err)
	}
	return modules
}

func compare(t failer, old, new string) *diff.Report {
	t.Helper()
	report, err := diff.Compare(context.Background(), parse(t, old), parse(t, new), diff.Options{})
	if err != nil {
		t.Fatalf("comparing: %v", err)
	}
	return report
}

// onEachInput runs a test on the project's samples, and on the corpus if it is there.
func onEachInput(t *testing.T, test func(t *testing.T, text string)) {
	run := func(t *testing.T, paths []string) {
		for _, path := range paths {
			t.Run(filepath.Base(path), func(t *testing.T) { test(t, fixture.Read(t, path)) })
		}
	}
	samples, err := filepath.Glob(fixture.Sample("*.ptx"))
	if err != nil || len(samples) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	run(t, samples)
	t.Run("corpus", func(t *testing.T) { run(t, fixture.Corpus(t)) })
}

// marked returns text[span] on one line, with « and » around each mark.
func marked(text string, span model.Span, marks []model.Span) string {
	var out strings.Builder
	for _, mark := range marks {
		out.WriteString(text[span.Start:mark.Start] + "«" + mark.In(text) + "»")
		span.Start = mark.End
	}
	return strings.Join(strings.Fields(out.String()+span.In(text)), " ")
}

// changes lists all that a report holds against the builds, a line for each statement.
func changes(t failer, report *diff.Report) string {
	t.Helper()
	var lines []string
	for _, d := range report.Declarations {
		for i, side := range []diff.Excerpt{d.Old, d.New} {
			if side.Module != nil {
				lines = append(lines, "-+"[i:i+1]+" "+marked(side.Text, model.Span{End: int32(len(side.Text))}, side.Marks))
			}
		}
	}
	for _, f := range report.Functions {
		if f.Status != diff.Changed {
			if f.Status != diff.Same {
				lines = append(lines, fmt.Sprint(f.Status, " ", f.Latest().Function.Names().Full))
			}
			continue
		}
		a, err := f.Align()
		if err != nil {
			t.Fatalf("aligning: %v", err)
		}
		checkOrder(t, a)
		for _, row := range a.Rows {
			signs := map[bool]string{false: "-+", true: "<>"}[row.Moved]
			if row.Status != diff.Same && row.Old != diff.Absent {
				lines = append(lines, signs[:1]+" "+marked(a.Old.Body.Text, a.Old.Body.Statements[row.Old].Span, row.OldMarks))
			}
			if row.Status != diff.Same && row.New != diff.Absent {
				lines = append(lines, signs[1:]+" "+marked(a.New.Body.Text, a.New.Body.Statements[row.New].Span, row.NewMarks))
			}
		}
	}
	return strings.Join(lines, "\n")
}

// checkOrder checks that the rows hold every instruction of both bodies, in order.
func checkOrder(t failer, a *diff.Alignment) {
	t.Helper()
	for body, index := range map[*model.Body]func(diff.Row) int{
		a.Old.Body: func(row diff.Row) int { return row.Old },
		a.New.Body: func(row diff.Row) int { return row.New },
	} {
		last, listed := -1, map[int]bool{}
		for _, row := range a.Rows {
			if i := index(row); i != diff.Absent {
				if i <= last {
					t.Fatalf("statement %d comes after %d", i, last)
				}
				last, listed[i] = i, true
			}
		}
		for i, s := range body.Statements {
			if s.Kind == model.Instruction && !listed[i] {
				t.Fatalf("no row has line %d", s.Line)
			}
		}
	}
}
