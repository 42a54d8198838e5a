package diff_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

const base = `.version 8.0
.target sm_80
.address_size 64
.extern .func log(.param .b64 log_param_0);
.const .align 4 .u32 table[4] = {1, 2, 0, 0};
.global .b8 $str[3] = {104, 105};
.global .b8 $str$1[3] = {110, 111};
.visible .entry k(.param .u64 k_param_0, .param .u64 k_param_1)
.maxntid 256
{
	.reg .pred %p<2>;
	.reg .b32 %r<9>;
	.reg .b64 %rd<4>;
	.shared .align 4 .b8 tile[64];
	ld.param.u64 %rd1, [k_param_0];
	ld.param.u64 %rd2, [k_param_1];
	mov.u64 %rd3, $str;
	mov.u32 %r1, %tid.x;
	ld.global.u8 %r2, [%rd1+0];
	sub.s32 %r3, %r1, %r2;
	setp.lt.s32 %p1, %r3, 16;
	@%p1 bra $L1;
	add.s32 %r3, %r3, 1;
$L1:
	st.shared.u32 [tile], %r3;
$L2:
	st.global.u32 [%rd2], %r1;
	ret;
}
`

func TestChanges(t *testing.T) {
	for _, c := range []struct {
		name    string
		replace []string
		want    string
	}{
		{"other names", []string{"%rd", "%addr", "%p", "ok", "$L1", "done", "tile", "buffer", "k_param_", "arg"}, ""},
		{"more registers", []string{"%r<9>", "%r<90>", "%r3", "%r30"}, ""},
		{"a register's type of the same width", []string{".reg .b32", ".reg .u32"}, ""},
		{"comments and locations", []string{"\tsub", "/* a */ .loc 1 2 3\n // b\n sub", "$L2:", ""}, ""},
		{"braces", []string{"\tadd.s32 %r3, %r3, 1;", "{ add.s32 %r3, %r3, 1; }"}, ""},
		{"another spelling of numbers", []string{"16;", "0x10;", "+0]", "]", ", 0, 0}", "}", "256", "0x100"}, ""},
		{"renumbered strings", []string{"$str[", "$str$1[", "$str$1[", "$str[", "$str;", "$str$1;"}, ""},
		{"a prototype's names", []string{"log_param_0", "text"}, ""},

		{"modifier", []string{"ld.global", "ld.global.nc"}, "- ld.global.u8 %r2, [%rd1+0];\n+ ld.global«.nc».u8 %r2, [%rd1+0];"},
		{"opcode", []string{"sub.", "add."}, "- «sub».s32 %r3, %r1, %r2;\n+ «add».s32 %r3, %r1, %r2;"},
		{"offset", []string{"+0]", "+4]"}, "- ld.global.u8 %r2, [%rd1+«0»];\n+ ld.global.u8 %r2, [%rd1+«4»];"},
		{"special register", []string{"%tid.x", "%tid.y"}, "- mov.u32 %r1, %tid«.x»;\n+ mov.u32 %r1, %tid«.y»;"},
		{"swapped operands", []string{"%r1, %r2", "%r2, %r1"}, "- sub.s32 %r3, «%r1, %r2»;\n+ sub.s32 %r3, «%r2, %r1»;"},
		{"rewired", []string{"[%rd2], %r1", "[%rd2], %r2"}, "- st.global.u32 [%rd2], «%r1»;\n+ st.global.u32 [%rd2], «%r2»;"},
		{"negated guard", []string{"@%p1", "@!%p1"}, "- @%p1 bra $L1;\n+ @«!»%p1 bra $L1;"},
		{"branch", []string{"bra $L1", "bra $L2"}, "- @%p1 bra «$L1»;\n+ @%p1 bra «$L2»;\n- $L1:\n+ $L2:"},
		{"swapped parameters", []string{"[k_param_0]", "[k_param_1]", "[k_param_1]", "[k_param_0]"},
			"- ld.param.u64 %rd1, [«k_param_0»];\n+ ld.param.u64 %rd1, [«k_param_1»];\n- ld.param.u64 %rd2, [«k_param_1»];\n+ ld.param.u64 %rd2, [«k_param_0»];"},
		{"parameter", []string{".u64 k_param_0", ".u32 k_param_0"}, "- .param «.u64» k_param_0\n+ .param «.u32» k_param_0"},
		{"new parameter", []string{"k(", "k(.param .u32 n, "}, "+ .param .u32 n"},
		{"tuning", []string{"256", "512"}, "- .maxntid «256»\n+ .maxntid «512»"},
		{"linkage", []string{".visible", ".weak"}, "- «.visible» .entry k\n+ «.weak» .entry k"},
		{"shared size", []string{"[64]", "[96]"}, "- .shared .align 4 .b8 tile[«64»];\n+ .shared .align 4 .b8 tile[«96»];"},
		{"register width", []string{".reg .b32", ".reg .b64"}, "- .reg .b32 %r<9>;\n+ .reg .b64 %r<9>;"},
		{"too few registers", []string{"%r<9>", "%r<3>"}, "- .reg .b32 %r<9>;"},
		{"another string", []string{"$str;", "$str$1;"}, "- mov.u64 %rd3, «$str»;\n+ mov.u64 %rd3, «$str$1»;"},
		{"strings that trade names", []string{"$str[", "$str$1[", "$str$1[", "$str["}, "- mov.u64 %rd3, «$str»;\n+ mov.u64 %rd3, «$str»;"},
		{"a string's text", []string{"105", "97"}, "- .global .b8 $str[3] = {104, «105»};\n+ .global .b8 $str[3] = {104, «97»};"},
		{"initial value", []string{"2, 0, 0", "2, 0, 3"}, "- .const .align 4 .u32 table[4] = {1, 2, 0, «0»};\n+ .const .align 4 .u32 table[4] = {1, 2, 0, «3»};"},
		{"prototype", []string{".b64 log", ".b32 log"}, "- .extern .func log(.param «.b64» log_param_0);\n+ .extern .func log(.param «.b32» log_param_0);"},
		{"target", []string{"sm_80", "sm_90"}, "- .target «sm_80»\n+ .target «sm_90»"},
		{"moved", []string{"\tmov.u64 %rd3, $str;", "", "\tret", "mov.u64 %rd3, $str; ret"}, "< mov.u64 %rd3, $str;\n> mov.u64 %rd3, $str;"},
		{"syntax error", []string{"%r1, %r2;", "%r1 %r2;"}, "- sub.s32 %r3, %r1, %r2;\n+ sub.s32 %r3, %r1 %r2;"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edited := strings.NewReplacer(c.replace...).Replace(base)
			if edited == base {
				t.Fatal("the edit changes nothing")
			}
			report := compare(t, base, edited)
			if got := changes(t, report); got != c.want || report.Differs() != (c.want != "") {
				t.Errorf("differs: %v\n%s\nwant:\n%s", report.Differs(), got, c.want)
			}
		})
	}
}

func TestScopesAreNotConfused(t *testing.T) {
	const nested = ".entry k() {\n.reg .b32 %r<4>;\nmov.u32 %r1, 1;\n{\n.reg .b32 %r<2>;\nadd.u32 %r0, %r1, 2;\n}\n}"
	// The inner %r1 hid the outer one, but there is no inner %r3.
	if !compare(t, nested, strings.ReplaceAll(nested, "%r1", "%r3")).Differs() {
		t.Error("a use moved from an inner register to an outer one, and nothing differs")
	}
}

func TestZerosCountInAnArrayOfNoStatedLength(t *testing.T) {
	if !compare(t, base+".global .b8 x[] = {1, 0};", base+".global .b8 x[] = {1, 0, 0};").Differs() {
		t.Error("the array grew, and nothing differs")
	}
}

func TestVersionAloneIsNoChange(t *testing.T) {
	report := compare(t, base, strings.Replace(base, "8.0", "9.2", 1))
	if report.Differs() || len(report.Declarations) != 1 {
		t.Errorf("differs: %v, with %+v", report.Differs(), report.Declarations)
	}
}

// module returns one in which each function, given as "name=value", returns a constant.
func module(target string, functions ...string) string {
	text := ".version 8.0\n.target " + target + "\n"
	for _, f := range functions {
		name, value, _ := strings.Cut(f, "=")
		text += fmt.Sprintf(".func (.reg .b32 r) %s() { mov.b32 r, 0%s; }\n", name, value)
	}
	return text
}

func TestPairing(t *testing.T) {
	const internal = "_ZN36_INTERNAL_%s_6_cub_cu_1ac7aab61fEv"
	for _, c := range []struct{ name, old, new, want string }{
		{"order", module("sm_80", "a", "b"), module("sm_80", "b", "a"), "same same"},
		{"signature", module("sm_80", "_Z1fPf"), module("sm_80", "_Z1fPKfi"), "changed"},
		{"C linkage", module("sm_80", "_Z1fPf"), module("sm_80", "f"), "changed"},
		{"overloads", module("sm_80", "_Z1fi", "_Z1fj"), module("sm_80", "_Z1ff"), "added removed removed"},
		{"template arguments", module("sm_80", "_Z1fILi1EEvv"), module("sm_80", "_Z1fILi2EEvv"), "added removed"},
		{"namespaces", module("sm_80", "_ZN1a1fEv"), module("sm_80", "_ZN1b1fEv"), "added removed"},
		{"nvcc's hash", module("sm_80", fmt.Sprintf(internal, "6cd6a171")), module("sm_80", fmt.Sprintf(internal, "00000000")), "same"},
		{"anonymous namespace", module("sm_80", "_ZN13_GLOBAL__N__a1fEv"), module("sm_80", "_ZN13_GLOBAL__N__b1fEv"), "same"},
		{"static", module("sm_80", "__nv_static_12__ea95_4_s_cu__Z1fv"), module("sm_80", "__nv_static_12__f99f_4_s_cu__Z1fv"), "same"},
		{"Rust's hash", module("sm_80", "_ZN1k3add17h0123456789abcdefE"), module("sm_80", "_ZN1k3add17hfedcba9876543210E"), "same"},
		{"Numba's tags", module("sm_80", "_ZN1m1fB2v1Ev"), module("sm_80", "_ZN1m1fB2v7Ev"), "same"},
		{"CUB's version", module("sm_80", "_ZN3cub16_V_300200_SM_8001fEv"), module("sm_80", "_ZN3cub16_V_300100_SM_8001fEv"), "same"},
		{"one target each", module("sm_70", "a"), module("sm_90", "a"), "same"},
		{"within a target", module("sm_70", "a=1") + module("sm_80", "a=2"), module("sm_80", "a=2") + module("sm_90", "a=1"), "same added removed"},
		{"a repeated name stays with its module", module("sm_80", "a", "w=1") + module("sm_80", "b", "w=2"), module("sm_80", "b", "w=2"), "same same removed removed"},
		{"to another module", module("sm_80", "a", "b", "c") + module("sm_80", "d"), module("sm_80", "a", "b") + module("sm_80", "d", "c"), "same same same same"},
	} {
		var got []string
		for _, f := range compare(t, c.old, c.new).Functions {
			got = append(got, f.Status.String())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: %v, want %s", c.name, got, c.want)
		}
	}
}

func TestCallsFollowARenamedCallee(t *testing.T) {
	text := module("sm_80", "_Z1fi") + ".entry k() { .reg .b32 x; call (x), _Z1fi; }"
	if got := changes(t, compare(t, text, strings.ReplaceAll(text, "_Z1fi", "_Z1fj"))); strings.Contains(got, "call") || !strings.Contains(got, "«_Z1fj»") {
		t.Errorf("want the callee's name alone to change, got:\n%s", got)
	}
}

// The most that each pair may report is what a reader needs to see of its change.
func TestCorpusPairs(t *testing.T) {
	for _, c := range []struct {
		old, new       string
		added, removed int
		shows          string
	}{
		{"compiled/nvcc13-smooth-before", "compiled/nvcc13-smooth-after", 9 + 6, 8 + 10, "+ ld.global«.nc».f32 %f2, [%rd6];"},
		{"jit/triton-copy-aligned", "jit/triton-copy-unaligned", 44, 7, "- @%p1 st.global«.v4».b32"},
		{"jit/triton-matmul-stages2", "jit/triton-matmul-stages4", 194, 111, "+ cp.async.wait_group «4»;"},
		{"compiled/nvcc12-matmul", "compiled/nvcc13-matmul", 8, 4, "+ mov.f32 %f10, 0f00000000;"},
		{"compiled/nvcc12-reduce", "compiled/nvcc13-reduce", 16, 35, "+ redux.sync.max.s32"},
		{"compiled/nvcc12-saxpy", "compiled/nvcc13-saxpy", 0, 0, ".version"},
		{"compiled/nvcc13-matmul", "compiled/nvcc13-matmul-source", 0, 0, ""},
		{"jit/numba-matmul", "jit/numba-matmul-lineinfo", 0, 0, ""},
	} {
		read := func(name string) string { return fixture.Read(t, fixture.Shared(t, "corpus/"+name+".ptx")) }
		report := compare(t, read(c.old), read(c.new))
		added, removed := 0, 0
		for _, f := range report.Functions {
			added, removed = added+f.Added, removed+f.Removed
		}
		if got := changes(t, report); added > c.added || removed > c.removed || !strings.Contains(got, c.shows) {
			t.Errorf("%s: +%d -%d, want at most +%d -%d and %q in:\n%s", c.new, added, removed, c.added, c.removed, c.shows, got)
		}
	}
}

func TestCompareFails(t *testing.T) {
	modules := parse(t, base)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := diff.Compare(ctx, modules, modules, diff.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
	outline := *modules[0]
	outline.Loader = nil
	if _, err := diff.Compare(t.Context(), modules, []*model.Module{&outline}, diff.Options{}); err == nil {
		t.Error("a module without its text was compared")
	}
}

// Align never takes the shortcut that Compare may take, so each checks the other.
func FuzzCompare(f *testing.F) {
	f.Add(base, strings.ReplaceAll(base, "%r3", "%r4"))
	f.Add(base, strings.ReplaceAll(base, "%r3", "%r1"))
	f.Add(base, fixture.Read(f, fixture.Sample("syntax.ptx")))
	f.Add("L: add.s32 %r1, %r2, 1; bra L;", "add.s32 %r2, %r2, 1; M: bra M;")
	f.Fuzz(func(t *testing.T, old, new string) {
		old, new = ".version 8.0\n"+old, ".version 8.0\n"+new
		var limit *parser.LimitError
		for _, text := range []string{old, new} {
			if _, err := parser.Parse("", strings.NewReader(text)); errors.As(err, &limit) {
				t.Skip(err)
			}
		}
		if compare(t, new, new).Differs() {
			t.Fatal("a text differs from itself")
		}
		report := compare(t, old, new)
		changes(t, report)
		for _, f := range report.Functions {
			a, err := f.Align()
			if err != nil {
				t.Fatal(err)
			}
			if f.Status == diff.Same && len(a.Hunks(0)) > 0 || f.Status == diff.Changed && len(a.Hunks(0)) == 0 {
				t.Fatalf("%s is %s, with %d hunks", f.Latest().Function.Name, f.Status, len(a.Hunks(0)))
			}
			for _, row := range a.Rows {
				a.Excerpts(row)
			}
		}
	})
}
