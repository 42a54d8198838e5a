package explain_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/model/scope"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func resolve(body *model.Body) *scope.Names { return scope.NewTable(new(model.Module)).Resolve(body) }

func alone(t testing.TB, statement string) *explain.Explanation {
	t.Helper()
	body, _ := parser.ParseStatement(statement)
	if len(body.Statements) == 0 {
		t.Fatalf("no statement in %q", statement)
	}
	return explain.Statement(resolve(body), 0)
}

func parse(t testing.TB, text string) *scope.Table {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return scope.NewTable(modules[0])
}

// everything explains each statement of a module, and gives its text with it.
func everything(t testing.TB, table *scope.Table, visit func(*model.Statement, string, *explain.Explanation)) {
	t.Helper()
	for _, item := range table.Module.Items {
		body, err := table.Module.Body(item.Extent)
		if err != nil {
			t.Fatal(err)
		}
		names := table.Resolve(body)
		for i := range body.Statements {
			visit(&body.Statements[i], body.Flat(body.Statements[i].Span), explain.Statement(names, i))
		}
	}
}

// lines returns an explanation's words, a line for each picture row, fact and operand.
func lines(e *explain.Explanation) []string {
	list := []string{e.Summary}
	for _, m := range e.Modifiers {
		list = append(list, m.Text+": "+m.Meaning)
	}
	for _, o := range e.Operands {
		list = append(list, o.Kind+": "+o.Meaning)
	}
	for _, section := range e.Details {
		for _, row := range section.Picture {
			list = append(list, strings.Join(strings.Fields(row), " "))
		}
		for _, fact := range section.Facts {
			list = append(list, fact.Label+": "+fact.Text)
		}
	}
	return list
}

func wantLines(t *testing.T, statement string, e *explain.Explanation, starts []string) {
	t.Helper()
	for _, start := range starts {
		if !slices.ContainsFunc(lines(e), func(line string) bool { return strings.HasPrefix(line, start) }) {
			t.Errorf("%s: no %q in\n%s\n%v", statement, start, strings.Join(lines(e), "\n"), e.Problems)
		}
	}
}

func TestDetails(t *testing.T) {
	for statement, want := range map[string][]string{
		"vadd4.u32.s32.u32.sat d.b10, a.b1127, b, c;": {
			"x a1 a1 a2 b3", "y b3 b2 b1 b0", "d c3 c2 x+y x+y", "x: bytes picked by .b1127, read as signed",
			"y: bytes picked by .b7654 (the default), read as unsigned", "each lane: x + y, clamped to 0…255", "merge: ",
		},
		"vset2.s32.u32.lt.add d.h1, a.h03, b, c;":                             {"x a0 b1", "d=c+ x<y 0", "accumulate: "},
		"vsub.s32.u32.s32.sat d.h1, a.b2, b, c;":                              {"x: byte 2 of a, read as unsigned", "result: x - y, clamped to -32768…32767", "merge: d takes the result as its half-word 1"},
		"vshl.u32.u32.u32.wrap.max d, a, b, c;":                               {"shift: only the low 5 bits", "accumulate: d = max(result, c), both unsigned"},
		"vmad.u32.u32.u32.sat.shr7 d, a, b.h1, -c;":                           {"d: (x * y - c) >> 7, clamped to -2147483648…2147483647"},
		"lop3.b32 d, %r1, %r2, %r3, 0x96;":                                    {"d: a ^ b ^ c", "c: %r3"},
		"lop3.or.b32 d|p, a, b, c, 0xC0, %p2;":                                {"d: a & b", "c: c, which has no effect", "p: d ≠ 0 or %p2"},
		"prmt.b32 d, a, b, 0x9140;":                                           {"d ±a1 a1 b0 a0"},
		"prmt.b32.b4e d, a, b, 1;":                                            {"d b2 b3 a0 a1"},
		"prmt.b32.f4e d, a, b, %r1;":                                          {"c=0 a3 a2 a1 a0", "c=3 b2 b1 b0 a3"},
		"shfl.sync.down.b32 d, a, 4, 0x181f, -1;":                             {"source: lane + 4", "segment: 4 of 8 lanes", "own value: kept where the source is out of range, in lanes 4 to 7, 12 to 15", "run by: every living thread of the warp"},
		"shfl.sync.up.b32 d, a, 1, 0, 0xff;":                                  {"segment: the whole warp", "own value: kept where the source is out of range, in lanes 0", "run by: every living thread whose lane is a bit of 0xff"},
		"cvt.s64.u32 d, a;":                                                   {"u32 ──▶ s64", "value: extended with zeros"},
		"cvt.u64.s32 d, a;":                                                   {"value: extended with its sign"},
		"cvt.rzi.s8.f32 d, a;":                                                {"range: clamped to -128…127"},
		"cvt.f64.f32 d, a;":                                                   {"rounding: none"},
		"cvt.rn.f32.s32 d, a;":                                                {"rounding: round to the nearest"},
		"cvt.rn.bf16x2.f32 d, %f1, %f2;":                                      {"packing: %f1 goes to the upper half"},
		"cvt.pack.sat.u8.s32.b32 d, %r1, %r2, %r3;":                           {"value: clamped to 0…255", "packing: %r2 goes to bits 0 to 7", "the rest: the low 16 bits of %r3"},
		"wmma.mma.sync.aligned.col.row.m8n32k16.f32.f16":                      {"D: 8×32 f32", "A: 8×16 f16, column-major", "B: 16×32 f16, row-major", "C: 8×32 f16"},
		"wmma.load.b.sync.aligned.col.m8n32k16.u8 {%r1, %r2, %r3, %r4}, [p];": {"B: 16×32 u8", "stride: 16 (the default)"},
		"mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%f1, %f2, %f3, %f4}, {%r1, %r2}, {%r3}, {%f5, %f6, %f7, %f8};": {
			"A: 16×8 f16, row-major, 4 values a thread in {%r1, %r2}", "C: 16×8 f32, 4 values a thread in {%f5…%f8}",
			"%r2: A[g+8][2t+0…1]", "%r3: B[2t+0…1][g]", "%f4: D[g+8][2t+1]",
		},
		"wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f1, %f2, %f3, %f4}, %rd1, %rd2, 1, 1, 1, 0, 0;": {"B: 16×8 f16, in shared memory, by the descriptor %rd2"},
		"ldmatrix.sync.aligned.m8n8.x2.trans.b16 {%r1, %r2}, [p];":                                           {"rows: lanes 0 to 15", "register i: the elements [2t+0…1][g]"},
		"tcgen05.mma.cta_group::2.kind::i8 [%r1], [%r2], %rd1, 0x08400020, %p1;":                             {"A: M×K s8 or u8, in tensor memory at [%r2]", "shape: M = 128 and N = 256", "run by: one thread, for both blocks"},
		"tcgen05.st.sync.aligned.16x128b.x1.b32 [%r1], {%r2, %r3};":                                          {"tile: 16 lanes by 4 columns", "registers: 2 a thread, in {%r2, %r3}", "completion: asynchronous: wait with tcgen05.wait::st"},
		"cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [to], [from], 256, [bar], %rs1;": {
			"from: global at [from]", "to: the shared memory of any block of the cluster, at [to]", "size: 256 bytes", "completion: the mbarrier [bar] counts",
			"multicast: reaches each block of the cluster whose rank is a bit of %rs1",
		},
		"cp.async.bulk.global.shared::cta.bulk_group [to], [from], 16;":                       {"completion: close a group with cp.async.bulk.commit_group"},
		"clusterlaunchcontrol.try_cancel.async.mbarrier::complete_tx::bytes.b128 [a], [bar];": {"answer: 16 bytes in shared memory at [a]", "completion: the mbarrier [bar]"},
		"mbarrier.arrive.expect_tx.shared.b64 _, [bar], 4096;":                                {"bytes: the phase now also waits for 4096", "arrivals: 1 fewer", "promise: earlier writes are visible to threads of this block"},
		"mbarrier.try_wait.parity.b64 %p1, [bar], %r1;":                                       {"asks: whether the current phase's parity differs from %r1"},
		"multimem.ld_reduce.acquire.sys.add.u32 %r1, [p];":                                    {"devices: reads the copy", "promise: later accesses"},
		"mov.u32 %r1, %laneid;":           {"special: index of the thread in its warp"},
		"and.b32 %r1, %r2, -16;":          {"immediate: 0xfffffff0"},
		"add.s32 %r1, %r2, (1 << 4) + 1;": {"immediate: 17"},
	} {
		wantLines(t, statement, alone(t, statement), want)
	}
}

const module = `.version 7.0
.target sm_80
.file 1 "k.cu"
.extern .shared .b8 dynamic[];
.visible .entry _Z1kcPf(.param .u8 c, .param .u64 .ptr .global .align 8 p)
.maxntid 16, 4
{
	.reg .b32 x, %r<3>;
	.loc 1 7 2
again:
	mov.u32 x, dynamic;
	bra again;
	add.u32.rn x, x, 1;
	elect.sync _|%p1, -1;
}`

func TestStatementsOfAModule(t *testing.T) {
	want := map[string][]string{
		".target sm_80":                  {"symbol: "},
		".extern .shared .b8 dynamic[];": {"size: dynamic"},
		".visible .entry _Z1kcPf":        {"A kernel", "in source: k(char, float*)", "takes: u8, u64"},
		".maxntid 16, 4":                 {"threads: 64, in 2 warps"},
		".reg .b32 x, %r<3>;":            {"names: %r0 to %r2"},
		".loc 1 7 2":                     {"immediate: k.cu"},
		"again:":                         {"line 12: bra, backwards"},
		"mov.u32 x, dynamic;":            {"register: ", "symbol: the address of a .shared variable, declared on line 4"},
		"bra again;":                     {"label: label on line 10"},

		".param .u64 .ptr .global .align 8 p": {".ptr: points into global memory, at a multiple of 8", "in source: float*", "offset: 8 of the launch's 16 bytes"},
	}
	var problems []string
	everything(t, parse(t, module), func(_ *model.Statement, text string, e *explain.Explanation) {
		wantLines(t, text, e, want[text])
		delete(want, text)
		for _, d := range e.Problems {
			problems = append(problems, fmt.Sprint(d.Line, ":", d.Column))
		}
	})
	if len(want) > 0 {
		t.Errorf("never explained: %v", want)
	}
	// The first is at the modifier; the second is too new for the module.
	if got := strings.Join(slices.Compact(problems), " "); got != "13:9 14:2" {
		t.Errorf("problems at %s", got)
	}
}

func TestKindsWithoutDeclarations(t *testing.T) {
	for statement, want := range map[string]string{
		"add.s32 d, a, 1;":                "register register immediate",
		"mov.u64 %rd1, table;":            "register symbol",
		"@p bra done;":                    "label",
		"call (r), f, (a);":               "list symbol list",
		"call (r), %rd1, (a), prototype;": "list register list label",
		"setp.eq.s32 %p1|%p2, %tid.x, 0;": "pair special immediate",
		"ld.v2.u32 {a, _}, [p];":          "vector address",
	} {
		var kinds []string
		for _, o := range alone(t, statement).Operands {
			kinds = append(kinds, o.Kind)
		}
		if got := strings.Join(kinds, " "); got != want {
			t.Errorf("%s: %s, want %s", statement, got, want)
		}
	}
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]string{
		"0f3F000000": "0.5", "0f3DCCCCCD": "0.1", "0F80000000": "-0.0", "0f4B400000": "12582912.0", "0f00800000": "1.1754944e-38",
		"0fFF800000": "-inf", "0f7FFFFFFF": "NaN", "0d400921FB54442D18": "3.141592653589793", "0.5": "", "0x10": "", "%f1": "",
	} {
		body, _ := parser.ParseStatement("mov.f32 d, " + text)
		if got := explain.Number(body, &body.Statements[0].Operands[1]); got != want {
			t.Errorf("%s: %q, want %q", text, got, want)
		}
	}
}

func TestBrief(t *testing.T) {
	for text, want := range map[string]string{
		"{%f9, %f10, %f11}": "{%f9…%f11}", "{%f3,%f2,%f1}": "{%f3…%f1}", "{%f1,  %f3, %f4}": "{%f1, %f3, %f4}",
		"{a, b, c, d, e, f, g, h, i}": "{a, b and 7 more}",
	} {
		body, _ := parser.ParseStatement("mov " + text)
		if got := explain.Brief(body, &body.Statements[0].Operands[0]); got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func checkWords(t testing.TB, text string, e *explain.Explanation) {
	t.Helper()
	all := strings.Join(lines(e), "\n")
	if e.Summary == "" || strings.Contains(all, "%!") && !strings.Contains(text, "%!") {
		t.Errorf("%s:\n%s", text, all)
	}
	for _, section := range e.Details {
		for _, row := range section.Picture {
			if utf8.RuneCountInString(row) > 26 {
				t.Errorf("%s: %q is too wide", text, row)
			}
		}
	}
}

func TestCompiledCodeIsExplainedWhole(t *testing.T) {
	check := func(t *testing.T, paths []string) {
		for _, path := range paths {
			if strings.HasSuffix(path, "gcc12-openmp.ptx") {
				continue // ptxas rejects it.
			}
			everything(t, parse(t, fixture.Read(t, path)), func(s *model.Statement, text string, e *explain.Explanation) {
				checkWords(t, text, e)
				if len(e.Problems) > 0 || s.Kind == model.Instruction && e.Needs == nil {
					t.Fatalf("%s: %s: %v", path, text, e.Problems)
				}
				for _, m := range e.Modifiers {
					if m.Meaning == "" {
						t.Fatalf("%s: %s: no meaning for %s", path, text, m.Text)
					}
				}
			})
		}
	}
	samples, err := filepath.Glob(fixture.Sample("*.ptx"))
	if err != nil || len(samples) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	check(t, samples)
	t.Run("corpus", func(t *testing.T) { check(t, fixture.Corpus(t)) })
}

func TestDecoderDoesNotAllocate(t *testing.T) {
	body, _ := parser.ParseStatement("@%p1 ld.global.v2.f32 {%f1, %f2}, [%rd1+8];")
	names := resolve(body)
	var decoder explain.Decoder
	if n := testing.AllocsPerRun(10, func() { decoder.Operands(names, 0) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzStatement(f *testing.F) {
	for _, seed := range []string{
		module, "vadd4.u32.u32.u32 d.b9, a.b, b.b77777, c;", "mma.sync.aligned.m0n0k0 {}, {};", "lop3.b32", "shfl.sync", "cvt", ".", ".maxntid",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		body, _ := parser.ParseStatement(text)
		names := resolve(body)
		for i := range body.Statements {
			checkWords(t, text, explain.Statement(names, i))
		}
	})
}
