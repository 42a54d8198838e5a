package scope_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

type fataler interface{ Fatal(...any) }

func tableOf(t fataler, text string) *scope.Table {
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return scope.NewTable(modules[0])
}

// resolve returns the names in the function k.
func resolve(t fataler, text string) *scope.Names {
	table := tableOf(t, text)
	body, err := table.Module.Body(table.Callee("k").Extent)
	if err != nil {
		t.Fatal(err)
	}
	return table.Resolve(body)
}

// uses describes each use as name:kind@line of its declaration.
func uses(names *scope.Names) string {
	var all []string
	for _, ref := range names.Refs {
		s := &names.Symbols[ref.Symbol]
		all = append(all, fmt.Sprintf("%s:%s@%d", s.Name, s.Kind, s.Line))
	}
	return strings.Join(all, ", ")
}

func TestResolve(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"parameters", ".func (.reg .b32 r) k(\n.param .b32 p) { ld.param.b32 r, [p]; }", "r:parameter@1, p:parameter@2"},
		{"a huge range", ".entry k { .reg .b32 %r<4000000000>; mov.b32 %r3999999999, %r4000000000; }",
			"%r3999999999:register@1, %r4000000000:undeclared name@0"},
		{"leading zeros", ".entry k { .reg .b32 %r<4>; mov.b32 %r3, %r03; }", "%r3:register@1, %r3:register@1"},
		{"a stem that ends in a digit", ".entry k { .reg .b32 %r1<4>; mov.b32 %r13, 0; }", "%r13:undeclared name@0"},
		{"the module before and after", ".global .b32 a, v<2>;\n.entry k { op a, v1, v2, k, b; }\n.global .b32 b;",
			"a:variable@1, v1:variable@1, v2:undeclared name@0, k:function@2, b:undeclared name@0"},
		{"special registers can be hidden", ".entry k { op %tid.x;\n.reg .b32 %tid; op %tid; }", "%tid:special register@0, %tid:register@2"},
		{"labelled directives", ".entry k { T:\n.branchtargets L<2>; P: .callprototype _ ();\nL0: L1: op T, P; }",
			"L0:label@3, L1:label@3, T:list of branch targets@1, P:call prototype@2"},
		{"an inner label below hides an outer one above", ".entry k { L:\n{ bra L; L: }\n{ bra L; } }", "L:label@2, L:label@1"},
		{"a prototype in a body", ".entry k {\n.extern .func f(); call f; }", "f:function@2"},
		{"initial values", ".global .b32 a, b;\n.entry k { .global .u64 t[2][1] = {{generic(b)}, {a}}; }", "b:variable@1, a:variable@1"},
	} {
		if got := uses(resolve(t, c.text)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

func TestCursor(t *testing.T) {
	names := resolve(t, ".entry k { .reg .b32 i, j; .local .b32 a[4]; top: mov.b32 j, a[i]; @i bra top; }")
	for at, want := range map[string]string{"i, j": "i", "j; ": "j", "top:": "top", "a[i]": "a", "i];": "i", "i bra": "i", "mov": ""} {
		offset := int32(strings.Index(names.Body.Text, at))
		statement := slices.IndexFunc(names.Body.Statements, func(s model.Statement) bool { return s.Span.End > offset })
		if got := names.At(statement, offset); got != names.Find(want) {
			t.Errorf("at %q: symbol %d, want that of %q", at, got, want)
		}
	}
	if got := names.Uses(names.Find("i")); len(got) != 2 || got[0].Operand != 1 || got[1].Operand != scope.Guard {
		t.Errorf("the uses of i are %+v", got)
	}
}

func TestArgs(t *testing.T) {
	names := resolve(t, `.func f() {} .entry k { .reg .pred p; .reg .v2 .f32 v; .shared .u8 s[4];
		L: @p op s[p], {v.x, _}, [s+2], %tid.y, f, k, L, 1.5, %gone, gone; }`)
	statement := int(names.Refs[0].Statement)
	kinds := func(args []isa.Arg) (kinds []isa.ArgKind) {
		for _, arg := range args {
			kinds = append(kinds, arg.Kind)
		}
		return kinds
	}
	var glue scope.Args
	args := glue.Of(names, statement)
	want := []isa.ArgKind{isa.ArgVariable, isa.ArgVector, isa.ArgAddress, isa.ArgSpecial, isa.ArgFunction,
		isa.ArgKernel, isa.ArgLabel, isa.ArgFloat64, isa.ArgRegister, isa.ArgName}
	if !slices.Equal(kinds(args), want) {
		t.Fatalf("kinds %v, want %v", kinds(args), want)
	}
	if v := args[1].Parts[0]; v.Type.Name != "f32" || v.Vector != 2 || v.Selector != ".x" {
		t.Errorf("v.x is %+v", v)
	}
	if s := args[2].Parts[0]; s.Space != isa.Shared || s.Value != 2 || !s.HasOffset || args[3].Special.Name != "%tid.y" {
		t.Errorf("s+2 is %+v, and %%tid.y is %+v", s, args[3].Special)
	}
}

func TestLinking(t *testing.T) {
	module := func(target, text string) *scope.Table {
		return tableOf(t, ".version 8.0\n.target "+target+"\n"+text)
	}
	user := module("sm_80", ".extern .func f(); .extern .func hidden();\n.func real();\n.func real() {}\n.func nick(); .alias nick, real;")
	weak, strong := module("sm_80", ".weak .func f() {} .func hidden() {}"), module("sm_80", ".visible .func f() {}")
	foreign := module("sm_90", ".visible .func f() {}")
	for _, c := range []struct {
		name   string
		others []*scope.Table
		want   *scope.Table
	}{
		{"f", []*scope.Table{user, foreign, weak, strong}, strong},
		{"f", []*scope.Table{foreign, weak}, weak},
		{"f", []*scope.Table{foreign}, foreign},
		{"hidden", []*scope.Table{weak}, nil},
		{"nick", nil, user},
	} {
		if got, _ := user.Definition(c.name, c.others); got != c.want {
			t.Errorf("%s among %d modules is bound to the wrong one", c.name, len(c.others))
		}
	}
	if f := user.Callee("nick"); f.Line != 5 || user.FirstDeclaration("real").Line != 4 {
		t.Errorf("nick runs the function on line %d, first declared on line %d", f.Line, user.FirstDeclaration("real").Line)
	}
}

func BenchmarkResolve(b *testing.B) {
	table := tableOf(b, fixture.Read(b, fixture.Sample("matmul.ptx")))
	body, err := table.Module.Body(table.Module.Functions[0].Extent)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(body.Text)))
	for b.Loop() {
		table.Resolve(body)
	}
}

func Example() {
	modules, _ := parser.Parse("k.ptx", strings.NewReader(`.entry k() {
	.reg .b32 %r<8>;
	{
		.reg .b32 %r1;
		mov.b32 %r1, %r2;
	}
}`))
	m := modules[0]
	body, _ := m.Body(m.Functions[0].Extent)
	names := scope.NewTable(m).Resolve(body)
	for _, ref := range names.Refs {
		symbol := names.Symbols[ref.Symbol]
		fmt.Printf("%s is the %s of line %d\n", symbol.Name, symbol.Kind, symbol.Line)
	}
	// Output:
	// %r1 is the register of line 4
	// %r2 is the register of line 2
}
