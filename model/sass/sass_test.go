package sass_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/sass"
	"ptxview/model/source"
	"ptxview/parser"
)

const ptx = `.version 8.0
.entry k()
{
.reg .f32 a;
.loc 1 7 0
mov.f32 a, 0f00000000;
L: div.rn.f32 a, a, a;
.loc 1 8 0
div.rn.f32 a, a, a;
bra L;
ret;
}
.file 1 "k.cu"
`

// The form is nvdisasm's, with ' for its backquote.
var listing = strings.ReplaceAll(`
	.section	.nv.info,"",@"SHT_CUDA_INFO"
        /*0000*/ 	.byte	0x04, 0x2f
	.section	.text.k,"ax",@progbits
	.sectioninfo	@"SHI_REGISTERS=8"
        .type           k,@function
k:
	//## File ".nv_debug_ptx_txt", line 3
        /*0000*/                   MOV R1, c[0x0][0x28] ;
.L_x_0:
	//## File ".nv_debug_ptx_txt", line 7
        /*0010*/                   CALL.REL.NOINC '($__internal_0_$__cuda_div) ;
.L_x_1:
        /*0020*/                   NOP ;
        /*0030*/              @!P0 BRA '(.L_x_1) ;
	//## File ".nv_debug_ptx_txt.2", line 9
        /*0040*/                   CALL.REL.NOINC '($__internal_0_$__cuda_div) ;
        /*0050*/                   BRA.DIV UR4, '(.L_x_3) ;
.L_x_2:
	//## File ".nv_debug_ptx_txt", line 10
        /*0060*/               @P1 CALL.REL.NOINC '(.L_x_4) ;
        /*0070*/                   BRA '(.L_x_0) ;
.L_x_4:
	//## File ".nv_debug_ptx_txt", line 12
        /*0080*/                   EXIT ;
.L_x_3:
	//## File ".nv_debug_ptx_txt", line 9
        /*0090*/                   BRA '(.L_x_2) ;
        .type           $__internal_0_$__cuda_div,@function
$__internal_0_$__cuda_div:
        /*00a0*/                   MUFU.RCP R0, R0 ;
        /*00b0*/                   RET.REL.NODEC R2 '(k) ;
.L_x_5:
        /*00c0*/                   BRA '(.L_x_5);
        /*00d0*/                   NOP;
.L_x_6:
`, "'", "`")

func read(t testing.TB, text string) (all []*sass.Code) {
	for code, err := range sass.Read(strings.NewReader(text)) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, code)
	}
	return all
}

func kernel(t *testing.T) *analysis.Function {
	modules, err := parser.Parse("k.ptx", strings.NewReader(ptx))
	if err != nil {
		t.Fatal(err)
	}
	f, err := analysis.New(modules[0]).Open(modules[0].Functions[0])
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAListingIsRead(t *testing.T) {
	all := read(t, listing)
	if len(all) != 1 || all[0].Name != "k" || len(all[0].Instructions) != 13 || all[0].Lives != nil {
		t.Fatalf("got %+v", all)
	}
	for i, want := range map[int]string{
		0:  "0 [] MOV R1, c[0x0][0x28] 3 ",
		3:  "30 [] @!P0 BRA `(.L_x_1) 7 ",
		10: "a0 [$__internal_0_$__cuda_div] MUFU.RCP R0, R0 0 __cuda_div",
	} {
		in := &all[0].Instructions[i]
		if got := fmt.Sprintf("%x %v %s %d %s", in.Address, in.Labels, in, in.Line, in.Routine); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	for line, want := range map[int]int{1: 0, 6: 1, 8: 4, 9: 4, 99: 8} {
		if got := all[0].Nearest(line); got != want {
			t.Errorf("nearest to line %d is instruction %d", line, got)
		}
	}
}

func TestLoopsAreThoseOfTheMachineCode(t *testing.T) {
	loops, depths := read(t, listing)[0].Loops()
	if want := []int{0, 1, 2, 2, 1, 1, 1, 1, 0, 1, 0, 0, 0}; !slices.Equal(depths, want) {
		t.Errorf("the depths are %v", depths)
	}
	if len(loops) != 2 || loops[0].Line != 10 || loops[0].Mix.Count() != 7 || loops[1].Line != 7 || loops[1].Mix.Count() != 1 {
		t.Errorf("got %+v", loops)
	}
}

func TestEveryInstructionIsCountedOnceAndFoundByAQuery(t *testing.T) {
	f := kernel(t)
	tally := sass.NewTally(read(t, listing)[0], f.Outline.Line)
	if tally.Count() != 12 || tally.Mix()["MUFU.RCP"] != 1 || len(tally.On(7)) != 2 {
		t.Errorf("got %v, with %v on line 7", tally.Mix(), tally.On(7))
	}
	// The prologue goes to the first instruction, the epilogue to the last, and a routine to each call.
	for parts, want := range map[string][]int{"MOV": {6}, "exit": {11}, "MUFU": {7, 9}, "MUFU.R": nil, "NOP": nil} {
		var lines []int
		for _, i := range tally.Statements(f.Body, func(i sass.Item) bool { return sass.HasPrefix(i.Opcode, parts) }) {
			lines = append(lines, f.Body.Statements[i].Line)
		}
		if !slices.Equal(lines, want) {
			t.Errorf("%s came from lines %v", parts, lines)
		}
	}
	if got := tally.CountsBySource(f)[source.Line{File: "k.cu", Number: 8}]; got != 5 {
		t.Errorf("line 8 has %d", got)
	}
	shares := tally.BySource(f)
	if len(shares) != 2 || shares[0].Line.Number != 8 || shares[0].Mix.Count() != 5 || shares[1].Mix.Count() != 2 {
		t.Errorf("got %+v", shares)
	}
}

func TestADeviceFunctionCountsOneCopyAndMatchesAll(t *testing.T) {
	copyWith := func(opcode string) *sass.Tally {
		return sass.NewTally(&sass.Code{Instructions: []sass.Instruction{{Opcode: opcode, Line: 6}, {Opcode: "EXIT", Line: 50}}}, 49)
	}
	f := kernel(t)
	part := copyWith("MOV").Part(model.Extent{Line: 2, EndLine: 12}, copyWith("IMAD.MOV"))
	found := part.Statements(f.Body, func(i sass.Item) bool { return i.Opcode == "IMAD.MOV" })
	if !maps.Equal(part.Mix(), sass.Mix{"MOV": 1}) || len(found) != 1 {
		t.Errorf("got %v and %v", part.Mix(), found)
	}
}

func TestDescribe(t *testing.T) {
	for opcode, want := range map[string]string{
		"LDG.E.LTC128B.U16": "Load from global memory, 16 bits a thread",
		"LDS.U.128":         "Load from shared memory, 128 bits a thread",
		"IMAD.MOV.U32":      "Copy a value, on the multiplier",
		"UIADD3.X":          "Add three integers, once for the whole warp",
		"UNHEARD.OF":        "",
	} {
		if got := sass.Describe(opcode); got != want {
			t.Errorf("%s: got %q", opcode, got)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(listing)
	f.Add(".section .text.k,\n// |  0000 |\n// | # 0129 |\n/*0*/ MOV ; // | 2 ^ x: |\n.type,@function\n/*10*/ @P0\n:")
	f.Fuzz(func(t *testing.T, text string) {
		for _, code := range read(t, text) {
			tally := sass.NewTally(code, 1)
			if tally.Count() != tally.Mix().Count() || code.Lives != nil && len(code.Lives) != len(code.Instructions) {
				t.Errorf("got %+v", code)
			}
		}
	})
}
