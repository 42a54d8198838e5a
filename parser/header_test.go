package parser

import (
	"strings"
	"testing"
	"testing/iotest"
)

func TestASlipInAHeaderIsOneError(t *testing.T) {
	const kernel = ".visible .entry k(\n.param .u64 a,\n.param .u32 b\n)\n.maxntid 256\n{\nret;\n}\n.func after() { ret; }\n"
	for _, c := range []struct {
		right, wrong string
		line         int
		says         string
	}{
		{".entry", ".entyr", 4, "did you mean `.entry`"},
		{".entry", "entry", 4, "did you mean `.entry`"},
		{".visible .entry", ".fun (.param .b32 r)", 4, "did you mean `.func`"},
		{"a,", "a;", 5, "expected `,` or `)`"},
		{"a,", "a", 5, "expected `,` or `)`"},
		{"b\n", "b,\n", 6, "no parameter follows"},
		{"b\n", "b;\n", 6, "expected `,` or `)`"},
		{")\n", "\n", 6, "expected `,` or `)`"},
		{" 256", "(256)", 8, "no parentheses"},
		{"256", "256 1 1", 8, "in the header of `k`"},
		{".maxntid", "maxntid", 8, "in the header of `k`"},
		{"256", "256;", 8, "has no `;`"},
	} {
		text := header + strings.Replace(kernel, c.right, c.wrong, 1)
		modules, err := Parse("k.ptx", iotest.OneByteReader(strings.NewReader(text)))
		if err != nil {
			t.Fatal(err)
		}
		m := modules[0]
		if d := m.Diagnostics; len(d) != 1 || d[0].Line != c.line || !strings.Contains(d[0].Message, c.says) {
			t.Errorf("%q: %v", c.wrong, d)
		}
		if f := m.Functions; len(f) != 2 || f[0].Name != "k" || len(f[0].Params) != 2 || f[0].InstructionCount != 1 {
			t.Errorf("%q: the kernel is lost or damaged", c.wrong)
		}
	}
}

func TestAPrototypeWithNoClosingParenthesisEndsAtItsSemicolon(t *testing.T) {
	modules, err := Parse("k.ptx", strings.NewReader(header+".extern .func f(.param .b32 a\n;\n.const .u32 table;\n"))
	if err != nil {
		t.Fatal(err)
	}
	if m := modules[0]; len(m.Diagnostics) != 1 || len(m.Variables) != 1 {
		t.Errorf("%d variables, %v", len(m.Variables), m.Diagnostics)
	}
}
