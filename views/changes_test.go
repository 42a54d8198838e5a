package views

import (
	"strings"
	"testing"
)

var (
	exactBuild = file{"exact.ptx", header + `.entry wide() { .reg .f64 d; add.f64 d, d, d; ret; }
.entry sum() { .reg .f32 f; add.f32 f, f, f; ret; }
.entry ratio() { .reg .f32 f; add.f32 f, f, f; mul.f32 f, f, f; div.rn.f32 f, f, f; ret; }
`}
	fastBuild = file{"fast.ptx", strings.NewReplacer("add.f64 d, d, d;", "", "add.", "add.ftz.", "mul.", "mul.ftz.", ".rn.", ".approx.ftz.").
			Replace(exactBuild.text)}
)

// inOrder checks that the screen has some texts, one after another.
func (u *user) inOrder(texts ...string) {
	u.t.Helper()
	rest := strings.Join(strings.Fields(u.screen()), " ")
	for _, text := range texts {
		_, after, found := strings.Cut(rest, text)
		if !found {
			u.t.Fatalf("%q is missing or out of order:\n%s", text, u.screen())
		}
		rest = after
	}
}

func TestTheOverviewSumsUpAndSorts(t *testing.T) {
	u := open(t, 100, 30, fastBuild, since(t, exactBuild)).press("esc")
	u.inOrder("4 gained .ftz", "1 div.rn became div.approx", "changed ratio +3 −3", "changed sum", "changed wide")
	u.press("l l").inOrder("▾f64", "changed wide", "changed ratio")
}

func TestAModifierCanBeIgnored(t *testing.T) {
	u := open(t, 100, 30, fastBuild, since(t, exactBuild)).press("esc")
	u.answer("I", "fzt").shows("did you mean `.ftz`")
	u.answer("ctrl+u", "ftz").shows("not compared: .ftz", "2 differ, 1 the same").hides("gained")
	u.press("I ctrl+u enter").shows("4 gained .ftz")
}

func TestTwoMarkedFunctionsAreCompared(t *testing.T) {
	u := open(t, 120, 30, exactBuild).line(5)
	u.press("=").shows("Marked", "= sum")
	u.press("=").shows("The mark is gone")
	u.press("= ] =").shows("sum exact.ptx", "ratio exact.ptx", "instr: 2 → 4").hides("= sum")
}
