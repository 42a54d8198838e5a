package warp

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/testdata/fixture"
)

// describe lists all that a report says, each thing after its line.
func describe(r *Report) (lines []string) {
	for i := range r.Findings {
		f := &r.Findings[i]
		text := strings.TrimSuffix(fmt.Sprintf("%d: %s: %s", f.Line, f.Verdict(), f.Figures()), ": ")
		remarks := f.Remarks()
		if f.Runs > 0 && f.Elsewhere != "" && !f.IsWasteful() {
			remarks = append(remarks, capital(f.Elsewhere)+".")
		}
		lines = append(lines, strings.Join(append([]string{text}, remarks...), " | "))
	}
	for _, loop := range r.Loops {
		lines = append(lines, fmt.Sprintf("%d: loop: %s", loop.Line, cmp.Or(loop.Times(), "unknown")))
	}
	for _, fault := range r.Faults {
		lines = append(lines, fmt.Sprintf("%d: %s: %s", fault.Diagnostic.Line, fault.Severity, fault.Message))
	}
	return lines
}

// TestAnnotatedKernels follows each kernel in testdata, under the launch in the comment on its
// first line. A comment after "//>" holds pieces, between " & ", of what must be said of its
// line. A fault, or a verdict that is not sure, must have such a comment.
func TestAnnotatedKernels(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ptx")
	for _, path := range paths {
		text := fixture.Read(t, path)
		m, lines := parse(t, text), strings.Split("\n"+text, "\n")
		said := map[int]string{}
		for _, f := range m.Functions {
			if !IsKernel(f) {
				continue
			}
			_, launch, _ := strings.Cut(lines[f.Line], "//")
			r := NewFollower(m, Options{Launch: launchOf(t, launch), Requests: true}).Kernel(t.Context(), open(t, m, f.Name))
			for _, entry := range describe(r) {
				var line int
				_, _ = fmt.Sscan(strings.Split(entry, ":")[0], &line)
				said[line] += entry + "\n"
			}
		}
		for number, line := range lines {
			_, wanted, isAnnotated := strings.Cut(line, "//> ")
			isRemarkable := slices.ContainsFunc([]string{"error:", "warning:", " | "}, func(s string) bool { return strings.Contains(said[number], s) })
			lacks := func(piece string) bool {
				piece, isAbsent := strings.CutPrefix(piece, "!")
				return strings.Contains(said[number], piece) == isAbsent
			}
			if isAnnotated && slices.ContainsFunc(strings.Split(wanted, " & "), lacks) || !isAnnotated && isRemarkable {
				t.Errorf("%s:%d: %s\n%s", path, number, strings.TrimSpace(line), said[number])
			}
		}
	}
}

func TestTheBudgetKeepsWhatWasLearnt(t *testing.T) {
	const conflict = "mad.lo.u32 %r1, %t, 128, %s; st.shared.u32 [%r1], 0;\n"
	var forks strings.Builder
	for i := range 20_000 {
		fmt.Fprintf(&forks, "setp.eq.u32 %%p0, %%n, %d; @%%p0 bra L%[1]d; add.u32 %%r2, %%r2, 1; L%[1]d:\n", i)
	}
	for name, c := range map[string]struct{ text, budget string }{
		"an endless loop": {kernelOf("mov.u32 %r2, 0; L: " + conflict + "add.u32 %r2, %r2, 1; bra L;"), "cut short"},
		"code after a long loop": {
			kernelOf("mov.u32 %r2, 0; L: add.u32 %r2, %r2, 1; setp.ne.u32 %p0, %r2, 0; @%p0 bra L;\n" + conflict), "cut short",
		},
		"many branches": {kernelOf(conflict + forks.String()), "ran out"},
		"recursion": {
			strings.Replace(kernelOf(conflict+"call f;"), ".visible", ".func f() { call f; call f; ret; }\n.visible", 1), "too deep",
		},
	} {
		m := parse(t, c.text)
		r := NewFollower(m, Options{Launch: launchOf(t, "block=32"), Budget: 20_000}).Kernel(t.Context(), open(t, m, ""))
		if worst := r.Worst(); r.Complete || !strings.Contains(r.Budget, c.budget) || len(worst) != 1 || worst[0].Mark() != "32×" {
			t.Errorf("%s: complete: %v, %q, %q", name, r.Complete, r.Budget, describe(r)[:1])
		}
	}
}

func TestAHugeBlockIsFollowedInPart(t *testing.T) {
	r := follow(t, strings.Replace(kernelOf("st.shared.u32 [%s], 0;"), ") {", ") .reqntid 100000, 100000, 64 {", 1), "")
	if r.Complete || r.Findings[0].Runs != 32 || !strings.Contains(r.Budget, "first 1024 threads") {
		t.Errorf("complete: %v, %q, %+v", r.Complete, r.Budget, r.Findings)
	}
}

func TestACancelledRunIsInDoubt(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	m := parse(t, kernelOf("st.shared.u32 [%s], 0;"))
	r := NewFollower(m, Options{}).Kernel(ctx, open(t, m, ""))
	if r.Complete || r.Findings[0].Note().Open == 0 {
		t.Errorf("%+v", r)
	}
}

func TestTheBlockComesFromTheBestSource(t *testing.T) {
	const twoAxes = "mov.u32 %r1, %tid.y;"
	for _, c := range []struct{ directive, body, launch, want string }{
		{".reqntid 64, 2", "", "block=96", "96 given"},
		{".reqntid 64, 2", "", "", "64×2 from .reqntid"},
		{".maxntid 128", "", "", "128 from .maxntid"},
		{".maxntid 128", twoAxes, "", "32×4 guessed"},
		{"", "", "", "256 guessed"},
		{"", twoAxes, "", "32×8 guessed"},
		{"", twoAxes + "mov.u32 %r2, %ctaid.x; mad.lo.u32 %r2, %r2, 16, %t;", "", "16×16 guessed"},
	} {
		r := follow(t, strings.Replace(kernelOf(c.body), ") {", ") "+c.directive+" {", 1), c.launch)
		if got := fmt.Sprint(r.Block, " ", r.BlockFrom); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestFormulas(t *testing.T) {
	for body, want := range map[string]string{
		"mov.u32 %r1, %tid.y; shl.b32 %r2, %t, 5; add.u32 %r3, %r2, %r1; mad.lo.u32 %r4, %r3, 4, %s; st.shared.u32 [%r4+8], 0;": "tile + 128·tid.x + 4·tid.y + 8",
		"mov.u32 %r1, %ctaid.x; mov.u32 %r2, %ntid.x; mad.lo.u32 %r3, %r1, %r2, %t; mul.lo.u32 %r4, %r3, %n;" +
			"mad.wide.u32 %rd1, %r4, 4, %g; st.global.u32 [%rd1+-4], 0;": "p + 4·n·tid.x + 256·n·ctaid.x - 4",
		"mov.u32 %r1, %s; L: xor.b32 %r2, %t, 3; add.u32 %r3, %r1, %r2; st.shared.u8 [%r3], 0;" +
			"add.u32 %r1, %r1, 32; setp.lt.u32 %p0, %r1, %n; @%p0 bra L;": "tile + (tid.x ^ 3) + 32·i",
		"mov.u32 %r1, %s; L: st.shared.u8 [%r1+1], 0; shl.b32 %r1, %r1, 1; setp.lt.u32 %p0, %r1, %n; @%p0 bra L;": "%r1 + 1",
		"ld.const.u32 %r1, [%g]; mad.wide.u32 %rd1, %r1, 8, %g; st.global.u32 [%rd1], 0;":                         "p + 8·%r1",
	} {
		r := follow(t, kernelOf(body), "block=64")
		if got := WriteFormulas(open(t, parse(t, kernelOf(body)), ""), r.Block).Address(&r.Findings[0]); got != want {
			t.Errorf("%s\n got %s\nwant %s", body, got, want)
		}
	}
}

func TestTheMachineCodeSaysWhatIsMerged(t *testing.T) {
	m := parse(t, kernelOf("mad.lo.u32 %r1, %t, 16, %s; ld.shared.u32 %r2, [%r1];\nld.shared.u32 %r3, [%r1+4];"))
	for bytes, want := range map[int]string{4: "4-way bank conflict", 8: "2-way bank conflict", 16: "no bank conflict"} {
		widths := map[*model.Function]func(int) int{m.Functions[0]: func(int) int { return bytes }}
		r := NewFollower(m, Options{Widths: widths}).Kernel(t.Context(), open(t, m, ""))
		if got := r.Findings[1].Verdict(); got != want {
			t.Errorf("with %d bytes: %s", bytes, got)
		}
	}
}
