package diff_test

import (
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/parser"
	"ptxview/testdata/fixture"
	"ptxview/testdata/fixture/renumber"
)

func BenchmarkRenumberedLibrary(b *testing.B) {
	text := fixture.Read(b, fixture.Large(b, "cusparse.ptx"))
	other := renumber.Text(text, 1)
	b.SetBytes(int64(len(text) + len(other)))
	for b.Loop() {
		var builds [2][]*model.Module
		for i, text := range []string{text, other} {
			for m, err := range parser.Modules(b.Context(), strings.NewReader(text), parser.Options{Spool: new(parser.Spool)}) {
				if err != nil {
					b.Fatal(err)
				}
				builds[i] = append(builds[i], m)
			}
		}
		if report, err := diff.Compare(b.Context(), builds[0], builds[1], nil); err != nil || report.Differs() {
			b.Fatal("the copy differs, or: ", err)
		}
	}
}
