package source_test

import (
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/source"
)

// Each instruction's comment gives its own line, the function that this is in, and its innermost line.
const inlining = `.version 8.0
.target sm_90
.address_size 64
.entry k()
{
	.loc 1 30 1
	trap; // k.cu:30 - k.cu:30
	.loc 1 11 1, function_name $load, inlined_at 1 30 1
	trap; // k.cu:11 load k.cu:11
	.loc 2 137 1, function_name $load+5, inlined_at 1 11 1
	// begin inline asm
	trap; // k.cu:11 load intrinsics.hpp:137
	// end inline asm
	.loc 1 31 1
	.loc 1 4 1, function_name .debug_str+9, inlined_at 1 31 1
	trap; // k.cu:31 - k.cu:4
	.loc 1 7 1, function_name .debug_str+9, inlined_at 1 31 1
	// begin inline asm
	trap; // k.cu:31 - k.cu:7
	// end inline asm
	.loc 1 0 1, function_name $load, inlined_at 1 31 1
	trap; // k.cu:31 - k.cu
	.loc 1 20 1, function_name $long, inlined_at 1 31 1
	.loc 1 21 1, function_name $long, inlined_at 1 31 1
	.loc 1 22 1, function_name $long, inlined_at 1 31 1
	.loc 1 23 1, function_name $long, inlined_at 1 31 1
	.loc 1 24 1, function_name $long, inlined_at 1 31 1
	// begin inline asm
	trap; // k.cu:24 - k.cu:24
	// end inline asm
	.loc 3 170 27 // standard.py:170:27 @[ k.cu:40:2 ]
	trap; // k.cu:40 - standard.py:170
	.loc 2 50 1
	.loc 2 60 1, function_name $load+900, inlined_at 2 50 1
	trap; // intrinsics.hpp:60 - intrinsics.hpp:60
}
.file 1 "/home/me/cuda/k.cu"
.file 2 "C:\\Program Files\\CUDA\\v12.4\\include\\intrinsics.hpp"
.file 3 "/venv/site-packages/triton/language/standard.py"
.section .debug_str
{
$load:
.b8 108,111,97,100,0
.b8 108,100,103,0,119,97,105,116,0
}
`

func TestTheOwnLineIsOutsideLibrariesAndWrappers(t *testing.T) {
	m := parse(t, inlining)
	body, _ := m.Body(m.Functions[0].Extent)
	names, _ := source.ReadNames(m)
	locations := source.Locate(m, body)
	for i, s := range body.Statements {
		if s.Kind != model.Instruction {
			continue
		}
		at := locations.At(i)
		name := names.Of(at.Own())
		if name == "" {
			name = "-"
		}
		got := strings.Join([]string{"//", at.Own().String(), name, at.At(source.Innermost).String()}, " ")
		if want := body.Statements[i+1].Span.In(body.Text); got != want || at.At(source.Outermost) != at.Outermost() {
			t.Errorf("line %d: got %s, want %s", s.Line, got, want)
		}
		if at.Number == 7 && (names.Of(at) != "wait" || at.Within(source.Innermost) != 1) {
			t.Errorf("the wrapper is %q, at depth %d", names.Of(at), at.Within(source.Innermost))
		}
	}
}

func TestTheEndOfAnAsmStatementIsQuotedWithItsStart(t *testing.T) {
	file := &source.File{Lines: []string{`  asm volatile("ld %0;"`, `    : "=r"(x)`, `    : "r"(p));`, `  puts(`, `    "done");`}}
	for number, want := range map[int]string{3: `asm volatile("ld %0;" … : "r"(p));`, 4: "puts(", 5: `"done");`} {
		if got := file.Quote(number); got != want {
			t.Errorf("line %d: got %s, want %s", number, got, want)
		}
	}
}
