package check_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/check"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// In a fixture, each of these marks is followed by a part of the message that its
// line must get. A marked line can be deleted without harm to the others.
const mark = "// error: "

func eachFixture(t *testing.T, test func(t *testing.T, lines []string)) {
	paths, _ := filepath.Glob("testdata/*.ptx")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, strings.Split(fixture.Read(t, path), "\n")) })
	}
}

func TestFixtures(t *testing.T) {
	eachFixture(t, func(t *testing.T, lines []string) {
		got := map[int][]string{}
		for _, d := range diagnose(t, strings.Join(lines, "\n")) {
			got[d.Line] = append(got[d.Line], d.Message)
		}
		for i, line := range lines {
			says := func(message, part string) bool { return strings.Contains(message, strings.TrimSpace(part)) }
			if !slices.EqualFunc(got[i+1], strings.Split(line, mark)[1:], says) {
				t.Errorf("line %d: %s\ngot %q", i+1, line, got[i+1])
			}
		}
	})
}

func TestPtxasConfirmsFixtures(t *testing.T) {
	fixture.Tool(t, "ptxas")
	eachFixture(t, func(t *testing.T, lines []string) {
		sound := slices.Clone(lines)
		for i, line := range lines {
			if strings.Contains(line, mark) {
				sound[i] = ""
			}
		}
		if v := assemble(t, strings.Join(sound, "\n")); !v.accepted {
			t.Fatalf("without the marked lines: %s", v.output)
		}
		for i, line := range lines {
			text := strings.Join(slices.Concat(sound[:i], lines[i:i+1], sound[i+1:]), "\n")
			if line != sound[i] && assemble(t, text).accepted {
				t.Errorf("ptxas accepts line %d: %s", i+1, line)
			}
		}
	})
}

func TestHeadersAndPlaces(t *testing.T) {
	const header = ".version 8.0\n.target sm_80\n.address_size 64\n"
	for _, c := range []struct{ name, text, want string }{
		{"no header", ".entry k() {}", "1:1 error"},
		{"no target", ".version 8.0\n.entry k() {}", "2:1 error"},
		{"option first", ".version 8.0\n.target texmode_unified, sm_80", "2:1 error"},
		{"no such version", ".version 7.9\n.target sm_80", "1:1 error"},
		{"debug without sections", ".version 8.0\n.target sm_80, debug", "2:1 error"},
		{"32 bits", ".version 8.0\n.target sm_80\n.address_size 32", "3:1 warning"},
		{"32 bits on sm_90", ".version 8.0\n.target sm_90\n.address_size 32", "3:1 error"},
		{"the oldest tex", ".version 1.0\n.target sm_10\n.tex .u32 image;\n.entry k { .reg .f32 a; tex.2d.v4.f32.f32 {a,a,a,a}, image, {a,a,a,a}; }", ""},
		{"debug", ".version 8.0\n.target sm_80, debug\n.section .debug_abbrev { .b8 0 }", "2:1 warning"},
		{"32 bits implied", ".version 1.4\n.target sm_13\n.entry k { .reg .u32 r;\nld.global.u32 r, [r];\nst.global.u32 [r], r; }", "4:19 error"},
		{"NUL in a comment", header + "// a\x00\n.entry k() {\n/* \x00 */ }", "4:5 error, 6:4 error"},
		{"not ASCII", header + "// é\n.file 1 \"é.cu\"\n.entry k() { // é\n.pragma \"é\"; }", "5:1 error, 7:9 error"},
		{"marks from joined files", header + "\uFEFF.entry k() { // \uFEFF\n\uFEFFret; }", "4:1 error, 5:1 error"},
		{"OptiX", header + ".entry a() { call _optix_trace, ();\ncall _rt_throw, (); }\n.entry b() { call _rt_throw, (); }", "4:19 warning"},
		{"an ill-formed name in two functions", header + ".func 2d(.param .b32 2d_param_0) {}\n.entry k() { call 2d, (0); }", "4:7 error"},
		{"trailing NUL", header + "\x00", "4:1 error"},
		{"mapped f64", ".version 1.4\n.target sm_10, map_f64_to_f32\n.entry k { .reg .f64 d; add.f64 d, d, d; }", ""},
		{"no sampler", ".version 8.0\n.target sm_80, texmode_independent\n.entry k { .reg .b64 t; .reg .b32 r;\ntex.1d.v4.u32.s32 {r, r, r, r}, [t, {r}]; }", "4:33 error"},
		{"inlining before 7.0", ".version 6.5\n.target sm_75\n.entry k {\n" + strings.Repeat(".loc 1 1 1, function_name L, inlined_at 1 2 3\n", 2) +
			"}\n.section .debug_str {\nL: .b8 0 }", "4:1 error, 8:1 error"},
		{"newer than the table", ".version 11.0\n.target sm_200\n.fresh 1\n.global .q7 x;\n.entry k() { warp.x; mov.b32 r, 0; }",
			"1:1 warning, 2:1 warning, 3:1 warning, 4:13 warning, 5:14 warning, 5:30 error"},
		{"fragment", ".reg .b32 %r<2>;\nadd.s32 %r1, %r7, x;\n@%p1 bra L;\nadd.s33 %r1, %r1, 1;", "1:1 error, 4:4 error"},
		{"a broken declaration excuses its names", header + ".entry k() {\n.reg .b32 [%r<4>;\nmov.b32 %r1, %r2;\n}", "5:11 error"},
		{"columns in one line", header + ".entry a() { bra x; } .entry b() { bra y;\n  bra z; }", "4:18 error, 4:40 error, 5:7 error"},
		{"a modifier after a guard", header + ".entry k() { .reg .pred p;\n@p ret.bad; }", "5:7 error"},
		{"a range of labels is one mistake", header + ".entry k() {\nT: .branchtargets L<4000000000>; }", "5:19 error"},
	} {
		diagnostics := diagnose(t, c.text)
		var got []string
		for _, d := range diagnostics {
			got = append(got, fmt.Sprintf("%d:%d %s", d.Line, d.Column, d.Severity))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %v, want %s", c.name, diagnostics, c.want)
		}
	}
}

func TestPartsAddUpToTheWhole(t *testing.T) {
	text := fixture.Read(t, fixture.Sample("broken/syntax.ptx"))
	modules, err := parser.Parse("broken.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	m := modules[0]
	module := analysis.New(m)
	checker := check.New(module)
	parts := checker.TopLevel()
	for _, f := range m.Functions {
		body, err := m.Body(f.Extent)
		if err != nil {
			t.Fatal(err)
		}
		parts = append(parts, checker.Function(module.Analyse(f, body))...)
	}
	model.SortDiagnostics(parts)
	if whole, err := checker.All(t.Context(), m.Functions); err != nil || !slices.Equal(parts, whole) {
		t.Errorf("parts %v\nwhole %v, %v", parts, whole, err)
	}
	for _, d := range m.Diagnostics {
		if !slices.Contains(parts, d) {
			t.Errorf("the syntax error %v is lost", d)
		}
	}
}

func TestManualListsEachRule(t *testing.T) {
	manual := fixture.Read(t, "../../docs/check.md")
	for _, rule := range check.Rules() {
		if row := fmt.Sprintf("| %s | %s |", rule.Name, rule.Doc); !strings.Contains(manual, row) {
			t.Errorf("docs/check.md lacks the row\n%s", row)
		}
	}
}

func FuzzCheck(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.ptx")
	for _, path := range append(paths, fixture.Sample("syntax.ptx"), fixture.Sample("broken/syntax.ptx")) {
		f.Add(fixture.Read(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		modules, _ := parser.Parse("fuzz.ptx", strings.NewReader(text))
		for _, m := range modules {
			diagnostics, err := check.New(analysis.New(m)).All(t.Context(), m.Functions)
			if err != nil {
				t.Fatal(err)
			}
			for _, d := range diagnostics {
				if d.Line < 1 || d.Line > 1+strings.Count(text, "\n") || d.Column < 1 || d.Message == "" {
					t.Fatalf("%+v is no place in the text", d)
				}
			}
		}
	})
}

func BenchmarkLibrary(b *testing.B) {
	text := fixture.Read(b, fixture.Large(b, "cusparse.ptx"))
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		diagnose(b, text)
	}
}

// A verdict that is remembered for one instruction must not spread to another.
func TestVerdictsDoNotDependOnOrder(t *testing.T) {
	const head = ".version 8.7\n.target sm_90\n.address_size 64\n.entry k {\n" +
		".reg .pred p; .reg .b16 h; .reg .b32 b; .reg .u32 u; .reg .s32 s; .reg .f32 f; .reg .f16x2 x; .reg .b64 d; .reg .v2 .b32 v; L:\n"
	operands := strings.Fields("p !p h b u s f x d v v.x L 1 16 1.0 b+4 [d] [d+4] [b] [f] {b}")
	var statements []string
	for _, mnemonic := range []string{"mov.f32", "mov.u32", "ld.global.u32", "bar.sync", "not.pred"} {
		for _, first := range operands {
			for _, second := range operands {
				statements = append(statements, fmt.Sprintf("%s %s, %s;\n", mnemonic, first, second))
			}
		}
	}
	faulty := map[int]bool{}
	for _, d := range diagnose(t, head+strings.Join(statements, "")+"}") {
		faulty[d.Line-strings.Count(head, "\n")-1] = true
	}
	for i, statement := range statements {
		if alone := firstError(t, head+statement+"}") != nil; alone != faulty[i] {
			t.Errorf("%sis faulty alone: %t; among others: %t", statement, alone, faulty[i])
		}
	}
}
