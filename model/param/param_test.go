package param_test

import (
	"fmt"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/layout"
	"ptxview/model/param"
	"ptxview/model/source"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func lastFunction(t *testing.T, text string) *analysis.Function {
	t.Helper()
	modules, err := parser.Parse("k.ptx", strings.NewReader(".version 8.8\n.target sm_90a\n.address_size 64\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	m := modules[0]
	f, err := analysis.New(m).Open(m.Functions[len(m.Functions)-1])
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func uses(f *analysis.Function) string {
	var words []string
	for _, usage := range param.Usages(f) {
		words = append(words, usage.Use.String())
	}
	return strings.Join(words, " ")
}

const registers = `.reg .b64 p, q, a, b, c; .reg .b32 n, x, y; .reg .b16 h; .reg .f32 f; .reg .pred t;
	.shared .align 128 .b8 tile[1024]; .local .align 8 .b8 depot[16];`

func TestUsesOfTwoPointersAndANumber(t *testing.T) {
	const (
		reads = "ld.global.u32 x, [p];"
		call  = "{ .param .b64 arg; st.param.b64 [arg], a; call callee, (arg); }"
	)
	for body, want := range map[string]string{
		"":                                "unused unused unused",
		reads + "st.global.u32 [q+4], n;": "read written value",
		"mul.wide.s32 a, n, 4; add.s64 b, p, a; atom.global.add.u32 x, [b], 1;":          "read-written unused value",
		"mad.wide.u32 a, n, 4, p; red.global.add.u32 [a], 1;":                            "read-written unused value",
		"cvta.to.global.u64 a, p; add.s64 b, a, q; ld.global.u8 x, [b];":                 "read value unused",
		"setp.eq.u64 t, p, 0; @t ret; prefetch.global.L2 [q];":                           "value read unused",
		"setp.eq.u32 t, n, 0; selp.b64 a, p, q, t; st.global.u32 [a], 0;":                "written written value",
		"ld.global.u64 a, [p]; st.global.u32 [a], 0;":                                    "read unused unused",
		"mov.u32 x, tile; cp.async.ca.shared.global [x], [p], 16, n;":                    "read unused value",
		"cp.async.bulk.global.shared::cta.bulk_group [p], [tile], 16;":                   "written unused unused",
		"sust.b.1d.b32.trap [p, {n}], {x};":                                              "written unused value",
		"and.b64 a, p, 15; add.s64 b, q, a; st.global.u8 [b], 0;" + reads:                "read written unused",
		"L: st.global.u32 [a], 0; mov.b64 a, p;" + reads + "@t bra L;":                   "read-written unused unused",
		"mov.b64 {x, y}, p; mov.b64 a, {x, y}; st.global.u32 [a], 0;" + reads:            "read-written unused unused",
		"cvta.global.u64 a, p; st.u32 [a], 0;" + reads:                                   "read-written unused unused",
		"mov.u32 x, tile; add.u32 y, x, n; st.shared.u32 [y], 0;":                        "unused unused value",
		"mul.lo.u64 a, q, 77; st.global.u64 [p], a;":                                     "written value unused",
		"sub.s64 a, p, q; add.s64 b, q, a; st.global.u32 [b], 0;" + reads:                "read-written escapes unused",
		"st.global.u64 [q], p;":                                                          "escapes written unused",
		reads + "st.local.u64 [depot], p;":                                               "escapes unused unused",
		reads + "atom.global.exch.b64 a, [q], p;":                                        "escapes read-written unused",
		reads + "shr.u64 a, p, 32; st.global.u32 [q], a;":                                "escapes written unused",
		reads + "shr.u64 a, p, 4; shl.b64 b, a, 4; st.global.u32 [b], 0;":                "escapes unused unused",
		reads + "add.s64 a, p, 4;" + call:                                                "escapes unused unused",
		reads + "call callee, (p);":                                                      "escapes unused unused",
		reads + "call callee, (first);":                                                  "escapes unused unused",
		reads + "frobnicate.b64 p;":                                                      "escapes unused unused",
		reads + "frobnicate.b64 p, 1;":                                                   "escapes unused unused",
		reads + "ld.odd.u32 x, [p];":                                                     "escapes unused unused",
		reads + "mov.b64 a, first;" + call:                                               "escapes unused unused",
		reads + "mov.b64 a, first; ld.param.u64 b, [a]; st.global.u32 [b], 0;":           "read-written unused unused",
		reads + "tensormap.replace.tile.global_address.shared::cta.b1024.b64 [tile], p;": "escapes unused unused",
		"ld.u32 x, [p];":             "escapes unused unused",
		"ld.param.u64 a, [first+8];": "escapes escapes escapes",
		"cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [p, {n}], [tile];":                               "written unused value",
		"cp.async.bulk.tensor.1d.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [p, {n}], [tile];": "escapes unused value",
	} {
		f := lastFunction(t, `.func callee(.param .b64 arg);
			.entry k(.param .u64 first, .param .u64 second, .param .u32 third) {`+registers+`
			ld.param.u64 p, [first]; ld.param.u64 q, [second]; ld.param.u32 n, [third];`+body+"}")
		if got := uses(f); got != want {
			t.Errorf("%s\ngives %q, want %q", body, got, want)
		}
	}
}

func TestUsesOfAStruct(t *testing.T) {
	const generic = "mov.b64 a, s; cvta.param.u64 b, a;"
	for body, want := range map[string]string{
		"mov.b64 a, s;": "unused",
		"ld.param.f32 f, [s+8]; add.f32 x, f, f; st.shared.f32 [tile], x;":                             "value",
		"ld.param.u64 p, [s]; ld.global.u32 x, [p];":                                                   "escapes",
		"ld.param.v2.u64 {p, q}, [s]; ld.global.u32 x, [p]; st.global.u32 [q], x;":                     "read-written",
		"ld.param.v2.u32 {x, y}, [s]; st.local.v2.u32 [depot], {x, y};":                                "escapes",
		generic + "ld.u64 p, [b+8]; st.global.u32 [p], 0;":                                             "written",
		generic + "st.local.u64 [depot], b;":                                                           "escapes",
		generic + "prefetch.tensormap [b];":                                                            "value",
		generic + "cp.async.bulk.tensor.1d.global.shared::cta.bulk_group [b, {n}], [tile];":            "written",
		generic + "cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group [b, {n}], [tile];": "read-written",
	} {
		if got := uses(lastFunction(t, ".entry k(.param .align 64 .b8 s[128]) {"+registers+body+"}")); got != want {
			t.Errorf("%s\ngives %q, want %q", body, got, want)
		}
	}
}

func TestOtherKindsOfFunction(t *testing.T) {
	for text, want := range map[string]string{
		".func f(.reg .b64 p, .reg .b32 n, .reg .b32 spare) { st.u32 [p], n; }":                   "written value unused",
		".func (.reg .b64 r) f(.reg .b64 p) { .reg .b32 x; ld.global.u32 x, [p]; mov.b64 r, p; }": "escapes",
		".func (.param .b64 r) f(.reg .b64 p) { st.param.b64 [r], p; }":                           "escapes",
		".func f(.param .b64 p);":                           "",
		".entry k(.param .b64 p) { ld.param.u64 %rd1, [; }": "",
	} {
		if got := uses(lastFunction(t, text)); got != want {
			t.Errorf("%s\ngives %q, want %q", text, got, want)
		}
	}
}

func TestTheEvidenceIsTheAccesses(t *testing.T) {
	m := open(t, fixture.Sample("saxpy.ptx"))[0]
	f, _ := m.Open(m.Functions[0])
	var lines [][]int
	for _, usage := range param.Usages(f) {
		var own []int
		for _, statement := range usage.Statements {
			own = append(own, f.Body.Statements[statement].Line)
		}
		lines = append(lines, own)
	}
	if got := fmt.Sprint(uses(f), lines); got != "value value read read-written[[] [] [43] [45 47]]" {
		t.Errorf("saxpy gives %s", got)
	}
}

func open(t *testing.T, path string) (analysed []*analysis.Module) {
	t.Helper()
	modules, err := parser.Parse(path, strings.NewReader(fixture.Read(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range modules {
		analysed = append(analysed, analysis.New(m))
	}
	return analysed
}

// The C++ types are a witness that the analysis does not hear: nothing is written through a
// pointer to const, and no int or float is a pointer.
func TestUsesAgreeWithTheTypesInALibrary(t *testing.T) {
	pointers, followed := 0, 0
	for _, m := range open(t, fixture.Large(t, "nvjpeg.ptx")) {
		for _, outline := range m.Functions {
			types := layout.SourceTypes(outline)
			f, _ := m.Open(outline)
			f.Outline = &model.Function{Defined: outline.Defined, Signature: outline.Signature}
			for i, usage := range param.Usages(f) {
				switch {
				case types == nil:
				case strings.HasSuffix(types[i], "const*") && (usage.Use == param.Written || usage.Use == param.ReadWritten),
					(types[i] == "int" || types[i] == "float") && usage.Use > param.Value:
					t.Errorf("parameter %d of %s is %s", i, outline.Names().Full, usage.Use)
				case layout.IsPointerType(types[i]):
					pointers++
					if usage.Use != param.Escapes {
						followed++
					}
				}
			}
		}
	}
	if pointers == 0 || followed < pointers*9/10 {
		t.Errorf("only %d of %d pointers were followed", followed, pointers)
	}
}

func TestNamesComeFromTheSourceWhereTheyLineUp(t *testing.T) {
	const two, triton = "(.param .u64 a, .param .u32 b)", "(.param .u64 a, .param .u32 b, .param .u64 .ptr c, .param .u64 .ptr d)"
	for _, test := range []struct{ header, file, source, want string }{
		{"k" + two, "k.cu", "__global__ void k(const float* __restrict__ in, // (the input)\n int n = 4) {", "[{in const float*} {n int}]"},
		{"_Z1kIfEvPT_i" + two, "k.cu", "template <class T> void\nk(T *data, int n)\n{", "[{data float*} {n int}]"},
		{"_Z1kPfi" + two, "k.cu", "void other(float* x, int y) { k(x, y); }", "[{ float*} { int}]"},
		{"_Z1kiPf" + two, "k.cu", "", "[{ } { }]"},
		{"k" + two, "k.cu", "void k(int n, float* data) {", "[{ } { }]"},
		{"k" + two, "k.cu", "void k(float* data, int n, int more) {", "[{ } { }]"},
		{"k" + two, "k.cu", "void k(float* data, unsigned int) {", "[{ } { }]"},
		{"k" + two, "k.cu", "void k(float* data, Ts... rest) {", "[{ } { }]"},
		{"k" + triton, "k.py", "@triton.jit\ndef k(x_ptr, BLOCK: tl.constexpr, n: tl.int32):", "[{x_ptr } {n } { } { }]"},
		{"k" + triton, "k.py", "def k(x_ptr, stride, n):", "[{ } { } { } { }]"},
	} {
		f := lastFunction(t, fmt.Sprintf(".file 1 %q\n.entry %s {\n.loc 1 1 0\nret; }", test.file, test.header))
		file := &source.File{Lines: strings.Split(test.source, "\n")}
		if got := fmt.Sprint(param.Declarations(f, func(string) *source.File { return file })); got != test.want {
			t.Errorf("%q gives %s, want %s", test.source, got, test.want)
		}
	}
}
