package query_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/parser"
	"ptxview/search/query"
)

// Each instruction is on the line that its comment gives.
const sample = `.version 8.7
.target sm_100a
.global .u32 table; .entry k(.param .u64 p) { .loc 1 10 1
ld.param.u64 %rd1, [p]; // 4
ld.global.nc.v4.u32 {%r1, %r2, %r3, %r12}, [%rd1]; // 5
ld.v2.b64.global {%rd2, %rd3}, [table+16]; // 6
ld.f32 %f1, [%rd1]; // 7
tcgen05.ld.sync.aligned.32x32b.x1.b32 {%r1}, [%r2]; // 8
L: .loc 2 4 1, function_name f, inlined_at 1 10 1
@!%p1 atom.global.add.f64 %fd1, [%rd1], %fd2; // 10
add.f64 %fd1, %fd1, %fd1; // 11
cp.async.cg.shared.global [%r1], [%rd1], 16; // 12
@%p2 bra L; .loc 1 12 1
cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%r1], [%rd1], %r3, [%r2]; // 14
cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%rd1], [%r1], %r3; // 15
st.shared::cta.u16 [%r1], %rs1; // 16
mov.u32 %r1, %tid.x; // 17
mov.u32 %r2, %tid.y; // 18
bar.sync 0; // 19
call f; // 20
mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%fd1, %fd2}, {%fd3}, {%fd4}, {%fd1, %fd2}; // 21
rem.u32 %r1, %r2, %r3; // 22
}
.file 1 "/src/gemm.cu"
.file 2 "/include/util.h"`

// failer is what *testing.T, *testing.F and *rapid.T share.
type failer interface{ Fatal(...any) }

func parse(t failer, text string) *model.Module {
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return modules[0]
}

func mustParse(t failer, text string) *query.Query {
	q, err := query.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func TestTerms(t *testing.T) {
	m := parse(t, sample)
	for text, want := range map[string][]int{
		"ld":                     {4, 5, 6, 7},
		"tcgen05":                {8},
		".ld":                    {8},
		"add":                    {11},
		".add":                   {10, 15},
		"cp.async":               {12, 14},
		"cp.async.global":        {12, 14},
		"ld.global":              {5, 6},
		"ld .global":             {5, 6},
		"ld.global.nc":           {5},
		"global.v4":              {5},
		"shared":                 {12, 14, 15, 16},
		"shared::cta":            {15, 16},
		"ld .weak":               nil,
		"generic":                {7},
		"bits=128":               {5, 6, 12},
		"bits<32":                {16},
		"ld bits<=64":            {4, 7},
		"cp !bits>0":             {14, 15},
		"ld !ld.global":          {4, 7},
		"ld !global|v4":          {4, 5, 7},
		"is:load global":         {5, 6},
		"is:store":               {16},
		"is:copy":                {12, 14, 15},
		"is:tensor":              {21},
		"is:atomic !cp":          {10},
		"is:barrier":             {19},
		"is:branch":              {13},
		"is:call":                {20},
		"is:division":            {22},
		"is:guarded":             {10, 13},
		"cp.async from:global":   {12, 14},
		"cp to:global":           {15},
		"in:loop":                {10, 11, 12, 13},
		"f64 !in:loop":           {21},
		"%r12":                   {5},
		"%p1":                    {10},
		"%tid":                   {17, 18},
		"%tid.x":                 {17},
		"sym:table|sym:f":        {6, 20},
		"src:util.h":             {10, 11, 12, 13},
		"src:til.h":              nil,
		"f64 src:gemm.cu:10":     {10, 11},
		"mov src:src/gemm.cu:12": {17, 18},
	} {
		if got := find(t, mustParse(t, text), m); !slices.Equal(got, want) {
			t.Errorf("%s: lines %v, want %v", text, got, want)
		}
	}
}

func TestErrorsSayWhatToWrite(t *testing.T) {
	for text, want := range map[string]string{
		" ":          "empty",
		"ld globl":   `"global"`,
		"ld.globl":   `"ld.global"`,
		"LD":         `"ld"`,
		"!.f46":      "unknown term",
		"is:tenser":  `"is:tensor"`,
		"is:loop":    `"in:loop"`,
		"guarded":    `"is:guarded"`,
		"ld..global": "unknown term",
		"ld.":        "unknown term",
		"qqqqqq":     "unknown term",
		"%tdi.x":     `"%tid.x"`,
		"%lanid":     `"%laneid"`,
		"%":          "%r12",
		"ld | st":    "ld|st",
		"! ld":       "!global",
		"bits<":      "bits<128",
		"bits < 128": "bits<128",
		"src:":       "src:gemm.cu",
		"src:k.cu:x": "src:gemm.cu:41",
		"sym:":       "sym:vprintf",
	} {
		if _, err := query.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s in it", text, err, want)
		}
	}
}

func TestSourceTermsNeedLineInformation(t *testing.T) {
	with, without := parse(t, sample), parse(t, ".version 8.0 .entry k() { ret; }")
	q := mustParse(t, "ret|!src:k.cu")
	if err := q.Answerable(without, without.Functions); err == nil || !strings.Contains(err.Error(), "-lineinfo") {
		t.Errorf("without line information: %v", err)
	}
	if q.Answerable(with, with.Functions) != nil || mustParse(t, "ret").Answerable(without, without.Functions) != nil {
		t.Error("an answerable query was refused")
	}
}

// With no loader, any attempt to parse a body is an error.
func TestMnemonicsNeedNoBodies(t *testing.T) {
	m := parse(t, sample)
	m.Loader = nil
	for text, want := range map[string]int{"ld global": 2, "ld bits=128": 2, "exit in:loop %r1": 0, "bar|is:guarded bar": 1, "is:guarded": -1} {
		for result, err := range mustParse(t, text).Count(t.Context(), analysis.New(m), m.Functions) {
			if (err != nil) != (want < 0) || err == nil && result.Count != want || result.Function != m.Functions[0] {
				t.Errorf("%s: got %+v, %v, want %d", text, result, err, want)
			}
		}
	}
}

func TestMatchesHaveTheirPlace(t *testing.T) {
	m := parse(t, ".version 8.0\n.entry a() { ret; }\n.entry b() {\n  exit;  @%p1\texit;\n}\n.entry c() { ret; }")
	var got []string
	for result := range mustParse(t, "exit").Find(t.Context(), analysis.New(m), m.Functions) {
		got = append(got, result.Function.Name)
		for _, match := range result.Matches {
			got = append(got, fmt.Sprintf("%d:%d %s", match.Line, match.Column, match.Text))
		}
	}
	if want := []string{"a", "b", "4:3 exit;", "4:10 @%p1 exit;", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCompletion(t *testing.T) {
	m := parse(t, sample)
	for text, want := range map[string]string{
		"l": "ld", "ld !gl": "ld !global", "st|ld.n": "st|ld.nc", "is:te": "is:tensor", "src:u": "src:util.h",
		"sym:t": "sym:table", "%lanei": "%laneid", ".f6": ".f64", "wgm": "wgmma",
	} {
		start, completions := query.Complete(text, m)
		if len(completions) == 0 || text[:start]+completions[0].Term != want {
			t.Errorf("%q: got %v, want %q first", text, completions, want)
		}
	}
	for _, text := range []string{"", "s", "ld.", "cp.async.", ".a", "%", "src:", "sym:"} {
		_, completions := query.Complete(text, m)
		for _, c := range completions {
			if _, err := query.Parse(c.Term); err != nil && !strings.HasSuffix(c.Term, ":") {
				t.Errorf("%q completes to an error: %v", text, err)
			}
		}
	}
}

func Example() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(`.version 8.0
.entry copy() {
	ld.global.v4.f32 {%f1, %f2, %f3, %f4}, [%rd1];
	ld.global.f32 %f5, [%rd1+16];
}`))
	q, _ := query.Parse("ld global bits<128")
	for result := range q.Find(context.Background(), analysis.New(modules[0]), modules[0].Functions) {
		for _, match := range result.Matches {
			fmt.Println(result.Function.Name, match.Line, match.Text)
		}
	}
	// Output: copy 4 ld.global.f32 %f5, [%rd1+16];
}

func TestImpossibleQueries(t *testing.T) {
	for _, text := range []string{
		"ld st", "is:f64 local", "mul.global", "bits=0", "bits=24", "ld|mul.global", "ld global shared", "ld !ld",
		"is:load is:store", "bits<32 bits>64", "ld.v4.f32 bits=32", "in:loop !in:loop", "is:tensor is:call",
		"st from:global", "generic ld.global", "is:f64 ld", "div.f32 is:division", "cp.async.bulk bits=32",
	} {
		if mustParse(t, text).Impossible() == nil {
			t.Errorf("%s passes for possible", text)
		}
	}
}
