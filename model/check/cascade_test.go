package check_test

import (
	"strings"
	"testing"
)

func TestOneMistakeIsOneError(t *testing.T) {
	const module = `.version 8.5
.target sm_80
.address_size 64
.global .u32 counter;
.entry k()
{
	.reg .b32 %r<3>;
	bra done;
again:
	{ ld.global.u32 %r1, [counter]; }
	bra again;
done:
	mov.b32 %r2, %r1;
}`
	if found := diagnose(t, module); len(found) > 0 {
		t.Fatal(found)
	}
	for _, c := range []struct {
		right, wrong string
		line         int
		says         string
	}{
		{".version", ".versio", 1, "did you mean `.version`"},
		{".target", ".traget", 2, "did you mean `.target`"},
		{"sm_80", "sm_80;", 2, "ends nothing"},
		{"sm_80", "sm_80 debug", 2, "found `debug`"},
		{".target", "target", 2, "found `target`"},
		{"sm_80", "sm_81", 2, "`sm_80`"},
		{".global .u32", ".globl .u32", 4, "did you mean `.global`"},
		{".global .u32", "global .u32", 4, "expected a directive"},
		{".u32 counter", "u32 counter", 4, "expected a type"},
		{"()\n{", "()\n", 5, "expected `{`"},
		{"%r<3>", "%r[3]", 7, "cannot be an array"},
		{".reg", "reg", 7, "expected"},
		{".entry k", ".entry .func k", 5, "one keyword"},
		{"k()", "07_k(.param .u32 07_k_param_0)", 5, "cannot start with a digit"},
		{"mov.b32 %r2, %r1;", "mfence\n\tmov.b32 %r2, %r1;", 13, "unknown instruction `mfence`"},
		{"mov.b32 %r2, %r1;", "mfence\n\tret;", 13, "unknown instruction `mfence`"},
		{"mov.b32 %r2, %r1;", ".reg .u32 %tid; mov.u32 %r1, %tid.x;\nmov.u32 %r2, %tid.y;", 13, "hides the special register `%tid`"},
		{"again:", "again;", 9, "unknown instruction"},
		{"[counter]; }", "[counter];", 14, "no closing `}`"},
	} {
		found := diagnose(t, strings.Replace(module, c.right, c.wrong, 1))
		if len(found) != 1 || found[0].Line != c.line || !strings.Contains(found[0].Message, c.says) {
			t.Errorf("%q: %v", c.wrong, found)
		}
	}
	for name, says := range map[string]string{"a.b": "has `.`", "a.1.b": "has `.`", "a-b": "has `-`", "café": "U+00E9", "2d": "digit"} {
		found := diagnose(t, strings.ReplaceAll(module, "counter", name))
		if len(found) != 1 || found[0].Line != 4 || !strings.Contains(found[0].Message, says) {
			t.Errorf("%q: %v", name, found)
		}
	}
}
