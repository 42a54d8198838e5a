package diff_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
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
		if report, err := diff.Compare(b.Context(), builds[0], builds[1], diff.Options{}); err != nil || report.Differs() {
			b.Fatal("the copy differs, or: ", err)
		}
	}
}

// randomFunction returns a kernel of few kinds of instruction, wired at random:
// the worst case, since almost any line could pair with any other.
func randomFunction(seed uint64, lines int) string {
	random := rand.New(rand.NewPCG(seed, 0))
	opcodes := []string{"add.s32", "sub.s32", "mul.lo.s32", "and.b32", "or.b32", "xor.b32", "min.s32", "max.s32"}
	var text strings.Builder
	fmt.Fprintf(&text, ".version 8.0\n.target sm_80\n.entry k() {\n.reg .b32 %%r<%d>;\n", lines+1)
	for i := 1; i <= lines; i++ {
		source := func() int { return i - 1 - random.IntN(min(i, 30)) }
		fmt.Fprintf(&text, "%s %%r%d, %%r%d, %%r%d;\n", opcodes[random.IntN(len(opcodes))], i, source(), source())
	}
	return text.String() + "}\n"
}

func BenchmarkUnrelatedFunctions(b *testing.B) {
	old, new := randomFunction(1, 100_000), randomFunction(2, 100_000)
	for b.Loop() {
		compare(b, old, new)
	}
}

func TestLongInsertionLeavesTheRestAlone(t *testing.T) {
	const lines, inserted = 6000, 3000
	old := strings.SplitAfter(randomFunction(1, lines), "\n")
	block := strings.SplitAfter(strings.ReplaceAll(randomFunction(2, inserted), "%r", "%s"), "\n")[3 : 4+inserted]
	new := slices.Insert(slices.Clone(old), lines/2, block...)
	if f := compare(t, strings.Join(old, ""), strings.Join(new, "")).Functions[0]; f.Added != inserted || f.Removed != 0 {
		t.Errorf("+%d -%d, want +%d -0", f.Added, f.Removed, inserted)
	}
}

func TestScatteredEditsDoNotCascade(t *testing.T) {
	const lines, every = 5000, 50
	old := randomFunction(1, lines)
	new := strings.SplitAfter(old, "\n")
	for i := every; i <= lines; i += every {
		new[i] = map[bool]string{true: "", false: "div.s32" + new[i][strings.IndexByte(new[i], ' '):]}[i%(2*every) == 0]
	}
	if f := compare(t, old, renumber.Text(strings.Join(new, ""), 3)).Functions[0]; f.Added != lines/every/2 || f.Removed != lines/every {
		t.Errorf("+%d -%d, want +%d -%d", f.Added, f.Removed, lines/every/2, lines/every)
	}
}
