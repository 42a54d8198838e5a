package flow_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

// failer is what *testing.T, *testing.B and *rapid.T share.
type failer interface{ Fatal(...any) }

func parse(t failer, text string) *scope.Table {
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return scope.NewTable(modules[0])
}

func resolve(t failer, table *scope.Table, f *model.Function) *scope.Names {
	body, err := table.Module.Body(f.Extent)
	if err != nil {
		t.Fatal(err)
	}
	return table.Resolve(body)
}

// function wraps statements so that their first line is line 1.
func function(t failer, statements string) *scope.Names {
	table := parse(t, ".version 8.0 .extern .func die() .noreturn; .extern .func (.param .b32 r) get(.param .b64 a); .global .u32 table; "+
		".func k(.param .u64 p, .reg .b32 %in) { .reg .pred %p<4>; .reg .b32 %r<9>; .reg .b64 %rd<4>; .reg .v2 .b32 %v; "+statements+"\n}")
	if problems := table.Module.Diagnostics; len(problems) > 0 {
		t.Fatal(problems)
	}
	return resolve(t, table, table.Callee("k"))
}

func linesWhere(names *scope.Names, holds func(statement int) bool) (lines []int) {
	for i, s := range names.Body.Statements {
		if s.Kind == model.Instruction && holds(i) {
			lines = append(lines, s.Line)
		}
	}
	return lines
}

func TestUnreachableCode(t *testing.T) {
	for text, want := range map[string][]int{
		"ret;\nret;":                      {2},
		"@%p1 exit;\ntrap;\nret;":         {3},
		"bra A;\nB: bra B;\nA: ret;":      {2},
		"@%p1 call die;\ncall die;\nret;": {3},
		"call get;\nret;":                 nil,
		"{ .extern .func stop() .noreturn; .extern .func go();\ncall go;\ncall stop; }\nret;": {4},
		"P: .callprototype _ () .noreturn;\ncall %rd1, P;\nret;":                              {3},
		"T: .branchtargets A, C;\nbrx.idx %r1, T;\nret;\nA: ret;\nB: ret;\nC: ret;":           {3, 5},
		"{ bra L;\nret;\nL: }\n{ bra L;\nret;\nL: ret; }":                                     {2, 5},
	} {
		names := function(t, text)
		g := flow.New(names)
		if got := linesWhere(names, g.Unreachable); !slices.Equal(got, want) {
			t.Errorf("%q: lines %v, want %v", text, got, want)
		}
		if g.Unreachable(len(names.Body.Statements) - 1) {
			t.Errorf("%q: the closing brace is dimmed", text)
		}
	}
}

func TestLoops(t *testing.T) {
	for name, c := range map[string]struct{ text, want string }{
		"a backward branch that is no loop": {"bra B;\nA: ret;\nB: bra A;", ""},
		"two ways back":                     {"A: neg.s32 %r1, %r1;\n@%p1 bra A;\n@%p2 bra A;", "1 in 1-3 depth 1 [2 bra 1 neg];"},
		"labels in a row":                   {"@%p1 bra A;\nA:\nB: @%p1 bra B;", "3 in 2-3 depth 1 [1 bra];"},
		"nested": {"A: neg.s32 %r1, %r1;\nB: @%p1 bra B;\nC: @%p1 bra C;\n@%p2 bra A;",
			"1 in 1-4 depth 1 [3 bra 1 neg];2 in 2-2 depth 2 [1 bra];3 in 3-3 depth 2 [1 bra];"},
		"entered in the middle, with an exit inside": {"bra H;\nA: @%p1 bra H;\nret;\nH: @%p2 bra A;", "4 in 2-4 depth 1 [2 bra];"},
	} {
		names := function(t, c.text)
		g, got := flow.New(names), ""
		for i, l := range g.Loops {
			got += fmt.Sprintf("%d in %d-%d depth %d %v;", l.Line, names.Body.Statements[l.First].Line, names.Body.Statements[l.Last].Line, l.Depth, g.Mix(i))
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

// LLVM marks each loop's label with a comment that gives its depth.
func TestLoopsAgreeWithLLVM(t *testing.T) {
	header := regexp.MustCompile(`(\$L__BB\w+):\s*(?://.*\n\s*)*?//.*This (?:Inner )?Loop Header: Depth=(\d+)`)
	seen := 0
	for _, path := range fixture.Corpus(t) {
		table := parse(t, fixture.Read(t, path))
		for _, f := range table.Module.Functions {
			names := resolve(t, table, f)
			depths := map[string]string{}
			for _, l := range flow.New(names).Loops {
				depths[names.Body.Statements[l.Head].Name] = fmt.Sprint(l.Depth)
			}
			for _, m := range header.FindAllStringSubmatch(names.Body.Text, -1) {
				if seen++; depths[m[1]] != m[2] {
					t.Errorf("%s: %s has depth %q, and LLVM says %s", path, m[1], depths[m[1]], m[2])
				}
			}
		}
	}
	if seen == 0 {
		t.Error("no loop had a comment")
	}
}

func TestSharedBranchListsStayLinear(t *testing.T) {
	const n = 2000
	var text strings.Builder
	fmt.Fprintf(&text, "T: .branchtargets L<%d>;\n", n)
	for i := range n {
		fmt.Fprintf(&text, "L%d: brx.idx %%r1, T;\n", i)
	}
	names := function(t, text.String())
	g := flow.New(names)
	arrows, ends := g.Arrows(4), 0
	for i := range names.Body.Statements {
		ends += len(arrows.EndingAt(i))
	}
	if g.Loops[0].Instructions != n || ends > 50*n {
		t.Errorf("the outer loop has %d instructions, and the arrows %d ends", g.Loops[0].Instructions, ends)
	}
}

func TestLoopsKeepALaneAmongManyBranches(t *testing.T) {
	text := "TOP:\n"
	for i := range 100 {
		text += fmt.Sprintf("@%%p1 bra L%d;\n", i)
	}
	for i := range 100 {
		text += fmt.Sprintf("L%d: neg.s32 %%r1, %%r1;\n", i)
	}
	g := flow.New(function(t, text+"@%p2 bra TOP;"))
	if got := g.Arrows(4).EndingAt(g.Loops[0].Head); len(got) != 1 || got[0].Lane != 3 || !got[0].Loop {
		t.Errorf("the loop's arrow is %+v", got)
	}
}

// BenchmarkLoops analyses one function with three lines for each loop. Its time
// and memory per loop should not depend on their number.
func BenchmarkLoops(b *testing.B) {
	for _, shape := range []string{"sequential", "nested"} {
		for _, loops := range []int{10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("%s/%d", shape, loops), func(b *testing.B) {
				var text strings.Builder
				for i := range loops {
					fmt.Fprintf(&text, "L%d:\nadd.s32 %%r1, %%r1, 1;\n", i)
					if shape == "sequential" {
						fmt.Fprintf(&text, "@%%p1 bra L%d;\n", i)
					}
				}
				for i := loops - 1; i >= 0 && shape == "nested"; i-- {
					fmt.Fprintf(&text, "@%%p1 bra L%d;\n", i)
				}
				names := function(b, text.String())
				b.ReportAllocs()
				for b.Loop() {
					g := flow.New(names)
					if len(g.Loops) != loops {
						b.Fatalf("found %d loops", len(g.Loops))
					}
					last := g.Loops[loops-1]
					g.Arrows(6).Crossing(last.First, last.First+50)
					g.Mix(0)
					g.Dominates(0, last.Head)
					g.Origins(flow.Value{Statement: last.Head + 1, Register: names.Find("%r1")})
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*loops), "ns/loop")
			})
		}
	}
}
