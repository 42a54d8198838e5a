package screen

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"ptxview/testdata/fixture"
)

const tour = `.version 8.0
.target sm_80
.address_size 64
.global .b8 greeting[6] = {104, 101, 108, 108, 111};
.global .f32 half = 0f3F000000;
.extern .func (.param .b32 r) twice(.param .b32 x);
.visible .entry sum(.param .u64 data)
{
  .reg .b32 %r<6>; .reg .b64 %rd<2>; .reg .pred %p<2>;
  ld.param.u64 %rd1, [data];
  mov.u32 %r1, %tid.x;
again:
  add.u32 %r1, %r1, 1;
  setp.lt.u32 %p1, %r1, 9;
  @%p1 bra again;
  {
    .param .b32 in; .param .b32 out;
    st.param.b32 [in], %r1;
    call (out), twice, (in);
    ld.param.b32 %r2, [out];
  }
  st.global.u32 [%rd1], %r2;
  ret;
  add.u32 %r3, %r9, 1;
}
.version 8.0
.target sm_80
.address_size 64
.visible .func (.param .b32 r) twice(.param .b32 x)
{
  .reg .b32 %r<3>;
  ld.param.b32 %r1, [x];
  add.u32 %r2, %r1, %r1;
  st.param.b32 [r], %r2;
  ret;
}
`

func openTour(t *testing.T, adjust ...func(*Config)) *driver {
	return open(t, 200, 50, file{"tour.ptx", tour}, adjust...)
}

func TestTheListingAnnotates(t *testing.T) {
	d := openTour(t).shows("╭▶again: loop of 3: 1 add, 1 bra, 1 setp", "╰─ @%p1 bra again;", "%r2 = twice(%r1)", "unreachable", "1 error")
	d.press(":4\r").shows(`greeting[6] = "hello";`, "half = 0.5;").press("r").shows("{104, 101, 108, 108, 111}")
	d.press(":2\r").shows("lowest version")
	d.press(":13\rz").hides("setp.lt").shows("▸ again: loop of 3").press(":14\r").shows("setp.lt")
}

func TestFollowingAndGoingBack(t *testing.T) {
	d := openTour(t).press(":15\r\r").at("again:").press("\x7f").at("@%p1 bra").press("\x12").at("again:")
	d.press(":19\r\r").at(".visible .func").shows("ld.param.b32 %r1, [x];")
	d.press(":10\r\r").at(".param .u64 data")
	d.press(":13\rd").at(".reg .b32").press("\x7fw").shows("Writes to %r1", "11 mov.u32").press("k\r").at("mov.u32 %r1")
	d.press(":18\rho").shows("Origins of %r1", "13 add.u32", "11 mov.u32 %r1, %tid.x;", "one way to %r1")
	d.press("!").shows("Problems", "24 ", "%r9").press("\r").at("add.u32 %r3")
}

func TestTheListingRunsOnIntoTheNextFunction(t *testing.T) {
	d := openTour(t).press("\rG").at("}").press("j").at(".version").press("k").at("}").press("]").at(".visible .func").press("[").at(".visible .entry")
	d.shows("sum")
}

func TestSearchAndQueriesStepAcrossFunctions(t *testing.T) {
	d := openTour(t).press("/addu32").shows("opcode add.u32 3", "1 result").press("\r").at("add.u32 %r1")
	d.press("nn").at("add.u32 %r2").press("n").at("add.u32 %r1").shows("around the end").press("N").at("add.u32 %r2")
	d.press("fld|st par").shows("param").press("\t").shows("5 matches in 2 functions").press("\r").at("st.param.b32 [r]")
	d.press("\x1bfglobl \r").shows("did you mean")
}

func TestACountLeadsToItsSourceAndBack(t *testing.T) {
	d := open(t, 80, 24, sample(t, "smooth-before.ptx")).press("t").shows("f64", "29 7").press("ll\r")
	d.shows("smooth_before.cu:4 if (i > 0", "×7", "0.5").press("\r").at("cvt.f64.f32")
	if d.press("\x7f\x7f"); !inTable(d.Explorer) || d.table.column.Key != "f64" || d.table.cursor != 0 {
		t.Fatalf("back did not return to the cell:\n%s", d.screen())
	}
	d.press("hs").shows("▾instr").press("s")
	if name := d.table.shown[2].Function.Names().Plain; name != "smooth" {
		t.Errorf("%s is last in rising order", name)
	}
	d.press("/FILL\r").shows("1 function with FILL").hides("clear(")
}

func TestNumbaF64LeadsToItsPythonLine(t *testing.T) {
	path := fixture.Shared(t, "corpus/jit/numba-histogram-lineinfo.ptx")
	open(t, 120, 40, file{path, fixture.Read(t, path)}).shows("histogram(").press("ff64\rs").shows("numba_kernels.py:30", "per line", "log")
}

func TestSourceAndListingFollowEachOther(t *testing.T) {
	d := open(t, 200, 50, sample(t, "matmul.ptx")).press(":119\rs").shows("matmul.cu:25 ─").press("\tjj").at("bar.sync")
	if line := d.listing.place().Line; line != 147 {
		t.Errorf("source line 27 leads to line %d", line)
	}
	openTour(t).press("s").shows("no line information", "-lineinfo")
	moved := sample(t, "matmul.ptx")
	moved.name, moved.text = "elsewhere/k.ptx", strings.ReplaceAll(moved.text, "src/matmul.cu", "/gone/matmul.cu")
	open(t, 200, 50, moved).press(":119\rs").shows("Line 25 cannot be shown: /gone/matmul.cu", "--source-dir").
		press("\t\r/nowhere\r").shows("it is not there").press("\x15" + fixture.Sample("src") + "\r").shows("per line")
	open(t, 200, 50, moved, func(c *Config) { c.SourceDirs = []string{fixture.Sample("src")} }).press(":119\r").shows("matmul.cu:25 __syncthreads();")
}

func TestReports(t *testing.T) {
	d := open(t, 120, 60, sample(t, "matmul.ptx")).press("m").shows("Parameters 36 B", "Shared 2,112 B", "1,024 1,088 4 b8[1088] Bs", "param_2 float*")
	d.press("p").shows("Instruction mix", "shared loads 32 8", "depth-2 loop", "A runs it").press("A").shows("/nowhere/ptxas")
	d.press("]").shows("Profile of matmul_tiled<double").press("[").shows("Profile of matmul_tiled<float")
	d.press("\r").shows("narrow global accesses", "ld.global.f32")
	d.press("\x10kernel tab\r").shows("Kernel table").press("?").shows("Keys", "Export the selection as JSON").press("?").shows("Kernel table")
}

func TestTheAssemblersFigures(t *testing.T) {
	path := fixture.Tool(t, "ptxas")
	d := open(t, 200, 60, sample(t, "saxpy.ptx"), func(c *Config) { c.Assembler.Path, c.Assemble = path, true })
	d.press("t").shows("regs", "ptxas -arch=sm_80").press("p").shows("10 registers", "Occupancy on sm_80", "limited by warps")
	d.press(":46\ra").shows("•00c0 FFMA").press("\tj").at("st.global.f32")
	open(t, 200, 50, file{"tour.ptx", tour}, func(c *Config) { c.Assembler.Path, c.Assemble = path, true }).press("!").shows("24 ptxas: ")
}

func exported(t *testing.T, text string) (names []string, lines []int) {
	t.Helper()
	var document struct {
		Modules []struct {
			Variables []struct{ Name string }
			Functions []struct {
				Name         string
				Instructions []struct{ Line int }
			}
		}
	}
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	for _, v := range document.Modules[0].Variables {
		names = append(names, v.Name)
	}
	for _, f := range document.Modules[0].Functions {
		names = append(names, f.Name)
		for _, instruction := range f.Instructions {
			lines = append(lines, instruction.Line)
		}
	}
	return names, lines
}

func TestExportTakesTheSelection(t *testing.T) {
	const all = "[10 11 13 14 15 18 19 20 22 23 24]"
	for keys, want := range map[string]string{
		"e\r":           "sum.json [sum] " + all,
		"ge\r":          "tour.json [greeting half twice sum] " + all,
		":5\re\r":       "half.json [half] []",
		":13\re\r":      "sum-13.json [sum] [13]",
		":11\rvjjjex\r": "x [sum] [11 13 14]",
		"/twice\re\r":   "twice.json [twice] [32 33 34 35]",
		"tGe\r":         "twice.json [twice] [32 33 34 35]",
	} {
		d := openTour(t).press(keys).shows("Exported")
		for path, text := range d.saved {
			if names, lines := exported(t, text); fmt.Sprint(path, " ", names, " ", lines) != want {
				t.Errorf("%q wrote %s with %v %v, want %s", keys, path, names, lines, want)
			}
		}
	}
}

func TestExportAsksBeforeItOverwrites(t *testing.T) {
	d := openTour(t)
	d.saved["sum.json"] = "mine"
	if d.press("e\r").shows("Overwrite it?").press("\r"); d.saved["sum.json"] != "mine" {
		t.Fatal("enter overwrote the file")
	}
	if d.press("e\ry"); !strings.HasPrefix(d.saved["sum.json"], `{"schema":1`) {
		t.Fatal("y did not overwrite the file")
	}
	if got := fileName("../-rf /etc/$(x)", ".json"); got != "rf__etc___x.json" {
		t.Errorf("file name %q", got)
	}
}

func TestCopy(t *testing.T) {
	d := openTour(t).press(":13\rvjyY")
	var copied []string
	for _, match := range regexp.MustCompile("\x1b]52;c;([^\a]*)\a").FindAllStringSubmatch(d.output.String(), -1) {
		text, _ := base64.StdEncoding.DecodeString(match[1])
		copied = append(copied, string(text))
	}
	if len(copied) != 2 || copied[0] != "add.u32 %r1, %r1, 1;\n  setp.lt.u32 %p1, %r1, 9;" {
		t.Fatalf("copied %q", copied)
	}
	if _, lines := exported(t, copied[1]); !slices.Equal(lines, []int{14}) {
		t.Errorf("the JSON has lines %v", lines)
	}
}

func TestWatchKeepsThePlace(t *testing.T) {
	f, changes := &file{"tour.ptx", tour}, make(chan struct{}, 1)
	d := openTour(t, func(c *Config) { c.Load, c.Changes = openerOf(f), changes }).press(":14\r")
	rewrite := func(text string) {
		f.text = text
		changes <- struct{}{}
		for !d.tasks.busy(reloadTask) {
			d.deliver(<-d.messages)
		}
		d.settle()
	}
	for _, unfinished := range []string{"", tour[:40], strings.Split(tour, "%r1, 1;")[0]} {
		rewrite(unfinished)
		d.at("setp.lt").shows("incomplete", "out of date")
	}
	rewrite("// new\n// lines\n" + strings.Replace(tour, "%r1, 9", "%r1, 7", 1))
	rewrite(f.text) // the same again is no new build
	d.at("setp.lt.u32 %p1, %r1, 7").shows("Reloaded").hides("out of date").press("D").shows("-14 setp.lt.u32 %p1, %r1, 9;", "+16 setp.lt.u32 %p1, %r1, 7;")
}

func TestComparingBuilds(t *testing.T) {
	before := sample(t, "smooth-before.ptx")
	d := open(t, 160, 40, sample(t, "smooth-after.ptx"), func(c *Config) { c.Baseline = openerOf(&before) })
	d.shows("f64: 7 → 0", "-54 mul.f64", "+74 mul.f32", "Load from global memory").press("h").shows("Load from memory")
	d.press("n").shows("added", "2 of 3").press("N\r").at("ld.global.nc.f32").press("\x7f\x7f").shows("Changes", "removed clear(float*)")
	if d.press("Ge").shows("needs a function of the new build"); d.prompt != nil {
		t.Error("a removed function was exported")
	}
	after := sample(t, "smooth-after.ptx")
	open(t, 160, 40, after, func(c *Config) { c.Load = openerOf(&before, &after) }).press("D").shows("f64: 7 → 0").press("\r").at("ld.global.nc.f32")
}

func TestTemplateInstancesAreGrouped(t *testing.T) {
	text := ".version 8.0\n.target sm_80\n.entry first() { ret; }\n"
	for i := range 40 {
		text += fmt.Sprintf(".entry _ZN3lib4fillINS_4halfELi%dEEEvv() { ret; }\n", i)
	}
	open(t, 100, 30, file{"k.ptx", text}).shows("▸ fill ×40").press("jl").shows("…0>()").press("jr").shows("_ZN3lib4fill")
}

func TestTheMouse(t *testing.T) {
	d := openTour(t)
	click := func(text string) {
		for y, row := range strings.Split(d.screen(), "\n") {
			if before, _, found := strings.Cut(row, text); found {
				d.deliver(tea.MouseMsg{X: len([]rune(before)), Y: y, Button: tea.MouseButtonLeft})
				d.settle()
				return
			}
		}
		t.Fatalf("no %q to click", text)
	}
	click("%rd1], %r2")
	if d.at("st.global.u32"); d.listing.pointed().text != "%rd1" {
		t.Errorf("the click points at %q", d.listing.pointed().text)
	}
	click("again;")
	click("again;")
	d.at("again:").deliver(tea.MouseMsg{X: 80, Y: 10, Button: tea.MouseButtonWheelDown})
	d.at("@%p1 bra")
}

func TestTheTerminalsAnswerSetsTheTheme(t *testing.T) {
	d := openTour(t)
	for _, msg := range []tea.KeyMsg{{Type: tea.KeyRunes, Runes: []rune("]"), Alt: true}, {Type: tea.KeyRunes, Runes: []rune("11;rgb:ffff/fefe/ffff")}, {Type: tea.KeyRunes, Runes: []rune(`\`), Alt: true}} {
		d.deliver(msg)
	}
	if d.theme.Dark || d.raw || d.prompt != nil {
		t.Errorf("dark: %v, and keys taken from the answer: %v", d.theme.Dark, d.raw || d.prompt != nil)
	}
}

func TestEditorCommands(t *testing.T) {
	for editor, want := range map[string]string{"vim -R": "vim|-R|+7|/a b;c.cu", "code --wait": "code|--wait|--goto|/a b;c.cu:7"} {
		if got := strings.Join(editorCommand(editor, "/a b;c.cu", 7), "|"); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}

func TestTheKeysPageListsEveryAction(t *testing.T) {
	page := fixture.Read(t, fixture.Sample("../docs/keys.md"))
	for _, a := range actions {
		first, _, _ := strings.Cut(a.binding.Help().Key, ", ")
		if !strings.Contains(page, "`"+first+"`") {
			t.Errorf("docs/keys.md lacks `%s`", first)
		}
	}
}
