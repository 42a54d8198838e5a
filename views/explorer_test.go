package views

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ptxview/testdata/fixture"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

func TestTheListingAnnotates(t *testing.T) {
	u := openTour(t)
	u.shows("╭▶again: runs 1 to 9 times loop of 3: 1 add, 1 bra, 1 setp", "╰─ @%p1 bra again;", "%r2 = twice(%r1)", "unreachable", "1 error")
	u.line(4).shows(`greeting[6] = "hello";`, "half = 0.5;")
	u.press("r").shows("{104, 101, 108, 108, 111}")
	u.line(2).shows("lowest version")
	u.line(13).press("z").hides("setp.lt").shows("▸ again: loop of 3")
	u.line(14).shows("setp.lt")
}

func TestAnErrorIsMarkedOnItsOwnStatementOfALine(t *testing.T) {
	const body = ".entry k()\n{\n.reg .b32 %r1;\nneg.s32 %r1, %r1; not.b32 %r1, %q; abs.s32 %r1, %r1; // why\n}\n"
	u := open(t, 200, 30, file{"k.ptx", header + body})
	u.shows("✗7 not.b32 %r1, %q; `%q` is neither").hides("✗7 neg").hides("✗7 abs")
	u.line(7).hides("✗ `%q` is neither")
	u.press("j").shows("✗ `%q` is neither")
}

func TestFollowingAndGoingBack(t *testing.T) {
	u := openTour(t)
	u.line(15).press("enter").at("again:")
	u.press("backspace").at("@%p1 bra")
	u.press("ctrl+r").at("again:")
	u.line(19).press("enter").at(".visible .func").shows("ld.param.b32 %r1, [x];")
	u.line(10).press("enter").at(".param .u64 data")
	u.line(13).press("d").at(".reg .b32")
	u.press("backspace w").shows("Writes to %r1", "11 mov.u32")
	u.press("k enter").at("mov.u32 %r1")
	u.line(18).press("h o").shows("Origins of %r1", "13 add.u32", "11 mov.u32 %r1, %tid.x;", "one way to %r1")
	u.line(19).press("u").shows("Uses of twice", "19 call (out), twice, (in);")
	u.line(4).press("enter").shows("Uses of greeting", "none in this module")
	u.line(19).press("c").shows("Calls of sum", "Callees 1 call", "Callers 0 calls").at("call")
	u.press("!").shows("Problems", "24 ", "%r9")
	u.press("enter").at("add.u32 %r3")
}

func TestTheListingRunsOnIntoTheNextFunction(t *testing.T) {
	u := openTour(t)
	u.press("enter G").at("}")
	u.press("j").at(".version")
	u.press("k").at("}")
	u.press("]").at(".visible .func")
	u.press("[").at(".visible .entry")
}

func TestSearchAndQueriesStepAcrossFunctions(t *testing.T) {
	u := openTour(t)
	u.hit("/").types("addu32").settle().shows("opcode add.u32 3", "1 result")
	u.press("enter").at("add.u32 %r1").shows("add.u32 1 of 2 here")
	u.press("n n").at("add.u32 %r2")
	u.press("n").at("add.u32 %r1").shows("around the end")
	u.press("N").at("add.u32 %r2")
	u.hit("f").types("ld|st par").settle().shows("param")
	u.press("tab").shows("5 matches in 2 functions")
	u.press("enter").at("st.param.b32 [r]")
	u.press("esc").answer("f", "globl ").shows("did you mean")
}

func TestACountLeadsToItsSourceAndBack(t *testing.T) {
	u := open(t, 80, 24, sample(t, "smooth-before.ptx"))
	u.press("t").shows("f64", "29 7")
	u.press("l l")
	onTheCell := u.View()
	u.press("enter").shows("smooth_before.cu:4 if (i > 0", "×7", "0.5")
	u.press("enter").at("cvt.f64.f32")
	u.press("backspace backspace")
	if u.View() != onTheCell {
		t.Fatalf("back did not return to the cell:\n%s", u.screen())
	}
	u.press("h s").shows("▾instr")
	u.press("s G p").shows("Profile of smooth(")
	u.press("esc").answer("/", "FILL").shows("1 function with FILL").hides("clear(")
	u.press("esc").shows("3 functions")
}

func TestNumbaF64LeadsToItsPythonLine(t *testing.T) {
	u := open(t, 120, 40, fileAt(t, fixture.Shared(t, "corpus/jit/numba-histogram-lineinfo.ptx")))
	u.shows("histogram(")
	u.answer("f", "f64").press("s").shows("numba_kernels.py:30", "per line", "log")
}

func TestSourceAndListingFollowEachOther(t *testing.T) {
	u := open(t, 200, 50, sample(t, "matmul.ptx"))
	u.line(119).press("s").shows("matmul.cu:25 ─")
	u.press("tab j j").at("bar.sync").shows("›147")
	openTour(t).press("s").shows("no line information", "-lineinfo")
}

func TestAMissingSourceFileIsAskedFor(t *testing.T) {
	moved := file{"elsewhere/k.ptx", strings.ReplaceAll(sample(t, "matmul.ptx").text, "src/matmul.cu", "/gone/matmul.cu")}
	u := open(t, 200, 50, moved)
	u.line(119).press("s").shows("Line 25 cannot be shown: /gone/matmul.cu", "--source-dir")
	u.press("tab").answer("enter", "/nowhere").shows("it is not there")
	u.answer("ctrl+u", fixture.Sample("src")).shows("per line")

	u = open(t, 200, 50, moved, func(c *Config) { c.SourceDirs = []string{fixture.Sample("src")} })
	u.line(119).shows("matmul.cu:25 __syncthreads();")
}

func TestReports(t *testing.T) {
	u := open(t, 120, 60, sample(t, "matmul.ptx"))
	u.press("m").shows("Parameters 36 B", "Shared 2,112 B", "1,024 1,088 4 b8[1088] Bs", "C written float*")
	u.press("p").shows("Instruction mix", "shared loads 32 8", "depth-2 loop", "A runs it")
	u.press("A").shows("/nowhere/ptxas")
	u.press("]").shows("Profile of matmul_tiled<double")
	u.press("[").shows("Profile of matmul_tiled<float")
	u.shows("narrow global accesses").press("enter").shows("2-way bank conflict", "117 st.shared.f32")
	u.answer("ctrl+p", "kernel tab").shows("Kernel table")
	u.press("?").shows("Keys", "Export the selection")
	u.press("?").shows("Kernel table")
}

func TestComparingBuilds(t *testing.T) {
	before, after := sample(t, "smooth-before.ptx"), sample(t, "smooth-after.ptx")
	u := open(t, 160, 40, after, since(t, before))
	u.shows("f64: 7 → 0", "-54 mul.f64", "+74 mul.f32", "Load from global memory")
	u.press("h").shows("Load from memory")
	u.press("n").shows("added", "2 of 3")
	u.press("N enter").at("ld.global.nc.f32")
	u.press("backspace backspace").shows("Changes", "removed clear(float*)")
	u.press("G p").shows("needs a function of the new build")

	u = open(t, 160, 40, before, alsoOpen(t, after))
	u.press("D").shows("f64: 7 → 0")
	u.press("enter").at("ld.global.nc.f32")
}

func TestTemplateInstancesAreGrouped(t *testing.T) {
	text := header + ".entry first() { ret; }\n"
	for i := range 40 {
		text += fmt.Sprintf(".entry _ZN3lib4fillINS_4halfELi%dEEEvv() { ret; }\n", i)
	}
	u := open(t, 100, 30, file{"k.ptx", text}).shows("▸ fill ×40")
	u.press("j l").shows("▸ 0 1", "▸ 1 1")
	u.press("j r").shows("_ZN3lib4fill")
}

func TestTheMouse(t *testing.T) {
	u := openTour(t)
	u.click("%rd1], %r2").at("st.global.u32").pointsAt("%rd1")
	u.click("again;").click("again;").at("again:")
	u.deliver(tea.MouseMsg{X: 80, Y: 10, Button: tea.MouseButtonWheelDown})
	u.at("@%p1 bra")
}

func TestTheTerminalsAnswerSetsTheTheme(t *testing.T) {
	u := openTour(t)
	before := u.screen()
	u.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("]"), Alt: true})
	u.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("11;rgb:ffff/fefe/ffff")})
	u.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(`\`), Alt: true})
	if u.terminal.theme.Dark || u.screen() != before {
		t.Errorf("dark: %v, and the screen is:\n%s", u.terminal.theme.Dark, u.screen())
	}
}

func TestTheKeysPageListsEveryAction(t *testing.T) {
	page := fixture.Read(t, fixture.Sample("../docs/keys.md"))
	for _, a := range openTour(t).actions {
		if a.Keys != "" && !strings.Contains(page, "`"+a.FirstKey()+"`") {
			t.Errorf("docs/keys.md lacks `%s`", a.FirstKey())
		}
	}
}

// A feature needs no code but its own to mark the margin, explain a statement and add to the profile.
func TestAFeatureAddsItselfEverywhere(t *testing.T) {
	u, word := openTour(t), "old"
	u.features = slices.Insert(u.features, 0, pane.Feature{
		MarksAfter: pane.Figures,
		Marks: func(page *workspace.Page) pane.Marking {
			statement := page.StatementAt(workspace.Place{Line: 32})
			mark := pane.Mark{Statement: statement, Margin: paint.Dim(word), Note: paint.Dim("noted")}
			return pane.Marking{Slow: true, Find: func(context.Context) []pane.Mark { return []pane.Mark{mark} }}
		},
		Enter: func(c pane.Cursor) bool {
			word = "newer"
			u.Announce(pane.Figures)
			return true
		},
		Inspect: func(s pane.Statement, r *widget.Reading) { r.Summary = "Inspected " + s.Syntax().Name },
		Profile: func(*workspace.Page) pane.Section {
			return pane.Section{Build: func(l *widget.List, _ int) { l.AddHeading("Profiled", "") }}
		},
	})
	u.line(32).shows("›32 old ld.param.b32 %r1, [x]; noted", "Inspected ld.param.b32")
	u.press("enter").shows("›32 newer ld.param.b32")
	u.click("x];").pointsAt("x")
	u.press("p").shows("Profiled")
}
