package views

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"ptxview/parser/compile"
	"ptxview/testdata/fixture"
)

func TestWatchKeepsThePlace(t *testing.T) {
	u, rewrite := watch(t, file{"tour.ptx", tour})
	u.line(14)
	for _, unfinished := range []string{"", tour[:40], strings.Split(tour, "%r1, 1;")[0]} {
		rewrite(unfinished).at("setp.lt").shows("incomplete", "out of date")
	}
	rebuilt := "// new\n// lines\n" + strings.Replace(tour, "%r1, 9", "%r1, 7", 1)
	rewrite(rebuilt)
	rewrite(rebuilt) // the same again is no new build
	u.at("setp.lt.u32 %p1, %r1, 7").shows("Reloaded").hides("out of date")
	u.press("D").shows("-14 setp.lt.u32 %p1, %r1, 9;", "+16 setp.lt.u32 %p1, %r1, 7;")
	rewrite(tour).shows("-16 setp.lt.u32 %p1, %r1, 7;", "+14 setp.lt.u32 %p1, %r1, 9;")
}

func TestRemovingTheKernelInViewReloads(t *testing.T) {
	const kept, removed = ".entry kept() { ret; }\n", ".entry removed() { exit; }\n"
	for name, test := range map[string]struct{ above, rest, neighbour string }{
		"below a warning":     {above: "warning: ret;\nret;\n", rest: kept},
		"with an old mistake": {rest: ".entry kept() { ret ret; }\n"},
		"beside a cut file":   {rest: kept, neighbour: header + ".entry cut() {"},
		"the only one":        {},
	} {
		t.Run(name, func(t *testing.T) {
			inFolder := func(c *Config) {
				if test.neighbour != "" {
					pathsOf(t, file{"d/z.ptx", test.neighbour})
					c.Inputs.Paths = []string{"d"}
				}
			}
			u, rewrite := watch(t, file{"d/k.ptx", test.above + header + removed + test.rest}, inFolder)
			u.at(".entry removed")
			rewrite(test.above + header + test.rest).shows("Reloaded").hides("removed").hides("out of date")
		})
	}
}

// fakeCompiler takes a source for its own PTX, unless it says "mistake".
func fakeCompiler(t *testing.T) func(*Config) {
	const script = `#!/bin/sh
while [ "$1" != -o ]; do shift; done
if grep -q mistake "$3"; then echo "$3(1): warning: first"; echo "$3(2): error: no such name"; echo "  x = 1;"; exit 1; fi
cp "$3" "$2"`
	fixture.Tool(t, "sh")
	path := filepath.Join(t.TempDir(), "nvcc")
	if err := os.WriteFile(path, []byte(script), 0o700); err != nil {
		t.Fatal(err)
	}
	return func(c *Config) { c.Inputs.Compiler = &compile.Compiler{Path: path} }
}

func TestACompileErrorShowsOverTheLastGoodBuild(t *testing.T) {
	u, rewrite := watch(t, file{"k.cu", "mistake"}, fakeCompiler(t))
	u.shows("nvcc failed", "k.cu(2): error: no such name").hides("last good build")
	rewrite(tour).hides("nvcc failed").line(14)
	changed := strings.Replace(tour, "%r1, 9", "%r1, 70", 1)
	rewrite(changed).press("D")
	rewrite("a mistake").shows("k.cu(2): error: no such name", "x = 1;", "last good build", "+14 setp.lt.u32 %p1, %r1, 70")
	u.hides("warning: first").checkFrame()
	rewrite(tour).hides("nvcc failed").hides("out of date").shows("-14 setp.lt.u32 %p1, %r1, 70")
	rewrite("mistake").press("!").shows("warning: first")
	rewrite(tour).hides("nvcc failed").hides("out of date")
}

func TestASourceOpensAtItsOwnLine(t *testing.T) {
	text := header + ".file 1 \"k.cu\"\n.entry k() {\n.loc 1 2 0\nexit;\n.loc 1 9 0\nret;\n}\n"
	open(t, 100, 30, file{"k.cu", text}, fakeCompiler(t), func(c *Config) { c.Input, c.Line = "k.cu", 4 }).
		at("ret").shows("No instruction came from line 4")
}

func TestAltGrTypesItsCharacter(t *testing.T) {
	u := openTour(t)
	u.keyboard.altIsText = true
	u.hit("f l d")
	u.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{0}, Alt: true})
	u.deliver(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune("|"), Alt: true})
	if got := u.hit("s t").settle().Prompt().Text(); got != "ld|st" {
		t.Errorf("the prompt has %q", got)
	}
}

func TestAReloadDropsAllOfTheLastLoad(t *testing.T) {
	u, rewrite := watch(t, file{"tour.ptx", tour})
	first := u.load
	u.line(13).press("u").shows("Uses of %r1", "1 error")
	rewrite(strings.Replace(tour, "%r9", "%r2", 1)).hides("Uses of").hides("1 error")
	u.press("backspace").shows("nothing to go back to")
	if first.Tasks.Context.Err() == nil {
		t.Error("the first load's tasks go on")
	}
}

func TestTheTableOutlastsAReload(t *testing.T) {
	u, rewrite := watch(t, file{"tour.ptx", tour})
	u.press("t").answer("/", "w").shows("1 function with w")
	rewrite(tour + ".entry wide() { ret; }\n").shows("2 functions with w")
	rewrite(strings.Split(tour, "}\n.version")[0] + "}\n").shows("0 functions with w")
}

func TestTheCursorsPartEndsWithItsStatement(t *testing.T) {
	for name, padding := range map[string]string{"small": "", "read in the background": longRun} {
		t.Run(name, func(t *testing.T) {
			kernel := func(statement string) string {
				return header + ".entry k()\n{\n.reg .b32 %r<4>;\n" + statement + "\n" + padding + "}\n"
			}
			u, rewrite := watch(t, file{"k.ptx", kernel("mad.lo.s32 %r1, %r2, %r2, %r3;")})
			u.line(7).press("h").pointsAt("%r3")
			rewrite(kernel("mad.lo.s32 %r1, %r2, %r2, %r0;")).pointsAt("%r0")
			rewrite(kernel("mov.u32 %r1, 7;")).at("mov").pointsAt("").press("o").shows("Origins of %r1")
		})
	}
}

var smallAndLarge = header + ".entry a()\n{\n.reg .b32 %r<4>;\nmad.lo.s32 %r1, %r2, %r2, %r3;\n}\n" +
	".entry _Z1bv()\n{\n.reg .b32 %r1;\n.loc 1 5 1\nmov.u64 %rd1, _Z1bv;\n" + longRun + "}\n.file 1 \"b.cu\"\n"

func TestThePartStaysBehindWhileTheNextFunctionIsRead(t *testing.T) {
	u := open(t, 200, 50, file{"k.ptx", smallAndLarge})
	u.line(7).press("h").pointsAt("%r3")
	u.hit("]").shows("Reading").pointsAt("")
	u.press("o").at(".entry _Z1bv").shows("there is no name under the cursor")
}

func TestTogglesHoldWhileAFunctionIsRead(t *testing.T) {
	u := open(t, 200, 50, file{"k.ptx", smallAndLarge})
	u.hit("]").shows("Reading")
	u.press("S r").shows(".loc 1 5 1", "mov.u64 %rd1, _Z1bv;").hides("b.cu:5")
}

func TestAPageStillComesAfterEscape(t *testing.T) {
	u := open(t, 100, 30, file{"k.ptx", smallAndLarge})
	u.hit(": 2 0 enter").shows("Reading")
	u.keyboard.lastHandled = time.Time{}
	u.hit("esc ?").shows("Keys")
	u.press("?").at("add.s32")
}
