package parser_test

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/parser"
)

// ParseStatement reads with the grammar alone, and a body with the shortcut for
// plain instructions.
func TestPlainInstructionsParseAsTheGrammarDoes(t *testing.T) {
	operand := rapid.SampledFrom(strings.Split("%r1|%rd20|%p|%|%pm0|%tid.x|%clock|%r1.x|%r1+4|-%r1|x|0|-0|7|-12|010|0x10|1U|1.5|0f3F800000|0f3F8|0d3FF0000000000000|0xFFFFFFFFFFFFFFFF|0x1U|0x|-0x1|0x1e+1|1+2|"+
		"123456789012345678|9999999999999999999|[%r1]|[%r1+0]|[%r1+-8]|[%r1+08]|[%r1+4+4]|[%r1].unified|[x]|[4]|[%r1|{%r1}||-|_|WARP_SZ|[WARP_SZ]|[x+4]|[t, %r1]|{%r1, _,x}|{%r1+4}|{%r1,}|{1}|{a,b,c,d,e,f,g,h}|$L1", "|"))
	guard := rapid.SampledFrom([]string{"", "", "@%p1 ", "@!p\t", "@ %p1 ", "@_ ", "@!!p "})
	gap := rapid.SampledFrom([]string{" ", " ", " ", "\t", " \t", "", "\n", "/*;*/"})
	rapid.Check(t, func(t *rapid.T) {
		// The first makes the mnemonic known, and the long comment the storage large.
		text := "{ /*" + strings.Repeat(" \n", 200) + "*/ op.x; " + guard.Draw(t, "guard") + "op.x"
		for i := range rapid.IntRange(0, 7).Draw(t, "operands") {
			text += ","[:min(i, 1)] + gap.Draw(t, "gap") + operand.Draw(t, "operand")
		}
		text += "; /* the shortcut keeps away from the end */ }"
		const head = ".entry k"
		want, _ := parser.ParseStatement(strings.Repeat(" ", len(head)) + text)
		modules, err := parser.Parse("k.ptx", strings.NewReader(head+text))
		if err != nil {
			t.Fatal(err)
		}
		got, err := modules[0].Body(modules[0].Functions[0].Extent)
		if err != nil {
			t.Fatal(err)
		}
		if a, b := got.Statements[4], want.Statements[3]; !reflect.DeepEqual(a, b) {
			t.Fatalf("in a body: %+v\nalone: %+v", a, b)
		}
	})
}
