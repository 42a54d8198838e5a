package flow_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

func lastInstruction(names *scope.Names) int {
	i := len(names.Body.Statements) - 1
	for names.Body.Statements[i].Kind != model.Instruction {
		i--
	}
	return i
}

// Each case asks for the first input of its last instruction.
func TestOrigins(t *testing.T) {
	const use = "\nneg.s32 %r2, %r1;"
	for text, want := range map[string]string{
		"mov.u32 %r1, 5;" + use:                       "1 constant",
		"mov.u32 %r1, %tid.x;" + use:                  "1 special register",
		"mov.u32 %r1, table;" + use:                   "1 address",
		"ld.param.u32 %r1, [p];" + use:                "1 parameter",
		"neg.s32 %r2, %in;":                           "1 parameter",
		"ld.global.v2.u32 {%r3, %r1}, [%rd1];" + use:  "1 loaded %rd1",
		"atom.global.add.u32 %r1, [%rd1], %r3;" + use: "1 loaded %rd1 %r3",
		"mad.lo.s32 %r1, %r3, %r3, %r4;" + use:        "1 computed %r3 %r4",
		"activemask.b32 %r1;" + use:                   "1 computed",
		"\nst.global.u32 [%r1], %r1;" + use:           "1 not written",

		"mov.u32 %r1, 0;\n@%p1 ld.global.u32 %r1, [%rd1];" + use:                                                      "1 constant; 2 guarded loaded %rd1",
		"mov.u32 %r1, 0;\n@%p1 mov.u32 %r1, 1;\n@!%p1 mov.u32 %r1, 2;" + use:                                          "2 guarded constant; 3 guarded constant",
		"@%p1 mov.u32 %r1, 1;\n@!%p1 mov.u32 %r1, 2;\n@%p1 neg.s32 %r2, %r1;":                                         "1 guarded constant",
		"mov.u32 %r1, 0;\nL: add.s32 %r1, %r1, 1;\n@%p1 bra L;" + use:                                                 "2 computed %r1",
		"mov.u32 %r1, 0;\n{ .reg .b32 %r1; mov.u32 %r1, %tid.x; }" + use:                                              "1 constant",
		"mov.u32 %v.x, 1;\nmov.u32 %v.y, 2;\nneg.s32 %r2, %v.x;":                                                      "1 constant",
		"mov.u32 %v.x, 1;\nmov.u32 %v.y, 2;\nmov.b64 %rd1, %v;":                                                       "1 constant; 2 constant",
		"call (%r1), get, (%rd2);" + use:                                                                              "1 call result %rd2",
		"{ .param .b64 a; .param .b32 r; st.param.b64 [a], %rd2; call (r), get, (a);\nld.param.b32 %r1, [r]; }" + use: "2 call result %rd2",
	} {
		names := function(t, text)
		g := flow.New(names)
		var got []string
		for _, origin := range g.Origins(g.OriginAt(lastInstruction(names)).Inputs[0]) {
			words := fmt.Sprint(names.Body.Statements[origin.Statement].Line, map[bool]string{true: " guarded ", false: " "}[origin.Guarded], origin.Kind)
			for _, input := range origin.Inputs {
				words += " " + names.Symbols[input.Register].Name
			}
			got = append(got, words)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWritesAndReads(t *testing.T) {
	names := function(t, "mov.u32 %r1, 1;\nadd.s32 %r1, %r1, %r1;\nst.shared.u32 [%r1], 0;\nshfl.sync.up.b32 %r1|%p1, %r2, 1, 0, -1;\nbar.sync %r1;")
	for ways, want := range map[isa.Access][]int{isa.Write: {1, 2, 4}, isa.Read: {2, 3, 5}, isa.ReadWrite: {1, 2, 3, 4, 5}} {
		var got []int
		for _, i := range flow.Statements(names, names.Find("%r1"), ways) {
			got = append(got, names.Body.Statements[i].Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%v: lines %v, want %v", ways, got, want)
		}
	}
}
